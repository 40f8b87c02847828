/* Profile-likelihood intervals. An item is one end of one estimate's interval. It walks out from
 * the best point until the least sum of squares has risen by the quantile's square in variances.
 * The root of that rise is nearly linear, so the strides are secants. Every descent starts from
 * inside the interval, so one that strays only shortens a stride.
 *
 * A parameter is held at each value. A derived quantity is tethered to it: the descent then ends a
 * little short of that value, but still on the profile. */

enum { FIT_PROFILE_TRIES = 120, FIT_PROFILE_EVALUATIONS = 200 };

THRONG_FUNCTION int fit_profiled(const fit_work *work, int item)
{
    return item / 2 % work->estimate_count;
}

THRONG_FUNCTION bool fit_is_derived(const fit_work *work, int estimate)
{
    return FIT_DERIVED && estimate >= fit_size(work);
}

THRONG_FUNCTION void fit_end_profile(const fit_work *work, fit_descent *descent, double end)
{
    const int ends = 2 * work->estimate_count;
    work->intervals[(int64_t)descent->group * ends + descent->profiling.item % ends] = end;
    descent->profiling.tries = FIT_PROFILE_TRIES;
}

/* Of the sum, at the interval's ends. */
THRONG_FUNCTION double fit_rise(const fit_work *work, const fit_descent *descent, double *blur)
{
    const fit_group *group = &work->groups[descent->group];
    const double quantile = work->quantiles[descent->group], least = group->elites[0].rss;
    *blur = fit_blur(&descent->subject, least) + group->elites[0].doubt * least;
    return throng_greatest(quantile * quantile * fit_variance(work, group), 100 * *blur);
}

FIT_ROUTINE void fit_stride(const fit_work *work, fit_descent *descent)
{
    fit_profiling *own = &descent->profiling;
    const int n = fit_size(work), j = fit_profiled(work, own->item);
    fit_reset(work, descent->group, true, descent);
    double value = own->reached + own->stride;
    if (fit_is_derived(work, j)) {
        descent->tether.quantity = j - n;
    } else {
        descent->held = (uint64_t)1 << j;
        value = fit_nudged(work, j, value, 0);
    }
    descent->tether.target = value;
    own->stride = value - own->reached;
    for (int i = 0; i < n; i++)
        descent->p[i] = i == j ? value
                               : fit_allowed(work, i, own->inside[i],
                                             own->inside[i] + own->stride * own->heading[i]);
    fit_begin_final_descent(descent, FIT_PROFILE_EVALUATIONS);
}

/* Sets out as the linear model would. Returns the estimate's standard error. */
THRONG_FUNCTION double fit_take_heading(const fit_work *work, fit_descent *descent, int j)
{
    const int n = fit_size(work);
    const int64_t first = (int64_t)descent->group * n;
    const double *errors = work->errors + first;
    fit_profiling *own = &descent->profiling;
    double slopes[FIT_ROOM], variance = 0;
    for (int i = 0; i < n; i++) {
        own->inside[i] = work->parameters[first + i];
        slopes[i] = i == j;
    }
    own->best = own->reached = fit_is_derived(work, j)
                                   ? fit_derive(&descent->subject, j - n, own->inside, slopes)
                                   : own->inside[j];
    for (int i = 0; i < n; i++) {
        own->heading[i] = 0;
        for (int k = 0; k < n && errors[i] != 0; k++)
            if (slopes[k] != 0 && errors[k] != 0)
                own->heading[i] += errors[i] * errors[k] * slopes[k] *
                                   (i == k ? 1 : work->correlations[(first + i) * n + k]);
        variance += slopes[i] != 0 ? slopes[i] * own->heading[i] : 0;
    }
    for (int i = 0; i < n; i++)
        own->heading[i] =
            fabs(own->heading[i] / variance) < INFINITY ? own->heading[i] / variance : 0;
    return sqrt(variance);
}

