/* Follows method_unit.h and a method's kernel file, and turns the phases into THRONG_UNIT. */
#include <throng/detail/evaluator.h>

THRONG_FUNCTION throng_search throng_search_of(const throng_run_frame *frame)
{
    return (throng_search){.dim = frame->dim,
                           .population = frame->population,
                           .generation = frame->run->generation,
                           .age = frame->run->age,
                           .rules_ = frame->rules,
                           .run_ = frame->run,
                           .number_ = frame->run->number,
                           .trace_ = frame->trace,
                           .milestones_ = frame->milestones,
                           .state_ = frame->state,
                           .offsets_ = frame->offsets,
                           .lower_ = frame->lower,
                           .upper_ = frame->upper,
                           .start_ = frame->start,
                           .objective_ = frame->objective,
                           .swap_delta_ = frame->swap_delta,
                           .descent_steps_ = frame->descent_steps};
}

static void throng_draw_rows(const throng_run_frame *frame, int first, int count, void *rows)
{
    /* A copy that no store can alias, so that round keys and options are derived once per tile. */
    const throng_rules rules = *frame->rules;
    throng_search search = throng_search_of(frame);
    search.rules_ = &rules;
    throng_real *x = rows;
    for (int row = 0; row < count; row++, x += search.dim)
        throng_draw_round(&search, first + row, x);
}

static void throng_take_rows(const throng_run_frame *frame, int first, int count, void *rows,
                             const double *values, throng_batch_best *batch_best, void *incumbent)
{
    const throng_search search = throng_search_of(frame);
    throng_real *x = rows;
    throng_batch_best so_far = *batch_best;
    for (int row = 0; row < count; row++, x += search.dim)
        throng_take_round(&search, first + row, x, values[row], &so_far, incumbent);
    *batch_best = so_far;
}

static void throng_poll_rows(const throng_run_frame *frame, int first, int count, int round,
                             int going_on, void *rows, const double *values)
{
    const throng_search search = throng_search_of(frame);
    throng_real *x = rows;
    for (int row = 0; row < count; row++, x += search.dim) {
        throng_poll *poll = throng_stored_poll(&search, first + row);
        throng_take_trial(&search, first + row, round, poll, x, values[row]);
        if (row < going_on)
            throng_make_local_trial(&search, first + row, poll, x);
    }
}

static void throng_take_polled_rows(const throng_run_frame *frame, int first, int count,
                                    const void *rows, throng_batch_best *batch_best,
                                    void *incumbent)
{
    const throng_search search = throng_search_of(frame);
    const throng_real *x = rows;
    for (int candidate = first; candidate < first + count; candidate++, x += search.dim) {
        const throng_poll *poll = throng_stored_poll(&search, candidate);
        throng_take_point(&search, candidate, x, throng_best_of_poll(&search, candidate, poll),
                          batch_best, incumbent);
    }
}

static bool throng_close_run(const throng_run_frame *frame, throng_batch_best batch_best,
                             int rounds, int count)
{
    const throng_search search = throng_search_of(frame);
    return throng_close_rounds(&search, batch_best, rounds, count);
}

#ifdef THRONG_METHOD_HAS_WORK
static void throng_work_on_items(const throng_run_frame *frame, int stage, int first, int count)
{
    /* Copies that no store can alias, as above. */
    const throng_rules rules = *frame->rules;
    size_t offsets[THRONG_ALL_ARRAYS];
    __builtin_memcpy(offsets, frame->offsets, sizeof offsets);
    throng_search search = throng_search_of(frame);
    search.rules_ = &rules;
    search.offsets_ = offsets;
    for (int item = first; item < first + count; item++)
        throng_work(&search, stage, item);
}
#else
#define throng_work_on_items NULL
#endif

const throng_method_unit THRONG_UNIT[] = {{throng_draw_rows, throng_take_rows, throng_poll_rows,
                                           throng_take_polled_rows, throng_close_run,
                                           throng_work_on_items}};
