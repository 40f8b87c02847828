/* Levenberg-Marquardt within bounds. It steps in the logarithm of a parameter on a log scale. A
 * descent never reads a row: it asks for a pass, and is resumed once that has been made. */

#include <float.h>

#define THRONG_CHOLESKY_ORDER FIT_ROOM
#include <throng/kernel/cholesky.h>

#ifdef __CUDACC_RTC__
#define fit_is_interrupted(work) (work)->must_stop
#else
#define fit_is_interrupted(work) (work)->interrupted((work)->watch)
#endif

/* The sum of squares near a point: J'r and J'J for the weighted residuals r and their slopes J. */
typedef struct fit_local {
    double gradient[FIT_ROOM];
    double normal[FIT_ROOM * FIT_ROOM]; /* n x n, without gaps */
    bool has_root;
    double root[FIT_ROOT_ROOM]; /* of J'J, where rounding has spoilt that */
} fit_local;

/* A descent ends once the subject's counts reach these. */
typedef struct fit_limits {
    int64_t evaluations, steps;
} fit_limits;

/* The numbers of one candidate in one round. They are the same in every group, so a group's place
 * among the others cannot matter. */
typedef struct fit_stream {
    uint64_t seed;
    uint32_t round, candidate, drawn;
} fit_stream;

/* The draws from which a search picks where to start. */
typedef struct fit_screening {
    fit_stream stream;
    double manner;
    int drawn, wanted;
    bool is_fresh;
} fit_screening;

/* A walk along one estimate, with the parameters fitted anew at each of its values. */
typedef struct fit_profiling {
    int item, tries;
    double best, reached;  /* values of the estimate */
    double stride, height; /* the second is 0 at the best point, and 1 at the interval's end */
    double inside[FIT_HAS_PROFILES ? FIT_ROOM : 1];  /* the furthest point below that */
    double heading[FIT_HAS_PROFILES ? FIT_ROOM : 1]; /* for each unit of stride */
} fit_profiling;

/* One more residual, which draws a derived quantity towards a target. */
typedef struct fit_tether {
    int quantity; /* or -1 */
    double weight, target;
} fit_tether;

typedef struct fit_descent {
    fit_subject subject;
    fit_limits limits;
    int group;
    fit_screening screening;
    fit_profiling profiling;
    fit_tether tether;
    uint64_t held; /* a bit for each parameter */

    int looks; /* at the start, that are still to come */
    double damping;
    double growth;   /* of the damping; above 2 after a failed step */
    double promised; /* by the step that is being tried */
    fit_minimum end; /* so far */
    double p[FIT_ROOM], scale[FIT_ROOM];
    fit_pass pass;
    fit_local local; /* at p */
} fit_descent;