FIT_ROUTINE void fit_begin_profile(const fit_work *work, int item, fit_descent *descent)
{
    const int j = fit_profiled(work, item), group = work->batch[item / 2 / work->estimate_count];
    fit_profiling *own = &descent->profiling;
    fit_reset(work, group, true, descent);
    own->item = item;
    fit_end_profile(work, descent, NAN);
    if (!(work->quantiles[group] > 0) || fit_is_interrupted(work))
        return;
    const double error = fit_take_heading(work, descent, j), size = fabs(own->best);
    const double range = fit_is_derived(work, j) ? INFINITY : work->upper[j] - work->lower[j];
    if (fit_is_derived(work, j) && !(error < INFINITY && size < INFINITY))
        return;
    if (range == 0 || (range == INFINITY && error == 0)) {
        fit_end_profile(work, descent, own->best);
        return;
    }
    const double stride = error < range ? 0.5 * work->quantiles[group] * error
                                        : throng_least(0.1 * size, 0.01 * range);
    own->stride =
        (item % 2 ? 1 : -1) * (stride > 0 ? throng_greatest(stride, 1e-15 * size) : 1e-15 * range);
    own->tries = 0;
    own->height = 0;
    double blur = 0;
    descent->tether.weight = 10 * sqrt(fit_rise(work, descent, &blur)) / fabs(own->stride);
    fit_stride(work, descent);
}

/* Whether a derived quantity goes no further, however it is pulled, or goes on without end. Where
 * its slopes vanish, a descent that is pulled does not settle. */
THRONG_FUNCTION bool fit_has_run_out(const fit_descent *descent, double value, double rise)
{
    const fit_tether *own = &descent->tether;
    return fabs(own->target - value) * own->weight >
               (descent->end.settled ? 1e5 : 2) * sqrt(rise) ||
           fabs(value - descent->profiling.best) * own->weight > 1e13 * sqrt(rise);
}

/* Whether it is not a range that stops it, but its own form, as a square stops at 0. */
THRONG_FUNCTION bool fit_is_extreme(const fit_descent *descent, double value, double rise)
{
    const fit_work *work = descent->subject.work;
    bool is_free =
        FIT_DERIVED && descent->tether.quantity >= 0 &&
        fabs(value - descent->profiling.best) * descent->tether.weight < 1e3 * sqrt(rise);
    for (int j = 0; j < fit_size(work); j++)
        is_free = is_free && !fit_bound_flags(work, j, descent->p[j]);
    return is_free;
}

/* After a descent. It begins the next, or leaves the interval's end. */
FIT_ROUTINE void fit_resume_profile(const fit_work *work, fit_descent *descent)
{
    fit_profiling *own = &descent->profiling;
    if (own->tries == FIT_PROFILE_TRIES || fit_is_interrupted(work))
        return;
    const int n = fit_size(work), j = fit_profiled(work, own->item), is_upper = own->item % 2;
    const double target = descent->tether.target;
    double slopes[FIT_ROOM], blur = 0;
    const double value =
        fit_is_derived(work, j) ? fit_derive(&descent->subject, j - n, descent->p, slopes) : target;
    const double pull = value == target ? 0 : descent->tether.weight * (target - value);
    const double rise = fit_rise(work, descent, &blur);
    const double risen =
        descent->end.rss - pull * pull - work->groups[descent->group].elites[0].rss;
    const double height = risen < INFINITY ? sqrt(throng_greatest(risen, 0) / rise) : INFINITY;
    const double gain = height - own->height;

    if (height < 1 &&
        (fit_is_derived(work, j) ? fit_has_run_out(descent, value, rise)
                                 : value == (is_upper ? work->upper : work->lower)[j])) {
        fit_end_profile(work, descent,
                        fit_is_extreme(descent, value, rise) ? value
                        : is_upper                           ? INFINITY
                                                             : -INFINITY);
    } else if (fabs(height - 1) <= 1e-6 + blur / rise ||
               (!(height < 1) &&
                fabs(own->stride) <= 1e-7 * fabs(target - own->best) + 1e-15 * fabs(target))) {
        fit_end_profile(work, descent, value);
    } else if (++own->tries < FIT_PROFILE_TRIES) {
        if (height < 1) {
            for (int i = 0; i < n; i++) {
                own->heading[i] =
                    own->stride != 0 ? (descent->p[i] - own->inside[i]) / own->stride : 0;
                own->inside[i] = descent->p[i];
            }
            own->reached = target;
            own->height = height;
            own->stride *= gain > 0 ? throng_least((1 - height) / gain, 3) : 3;
        } else {
            own->stride *= throng_greatest((1 - own->height) / gain, 0.2);
        }
        fit_stride(work, descent);
    }
}
