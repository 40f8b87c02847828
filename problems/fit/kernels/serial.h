/* The tasks in which one thread makes a whole descent, with all its passes. */

FIT_ROUTINE void fit_sum_chunks_in_turn(const fit_subject *subject, fit_pass *pass)
{
    const int count = fit_sum_count(subject->work, pass->need), chunks = fit_chunk_count(subject);
    for (int k = 0; k < count; k++)
        pass->sums[k] = 0;
    for (int index = 0; index < chunks && !fit_has_enough(pass, pass->sums[0]); index++) {
        fit_subject chunk = fit_chunk_of(subject, index);
        double sums[FIT_SUMS(FIT_ROOM + 1)];
        fit_sum_chunk_alone(&chunk, pass, sums);
        for (int k = 0; k < count; k++)
            pass->sums[k] += sums[k];
    }
}

/* `need` is the pass's own, as a constant. */
THRONG_FUNCTION void fit_make_pass(fit_subject *subject, fit_pass *pass, fit_need need)
{
    if (!FIT_HAS_CHUNKS || subject->rows <= subject->work->chunk_rows)
        fit_sum_rows(subject, pass, need, pass->enough, pass->sums);
    else
        fit_sum_chunks_in_turn(subject, pass);
}

/* One try at a step in each turn, so that a warp's threads never wait for one that tries again. */
THRONG_FUNCTION void fit_descend(fit_descent *descent)
{
    while (descent->pass.need != FIT_NEEDS_NOTHING) {
        if (descent->pass.need == FIT_NEEDS_SLOPES) {
            fit_make_pass(&descent->subject, &descent->pass, FIT_NEEDS_SLOPES);
            fit_resume_descent(descent);
        }
        if (descent->pass.need == FIT_NEEDS_STEP)
            fit_try_step(descent);
    }
}

/* An item is a candidate. */
THRONG_TASK(fit_explore, fit_work)
{
    fit_descent descent;
    fit_begin_candidate(work, item, &descent);
    while (descent.pass.need == FIT_NEEDS_SQUARES) {
        fit_make_pass(&descent.subject, &descent.pass, FIT_NEEDS_SQUARES);
        fit_resume_screening(&descent);
    }
    fit_descend(&descent);
    fit_end_candidate(work, item, &descent);
}

/* An item is a group. */
THRONG_TASK(fit_polish, fit_work)
{
    fit_descent descent;
    fit_begin_polish(work, item, &descent);
    fit_descend(&descent);
    fit_end_polish(work, &descent);
}

#if FIT_HAS_REFITS
THRONG_TASK(fit_descend_again, fit_work)
{
    fit_descent descent;
    fit_begin_refit(work, item, &descent);
    fit_descend(&descent);
    fit_end_refit(work, item, &descent);
}
#endif

#if FIT_HAS_PROFILES
THRONG_TASK(fit_profile, fit_work)
{
    fit_descent descent;
    fit_begin_profile(work, item, &descent);
    while (descent.pass.need != FIT_NEEDS_NOTHING) {
        fit_descend(&descent);
        fit_resume_profile(work, &descent);
    }
}
#endif
