/* The global search, in rounds. Each candidate of a round picks a point and descends from it: half
 * of them afresh, and half from a variation of the minima that their group has kept. */

enum {
    FIT_MOST_DRAWS = 16,
    FIT_CANDIDATE_BUDGET = 56 /* a candidate's evaluations, with its draws */
};

/* ---- Points to start from ---- */

typedef struct fit_uniforms {
    double of[4]; /* above 0 and below 1 */
} fit_uniforms;

FIT_ROUTINE fit_uniforms fit_draw(fit_stream *stream)
{
#ifdef __CUDACC_RTC__
    const uint4 block =
        curand_Philox4x32_10(make_uint4(stream->drawn++, stream->round, stream->candidate, 0),
                             make_uint2((uint32_t)stream->seed, (uint32_t)(stream->seed >> 32)));
    const uint32_t words[4] = {block.x, block.y, block.z, block.w};
#else
    const throng_words block =
        throng_philox(stream->seed, stream->drawn++, stream->round, stream->candidate, 0);
    const uint32_t *words = block.word;
#endif
    fit_uniforms uniforms;
    for (int i = 0; i < 4; i++)
        uniforms.of[i] = (words[i] + 0.5) * 0x1p-32;
    return uniforms;
}

/* The point at `share` of a parameter's range, drawn towards 0 by so many `decades` as far as the
 * range allows. Ranges such as 0:1000 are often too generous by orders of magnitude. */
THRONG_FUNCTION double fit_within_range(const fit_work *work, int j, double share, double decades)
{
    const double lower = work->lower[j], upper = work->upper[j];
    if (work->is_logarithmic[j])
        return fit_nudged(work, j, exp(share * (log(upper) - log(lower)) + log(lower)), 0);
    const double value = share * (upper - lower) + lower;
    const double shrunk = decades > 0 ? value * exp(-M_LN10 * decades) : value;
    return fit_nudged(work, j, shrunk > lower && shrunk < upper ? shrunk : value, 0);
}

/* Half are uniform. In the others the parameters shrink, each by its own measure or all alike. */
THRONG_FUNCTION void fit_draw_fresh(const fit_work *work, fit_stream *stream, double manner,
                                    double *p)
{
    const int n = fit_size(work);
    const double depth = manner < 0.5 ? 0 : 9 * fit_draw(stream).of[0];
    for (int j = 0; j < n; j++) {
        const fit_uniforms u = fit_draw(stream);
        p[j] = fit_within_range(work, j, u.of[0], manner < 0.85 ? depth * u.of[1] : depth);
    }
}

/* One of the kept minima, more often a good one. */
THRONG_FUNCTION const double *fit_pick_elite(const fit_work *work, int group, double uniform)
{
    const int n = fit_size(work);
    int rank = (int)(uniform * uniform * FIT_ELITES);
    while (rank > 0 && !(work->groups[group].elites[rank].rss < INFINITY))
        rank--;
    return work->elite_points + ((int64_t)group * FIT_KEPT + rank) * n;
}

/* Whether some parameter has no effect at the best point, as where its range is vastly too wide. */
THRONG_FUNCTION bool fit_is_on_plateau(const fit_group *group)
{
    const float sharpness = group->elites[0].sharpness;
    return sharpness != sharpness; /* NOLINT(misc-redundant-expression): NaN */
}

/* A kept minimum with some of its parameters drawn anew, or moved by a difference between two such
 * minima, as in differential evolution. */
THRONG_FUNCTION void fit_draw_variation(const fit_work *work, int group, fit_stream *stream,
                                        double manner, double *p)
{
    const int n = fit_size(work);
    const fit_uniforms picks = fit_draw(stream), mix = fit_draw(stream);
    const double *base = fit_pick_elite(work, group, picks.of[0]);
    const double *from = fit_pick_elite(work, group, sqrt(picks.of[1]));
    const double *to = fit_pick_elite(work, group, sqrt(picks.of[2]));
    const int surely = (int)(picks.of[3] * n);
    const bool dives = manner >= 0.5 && fit_is_on_plateau(&work->groups[group]);
    for (int j = 0; j < n; j++) {
        const fit_uniforms u = fit_draw(stream);
        p[j] = base[j];
        if (j != surely && u.of[0] > 0.6 * mix.of[0])
            continue;
        const double difference =
            fit_distance(work, j, base[j], to[j]) - fit_distance(work, j, base[j], from[j]);
        const double moved = fit_moved(work, j, base[j], (0.5 + mix.of[1]) * difference);
        const bool moves =
            manner < 0.3 && from != to && moved > work->lower[j] && moved < work->upper[j];
        const double depth = j == surely && dives ? 40 : manner < 0.8 ? 0 : 6;
        p[j] = moves ? moved : fit_within_range(work, j, u.of[1], depth * u.of[2]);
    }
}

