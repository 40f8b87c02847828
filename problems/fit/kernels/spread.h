/* A wave's descents move in step, and are kept between launches. Each step sums every chunk for
 * every descent that is waiting, adds the chunks' sums, and advances the descents. */

#ifdef __CUDACC_RTC__
enum { FIT_TEAM = FIT_WARP };
#else
enum { FIT_TEAM = 1 };
#define fit_sum_chunk fit_sum_chunk_alone
#endif

THRONG_FUNCTION fit_descent *fit_kept(const fit_work *work, int descent)
{
    return (fit_descent *)work->descents + descent;
}

/* A launch has its own copy of the work. */
THRONG_FUNCTION fit_subject fit_kept_subject(const fit_work *work, const fit_descent *descent)
{
    fit_subject subject = descent->subject;
    subject.work = work;
    return subject;
}

THRONG_FUNCTION double *fit_sums_of_chunk(const fit_work *work, int place, int chunk)
{
    return work->chunk_sums +
           ((int64_t)place * work->most_chunks + chunk) * fit_sum_count(work, FIT_NEEDS_SLOPES);
}

/* A team's items are one chunk of one pass. Neighbouring teams read the same rows. */
THRONG_TASK(fit_sum_chunks, fit_work)
{
    const int place = item / FIT_TEAM % work->waiting_count;
    const int index = work->first_chunk + item / FIT_TEAM / work->waiting_count;
    const fit_descent *descent = fit_kept(work, work->waiting[place]);
    const fit_subject subject = fit_kept_subject(work, descent);
    fit_subject chunk = fit_chunk_of(&subject, index);
    chunk.shares = fit_shares(&descent->pass);
    if (chunk.rows > 0)
        fit_sum_chunk(&chunk, &descent->pass, fit_sums_of_chunk(work, place, index));
}

/* An item is one sum of one pass. */
THRONG_TASK(fit_add_chunks, fit_work)
{
    const int most = fit_sum_count(work, FIT_NEEDS_SLOPES), place = item / most, k = item % most;
    fit_descent *descent = fit_kept(work, work->waiting[place]);
    fit_pass *pass = &descent->pass;
    if (k >= fit_sum_count(work, pass->need))
        return;
    const fit_subject subject = fit_kept_subject(work, descent);
    const int chunks = fit_chunk_count(&subject);
    double total = 0;
    for (int index = 0; index < chunks; index++) { /* no early exit, so that loads run ahead */
        const double more = total + fit_sums_of_chunk(work, place, index)[k];
        total = fit_has_enough(pass, total) ? total : more;
    }
    pass->sums[k] = total;
}

/* A team's first item advances one descent, or begins it if none is waiting yet. Descents that
 * shared a warp would wait for each other's branches. */
THRONG_TASK(fit_advance, fit_work)
{
    if (item % FIT_TEAM > 0)
        return;
    const int place = item / FIT_TEAM;
    const bool begins = work->waiting_count == 0;
    const int own = begins ? place : work->waiting[place];
    fit_descent *descent = fit_kept(work, own);
    descent->subject.work = work;
    const bool is_profiling = FIT_HAS_PROFILES && work->stage == FIT_PROFILING;
    const bool is_refitting = FIT_HAS_REFITS && work->stage == FIT_REFITTING;
    if (begins && is_refitting)
        fit_begin_refit(work, work->first_descent + own, descent);
    else if (begins && is_profiling)
        fit_begin_profile(work, work->first_descent + own, descent);
    else if (begins && work->stage == FIT_POLISHING)
        fit_begin_polish(work, work->first_descent + own, descent);
    else if (begins)
        fit_begin_candidate(work, work->first_descent + own, descent);
    else if (descent->pass.need == FIT_NEEDS_SQUARES)
        fit_resume_screening(descent);
    else
        fit_resume_descent(descent);
    while (descent->pass.need == FIT_NEEDS_STEP)
        fit_try_step(descent);
    if (descent->pass.need == FIT_NEEDS_NOTHING && is_profiling)
        fit_resume_profile(work, descent);

    work->needs[place] = descent->pass.need;
    if (descent->pass.need != FIT_NEEDS_NOTHING || is_profiling)
        return;
    if (is_refitting)
        fit_end_refit(work, work->first_descent + own, descent);
    else if (work->stage == FIT_POLISHING)
        fit_end_polish(work, descent);
    else
        fit_end_candidate(work, work->first_descent + own, descent);
}
