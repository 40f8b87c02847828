/* What a fit's tasks are told of its request. */
#include "handle.h"

static double rss_in_own_copy(fit_subject *subject, const double *point, double enough, bool stores)
{
    const fit_residuals *own = throng_program_enter(subject->work->owner);
    const double rss = own->rss(subject, point, enough, stores);
    throng_program_leave(subject->work->owner);
    return rss;
}

static void linearise_in_own_copy(fit_subject *subject, const double *point, const double *reach,
                                  double *sums)
{
    const fit_residuals *own = throng_program_enter(subject->work->owner);
    own->linearise(subject, point, reach, sums);
    throng_program_leave(subject->work->owner);
}

static double derive_in_own_copy(const fit_subject *subject, int quantity, const double *point,
                                 double *slopes)
{
    const fit_residuals *own = throng_program_enter(subject->work->owner);
    const double value = own->derive(subject, quantity, point, slopes);
    throng_program_leave(subject->work->owner);
    return value;
}

/* A prediction has no control, and is never interrupted. */
static bool is_interrupted(const void *control)
{
    return control && throng_control_stop_due(control) != THRONG_STOP_NONE;
}

/* A search makes do with looser integration than a polish. */
static void describe_accuracy(const fit_model *model, fit_work *work)
{
    const fit_request *request = model->request;
    work->has_exact_slopes = has_exact_slopes(model);
    if (model->state_count == 0) {
        work->search_noise = work->polish_noise = 1e-15;
        work->same = 1e-6;
        work->least_pivot = 1e-13;
        return;
    }
    const bool is_rkc = integrator_of(request) == FIT_RKC;
    const throng_setting *given = &request->options[FIT_OPTION_TOLERANCE];
    const double tolerance = given->present ? given->number : is_rkc ? 1e-8 : 1e-9;
    work->polish_noise = tolerance;
    work->search_noise = fmax(tolerance, fmin(1e3 * tolerance, 1e-4));
    work->negligible_state = request->options[FIT_OPTION_ABSOLUTE_TOLERANCE].number / tolerance;
    work->same = 1e-4;
    work->least_pivot = is_rkc ? 1e-10 : 1e-12;
}

fit_work describe_work(fit_program *program)
{
    const fit_model *model = program->model;
    const fit_residuals *shared = program->code.unit;
    const fit_request *request = model->request;
    const throng_setting *options = request->options;
    const throng_setting *evals = &options[FIT_OPTION_EVALS];
    const int64_t budget = evals->present ? evals->integer : INT64_MAX;
    const int64_t for_polish = budget / 8 + (budget > 1);
    const throng_setting *longest = &options[FIT_OPTION_LONGEST_STEP];
    fit_work work = {
        .has_start = request->start_count > 0,
        .errors_are_absolute = errors_are_absolute(request),
        .parameter_count = request->parameter_count,
        .free_count = free_parameter_count(request),
        .seed = (uint64_t)options[FIT_OPTION_SEED].integer,
        .population = (int)options[FIT_OPTION_POPULATION].integer,
        .budget = budget,
        .search_budget = budget - (for_polish < FIT_POLISH ? for_polish : FIT_POLISH),
        .target = options[FIT_OPTION_TARGET].present ? options[FIT_OPTION_TARGET].number : -1,
        .ends_when_idle = !evals->present && !options[FIT_OPTION_TIME].present,
        .start_time = model->start_time,
        .longest_step = longest->present ? longest->number : INFINITY,
        .has_states = model->state_count > 0,
        .max_steps = (int)options[FIT_OPTION_MAX_STEPS].integer,
        .estimate_count = estimate_count(model),
        .chunk_rows = program->chunk_rows,
        .held_place = NONE,
        .refit_evaluations = FIT_POLISH,
        .residuals =
            shared ? *shared
                   : (fit_residuals){rss_in_own_copy, linearise_in_own_copy, derive_in_own_copy},
        .owner = &program->code,
        .interrupted = is_interrupted};
    for (int j = 0; j < request->parameter_count; j++) {
        work.lower[j] = request->parameters[j].lower;
        work.upper[j] = request->parameters[j].upper;
        work.is_logarithmic[j] = request->parameters[j].is_logarithmic;
        work.start[j] = request->start[j];
    }
    describe_accuracy(model, &work);
    return work;
}
