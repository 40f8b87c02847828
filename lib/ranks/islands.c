/* An island on each rank, in a ring. All make an epoch's generations; then each takes its
 * predecessor's best point as a migrant, if that beats its own. Nothing depends on who is faster.
 *
 * A checkpoint is an epoch's migrants, and each island anywhere within that epoch. Islands save on
 * two sides in turn, and the manifest then names the new side, so it never mixes two savings. An
 * island that has come to its last generation keeps the checkpoint and the migrant from just before
 * it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>

#include "gathering.h"
#include "island.h"
#include "manifest.h"

/* The manifest's content: this, and then a row for each island's migrant. */
typedef struct island_entry {
    int64_t side;
    int64_t migrant_generation; /* 0 without a migrant */
} island_entry;

typedef struct epoch {
    int64_t first_generation;
    island_entry islands[];
} epoch;

typedef struct archipelago {
    spread_search *search;
    int count;
    size_t dim, epoch_bytes;
    int64_t length; /* of an epoch */
    epoch *now;
    island_news *news;
    double *bests;
    bool *is_released; /* for each: it may make its last generation, and so is saved no more */
} archipelago;

static double *migrant_of(const archipelago *all, int index)
{
    return (double *)(all->now->islands + all->count) + (size_t)index * all->dim;
}

/* One that holds at the epoch's end is still to get its migrant. */
static bool awaits_release(const island_news *news)
{
    return news->stop == THRONG_RUN_HELD && !news->has_arrived;
}

/* ---- Orders ---- */

static void take_news(archipelago *all, int index, throng_message answer)
{
    const char *next = read_answer(all->search, index, answer);
    const island_news *news = next ? take_part(&next) : NULL;
    const double *best = next ? take_part(&next) : NULL;
    if (news && best) {
        all->news[index] = *news;
        memcpy(all->bests + (size_t)index * all->dim, best, all->dim * sizeof *best);
    }
    take_report(all->search->solver, index, index, answer, next);
}

/* Returns whether all went well. */
static bool order_all(archipelago *all, island_order order)
{
    throng_ranks *ranks = all->search->ranks;
    for (int i = 0; i < all->count; i++) {
        if (order.action == ISLAND_SAVE && all->is_released[i])
            continue;
        order.side = (int)all->now->islands[i].side;
        order.migrant_generation = all->now->islands[i].migrant_generation;
        order.releases = all->is_released[i];
        assign_task(all->search, i, &order, sizeof order,
                    order.migrant_generation > 0 ? migrant_of(all, i) : NULL, 1);
    }
    while (ranks->busy_count > 0) {
        throng_message answer;
        const int index = await_answer(all->search, &answer);
        take_news(all, index, answer);
    }
    return all->search->failure == THRONG_OK;
}

static bool save(archipelago *all)
{
    spread_search *search = all->search;
    const double began = throng_seconds();
    for (int i = 0; i < all->count; i++)
        all->now->islands[i].side ^= !all->is_released[i];
    if (order_all(all, (island_order){.action = ISLAND_SAVE}))
        note_failure_of(search, 0, write_manifest(search, all->now, all->epoch_bytes));
    for (int i = 0; search->failure == THRONG_OK && i < all->count; i++) {
        char *path = island_checkpoint(search, i, !all->now->islands[i].side);
        if (path)
            unlink(path);
        free(path);
    }
    note_writing(&search->solver->checkpoints, began);
    return search->failure == THRONG_OK;
}

/* Epochs may be long, and checkpoints and progress reports must not wait for their ends. */
static bool advance(archipelago *all)
{
    const double longest_silence = 5;
    throng_solver *solver = all->search->solver;
    const double interval = all->search->checkpoint_interval;
    double seconds = !all->search->parts_folder ? INFINITY
                     : interval > 0             ? interval
                                                : longest_silence;
    if (solver->watcher)
        seconds = fmin(seconds, solver->watch_interval);
    const bool reports = solver->watcher && throng_seconds() >= solver->next_watch;
    const bool went_well = order_all(
        all, (island_order){ISLAND_ADVANCE, .reports = reports,
                            .until = all->now->first_generation + all->length, .seconds = seconds});
    if (went_well && reports)
        watch_if_due(solver);
    return went_well;
}

/* ---- The search ---- */

typedef struct survey {
    bool has_a_hit, has_a_hold, was_cut, is_out_of_time;
    bool is_under_way; /* some island has more to do in this epoch */
    bool goes_on;      /* or after it */
} survey;

