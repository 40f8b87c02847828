/* Levenberg-Marquardt within bounds. It steps in the logarithm of a parameter on a log scale. */

#include <float.h>

#define THRONG_CHOLESKY_ORDER FIT_ROOM
#include <throng/detail/cholesky.h>

#ifdef __CUDACC_RTC__
#define fit_size(work) FIT_PARAMETERS
#define fit_is_interrupted(work) false
#else
#define fit_size(work) ((work)->parameter_count)
#define fit_is_interrupted(work) (work)->interrupted((work)->watch)
#define fit_rss(subject, ...) (subject)->work->residuals.rss(subject, __VA_ARGS__)
#define fit_linearise(subject, ...) (subject)->work->residuals.linearise(subject, __VA_ARGS__)
#endif

/* Counts an evaluation, and makes one without a value rank last. */
THRONG_FUNCTION double fit_counted(fit_subject *subject, double rss)
{
    subject->count.evaluations++;
    subject->count.invalid += !(rss < INFINITY);
    return rss < INFINITY ? rss : INFINITY;
}

/* How far the model's own noise can move a sum of squares. */
THRONG_FUNCTION double fit_blur(const fit_subject *subject, double rss)
{
    const double noise = subject->noise * sqrt(subject->size);
    return noise * (noise + sqrt(rss));
}

/* A parameter's value says little of its scale: a peak may be narrow and far from 0. So the slopes
 * at the point before, where there is one, say how far to reach for differences. */
THRONG_FUNCTION void fit_look(fit_subject *subject, const double *p, const fit_local *before,
                              fit_local *local)
{
    const int n = fit_size(subject->work);
    const fit_work *work = subject->work;
    double reach[FIT_ROOM];
    for (int j = 0; j < n; j++) {
        const double least = work->is_logarithmic[j] ? 0 : 1e-4 * (work->upper[j] - work->lower[j]);
        reach[j] = throng_greatest(fabs(p[j]), least);
        if (!work->has_exact_slopes && before && subject->size > 0) {
            const double felt = sqrt(subject->size / before->normal[j * n + j]);
            reach[j] = throng_greatest(throng_least(felt, reach[j]), 1e-6 * fabs(p[j]));
        }
    }
    fit_linearise(subject, p, reach, local);
    local->rss = fit_counted(subject, local->rss);
}

/* Where a step of `by` leads. It is in the parameter's own units, also on a log scale. */
THRONG_FUNCTION double fit_moved(const fit_work *work, int j, double value, double by)
{
    return work->is_logarithmic[j] ? value * exp(by / value) : value + by;
}

THRONG_FUNCTION double fit_distance(const fit_work *work, int j, double from, double to)
{
    return work->is_logarithmic[j] ? from * log(to / from) : to - from;
}

/* On a log scale a step is also kept from leaping orders of magnitude, onto some plateau. */
THRONG_FUNCTION double fit_allowed(const fit_work *work, int j, double from, double to)
{
    if (work->is_logarithmic[j])
        to = throng_least(throng_greatest(to, from / 10), from * 10);
    return fit_nudged(work, j, to, 0);
}

/* The damped step. A parameter that would cross a bound stops there, and the others make up for it.
 * Returns the fall in the sum of squares that the slopes promise. */
FIT_ROUTINE double fit_step(const fit_work *work, const double *p, const fit_local *local,
                            const double *damping, double *trial)
{
    const int n = fit_size(work);
    bool is_held[FIT_ROOM];
    double step[FIT_ROOM], matrix[FIT_ROOM * FIT_ROOM];
    for (int i = 0; i < n * n; i++)
        matrix[i] = local->normal[i];
    for (int j = 0; j < n; j++) {
        is_held[j] = (p[j] <= work->lower[j] && !(local->gradient[j] > 0)) ||
                     (p[j] >= work->upper[j] && !(local->gradient[j] < 0));
        step[j] = 0;
        trial[j] = p[j];
    }
    for (bool crosses = true; crosses;) {
        double wanted[FIT_ROOM];
        for (int i = 0; i < n; i++) {
            const int diagonal = i * n + i;
            matrix[diagonal] = is_held[i] ? 0 : local->normal[diagonal] + damping[i];
            wanted[i] = local->gradient[i];
            for (int j = 0; j < n; j++)
                wanted[i] -= is_held[j] ? local->normal[i * n + j] * step[j] : 0;
        }
        throng_cholesky factor;
        throng_factorise(n, matrix, 1e-15, &factor);
        throng_solve(n, &factor, wanted);
        crosses = false;
        for (int j = 0; j < n; j++) {
            if (is_held[j])
                continue;
            step[j] = fabs(wanted[j]) < INFINITY ? wanted[j] : 0;
            const double moved = fit_moved(work, j, p[j], step[j]);
            trial[j] = fit_allowed(work, j, p[j], moved);
            if (trial[j] != moved) {
                step[j] = fit_distance(work, j, p[j], trial[j]);
                is_held[j] = crosses = true;
            }
        }
    }
    double fall = 0;
    for (int i = 0; i < n; i++) {
        double pull = 2 * local->gradient[i];
        for (int j = 0; j < n; j++)
            pull -= local->normal[i * n + j] * step[j];
        fall += pull * step[i];
    }
    return fall;
}

