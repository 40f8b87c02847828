/* The point that --start, --at or --solution gives. */
#include <math.h>

#include "../base/text.h"
#include "problem_parts.h"

flag_id point_flag(const arguments *args)
{
    return given(args, FLAG_SOLUTION) ? FLAG_SOLUTION : given(args, FLAG_AT) ? FLAG_AT : FLAG_START;
}

exit_status preview_point(const arguments *args, problem_input *problem)
{
    number_list *point = &problem->point;
    const char *path = given(args, FLAG_SOLUTION);
    if (!path)
        return given_numbers(args, point_flag(args), point);
    if (throng_has_ending(path, ".sln"))
        return refuse("%s holds a permutation; a .c file takes one with --permutation", path);
    TRY(read_file(path, &problem->solution));
    const bool has_atoms = given(args, FLAG_ATOMS) || throng_after_name(problem->name, "lj:");
    throng_table *source = NULL;
    throng_status status = throng_has_ending(path, ".xyz")
                               ? throng_parse_xyz(&problem->solution, &point->values, &point->count)
                               : throng_table_parse(&problem->solution, &source);
    if (status == THRONG_OK && source)
        status = throng_table_point(source, has_atoms ? 3 : 0, &point->values, &point->count);
    throng_table_free(source);
    keep(point->values);
    return from_library(status);
}

static bool agree(double a, double b)
{
    return fabs(a - b) <= 1e-12 * fabs(b);
}

/* With a solver of its own, for double precision on the CPU. If that fails, the command's solver
 * will fail too, and say why. */
static void check_stated_cost(const problem_input *problem, double stated)
{
    const int n = problem->dim;
    double *rows = allocate(2 * (size_t)n, sizeof *rows);
    for (int item = 0; item < n; item++) {
        rows[item] = problem->point.values[item];
        rows[n + (int)rows[item]] = item;
    }
    double costs[2];
    throng_solver *solver = NULL;
    if (throng_solver_create(problem->handle, NULL, &solver) == THRONG_OK &&
        throng_solver_evaluate(solver, rows, 2, costs) == THRONG_OK && !agree(costs[0], stated))
        complain("%s states a cost of %s, but as written it costs %s%s", problem->solution.path,
                 throng_spell(stated).text, throng_spell(costs[0]).text,
                 agree(costs[1], stated)
                     ? "; the inverse permutation has the stated cost, so the file lists the item "
                       "at each place, not the place of each item"
                     : "");
    throng_solver_free(solver);
}

static exit_status read_solution(const char *path, problem_input *problem)
{
    double stated = NAN;
    TRY(problem->solution.bytes ? DONE : read_file(path, &problem->solution));
    TRY(from_library(throng_problem_take_solution(problem->handle, &problem->solution,
                                                  problem->point.values, &stated)));
    if (!isnan(stated))
        check_stated_cost(problem, stated);
    return DONE;
}

exit_status read_point(const arguments *args, problem_input *problem)
{
    const flag_id id = point_flag(args);
    const char *text = given(args, id);
    const bool is_read = problem->point.count && !problem->is_permutation &&
                         (id != FLAG_SOLUTION || throng_has_ending(text, ".xyz"));
    if (!text || is_read)
        return DONE;
    number_list *point = &problem->point;
    *point = (number_list){allocate((size_t)problem->dim, sizeof(double)), problem->dim};
    if (id == FLAG_SOLUTION)
        return read_solution(text, problem);
    const throng_status status =
        throng_problem_parse_solution(problem->handle, text, point->values);
    if (status == THRONG_ERROR_ORDER) /* the type has no spelling */
        return given_numbers(args, id, point);
    if (status != THRONG_ERROR_INPUT)
        return from_library(status);
    const char *rest = throng_after_name(throng_last_error(), THRONG_THE_LIST);
    return refuse("--%s%s%s", flags[id].name, rest ? "" : ": ", rest ? rest : throng_last_error());
}