static survey survey_of(const archipelago *all)
{
    survey whole = {0};
    for (const island_news *news = all->news; news < all->news + all->count; news++) {
        const bool is_live = news->stop == THRONG_RUN_ACTIVE || news->stop == THRONG_RUN_HELD;
        whole.has_a_hit |= news->stop == THRONG_RUN_HIT;
        whole.has_a_hold |= awaits_release(news) && !all->is_released[news - all->news];
        whole.was_cut |= news->was_cut;
        whole.is_out_of_time |= news->is_out_of_time;
        whole.is_under_way |= is_live && !news->has_arrived;
        whole.goes_on |= is_live;
    }
    return whole;
}

static void begin_next_epoch(archipelago *all)
{
    all->now->first_generation += all->length;
    for (int i = 0; i < all->count; i++) {
        const int from = (i + all->count - 1) % all->count;
        if (all->is_released[i])
            continue;
        const bool takes =
            all->news[i].accepts_migrants && all->news[from].best_cost < all->news[i].best_cost;
        all->now->islands[i].migrant_generation = takes ? all->now->first_generation : 0;
        if (takes)
            memcpy(migrant_of(all, i), all->bests + (size_t)from * all->dim,
                   all->dim * sizeof(double));
    }
}

/* Returns whether an island has reached the target. The others still finish that epoch. */
static bool go_through_epochs(archipelago *all)
{
    spread_search *search = all->search;
    throng_solver *solver = search->solver;
    while (advance(all)) {
        const survey whole = survey_of(all);
        const bool is_stopped = is_ending(search) || whole.is_out_of_time;
        const bool is_over = !whole.is_under_way && (whole.has_a_hit || !whole.goes_on);
        const bool may_save = search->parts_folder && !whole.was_cut;
        if (may_save && (is_checkpoint_due(solver) || whole.has_a_hold || is_stopped || is_over) &&
            !save(all))
            break;
        for (int i = 0; i < all->count; i++)
            all->is_released[i] |= awaits_release(&all->news[i]);
        if (is_over || is_stopped)
            return is_over && whole.has_a_hit;
        if (!whole.is_under_way)
            begin_next_epoch(all);
    }
    return false;
}

static throng_status prepare(archipelago *all)
{
    const size_t coordinates = (size_t)all->count * all->dim;
    all->epoch_bytes =
        sizeof(epoch) + (size_t)all->count * sizeof(island_entry) + coordinates * sizeof(double);
    all->now = calloc(1, all->epoch_bytes);
    all->news = calloc((size_t)all->count, sizeof *all->news);
    all->bests = calloc(coordinates, sizeof *all->bests);
    all->is_released = calloc((size_t)all->count, sizeof *all->is_released);
    if (!all->now || !all->news || !all->bests || !all->is_released)
        return fail_memory();
    TRY(read_manifest(all->search, all->now, all->epoch_bytes));
    bool is_sound = all->now->first_generation >= 0 && all->now->first_generation < INT64_MAX / 2;
    for (int i = 0; i < all->count; i++)
        is_sound &= (all->now->islands[i].side & ~1) == 0;
    if (!is_sound)
        return fail_as_damaged(all->search->solver->checkpoints.path);
    return open_gathering(all->search, all->count, all->count);
}

static void lead(spread_search *search)
{
    archipelago all = {.search = search,
                       .count = search->ranks->count,
                       .dim = (size_t)search->solver->problem->space.dim,
                       .length = search->solver->common[OPTION_MIGRATION].integer};
    const bool resumes = search->solver->checkpoints.found != NULL;
    note_failure_of(search, 0, prepare(&all));
    /* The first saving shows at once whether the checkpoints can be written. */
    if (search->failure == THRONG_OK &&
        order_all(&all, (island_order){ISLAND_OPEN, .resumes = resumes}) &&
        (!search->parts_folder || save(&all))) {
        const bool has_a_hit = go_through_epochs(&all);
        order_all(&all, (island_order){ISLAND_END, .reports = true, .has_a_hit = has_a_hit,
                                       .is_stopped = is_ending(search)});
    }
    free(all.now);
    free(all.news);
    free(all.bests);
    free(all.is_released);
}

void run_islands(spread_search *search)
{
    throng_ranks *ranks = search->ranks;
    island own = {search, NULL};
    ranks->serve(ranks, &(throng_service){1, obey_order, stop_if_cancelled, &own});
    if (ranks->rank == 0) {
        lead(search);
        ranks->shut_down(ranks);
        close_gathering(search);
    }
    throng_solver_free(own.part);
}