/* Asks for the sum of squares at another draw, or else descends from the best. Few draws suit a
 * model whose wrong guesses are worse than none, such as a sine, and many suit one that overflows
 * in most of the box. */
FIT_ROUTINE void fit_screen(fit_descent *descent)
{
    const fit_work *work = descent->subject.work;
    fit_screening *own = &descent->screening;
    fit_pass *pass = &descent->pass;
    if (own->drawn < own->wanted || (own->drawn < FIT_MOST_DRAWS && !(pass->enough < INFINITY))) {
        if (own->is_fresh)
            fit_draw_fresh(work, &own->stream, own->manner, pass->point);
        else
            fit_draw_variation(work, descent->group, &own->stream, own->manner, pass->point);
        if (own->drawn++ == 0)
            fit_copy_point(fit_size(work), descent->p, pass->point);
        pass->need = FIT_NEEDS_SQUARES;
        if (fit_may_evaluate(descent, 1)) /* the descent needs one */
            return;
    }
    fit_begin_descent(descent, 0.3);
}

THRONG_FUNCTION void fit_begin_screening(fit_descent *descent, int candidate, bool is_fresh)
{
    const fit_work *work = descent->subject.work;
    fit_stream stream = {work->seed, (uint32_t)work->groups[descent->group].rounds,
                         (uint32_t)candidate, 0};
    const fit_uniforms choices = fit_draw(&stream);
    const fit_screening screening = {stream, choices.of[0], 0,
                                     1 << (int)(choices.of[1] * (is_fresh ? 5 : 3)), is_fresh};
    descent->screening = screening;
    descent->pass.enough = INFINITY;
    fit_screen(descent);
}

/* After a pass without slopes. */
THRONG_FUNCTION void fit_resume_screening(fit_descent *descent)
{
    fit_pass *pass = &descent->pass;
    const double rss = fit_counted(&descent->subject, pass->sums[0]);
    if (rss < pass->enough) {
        pass->enough = rss;
        fit_copy_point(fit_size(descent->subject.work), descent->p, pass->point);
    }
    fit_screen(descent);
}

/* ---- A round ---- */

/* One that needs nothing, and has found nothing. */
THRONG_FUNCTION void fit_reset(const fit_work *work, int group, bool is_precise,
                               fit_descent *descent)
{
    const fit_minimum none = {INFINITY, 0, 0, 0, true};
    descent->subject = fit_subject_of(work, group, is_precise);
    descent->group = group;
    descent->held = 0;
    descent->tether.quantity = -1;
    descent->screening.is_fresh = false;
    descent->end = none;
    descent->pass.need = FIT_NEEDS_NOTHING;
    descent->pass.is_orthogonal = false;
}

/* The first candidates go on with the kept minima that ran out of evaluations. */
THRONG_FUNCTION bool fit_is_resumed(const fit_group *group, int candidate)
{
    return candidate < FIT_ELITES && group->elites[candidate].rss < INFINITY &&
           !group->elites[candidate].settled;
}

/* Squared, and in the standard errors that each parameter would have alone. */
THRONG_FUNCTION float fit_distance_from_best(const fit_descent *descent)
{
    const fit_work *work = descent->subject.work;
    const int n = fit_size(work);
    const fit_group *own = &work->groups[descent->group];
    const double *p = descent->p;
    const double *best = work->elite_points + (int64_t)descent->group * FIT_KEPT * n;
    double sum = 0;
    for (int j = 0; j < n; j++)
        sum += (p[j] - best[j]) * (p[j] - best[j]) * descent->local.normal[j * n + j];
    return (float)throng_least(sum * own->measurements / (descent->end.rss + 1e-30 * own->size),
                               1e38);
}

