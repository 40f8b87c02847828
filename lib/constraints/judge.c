#include "judge.h"

#include <stdlib.h>
#include <string.h>

#include <throng/detail/constraints.h>
#include <throng/support/error.h>

double judge_bytes(const throng_problem *problem, int runs)
{
    return equality_scales_bytes(problem, runs) +
           (double)runs * most_constraints(problem) * sizeof(double);
}

throng_status open_judge(const throng_problem *problem, double share, bool f32, int runs,
                         constraint_judge *judge)
{
    const int room = most_constraints(problem);
    *judge = (constraint_judge){.runs = runs,
                                .room = room,
                                .sizes = calloc((size_t)runs * (size_t)room, sizeof(double)),
                                .tolerances = calloc((size_t)room, sizeof(double))};
    return judge->sizes && judge->tolerances
               ? open_equality_scales(problem, share, f32, runs, &judge->scales)
               : fail_memory();
}

void release_judge(constraint_judge *judge)
{
    release_equality_scales(&judge->scales);
    free(judge->sizes);
    free(judge->tolerances);
    *judge = (constraint_judge){0};
}

static double *sizes_of(const constraint_judge *judge, int run)
{
    return judge->sizes + (size_t)run * (size_t)judge->room;
}

/* Points lie on their equalities where they can, so the tolerance stands in for such a size. */
void survey_point(const constraint_judge *judge, int run, const throng_evaluation *point)
{
    if (!(point->cost < INFINITY))
        return;
    double *sizes = sizes_of(judge, run);
    find_tolerances(&judge->scales, run, point, judge->tolerances);
    for (int i = 0; i < point->constraint_count; i++)
        if (isfinite(point->constraints[i]))
            sizes[i] =
                fmax(sizes[i], fmax(fabs(point->constraints[i]), 1e6 * judge->tolerances[i]));
}

static void rank_point(const constraint_judge *judge, int run, throng_evaluation *point)
{
    const throng_problem *problem = judge->scales.problem;
    const double sign = sign_of(problem, 0);
    double *sizes = sizes_of(judge, run);
    double scaled = 0;
    point->violation = 0;
    for (int i = 0; i < point->constraint_count; i++) {
        const double excess =
            throng_excess(point->constraints[i], is_equality(problem, point->constraint_count, i),
                          judge->tolerances[i]);
        if (excess == 0)
            continue;
        sizes[i] = sizes[i] > 0 ? sizes[i] : excess;
        point->violation += excess;
        scaled += fmin(fmax(excess / sizes[i], 1e-300), 1e300);
    }
    point->cost = sign * throng_ranking_key(point->value, scaled, sign);
}

void judge_point(const constraint_judge *judge, int run, double record, throng_evaluation *point)
{
    if (!(point->cost < INFINITY))
        return;
    find_tolerances(&judge->scales, run, point, judge->tolerances);
    rank_point(judge, run, point);
    if (point->violation > 0 || !(point->cost < record) ||
        is_anchor_near(&judge->scales, run, point))
        return;
    const int own = point->constraint_count - judge->scales.problem->formulas.count;
    memset(judge->tolerances, 0, (size_t)own * sizeof *judge->tolerances);
    rank_point(judge, run, point);
}

/* ---- Checkpoints ---- */

static const section_id sizes_section = {"constraint sizes", 1};
static const section_id anchors_section = {"equality slopes", 1};

void save_judge(checkpoint_writer *writer, const constraint_judge *judge)
{
    const size_t bytes = (size_t)judge->runs * sizeof(double);
    write_section(writer, sizes_section, judge->sizes, bytes * (size_t)judge->room);
    write_section(writer, anchors_section, judge->scales.anchors,
                  bytes * judge->scales.anchor_size);
}

throng_status load_judge(const checkpoint_file *file, const constraint_judge *judge)
{
    const size_t runs = (size_t)judge->runs;
    TRY(copy_rows(file, sizes_section, runs, (size_t)judge->room * sizeof(double), judge->sizes));
    return copy_rows(file, anchors_section, runs, judge->scales.anchor_size * sizeof(double),
                     judge->scales.anchors);
}
