/* What follows a group's search: a descent to full accuracy, and the uncertainty where it ends. */

/* A parameter's variance is so many times what it would be if the others were known. */
#define FIT_ENTANGLING_INFLATION 1e3

/* One thread makes the passes that place a jump. */
enum { FIT_BISECTIONS = 30, FIT_MOST_ROWS_TO_BISECT = 1 << 16 };

THRONG_FUNCTION unsigned fit_bound_flags(const fit_work *work, int j, double value)
{
    const double lower = work->lower[j], upper = work->upper[j];
    if (lower == upper)
        return 0;
    return value - lower <= 1e-9 * throng_least(fabs(lower), upper - lower)   ? FIT_AT_LOWER
           : upper - value <= 1e-9 * throng_least(fabs(upper), upper - lower) ? FIT_AT_UPPER
                                                                              : 0;
}

/* Of a measurement of unit weight. */
THRONG_FUNCTION double fit_variance(const fit_work *work, const fit_group *group)
{
    const int freedom = group->measurements - group->rank;
    const double factor = work->dispersions ? work->dispersions[group - work->groups] : 1;
    return work->errors_are_absolute ? 1
           : freedom > 0             ? factor * group->elites[0].rss / freedom
                                     : NAN;
}

/* `local` is used up. */
THRONG_FUNCTION void fit_assess(const fit_work *work, int group, const double *p, fit_local *local)
{
    const int n = fit_size(work);
    fit_group *own = &work->groups[group];
    double *normal = local->normal;
    throng_cholesky factor;
    double inverse[FIT_ROOM * FIT_ROOM];
    bool dependent[FIT_ROOM];
    fit_factorise_free(work, local, &factor);
    throng_invert_scaled(n, &factor, inverse);
    throng_find_dependent(n, &factor, 1e-4, dependent);

    own->rank = factor.rank;
    const double deviation = sqrt(fit_variance(work, own));
    for (int i = 0; i < n; i++) {
        const double range = work->upper[i] - work->lower[i], inflation = inverse[i * n + i];
        const double error = range == 0     ? 0
                             : dependent[i] ? INFINITY
                                            : deviation * factor.scale[i] * sqrt(inflation);
        const bool is_entangled = dependent[i]
                                      ? factor.scale[i] > 0
                                      : inflation > FIT_ENTANGLING_INFLATION && error > fabs(p[i]);
        const bool is_undetermined = !is_entangled && error > range;
        work->errors[(int64_t)group * n + i] = error;
        work->flags[(int64_t)group * n + i] = fit_bound_flags(work, i, p[i]) |
                                              (is_entangled ? FIT_ENTANGLED : 0) |
                                              (is_undetermined ? FIT_UNDETERMINED : 0);
        for (int j = 0; j < n; j++) {
            const double correlation = inverse[i * n + j] / sqrt(inflation * inverse[j * n + j]);
            work->correlations[((int64_t)group * n + i) * n + j] =
                dependent[i] || dependent[j] ? NAN
                                             : throng_greatest(throng_least(correlation, 1), -1);
            const double scale = factor.scale[i] * factor.scale[j];
            normal[i * n + j] = scale > 0 ? normal[i * n + j] * scale : 0;
        }
    }
    own->condition = factor.rank < work->free_count ? INFINITY : 1;
    for (int part = 0; part < 2 && factor.rank > 0; part++)
        own->condition *= throng_largest_eigenvalue(n, part ? inverse : normal);
}

/* How far parameter j can go towards `bound` before the sum rises above `most`. */
FIT_ROUTINE double fit_leeway(fit_subject *subject, double *p, int j, double bound, double most)
{
    const double value = p[j];
    double inside = value, outside = bound;
    for (int look = 0; look < FIT_BISECTIONS && inside != bound; look++) {
        p[j] = look == 0 ? bound : (inside + outside) / 2;
        *(fit_counted(subject, fit_rss(subject, p, most, false)) <= most ? &inside : &outside) =
            p[j];
    }
    p[j] = value;
    return inside == bound ? INFINITY : fabs(outside - value);
}

/* The place of a jump has no slope, yet the rows on both sides hold it. Its error is half of the
 * stretch in which the sum rises by less than the variance. */
