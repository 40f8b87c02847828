/* An item is a chunk of a group, whose rows get the model's values at its parameters. */
THRONG_TASK(fit_predict, fit_work)
{
    const int n = fit_size(work);
    const int group = work->batch[item / work->most_chunks];
    const fit_subject subject = fit_subject_of(work, group, true);
    fit_subject chunk = fit_chunk_of(&subject, item % work->most_chunks);
    if (chunk.rows > 0)
        fit_rss(&chunk, work->parameters + (int64_t)group * n, INFINITY, true);
}
