#include "search.h"

#include <stdlib.h>

#include "../base/guard.h"
#include "../base/interrupt.h"
#include "../base/progress.h"
#include "../base/ranks.h"
#include "../base/solver.h"
#include "../folders/result_folder.h"
#include "../folders/result_format.h"
#include "../problems/objectives.h"
#include "resumable.h"

static exit_status write_output(const char *path, const ended_search *ended)
{
    const throng_result *summary = ended->summary;
    if (has_front(ended->problem->handle)) /* an empty one would only replace an earlier one */
        return summary->front_size ? write_file(path, write_front, ended) : DONE;
    return from_library(throng_problem_write_solution(ended->problem->handle, path,
                                                      summary->best_point, summary->best_value));
}

/* Saves before it prints, since a closed pipe would end the process; and prints whether or not it
 * could save. So one failure never loses the result. */
static exit_status deliver(const arguments *args, const result_folder *folder,
                           const ended_search *ended)
{
    const bool saves =
        folder->path && (!args->resumed_by || has_caught_up(folder->path, ended->summary));
    const exit_status saved = saves ? save_result_folder(folder->path, args, ended) : DONE;
    const char *output = given(args, FLAG_OUTPUT);
    const exit_status written = output ? write_output(output, ended) : DONE;
    if (given(args, FLAG_JSON))
        write_json(stdout, report_json(ended, ended->runs > 1 || option_is_given(args, "runs")));
    else
        print_report(ended);
    fflush(stdout); /* a second signal may come while the solver is being freed */
    return saved != DONE ? saved : written;
}

static exit_status run_solver(const ended_search *ended)
{
    if (!job_ranks() || ended->clustering)
        return from_library(throng_solver_run(ended->solver));
    TRY(meet_ranks(DONE));
    return from_library(throng_detail_run_on_ranks(ended->solver, job_ranks()));
}

/* `status` is the search's own. */
static exit_status conclude(const arguments *args, ended_search *ended, const result_folder *folder,
                            exit_status status, bool may_evaluate)
{
    throng_solver *solver = ended->solver;

    /* Even a search that failed on the way has its best point so far, if it came to have one. */
    ended->summary = throng_solver_done(solver) ? throng_solver_result(solver) : NULL;
    if (!ended->summary && throng_solver_done(solver))
        return status != DONE ? status : fail("%s", throng_last_error());
    if (!ended->summary ||
        (ended->summary->stop == THRONG_STOP_FAILED && !ended->summary->best_point)) {
        discard_checkpoints(args, folder->path);
        return status;
    }
    ended->runs = (int)strtol(throng_solver_get(solver, "runs"), NULL, 10);
    if (ended->clustering)
        TRY(ended->summary->best_point
                ? label_rows(ended->problem, ended->summary->best_point, ended->clustering)
                : status);
    if (ended->summary->first_failure && ended->summary->best_point)
        complain("%s", ended->summary->first_failure);
    const exit_status studied =
        given(args, FLAG_MODES) && ended->summary->best_point && may_evaluate
            ? from_library(throng_solver_modes(solver, ended->summary->best_point, &ended->modes))
            : DONE;
    TRY(deliver(args, folder, ended));
    return status != DONE || studied == DONE ? status : FAILED;
}

static void let_go(const char *path, const ended_search *ended, result_folder *folder)
{
    const bool was_stopped =
        was_interrupted() || (ended->summary && ended->summary->stop == THRONG_STOP_REQUESTED);
    if (was_stopped && path && exists_in(path, CHECKPOINT_FILE))
        complain("'%s resume %s' continues this search", job_ranks() ? "throng-mpi" : "throng",
                 path);
    release_result_folder(folder);
}

typedef struct running_search {
    const arguments *args;
    ended_search *ended;
    result_folder *folder;
} running_search;

static void conclude_abandoned(const throng_abandoned *abandoned, void *user)
{
    const running_search *own = user;
    own->ended->failed_point = abandoned->point;
    conclude(own->args, own->ended, own->folder, FAILED, false);
    let_go(own->folder->path, own->ended, own->folder);
}

static exit_status search(const arguments *args, ended_search *ended, result_folder *folder)
{
    throng_solver *solver = ended->solver;
    if (folder->path)
        TRY(from_library(throng_solver_set(solver, "trace", "on")));
    TRY(show_progress(solver));
    running_search running = {args, ended, folder};
    deliver_if_abandoned(solver, conclude_abandoned, &running);
    exit_status status = set_up_checkpoints(args, folder->path, solver);
    if (status == DONE)
        status = run_solver(ended);
    status = conclude(args, ended, folder, status, !was_interrupted());
    deliver_if_abandoned(NULL, NULL, NULL);
    return status;
}

exit_status search_and_report(const arguments *args, ended_search *ended)
{
    const char *path = is_follower() ? NULL : given(args, FLAG_OUT);
    result_folder folder = {0};
    stop_on_signal(ended->solver);
    exit_status status = open_result_folder(path, args->resumed_by, &folder);
    if (status == DONE)
        status = is_follower() ? run_solver(ended) : search(args, ended, &folder);
    stop_on_signal(NULL);
    let_go(path, ended, &folder);
    return unless_interrupted(status);
}
