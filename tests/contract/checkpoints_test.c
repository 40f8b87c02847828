/* Checkpoints, over every method. `_i` is the method. */
#include <unistd.h>

#include "design.h"
#include "harness.h"

#define expect(own, condition)                                                                     \
    ck_assert_msg(condition, "%s (%s): %s", method_at(_i)->name, setup_name((own).setup),          \
                  #condition)

static void open_with_checkpoint(design *own, int method, setup of, const char *options)
{
    open_design(own, method, of, options);
    assert_ok(throng_solver_set_checkpoint(own->solver, scratch_path("checkpoint"), 0));
}

/* The last solver finds the search finished already. */
START_TEST(a_search_in_pieces_is_the_unbroken_one)
{
    static const char *const searches[] = {"evals=5003 runs=2",
                                           "evals=5003 local=pattern local_evals=4"};
    for (int i = 0; i < design_setup_count(); i++) {
        const char *options = searches[on_the_cpu() ? (i + _i) % 2 : 0];
        design own;
        open_design(&own, _i, design_setup_at(i), options);
        const throng_status status = solve_design(&own);
        const uint64_t unbroken = hash_design_result(&own, true);
        close_design(&own);
        unlink(scratch_path("checkpoint"));
        for (int steps = 1; steps < 30; steps *= 3) {
            open_with_checkpoint(&own, _i, own.setup, options);
            for (int step = 0; step < steps; step++)
                step_design(&own);
            throng_solver_request_stop(own.solver);
            solve_design(&own);
            close_design(&own);
        }
        for (int again = 0; again < 2; again++) {
            open_with_checkpoint(&own, _i, own.setup, options);
            expect(own, solve_design(&own) == status);
            expect(own, hash_design_result(&own, true) == unbroken && own.seen.calls < 2 * 5003);
            close_design(&own);
        }
    }
}
END_TEST

/* Each budget ends within a generation, and the first within the first one. */
START_TEST(a_larger_budget_goes_on_and_loses_nothing)
{
    static const int budgets[] = {3, 205, 211, 30001};
    for (int i = 0; i < design_setup_count(); i += 3) {
        unlink(scratch_path("checkpoint"));
        throng_result before = {.violation = 1e300, .best_value = 1e300};
        for (int turn = 0; turn < COUNT_OF(budgets); turn++) {
            design own;
            open_with_checkpoint(&own, _i, design_setup_at(i), text("evals=%d", budgets[turn]));
            solve_design(&own);
            const throng_result *after = throng_solver_result(own.solver);
            ck_assert_msg(after, "%s", throng_last_error());
            expect(own, after->evaluations == budgets[turn] || after->stop == THRONG_STOP_FINISHED);
            expect(own, after->violation <= before.violation && own.seen.strays == 0);
            expect(own, !before.feasible || after->best_value <= before.best_value);
            before = *after;
            close_design(&own);
        }
        ck_assert_msg(before.feasible && before.best_value < 46, "%s ends at %g",
                      method_at(_i)->name, before.best_value);
    }
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_search_in_pieces_is_the_unbroken_one, method_count());
    add_backend_test(a_larger_budget_goes_on_and_loses_nothing, method_count());
}