THRONG_FUNCTION void fit_assess_jumps(const fit_work *work, int group, double *p,
                                      const double *normal)
{
    const int n = fit_size(work);
    fit_group *own = &work->groups[group];
    const double rss = own->elites[0].rss;
    fit_subject subject = fit_subject_of(work, group, true);
    const double most = rss + fit_variance(work, own) + fit_blur(&subject, rss);
    for (int j = 0; j < n; j++) {
        if (normal[j * n + j] > 0 || work->lower[j] == work->upper[j] || !(most < INFINITY) ||
            own->count.evaluations + subject.count.evaluations > work->budget - 2 * FIT_BISECTIONS)
            continue;
        const double below = fit_leeway(&subject, p, j, work->lower[j], most);
        const double error = below < INFINITY
                                 ? (below + fit_leeway(&subject, p, j, work->upper[j], most)) / 2
                                 : below;
        if (error < INFINITY) {
            work->errors[(int64_t)group * n + j] = error;
            work->flags[(int64_t)group * n + j] &= ~(unsigned)FIT_UNDETERMINED;
        }
    }
    fit_add_count(&own->count, subject.count);
}

/* A symmetry or an alias gives a point that fits as well, far beyond the standard errors. */
THRONG_FUNCTION bool fit_find_alternative(const fit_work *work, int group, const double *p)
{
    const int n = fit_size(work);
    for (int place = FIT_ELITES; place < FIT_KEPT && work->groups[group].twins_distance > 0;
         place++) {
        const double *twin = work->elite_points + ((int64_t)group * FIT_KEPT + place) * n;
        for (int j = 0; j < n; j++) {
            const double apart = fabs(twin[j] - p[j]);
            const double least = 0.01 * throng_least(fabs(p[j]), work->upper[j] - work->lower[j]);
            if (apart > 3 * work->errors[(int64_t)group * n + j] && apart > least && least > 0) {
                fit_copy_point(n, work->alternatives + (int64_t)group * n, twin);
                return true;
            }
        }
    }
    return false;
}

/* An adaptive integrator never notices a pulse that falls within a step. Short steps would. */
THRONG_FUNCTION bool fit_skips_events(const fit_work *work, int group, const double *p)
{
    fit_group *own = &work->groups[group];
    fit_subject subject = fit_subject_of(work, group, true);
    const double span = subject.cells[subject.rows - 1] - work->start_time;
    if (!(span / 2000 < subject.longest_step && span > 0))
        return false;
    subject.longest_step = span / 2000;
    const double rss = fit_counted(&subject, fit_rss(&subject, p, INFINITY, false));
    fit_add_count(&own->count, subject.count);
    const double best = own->elites[0].rss;
    const double noise = 1e-5 * sqrt(own->size);
    return fabs(rss - best) >
           0.01 * best + noise * (noise + sqrt(best)) + 1e3 * fit_blur(&subject, best);
}

/* An item is a group. */
FIT_ROUTINE void fit_begin_polish(const fit_work *work, int item, fit_descent *descent)
{
    const int n = fit_size(work);
    const int group = work->batch[item];
    fit_group *own = &work->groups[group];
    fit_reset(work, group, true, descent);
    fit_copy_point(n, descent->p, work->elite_points + (int64_t)group * FIT_KEPT * n);
    fit_copy_point(n, work->parameters + (int64_t)group * n, descent->p);
    own->elites[0].settled = false;
    own->rank = -1;
    const int64_t left = work->budget - own->count.evaluations;
    if (!(own->elites[0].rss < INFINITY) || left <= 0)
        return;
    descent->held = work->held;
    fit_begin_final_descent(descent, work->must_stop ? 1 : left < FIT_POLISH ? left : FIT_POLISH);
}

FIT_ROUTINE void fit_end_polish(const fit_work *work, fit_descent *descent)
{
    const int n = fit_size(work);
    const int group = descent->group;
    fit_group *own = &work->groups[group];
    const double *p = descent->p;
    fit_add_count(&own->count, descent->subject.count);
    if (!(descent->end.rss <
          INFINITY)) /* the step cap can refuse here what it allowed the search */
        return;
    fit_describe(descent);
    const fit_minimum end = descent->end;
    /* What fitted as well as the search's best says nothing once the polish has gone far lower. */
    const fit_subject searching = fit_subject_of(work, group, false);
    if (end.rss < 0.99 * own->elites[0].rss - 100 * fit_blur(&searching, end.rss))
        own->twins_distance = 0;
    own->elites[0] = end;
    fit_copy_point(n, work->parameters + (int64_t)group * n, p);
    fit_assess(work, group, p, &descent->local);
    if (!work->must_stop && own->rank < work->free_count && own->rows <= FIT_MOST_ROWS_TO_BISECT)
        fit_assess_jumps(work, group, descent->p, descent->local.normal);
    own->has_alternative = fit_find_alternative(work, group, p);
    if (work->has_states && !work->must_stop && own->count.evaluations < work->budget)
        own->skips_events = fit_skips_events(work, group, p);
}