/* An item is a candidate. Lower ones are the first to get what is left of a budget. */
FIT_ROUTINE void fit_begin_candidate(const fit_work *work, int item, fit_descent *descent)
{
    const int n = fit_size(work);
    const int group = work->batch[item / work->population], candidate = item % work->population;
    const fit_group *own = &work->groups[group];
    const int64_t left =
        work->search_budget - own->count.evaluations - candidate * FIT_CANDIDATE_BUDGET;
    fit_reset(work, group, false, descent);
    descent->limits.evaluations = left < FIT_CANDIDATE_BUDGET ? left : FIT_CANDIDATE_BUDGET;
    /* Far stiffer points than the best are seldom worth a whole descent. */
    descent->limits.steps =
        work->max_steps + (int64_t)FIT_CANDIDATE_BUDGET * 2 * (own->elites[0].steps + own->rows);
    if (!fit_may_evaluate(descent, 0))
        return;
    const bool is_resumed = fit_is_resumed(own, candidate);
    if (is_resumed || (work->has_start && own->rounds == 0 && candidate == 0)) {
        const int64_t elite = (int64_t)group * FIT_KEPT + candidate;
        fit_copy_point(n, descent->p, is_resumed ? work->elite_points + elite * n : work->start);
        fit_begin_descent(descent, is_resumed ? 1e-6 : 0.3);
    } else {
        /* In halves rather than in turns, which keeps a warp on one path. */
        fit_begin_screening(descent, candidate,
                            2 * candidate >= work->population || !(own->elites[0].rss < INFINITY));
    }
}

FIT_ROUTINE void fit_end_candidate(const fit_work *work, int item, fit_descent *descent)
{
    const int n = fit_size(work);
    float distance = 0;
    if (descent->subject.count.evaluations > 0) {
        fit_describe(descent);
        if (work->groups[descent->group].elites[0].rss < INFINITY && descent->end.settled)
            distance = fit_distance_from_best(descent);
        fit_copy_point(n, work->outcome_points + (int64_t)item * n, descent->p);
    }
    const fit_outcome outcome = {descent->end, descent->subject.count, distance,
                                 descent->screening.is_fresh};
    work->outcomes[item] = outcome;
}

THRONG_FUNCTION bool fit_is_same(const fit_subject *subject, fit_minimum a, fit_minimum b)
{
    const double least = throng_least(a.rss, b.rss);
    const double share = subject->work->same + a.doubt + b.doubt;
    return a.rss + b.rss < INFINITY &&
           fabs(a.rss - b.rss) <= share * least + 10 * fit_blur(subject, least);
}

/* Of two minima that fit equally, as a period and its alias do, the far broader is the likelier. */
THRONG_FUNCTION bool fit_is_better(fit_minimum found, fit_minimum kept)
{
    const bool is_tie = kept.rss < INFINITY &&
                        fabs(found.rss - kept.rss) <= (1e-7 + found.doubt + kept.doubt) * kept.rss;
    if (is_tie && fabsf(found.sharpness - kept.sharpness) > 2)
        return found.sharpness < kept.sharpness;
    return found.rss <= kept.rss && found.rss < INFINITY;
}

THRONG_FUNCTION void fit_drop(int n, fit_minimum *elites, double *points, int rank)
{
    for (; rank < FIT_ELITES - 1; rank++) {
        elites[rank] = elites[rank + 1];
        fit_copy_point(n, points + rank * n, points + (rank + 1) * n);
    }
    elites[rank].rss = INFINITY;
}

/* It takes the place of the same minimum, or else of the worst, if it is better than that. */
THRONG_FUNCTION void fit_keep(const fit_subject *subject, fit_minimum *elites, double *points,
                              fit_minimum found, const double *point)
{
    const int n = fit_size(subject->work);
    int replaced = 0;
    while (replaced < FIT_ELITES - 1 && !fit_is_same(subject, elites[replaced], found))
        replaced++;
    if (!fit_is_better(found, elites[replaced]))
        return;
    int rank = replaced;
    for (; rank > 0 && found.rss < elites[rank - 1].rss; rank--) {
        elites[rank] = elites[rank - 1];
        fit_copy_point(n, points + rank * n, points + (rank - 1) * n);
    }
    elites[rank] = found;
    fit_copy_point(n, points + rank * n, point);
}

