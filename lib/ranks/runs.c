/* A batch of runs, dealt out in blocks to the ranks as they come free. A run depends only on its
 * number, so the results are those of one solver. */
#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>

#include "gathering.h"
#include "manifest.h"

typedef struct block {
    int first_run, runs;
} block;

/* ---- In a slot ---- */

static throng_status run_block(const spread_search *search, block own, throng_solver **part)
{
    TRY(create_part(search, own.first_run, own.runs, part));
    if (search->parts_folder) {
        char *path = throng_format("%s/run-%d", search->parts_folder, own.first_run);
        const throng_status status =
            path ? throng_solver_set_checkpoint(*part, path, search->checkpoint_interval)
                 : fail_memory();
        free(path);
        TRY(status);
    }
    const throng_status outcome = throng_solver_run(*part);
    return has_ended_well(outcome) ? read_results(*part) : outcome;
}

static throng_message work(void *user, int slot, throng_message task)
{
    (void)slot;
    const spread_search *search = *(spread_search **)user;
    const char *next = task.bytes;
    throng_solver *part = NULL;
    message_writer out;
    open_answer(search, run_block(search, *(const block *)take_part(&next), &part), &out);
    put_report(&out, part);
    throng_solver_free(part);
    return close_message(&out);
}

/* ---- On rank 0 ---- */

/* Small blocks even out the ranks' loads. But runs that share a time limit must all begin at once,
 * and a GPU is fastest with all that it can get. */
static int64_t block_size(const spread_search *search)
{
    enum { BLOCKS_PER_RANK = 16 };
    const throng_solver *solver = search->solver;
    const double share = ceil((double)solver->plan.job.runs / search->ranks->count);
    if (solver->common[OPTION_TIME].present || !throng_same_name(solver->backend->name, "cpu"))
        return (int64_t)share;
    return (int64_t)fmax(ceil(share / BLOCKS_PER_RANK), fmin(solver->plan.job.threads, share));
}

/* A resumed search keeps its blocks, on any number of ranks. */
static throng_status settle_blocks(spread_search *search, int *size)
{
    const int runs = search->solver->plan.job.runs;
    int64_t stored = block_size(search);
    TRY(read_manifest(search, &stored, sizeof stored));
    if (stored < 1 || stored > runs)
        return fail_as_damaged(search->solver->checkpoints.path);
    *size = (int)stored;
    const int blocks = (runs - 1) / *size + 1;
    if (search->solver->common[OPTION_TIME].present && blocks > search->ranks->count)
        return fail(THRONG_ERROR_INPUT,
                    "under a time limit all runs advance together, and the checkpoint has them in "
                    "%d blocks: that needs as many ranks",
                    blocks);
    TRY(open_gathering(search, runs, blocks));
    return write_manifest(search, &stored, sizeof stored);
}

/* Even after a stop request one block begins: a result needs a point. */
static void deal(spread_search *search, int size, int *first_runs)
{
    throng_solver *solver = search->solver;
    throng_ranks *ranks = search->ranks;
    const int runs = solver->plan.job.runs;
    int next = 0;
    for (;;) {
        for (int slot; next < runs && (next == 0 || !is_ending(search)) &&
                       (slot = ranks->idle_slot(ranks)) >= 0;
             next += size) {
            first_runs[slot] = next;
            const block own = {next, runs - next < size ? runs - next : size};
            assign_task(search, slot, &own, sizeof own, NULL, 0);
        }
        if (ranks->busy_count == 0)
            return;
        throng_message answer;
        const int slot = await_answer(search, &answer);
        take_report(solver, first_runs[slot] / size, first_runs[slot], answer,
                    read_answer(search, slot, answer));
        watch_if_due(solver);
    }
}

void deal_runs(spread_search *search)
{
    throng_ranks *ranks = search->ranks;
    ranks->serve(ranks, &(throng_service){1, work, stop_if_cancelled, &search});
    if (ranks->rank > 0)
        return;
    int size = 1;
    int *first_runs = calloc((size_t)ranks->slot_count, sizeof *first_runs);
    const throng_status status = first_runs ? settle_blocks(search, &size) : fail_memory();
    note_failure_of(search, 0, status);
    if (status == THRONG_OK)
        deal(search, size, first_runs);
    free(first_runs);
    ranks->shut_down(ranks);
    close_gathering(search);
}
