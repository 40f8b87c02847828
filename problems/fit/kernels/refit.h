/* Descents from points that the host gives, for when it has changed the weights, the measurements
 * or the shared parameters. An item is a group. */

FIT_ROUTINE void fit_begin_refit(const fit_work *work, int item, fit_descent *descent)
{
    const int n = fit_size(work), place = work->first_place + item;
    fit_reset(work, work->batch[item], !work->refits_roughly, descent);
    descent->held = place == work->held_place ? ~(uint64_t)0 : work->held;
    fit_copy_point(n, descent->p, work->refit_points + (int64_t)place * n);
    fit_begin_final_descent(descent, work->refit_evaluations);
}

FIT_ROUTINE void fit_end_refit(const fit_work *work, int item, fit_descent *descent)
{
    const int n = fit_size(work), place = work->first_place + item;
    const fit_local *local = &descent->local;
    fit_describe(descent);
    const fit_refit refit = {descent->end, FIT_HAS_OFFSETS && local->has_root};
    work->refits[place] = refit;
    fit_copy_point(n, work->refit_points + (int64_t)place * n, descent->p);
    if (!work->refit_slopes)
        return;
    double *slopes = work->refit_slopes + (int64_t)place * n * (n + 1);
    fit_copy_point(n, slopes, local->gradient);
    fit_copy_point(n * n, slopes + n, refit.has_root ? local->root : local->normal);
}
