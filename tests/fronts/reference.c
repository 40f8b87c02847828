#include "reference.h"

bool dominates(const double *a, const double *b, int objectives)
{
    bool is_better = false;
    for (int m = 0; m < objectives; m++) {
        if (a[m] > b[m])
            return false;
        is_better |= a[m] < b[m];
    }
    return is_better;
}

int *ranks_by_brute_force(const double *costs, int count, int objectives)
{
    int *ranks = lasting((size_t)count + 1, sizeof *ranks);
    for (int front = 0, left = count; left > 0; front++) {
        left = 0;
        for (int i = 0; i < count; i++)
            for (int j = 0; ranks[i] == front && j < count; j++)
                if (ranks[j] >= front && dominates(costs + (size_t)j * objectives,
                                                   costs + (size_t)i * objectives, objectives)) {
                    ranks[i]++;
                    left++;
                }
    }
    return ranks;
}

double hypervolume_by_brute_force(const double *costs, int count, int objectives,
                                  const double *reference)
{
    double volume = 0;
    for (unsigned subset = 1; subset < 1U << count; subset++) {
        double box = __builtin_parity(subset) ? 1 : -1;
        for (int m = 0; m < objectives; m++) {
            double worst = -INFINITY;
            for (int i = 0; i < count; i++)
                worst = subset >> i & 1 ? fmax(worst, costs[i * objectives + m]) : worst;
            box *= fmax(reference[m] - worst, 0);
        }
        volume += box;
    }
    return volume;
}

double *draw_cloud(int kind, int count, int objectives, uint64_t *state)
{
    double *costs = lasting((size_t)count * (size_t)objectives + 1, sizeof *costs);
    for (double *row = costs; row < costs + (size_t)count * objectives; row += objectives) {
        double squares = 0;
        for (int m = 0; m < objectives; m++) {
            row[m] = kind == 3 && m > 0 ? (m % 2 ? 1 - row[0] : row[0]) : next_uniform(state);
            squares += row[m] * row[m];
        }
        for (int m = 0; m < objectives; m++)
            row[m] = kind == 1   ? floor(4 * row[m]) / 4
                     : kind == 2 ? row[m] / sqrt(squares)
                                 : row[m];
    }
    return costs;
}

throng_problem *front_source(int dim, int objectives, const char *source)
{
    throng_problem *problem = source_problem(dim, source);
    assert_ok(throng_problem_set_objective_count(problem, objectives));
    return problem;
}

throng_problem *front_callback(int dim, int objectives, throng_objectives_callback callback,
                               void *user)
{
    throng_problem *problem = box_problem(dim);
    assert_ok(throng_problem_set_objective_count(problem, objectives));
    assert_ok(throng_problem_set_objectives_callback(problem, callback, user, 0));
    return problem;
}

void assert_true_front(throng_solver *solver, const throng_problem *problem,
                       const throng_result *result)
{
    const int size = result->front_size;
    const size_t objectives = (size_t)result->objective_count;
    const size_t dim = (size_t)throng_problem_dim(problem);
    ck_assert_int_gt(size, 0);
    ck_assert_ptr_eq(result->best_point, result->front_points + (size_t)result->knee * dim);
    double *costs = lasting((size_t)size * objectives, sizeof *costs);
    assert_ok(throng_solver_evaluate(solver, result->front_points, size, costs));
    for (size_t i = 0; i < (size_t)size * objectives; i++) {
        ck_assert_double_eq(costs[i], result->front_values[i]);
        costs[i] *= throng_problem_maximizes_objective(problem, (int)(i % objectives)) ? -1 : 1;
    }
    const int *ranks = ranks_by_brute_force(costs, size, (int)objectives);
    for (size_t i = 0; i < (size_t)size; i++) {
        const double *own = costs + i * objectives;
        ck_assert_int_eq(ranks[i], 0);
        ck_assert(i == 0 || (*own >= *(own - objectives) &&
                             memcmp(own, own - objectives, objectives * sizeof *own) != 0));
    }
    const throng_score *score = NULL;
    for (int i = 0; result->constraint_count > 0 && i < size; i += 1 + size / 4) {
        assert_ok(throng_solver_score(solver, result->front_points + (size_t)i * dim, &score));
        ck_assert_double_eq(score->violation, 0);
    }
}

void assert_same_front(const throng_result *a, const throng_result *b, int dim)
{
    ck_assert_int_eq(a->front_size, b->front_size);
    ck_assert_int_eq(a->evaluations, b->evaluations);
    ck_assert_mem_eq(a->front_points, b->front_points,
                     (size_t)a->front_size * (size_t)dim * sizeof(double));
}