THRONG_FUNCTION void fit_add_count(fit_count *total, fit_count more)
{
    total->evaluations += more.evaluations;
    total->invalid += more.invalid;
    total->capped += more.capped;
}

/* Among thousands of true minima, as a long record of a wave has, a best that hardly any start
 * reaches is merely the best of a sample. That is worth a few seconds of a core. */
THRONG_FUNCTION bool fit_needs_patience(const fit_group *group, int size, bool has_offset)
{
    const double cost =
        (double)size * (group->rows + (has_offset ? 1000 : 60) + 50.0 * group->elites[0].steps);
    const bool is_rare = group->confirmations < 4 ||
                         (group->confirmations < 64 && group->confirmations < group->starts / 400);
    return is_rare && fit_is_rugged(group) && cost * (double)group->count.evaluations < 3e9;
}

/* A minimum that many independent descents reach is seldom beaten later. One that few reach speaks
 * of a rugged model, and calls for more patience, unless it is the step cap that holds them back.
 * So does a plateau, where all descents agree. */
THRONG_FUNCTION bool fit_has_searched_enough(const fit_work *work, const fit_group *group)
{
    const int64_t idle = (int64_t)group->idle_rounds * work->population;
    const int size = work->free_count > 4 ? work->free_count : 4;
    const bool is_too_stiff = 4 * group->count.capped > group->count.evaluations;
    if (!is_too_stiff &&
        fit_needs_patience(group, size, work->has_offset && work->has_offset[group - work->groups]))
        return false;
    return idle >= (group->confirmations >= 8 && !fit_is_on_plateau(group) ? 48 : 256) * size ||
           group->rounds >= (is_too_stiff ? 2 : 64) * size;
}

/* An item is a group, which takes in its candidates' outcomes. */
THRONG_TASK(fit_judge, fit_work)
{
    const int n = fit_size(work);
    const int group = work->batch[item];
    fit_group *own = &work->groups[group];
    const fit_subject subject = fit_subject_of(work, group, false);
    double *points = work->elite_points + (int64_t)group * FIT_KEPT * n;
    const fit_outcome *outcomes = work->outcomes + (int64_t)item * work->population;
    const double *ends = work->outcome_points + (int64_t)item * work->population * n;
    const fit_minimum earlier = own->elites[0];

    for (int candidate = 0; candidate < work->population; candidate++) {
        const fit_outcome *outcome = &outcomes[candidate];
        if (outcome->distance > own->twins_distance &&
            fit_is_same(&subject, earlier, outcome->minimum)) {
            own->twins_distance = outcome->distance;
            fit_copy_point(n, points + FIT_ELITES * n, points);
            fit_copy_point(n, points + (FIT_ELITES + 1) * n, ends + candidate * n);
        }
    }
    for (int rank = FIT_ELITES - 1; rank >= 0; rank--)
        if (fit_is_resumed(own, rank) && outcomes[rank].minimum.rss < INFINITY)
            fit_drop(n, own->elites, points, rank);
    for (int candidate = 0; candidate < work->population; candidate++) {
        fit_keep(&subject, own->elites, points, outcomes[candidate].minimum, ends + candidate * n);
        fit_add_count(&own->count, outcomes[candidate].count);
    }

    const fit_minimum best = own->elites[0];
    const bool has_gained = best.rss < earlier.rss && !fit_is_same(&subject, best, earlier);
    own->rounds++;
    own->idle_rounds = has_gained ? 0 : own->idle_rounds + 1;
    own->twins_distance = has_gained ? 0 : own->twins_distance;
    own->confirmations = has_gained ? 0 : own->confirmations;
    for (int candidate = 0; candidate < work->population; candidate++) {
        const fit_outcome *outcome = &outcomes[candidate];
        own->starts += outcome->is_independent;
        own->confirmations +=
            outcome->is_independent && fit_is_same(&subject, best, outcome->minimum);
    }
    work->goes_on[item] = work->free_count > 0 && own->count.evaluations < work->search_budget &&
                          !(best.rss <= work->target) &&
                          !(work->ends_when_idle && fit_has_searched_enough(work, own));
}
