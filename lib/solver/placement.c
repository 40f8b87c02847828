#include "placement.h"

#include <stdlib.h>
#include <string.h>

#include "../context.h"
#include "../error.h"
#include "../text.h"
#include "forecast.h"

/* NULL if the choice is open. */
static const char *required_backend(const throng_solver *solver, bool device_callback)
{
    const char *named = solver->common[OPTION_BACKEND].text;
    if (!same_name(named, "auto"))
        return named;
    if (solver->checkpoints.found)
        return solver->checkpoints.found->backend;
    const int64_t schedule = solver->common[OPTION_SCHEDULE].integer;
    const bool gpu_only = device_callback || schedule == THRONG_SCHEDULE_RESIDENT ||
                          schedule == THRONG_SCHEDULE_STREAMING ||
                          solver->common[OPTION_MEMORY].integer != THRONG_MEMORY_AUTO;
    return gpu_only ? "cuda" : NULL;
}

static throng_status attempt_on(throng_solver *solver, const char *name, backend_attempt *attempt)
{
    const throng_backend *backend = NULL;
    TRY(find_backend(solver->problem->context, name, &backend));
    TRY(plan_source(solver, same_name(name, "cuda"), &solver->plan.job));
    return attempt(solver, backend);
}

throng_status place_job(throng_solver *solver, bool caller_evaluates, backend_attempt *attempt)
{
    const bool device_callback = form_of(&solver->problem->objective)->needs_device;
    const char *required = required_backend(solver, device_callback && !caller_evaluates);
    /* A method may size itself for the back end, so a job is weighed as the GPU would get it. */
    const bool on_gpu = !required || same_name(required, "cuda");
    const throng_status planned = plan_search(solver, caller_evaluates, on_gpu, &solver->plan);
    if (required)
        return planned == THRONG_OK ? attempt_on(solver, required, attempt) : planned;
    if (planned == THRONG_OK) /* the CPU's source tells the work on either */
        TRY(plan_source(solver, false, &solver->plan.job));
    if (planned == THRONG_OK && is_sooner_on_a_gpu(solver)) {
        const throng_status status = attempt_on(solver, "cuda", attempt);
        /* A lack of memory comes and goes, so it must not decide where a seed runs. */
        if (status != THRONG_ERROR_UNAVAILABLE && status != THRONG_ERROR_COMPILE)
            return status;
        solver->note = format_text("the GPU was passed over: %s", throng_last_error());
    }
    TRY(plan_search(solver, caller_evaluates, false, &solver->plan));
    return attempt_on(solver, "cpu", attempt);
}

throng_status evaluation_backend(const throng_solver *solver, const throng_backend **backend)
{
    const objective_form *form = form_of(&solver->problem->objective);
    const char *required = required_backend(solver, form->needs_device);
    const bool on_host = !form->is_compiled && !form->needs_device;
    return find_backend(solver->problem->context, required && !on_host ? required : "cpu", backend);
}