THRONG_FUNCTION void fit_copy_point(int n, double *to, const double *from)
{
    for (int j = 0; j < n; j++)
        to[j] = from[j];
}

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
THRONG_FUNCTION void fit_ask_for_slopes(fit_descent *descent, const fit_local *before)
{
    const fit_subject *subject = &descent->subject;
    const fit_work *work = subject->work;
    const int n = fit_size(work);
    const double *p = descent->pass.point;
    double *reach = descent->pass.reach;
    descent->pass.need = FIT_NEEDS_SLOPES;
    for (int j = 0; j < n && !work->has_exact_slopes; j++) {
        const double least = work->is_logarithmic[j] ? 0 : 1e-4 * (work->upper[j] - work->lower[j]);
        reach[j] = throng_greatest(fabs(p[j]), least);
        if (before && subject->size > 0) {
            const double felt = sqrt(subject->size / before->normal[j * n + j]);
            reach[j] = throng_greatest(throng_least(felt, reach[j]), 1e-6 * fabs(p[j]));
        }
    }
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

/* Of J'J with `diagonal` added. A negative one leaves its parameter out. */
THRONG_FUNCTION void fit_factorise(int n, const fit_local *local, const double *diagonal,
                                   double tolerance, throng_cholesky *factor)
{
    if (FIT_HAS_OFFSETS && local->has_root) {
        throng_factorise_root(n, local->root, diagonal, tolerance * tolerance, factor);
        return;
    }
    double matrix[FIT_ROOM * FIT_ROOM];
    for (int i = 0; i < n * n; i++)
        matrix[i] = local->normal[i];
    for (int i = 0; i < n; i++)
        matrix[i * n + i] = diagonal[i] < 0 ? 0 : matrix[i * n + i] + diagonal[i];
    throng_factorise(n, matrix, tolerance, factor);
}

THRONG_FUNCTION void fit_factorise_free(const fit_work *work, const fit_local *local,
                                        throng_cholesky *factor)
{
    double diagonal[FIT_ROOM];
    for (int j = 0; j < fit_size(work); j++)
        diagonal[j] = work->lower[j] == work->upper[j] ? -1 : 0;
    fit_factorise(fit_size(work), local, diagonal, work->least_pivot, factor);
}

/* In the sum of squares, by the slopes. */
THRONG_FUNCTION double fit_promised_fall(int n, const fit_local *local, const double *step)
{
    const bool has_root = FIT_HAS_OFFSETS && local->has_root;
    double fall = 0;
    for (int i = 0; i < n; i++) {
        double pull = 2 * local->gradient[i], along = 0;
        for (int j = 0; j < n; j++)
            if (has_root)
                along += local->root[j * n + i] * step[j];
            else
                pull -= local->normal[i * n + j] * step[j];
        fall += pull * step[i];
        fall -= along * along;
    }
    return fall;
}

/* The damped step. A parameter that would cross a bound stops there, and the others make up for it.
 * Returns the fall in the sum of squares that the slopes promise. */
FIT_ROUTINE double fit_step(const fit_work *work, const double *p, const fit_local *local,
                            const double *damping, uint64_t held, double *trial)
{
    const int n = fit_size(work);
    bool is_held[FIT_ROOM];
    double step[FIT_ROOM];
    for (int j = 0; j < n; j++) {
        is_held[j] = ((FIT_HAS_PROFILES || FIT_HAS_REFITS) && (held >> j & 1)) ||
                     (p[j] <= work->lower[j] && !(local->gradient[j] > 0)) ||
                     (p[j] >= work->upper[j] && !(local->gradient[j] < 0));
        step[j] = 0;
        trial[j] = p[j];
    }
    for (bool crosses = true; crosses;) {
        double wanted[FIT_ROOM], diagonal[FIT_ROOM];
        for (int i = 0; i < n; i++) {
            diagonal[i] = is_held[i] ? -1 : damping[i];
            wanted[i] = local->gradient[i];
            for (int j = 0; j < n; j++)
                wanted[i] -= is_held[j] ? local->normal[i * n + j] * step[j] : 0;
        }
        throng_cholesky factor;
        fit_factorise(n, local, diagonal, 1e-15, &factor);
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
    return fit_promised_fall(n, local, step);
}

/* Completes the account of where it has ended. */
THRONG_FUNCTION void fit_describe(fit_descent *descent)
{
    const fit_work *work = descent->subject.work;
    const int n = fit_size(work);
    const double *p = descent->p;
    fit_minimum *end = &descent->end;
    double sharpness = 0, rounding = 0;
    for (int j = 0; j < n; j++) {
        const double curvature = descent->local.normal[j * n + j];
        if (work->lower[j] == work->upper[j])
            continue;
        sharpness += log(work->is_logarithmic[j] ? curvature * p[j] * p[j] : curvature);
        rounding += DBL_EPSILON * fabs(p[j]) * sqrt(curvature);
    }
    end->sharpness = fabs(sharpness) < INFINITY ? (float)sharpness : NAN;
    end->doubt = (float)throng_least(2 * rounding / sqrt(end->rss), 1e-3);
}

/* Whether it may make one more evaluation, and still have `spare` left. */
THRONG_FUNCTION bool fit_may_evaluate(const fit_descent *descent, int spare)
{
    const fit_subject *subject = &descent->subject;
    return subject->count.evaluations + spare < descent->limits.evaluations &&
           subject->all_steps <= descent->limits.steps && !fit_is_interrupted(subject->work);
}

/* From its point p, which it always evaluates. */
THRONG_FUNCTION void fit_begin_descent(fit_descent *descent, double damping)
{
    const fit_work *work = descent->subject.work;
    /* The first slopes only say how far to reach, and a polish may never take another step. */
    descent->looks = descent->subject.is_precise && !work->has_exact_slopes ? 2 : 1;
    descent->damping = damping;
    descent->growth = 2;
    descent->local.has_root = false;
    for (int j = 0; j < fit_size(work); j++)
        descent->scale[j] = 0;
    fit_copy_point(fit_size(work), descent->pass.point, descent->p);
    fit_ask_for_slopes(descent, 0);
}

/* For one that starts near its end. */
THRONG_FUNCTION void fit_begin_final_descent(fit_descent *descent, int64_t evaluations)
{
    const fit_subject *subject = &descent->subject;
    descent->limits.evaluations = evaluations;
    descent->limits.steps = (int64_t)200 * subject->work->max_steps + (int64_t)400 * subject->rows;
    fit_begin_descent(descent, subject->is_precise ? 1e-9 : 1e-3);
}

/* Returns the sums that follow the matrix. */
THRONG_FUNCTION const double *fit_unpack(int n, const double *sums, double *matrix)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            matrix[i * n + j] = matrix[j * n + i] = *sums++;
    return sums;
}

/* Moves to the point of the pass that has been made. */
THRONG_FUNCTION void fit_accept(fit_descent *descent, double rss)
{
    const int n = fit_size(descent->subject.work);
    fit_local *local = &descent->local;
    fit_copy_point(n, local->gradient, fit_unpack(n, descent->pass.sums, local->normal));
    local->has_root = false;
    fit_copy_point(n, descent->p, descent->pass.point);
    descent->end.rss = rss;
    descent->end.steps = descent->subject.steps;
}

/* Under an input that is far from 0, as a timestamp is, slopes are so nearly parallel that their
 * products lose what tells them apart. A second pass then takes orthogonal combinations of them. */
FIT_ROUTINE void fit_ask_for_root(fit_descent *descent)
{
    const fit_work *work = descent->subject.work;
    const int n = fit_size(work);
    throng_cholesky factor;
    fit_factorise_free(work, &descent->local, &factor);
    const bool is_spoilt = factor.rank < work->free_count
                               ? factor.rank > 0
                               : factor.rank > 0 && factor.by_pivot[factor.rank - 1] >
                                                        (descent->subject.is_precise ? 1e7 : 1e11);
    if (!is_spoilt || !fit_may_evaluate(descent, 0))
        return;
    throng_orthogonalising(n, &factor, descent->pass.shares);
    descent->pass.is_orthogonal = true;
    descent->pass.need = FIT_NEEDS_SLOPES;
}

FIT_ROUTINE void fit_take_root(fit_descent *descent)
{
    const fit_work *work = descent->subject.work;
    const int n = fit_size(work);
    fit_local *local = &descent->local;
    throng_cholesky first, second;
    fit_factorise_free(work, local, &first);
    fit_unpack(n, descent->pass.sums, local->root);
    throng_factorise(n, local->root, 1e-14, &second);
    throng_square_root(n, &first, &second, local->root);
    local->has_root = true;
    /* A polish begins all but undamped, also along the valley that has now been seen. */
    if (descent->subject.is_precise && descent->subject.count.evaluations == 2)
        descent->damping *= descent->damping * descent->damping;
    descent->pass.is_orthogonal = false;
    descent->pass.need = FIT_NEEDS_STEP;
}

/* Far below any pivot that can be seen. */
THRONG_FUNCTION double fit_least_damping(const fit_descent *descent)
{
    return FIT_HAS_OFFSETS && descent->local.has_root ? 1e-30 : 1e-16;
}

/* Asks for the pass at a step that is worth making, or for another try, or ends the descent. */
THRONG_FUNCTION void fit_try_step(fit_descent *descent)
{
    const fit_subject *subject = &descent->subject;
    const int n = fit_size(subject->work);
    const fit_local *local = &descent->local;
    fit_minimum *end = &descent->end;
    /* The scale lags, which holds back a parameter that is running off to where it has no effect.
     */
    double dampings[FIT_ROOM];
    for (int j = 0; j < n; j++) {
        descent->scale[j] = throng_greatest(local->normal[j * n + j], 0.5 * descent->scale[j]);
        dampings[j] = descent->damping * descent->scale[j];
    }
    const double promised =
        fit_step(subject->work, descent->p, local, dampings, descent->held, descent->pass.point);
    const double negligible = subject->is_precise ? 1e-15 : 0.01 * subject->work->same;
    const double worthwhile =
        negligible * end->rss + (subject->is_precise ? 1e-4 : 1e-2) * fit_blur(subject, end->rss);
    if (promised < -worthwhile && descent->damping < 1e16) { /* the bounds have spoilt the step */
        descent->damping *= 10;
        descent->growth = 4;
    } else if (!(promised >
                 worthwhile)) { /* unless it is the damping that leaves nothing to gain */
        end->settled = descent->growth > 2 || descent->damping <= fit_least_damping(descent);
        descent->damping = throng_greatest(1e-4 * descent->damping, fit_least_damping(descent));
        descent->pass.need = end->settled ? FIT_NEEDS_NOTHING : FIT_NEEDS_STEP;
    } else if (fit_may_evaluate(descent, 0)) {
        descent->promised = promised;
        fit_ask_for_slopes(descent, local);
    } else {
        descent->pass.need = FIT_NEEDS_NOTHING;
    }
}

FIT_ROUTINE void fit_add_tether(fit_descent *descent)
{
    const int n = fit_size(descent->subject.work);
    const fit_tether *own = &descent->tether;
    const double *shares = fit_shares(&descent->pass);
    double slopes[FIT_ROOM], terms[FIT_ROOM + 1], *sum = descent->pass.sums;
    terms[n] =
        own->target - fit_derive(&descent->subject, own->quantity, descent->pass.point, slopes);
    for (int i = 0; i <= n; i++) {
        if (i < n)
            terms[i] = shares ? 0 : slopes[i];
        for (int j = 0; shares && i < n && j < n; j++)
            terms[i] += shares[i * n + j] * slopes[j];
        terms[i] *= own->weight;
        for (int j = 0; j <= i; j++)
            *sum++ += terms[i] * terms[j];
    }
}

/* After a pass with slopes. */
FIT_ROUTINE void fit_resume_descent(fit_descent *descent)
{
    fit_subject *subject = &descent->subject;
    const int n = fit_size(subject->work);
    if (FIT_DERIVED && descent->tether.quantity >= 0)
        fit_add_tether(descent);
    const double rss = fit_counted(subject, descent->pass.sums[FIT_SUMS(n + 1) - 1]);
    if (fit_shares(&descent->pass)) {
        fit_take_root(descent);
        return;
    }
    const double fall = descent->end.rss - rss, least_damping = fit_least_damping(descent);
    const bool moves = descent->looks > 0 || fall > 0;
    if (moves)
        fit_accept(descent, rss);
    if (descent->looks > 0) {
        descent->end.settled = !(rss < INFINITY);
        if (--descent->looks > 0 && rss < INFINITY &&
            subject->count.evaluations < descent->limits.evaluations) {
            fit_ask_for_slopes(descent, &descent->local);
            return;
        }
        descent->looks = 0;
    } else if (fall > 0) { /* Nielsen's rule, but quicker to trust */
        const double surplus = 2 * fall / descent->promised - 1;
        const double shrinking = throng_greatest(1 - surplus * surplus * surplus, 0.1);
        descent->damping = throng_greatest(descent->damping * shrinking, least_damping);
        descent->growth = 2;
    } else {
        descent->damping *= descent->growth;
        descent->growth *= 2;
    }
    descent->pass.need = descent->end.settled ? FIT_NEEDS_NOTHING : FIT_NEEDS_STEP;
    if (FIT_HAS_OFFSETS && moves && !descent->end.settled && subject->work->has_offset &&
        subject->work->has_offset[descent->group])
        fit_ask_for_root(descent);
}