THRONG_FUNCTION void fit_describe(const fit_work *work, const double *p, const fit_local *local,
                                  fit_minimum *end)
{
    const int n = fit_size(work);
    double sharpness = 0, rounding = 0;
    for (int j = 0; j < n; j++) {
        const double curvature = local->normal[j * n + j];
        if (work->lower[j] == work->upper[j])
            continue;
        sharpness += log(work->is_logarithmic[j] ? curvature * p[j] * p[j] : curvature);
        rounding += DBL_EPSILON * fabs(p[j]) * sqrt(curvature);
    }
    end->sharpness = fabs(sharpness) < INFINITY ? (float)sharpness : NAN;
    end->doubt = (float)throng_least(2 * rounding / sqrt(end->rss), 1e-3);
}

/* A descent ends once the subject's counts reach these. */
typedef struct fit_allowance {
    int64_t evaluations, steps;
} fit_allowance;

THRONG_FUNCTION bool fit_may_evaluate(const fit_subject *subject, fit_allowance allowance)
{
    return subject->count.evaluations < allowance.evaluations &&
           subject->all_steps <= allowance.steps && !fit_is_interrupted(subject->work);
}

/* Moves p downhill, and leaves the slopes there in `local`. It always evaluates p. */
FIT_ROUTINE fit_minimum fit_descend(fit_subject *subject, double *p, fit_allowance allowance,
                                    double damping, fit_local *local)
{
    const int n = fit_size(subject->work);
    const double least_damping = 1e-16;
    const double negligible = subject->is_precise ? 1e-15 : 0.01 * subject->work->same;
    fit_look(subject, p, 0, local);
    /* Those slopes only say how far to reach, and a polish may never take another step. */
    if (subject->is_precise && !subject->work->has_exact_slopes && local->rss < INFINITY &&
        subject->count.evaluations < allowance.evaluations)
        fit_look(subject, p, local, local);
    fit_minimum end = {local->rss, 0, 0, subject->steps, !(local->rss < INFINITY)};
    double scale[FIT_ROOM] = {0};
    double growth = 2; /* of the damping; above 2 after a failed step */
    while (!end.settled) {
        /* The scale lags, which holds back a parameter that is running off to where it has no
         * effect. */
        double dampings[FIT_ROOM], trial[FIT_ROOM];
        for (int j = 0; j < n; j++) {
            scale[j] = throng_greatest(local->normal[j * n + j], 0.5 * scale[j]);
            dampings[j] = damping * scale[j];
        }
        const double promised = fit_step(subject->work, p, local, dampings, trial);
        const double worthwhile =
            negligible * end.rss + (subject->is_precise ? 1e-4 : 1e-2) * fit_blur(subject, end.rss);
        if (promised < -worthwhile && damping < 1e16) { /* the bounds have spoilt the step */
            damping *= 10;
            growth = 4;
            continue;
        }
        if (!(promised > worthwhile)) { /* unless it is the damping that leaves nothing to gain */
            end.settled = growth > 2 || damping <= least_damping;
            damping = throng_greatest(1e-4 * damping, least_damping);
            continue;
        }
        if (!fit_may_evaluate(subject, allowance))
            break;

        fit_local there;
        fit_look(subject, trial, local, &there);
        if (there.rss < end.rss) { /* Nielsen's rule, but quicker to trust */
            const double surplus = 2 * (end.rss - there.rss) / promised - 1;
            damping *= throng_greatest(1 - surplus * surplus * surplus, 0.1);
            damping = throng_greatest(damping, least_damping);
            growth = 2;
            for (int j = 0; j < n; j++) {
                p[j] = trial[j];
                local->gradient[j] = there.gradient[j];
            }
            for (int i = 0; i < n * n; i++)
                local->normal[i] = there.normal[i];
            end.rss = there.rss;
            end.steps = subject->steps;
        } else {
            damping *= growth;
            growth *= 2;
        }
    }
    fit_describe(subject->work, p, local, &end);
    return end;
}
