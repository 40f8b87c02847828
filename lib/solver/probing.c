#include "probing.h"

#include <stdlib.h>

#include <throng/detail/bookkeeping.h>
#include <throng/support/error.h>

#include "solver.h"

throng_status open_probing(throng_solver *solver, int64_t most_rows)
{
    const throng_job *job = &solver->plan.job;
    slope_probing *own = &solver->host_round.probing;
    own->most_rows = most_rows;
    own->accounts = calloc((size_t)job->runs, sizeof *own->accounts);
    own->queue = calloc((size_t)job->runs, sizeof *own->queue);
    own->owners = calloc((size_t)most_rows, sizeof *own->owners);
    own->points = calloc((size_t)most_rows, (size_t)job->dim * sizeof *own->points);
    own->batch.points = own->points;
    return own->accounts && own->queue && own->owners && own->points ? THRONG_OK : fail_memory();
}

void release_probing(slope_probing *own)
{
    free(own->accounts);
    free(own->queue);
    free(own->owners);
    free(own->points);
    release_batch(&own->batch);
}

static int64_t evaluations_of_starts(const throng_job *job)
{
    return (int64_t)job->rules->start_count * job->rules->rounds;
}

/* An infeasible point needs no verdict. But slopes from far away may leave too thin a band for any
 * point to be feasible, so they are renewed as the evaluations double. */
void consider_probing(throng_solver *solver, int run, const throng_evaluation *leader, int64_t rows)
{
    const throng_job *job = &solver->plan.job;
    const throng_run *record = &solver->runs[run];
    slope_probing *own = &solver->host_round.probing;
    const equality_scales *scales = &solver->host_round.judge.scales;
    probe_account *account = &own->accounts[run];
    const int64_t spent = record->evaluations + record->charged + rows;
    const int64_t starts = evaluations_of_starts(job);
    const int64_t committed =
        spent >= starts ? spent : starts + (int64_t)job->population * job->rules->rounds;
    const int probes = PROBES_PER_VARIABLE * job->dim;
    const bool is_due = leader->violation == 0 || spent >= 2 * account->measured_at;
    if (!is_due || !(leader->cost < record->best_cost) ||
        probes >= job->rules->budget - committed - account->owed ||
        is_anchor_near(scales, run, leader))
        return;
    account->measured_at = spent + probes;
    move_anchor(scales, run, leader);
    own->queue[own->queued++] = run;
}

bool write_probes(throng_solver *solver)
{
    const int dim = solver->plan.job.dim;
    slope_probing *own = &solver->host_round.probing;
    int64_t count = 0;
    while (own->next_run < own->queued && count < own->most_rows) {
        own->owners[count] = own->queue[own->next_run];
        count += write_probe(&solver->host_round.judge.scales, own->owners[count], own->next_probe,
                             own->points + count * dim);
        own->next_probe = (own->next_probe + 1) % (PROBES_PER_VARIABLE * dim);
        own->next_run += own->next_probe == 0;
    }
    own->batch.count = count;
    if (count == 0)
        own->queued = own->next_run = 0;
    return count > 0;
}

bool take_probes(throng_solver *solver)
{
    slope_probing *own = &solver->host_round.probing;
    const evaluation_batch *batch = &own->batch;
    const int objectives = count_objectives(solver->problem);
    bool is_whole = true;
    for (int64_t row = 0; row < batch->count; row++) {
        is_whole &= batch->statuses[row] != EVALUATION_PENDING;
        if (batch->statuses[row] == EVALUATION_PENDING)
            continue;
        const double *numbers = numbers_of(batch, row);
        const bool is_done = batch->statuses[row] == EVALUATION_DONE;
        probe_account *account = &own->accounts[own->owners[row]];
        account->owed++;
        account->invalid += !is_done || !isfinite(*numbers);
        take_probe(&solver->host_round.judge.scales, own->owners[row],
                   own->points + row * solver->plan.job.dim, is_done ? numbers + objectives : NULL,
                   batch->width - objectives);
    }
    return is_whole;
}

void abandon_probing(throng_solver *solver)
{
    slope_probing *own = &solver->host_round.probing;
    atomic_store(&solver->plan.was_cut, true);
    own->queued = own->next_run = own->next_probe = 0;
}

throng_status charge_probes(throng_solver *solver, bool is_ending)
{
    const throng_job *job = &solver->plan.job;
    probe_account *accounts = solver->host_round.probing.accounts;
    bool has_charged = false;
    for (int i = 0; accounts && i < job->runs; i++) {
        probe_account *account = &accounts[i];
        throng_run *run = &solver->runs[i];
        if (account->owed == 0 || (!is_ending && run->evaluations < evaluations_of_starts(job)))
            continue;
        run->evaluations += account->owed;
        run->invalid += account->invalid;
        account->owed = account->invalid = 0;
        throng_size_batch(job->rules, run, run->batch_size);
        has_charged = true;
    }
    return has_charged && solver->stepper->restore
               ? solver->stepper->restore(solver->session, NULL, NULL, NULL)
               : THRONG_OK;
}

/* ---- Checkpoints ---- */

static const section_id accounts_section = {"equality probes", 1};
_Static_assert(sizeof(probe_account) == 24, "a change needs a new version of its section");

void save_probing(checkpoint_writer *writer, const throng_solver *solver)
{
    write_section(writer, accounts_section, solver->host_round.probing.accounts,
                  (size_t)solver->plan.job.runs * sizeof(probe_account));
}

throng_status load_probing(const checkpoint_file *file, throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    probe_account *accounts = solver->host_round.probing.accounts;
    TRY(copy_rows(file, accounts_section, (size_t)job->runs, sizeof *accounts, accounts));
    for (int i = 0; i < job->runs; i++) {
        const probe_account own = accounts[i];
        if (own.invalid < 0 || own.owed < own.invalid || own.measured_at < 0 ||
            own.measured_at > INT64_MAX / 2 ||
            own.owed >= job->rules->budget - solver->runs[i].evaluations)
            return fail_as_damaged(file->path);
    }
    return THRONG_OK;
}
