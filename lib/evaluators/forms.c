#include "../cpu/scorer.h"
#include "../form.h"
#include "evaluator.h"

static throng_status open_source_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    return (settings->backend ? open_backend_evaluator : open_thread_evaluator)(settings, opened);
}

const objective_form *form_of(const throng_objective *objective)
{
    static const objective_form forms[] = {
        [THRONG_FORM_NONE] = {.open = open_caller_evaluator,
                              .constraints = MAY_GIVE_CONSTRAINTS,
                              .is_callers = true},
        [THRONG_FORM_FUNCTION] = {.open = open_thread_evaluator,
                                  .scorer = &function_scorer,
                                  .gives_one_value = true,
                                  .takes_gradient_callback = true},
        [THRONG_FORM_CALLBACK] = {.open = open_thread_evaluator,
                                  .scorer = &callback_scorer,
                                  .gives_one_value = true,
                                  .takes_gradient_callback = true},
        [THRONG_FORM_BATCH] = {.open = open_thread_evaluator,
                               .scorer = &batch_scorer,
                               .constraints = MAY_GIVE_CONSTRAINTS,
                               .takes_gradient_callback = true},
        [THRONG_FORM_DEVICE] = {.open = open_backend_evaluator, .needs_device = true},
        [THRONG_FORM_SOURCE] = {.open = open_source_evaluator,
                                .scorer = &source_scorer,
                                .constraints = MAY_GIVE_CONSTRAINTS,
                                .is_compiled = true},
        [THRONG_FORM_PERMUTATION] = {.open = open_thread_evaluator,
                                     .scorer = &permutation_scorer,
                                     .gives_one_value = true},
        [THRONG_FORM_CONSTRAINED] = {.open = open_thread_evaluator,
                                     .scorer = &constrained_scorer,
                                     .gives_one_value = true,
                                     .constraints = MUST_GIVE_CONSTRAINTS},
        [THRONG_FORM_COMMAND] = {.open = open_program_evaluator,
                                 .constraints = REVEALS_CONSTRAINTS,
                                 .is_external = true},
        [THRONG_FORM_OBJECTIVES] = {.open = open_thread_evaluator,
                                    .scorer = &objectives_scorer,
                                    .gives_several_values = true,
                                    .constraints = MAY_GIVE_CONSTRAINTS},
    };
    return &forms[objective->form];
}
