/* Follows method_unit.h and a method's kernel file, and turns the phases into THRONG_UNIT. */
#include <throng/detail/evaluator.h>

THRONG_FUNCTION throng_search throng_search_of(const run_frame *frame)
{
    return (throng_search){.dim = frame->dim,
                           .population = frame->population,
                           .generation = frame->run->generation,
                           .age = frame->run->age,
                           .rules_ = frame->rules,
                           .run_ = frame->run,
                           .number_ = frame->run->number,
                           .state_ = frame->state,
                           .offsets_ = frame->offsets,
                           .lower_ = frame->lower,
                           .upper_ = frame->upper,
                           .start_ = frame->start};
}

static void throng_draw_rows(const run_frame *frame, int first, int count, void *rows)
{
    /* A copy that no store can alias, so that round keys and options are derived once per tile. */
    const throng_rules rules = *frame->rules;
    throng_search search = throng_search_of(frame);
    search.rules_ = &rules;
    throng_real *x = rows;
    for (int row = 0; row < count; row++, x += search.dim)
        throng_draw_point(&search, first + row, x);
}

static void throng_take_rows(const run_frame *frame, int first, int count, const void *rows,
                             const double *values, throng_tally *tally, void *champion)
{
    const throng_search search = throng_search_of(frame);
    const throng_real *x = rows;
    throng_tally so_far = *tally;
    for (int row = 0; row < count; row++, x += search.dim)
        throng_take_value(&search, first + row, x, values[row], &so_far, champion);
    *tally = so_far;
}

static bool throng_close_run(const run_frame *frame, throng_tally tally, int count,
                             throng_trace_slot *trace)
{
    const throng_search search = throng_search_of(frame);
    return throng_close_generation(&search, tally, count, trace);
}

const method_unit THRONG_UNIT[] = {{throng_draw_rows, throng_take_rows, throng_close_run}};
