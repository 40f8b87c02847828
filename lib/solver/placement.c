#include "placement.h"

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../context.h"
#include "../cpu/backend.h"
#include "pairing.h"

const char *required_backend(const throng_solver *solver, bool device_callback)
{
    const char *named = solver->common[OPTION_BACKEND].text;
    if (!throng_same_name(named, "auto"))
        return named;
    if (solver->checkpoints.found)
        return solver->checkpoints.found->backend;
    const int64_t schedule = solver->common[OPTION_SCHEDULE].integer;
    const bool gpu_only = device_callback || schedule == THRONG_SCHEDULE_RESIDENT ||
                          schedule == THRONG_SCHEDULE_STREAMING ||
                          solver->common[OPTION_MEMORY].integer != THRONG_MEMORY_AUTO;
    return gpu_only ? "cuda" : NULL;
}

typedef struct job_placement {
    throng_solver *solver;
    bool caller_evaluates;
    bool is_planned_for_gpu;
    backend_attempt *attempt;
} job_placement;

static throng_status attempt_job(void *subject, const throng_backend *backend)
{
    const job_placement *own = subject;
    throng_solver *solver = own->solver;
    const backend_traits traits = {is_cpu(backend), throng_same_name(backend->name, "cuda"),
                                   can_pair(backend)};
    if (!traits.is_gpu || !traits.can_pair || !own->is_planned_for_gpu)
        TRY(plan_search(solver, own->caller_evaluates, traits, &solver->plan));
    TRY(plan_source(solver, traits.is_gpu, &solver->plan.job));
    return own->attempt(solver, backend);
}

throng_status place_job(throng_solver *solver, bool caller_evaluates, backend_attempt *attempt)
{
    const objective_form *form = form_of(&solver->problem->objective);
    const char *required = required_backend(solver, form->needs_device && !caller_evaluates);
    job_placement own = {solver, caller_evaluates, false, attempt};
    throng_forecast forecast = {0};
    const backend_traits gpu = {.is_gpu = true, .can_pair = true};
    /* A method may size itself for the back end, so a job is weighed as the GPU would get it. */
    if (!required && form->is_compiled && !caller_evaluates &&
        plan_search(solver, false, gpu, &solver->plan) == THRONG_OK) {
        own.is_planned_for_gpu = true;
        TRY(plan_source(solver, false, &solver->plan.job)); /* the CPU's tells the work on either */
        forecast = forecast_search(solver);
    }
    return throng_place(solver->problem->context, required ? required : "auto", forecast,
                        attempt_job, &own, &solver->note);
}

throng_status evaluation_backend(const throng_solver *solver, const throng_backend **backend)
{
    const objective_form *form = form_of(&solver->problem->objective);
    const char *required = required_backend(solver, form->needs_device);
    const bool on_host = !form->is_compiled && !form->needs_device;
    return find_backend(solver->problem->context, required && !on_host ? required : "cpu", backend);
}
