/* A search on ranks, from beginning to end: rank 0 plans it and briefs the others, they work in one
 * of three ways, and all take over the outcome. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>

#include "../plugin.h"
#include "../solver/identity.h"
#include "../solver/placement.h"
#include "gathering.h"
#include "manifest.h"

enum { USUAL_MIGRATION = 200 };

/* ---- Planning ---- */

static throng_status check_solver(const throng_solver *solver)
{
    if (!solver)
        return fail(THRONG_ERROR_INPUT, "every rank needs a solver");
    if (has_begun(solver))
        return fail(THRONG_ERROR_ORDER, "a search on ranks needs a solver that has not begun");
    if (solver->added_count > 0)
        return fail(THRONG_ERROR_INPUT, "a solver of several problems cannot run on ranks");
    return check_objective(solver);
}

static const char *usual_way(const throng_solver *solver)
{
    if (solver->common[OPTION_MIGRATION].present)
        return "islands";
    if (form_of(&solver->problem->objective)->is_external)
        return "evaluations";
    return solver->common[OPTION_RUNS].integer > 1 || solver->problem->type.has_no_islands
               ? "runs"
               : "islands";
}

static throng_status choose_way(throng_solver *solver, int rank_count)
{
    throng_setting *common = solver->common;
    if (!common[OPTION_SPREAD].present)
        TRY(throng_solver_set(solver, "spread", usual_way(solver)));
    if (way_of(solver) == SPREAD_EVALUATIONS &&
        !form_of(&solver->problem->objective)->is_external) {
        const int64_t schedule = common[OPTION_SCHEDULE].integer;
        if (schedule != THRONG_SCHEDULE_AUTO && schedule != THRONG_SCHEDULE_SPLIT)
            return fail(THRONG_ERROR_INPUT, "spread=evaluations needs the split schedule");
        TRY(throng_solver_set(solver, "schedule", "split"));
    }
    if (way_of(solver) != SPREAD_ISLANDS)
        return common[OPTION_MIGRATION].present
                   ? fail(THRONG_ERROR_INPUT, "migration has no effect without spread=islands")
                   : THRONG_OK;
    if (solver->problem->type.has_no_islands)
        return fail(THRONG_ERROR_INPUT, "%s cannot be searched by islands",
                    solver->problem->type.noun);
    if (common[OPTION_RUNS].integer != 1 && common[OPTION_RUNS].integer != rank_count)
        return fail(THRONG_ERROR_INPUT, "each rank is one island, so there are %d runs and not %s",
                    rank_count, common[OPTION_RUNS].text);
    common[OPTION_RUNS] = integer_option(1); /* each is planned by itself */
    common[OPTION_MIGRATION] =
        integer_option(integer_or(&common[OPTION_MIGRATION], USUAL_MIGRATION));
    return THRONG_OK;
}

/* Where the choice is open, the GPU must also be able to compile the objective. */
static throng_status try_backend(throng_solver *solver, const throng_backend *backend)
{
    char name[256];
    solver->backend = backend;
    TRY(backend->describe(&host_table, solver->plan.job.device, name, sizeof name));
    if (way_of(solver) == SPREAD_ISLANDS && !backend->restore)
        return fail(THRONG_ERROR_INPUT, "the back end '%s' cannot run islands", backend->name);
    const bool is_open = throng_same_name(solver->common[OPTION_BACKEND].text, "auto");
    return is_open && !throng_same_name(backend->name, "cpu") ? backend->compile(&solver->plan.job)
                                                              : THRONG_OK;
}

static throng_status plan_on_this_rank(spread_search *search)
{
    throng_solver *solver = search->solver;
    const throng_ranks *ranks = search->ranks;
    throng_setting *common = solver->common;
    const int usual_threads = omp_get_max_threads();
    if (!common[OPTION_THREADS].present)
        common[OPTION_THREADS] =
            integer_option(ranks->threads < usual_threads ? ranks->threads : usual_threads);
    if (!solver->has_chosen_device && ranks->rank > 0 &&
        !throng_same_name(common[OPTION_BACKEND].text, "cpu"))
        common[OPTION_DEVICE] = integer_option(
            ranks->device(ranks, solver->problem->context, common[OPTION_BACKEND].text));
    TRY(place_job(solver, false, try_backend));
    return throng_solver_set(solver, "backend", solver->backend->name);
}

/* ---- The brief ---- */

typedef struct brief_head {
    throng_setting common[COMMON_OPTION_COUNT], own[THRONG_MAX_OPTIONS];
    int dim, start_count;
    double checkpoint_interval;
    int64_t planned_budget;
} brief_head;

static throng_status write_brief(spread_search *search, throng_message *brief)
{
    throng_solver *solver = search->solver;
    TRY(choose_way(solver, search->ranks->count));
    TRY(plan_on_this_rank(search));
    search->planned_budget = solver->plan.shape.budget;
    if (way_of(solver) != SPREAD_EVALUATIONS)
        TRY(open_manifest(search));
    char *identity = describe_problem(solver);
    if (!identity)
        return fail_memory();
    brief_head head = {.dim = solver->problem->space.dim,
                       .start_count = solver->start_count,
                       .checkpoint_interval = search->checkpoint_interval,
                       .planned_budget = search->planned_budget};
    memcpy(head.common, solver->common, sizeof head.common);
    memcpy(head.own, solver->own, sizeof head.own);
    message_writer out;
    open_message(&out);
    put_text(&out, THRONG_VERSION);
    put_text(&out, solver->method->name);
    put_part(&out, &head, sizeof head);
    put_part(&out, solver->starts,
             (size_t)solver->start_count * (size_t)solver->problem->space.dim * sizeof(double));
    put_text(&out, search->parts_folder);
    put_text(&out, identity);
    free(identity);
    *brief = close_message(&out);
    return THRONG_OK;
}

static throng_status adopt_settings(spread_search *search, const brief_head *head,
                                    const double *starts)
{
    throng_solver *solver = search->solver;
    for (int i = 0; i < COMMON_OPTION_COUNT; i++)
        solver->common[i] = is_hardware_option(i) ? solver->common[i] : head->common[i];
    memcpy(solver->own, head->own, sizeof solver->own);
    search->checkpoint_interval = head->checkpoint_interval;
    solver->ranks.planned_budget = search->planned_budget = head->planned_budget;
    release_checkpointer(&solver->checkpoints);
    free(solver->starts);
    solver->starts = NULL;
    solver->start_count = 0;
    return starts ? throng_solver_set_starts(solver, starts, head->start_count) : THRONG_OK;
}

static throng_status read_brief(spread_search *search, const char *next)
{
    throng_solver *solver = search->solver;
    if (!next)
        return fail_memory();
    const char *version = take_part(&next);
    if (strcmp(version, THRONG_VERSION) != 0)
        return fail(THRONG_ERROR_UNAVAILABLE,
                    "this is throng " THRONG_VERSION ", and rank 0 has %s", version);
    const char *method = take_part(&next);
    const brief_head *head = take_part(&next);
    if (strcmp(method, solver->method->name) != 0 || head->dim != solver->problem->space.dim)
        return fail(THRONG_ERROR_INPUT,
                    "the solver is %s in %d dimensions, and rank 0's is %s in %d",
                    solver->method->name, solver->problem->space.dim, method, head->dim);
    TRY(adopt_settings(search, head, take_part(&next)));
    const char *folder = take_part(&next);
    if (folder && !(search->parts_folder = strdup(folder)))
        return fail_memory();
    const char *identity = take_part(&next);
    adopt_problem(solver, identity);
    TRY(plan_on_this_rank(search));
    return check_same_problem(solver, identity);
}

static throng_status brief_the_ranks(spread_search *search)
{
    throng_ranks *ranks = search->ranks;
    throng_message brief = {0};
    throng_status status =
        agree_on(ranks, ranks->rank == 0 ? write_brief(search, &brief) : THRONG_OK);
    if (status == THRONG_OK) {
        ranks->share(ranks, &brief);
        status = agree_on(ranks, ranks->rank == 0 ? THRONG_OK : read_brief(search, brief.bytes));
    }
    free(brief.bytes);
    return status;
}

/* ---- The outcome ---- */

static throng_status take_results(spread_search *search, throng_message results)
{
    const char *next = results.bytes;
    const throng_status status =
        next ? open_gathering(search, *(const int *)take_part(&next), 1) : fail_memory();
    take_report(search->solver, 0, 0, results, status == THRONG_OK ? next : NULL);
    close_gathering(search);
    return status == THRONG_OK && !search->solver->done ? fail_memory() : status;
}

static throng_status share_outcome(spread_search *search)
{
    throng_solver *solver = search->solver;
    throng_ranks *ranks = search->ranks;
    const bool leads = ranks->rank == 0;
    TRY(agree_on(ranks, !leads         ? THRONG_OK
                        : solver->done ? read_results(solver)
                                       : failure_of(search)));
    throng_message results = {0};
    if (leads && ranks->count > 1) {
        message_writer out;
        open_message(&out);
        put_part(&out, &solver->plan.job.runs, sizeof solver->plan.job.runs);
        put_report(&out, solver);
        results = close_message(&out);
    }
    ranks->share(ranks, &results);
    if (leads)
        free(results.bytes);
    TRY(agree_on(ranks, leads ? THRONG_OK : take_results(search, results)));
    return search_outcome(solver);
}

static throng_status search_together(spread_search *search)
{
    static void (*const ways[])(spread_search *) = {[SPREAD_RUNS] = deal_runs,
                                                    [SPREAD_ISLANDS] = run_islands,
                                                    [SPREAD_EVALUATIONS] = farm_evaluations};
    throng_solver *solver = search->solver;
    TRY(brief_the_ranks(search));
    ways[way_of(solver)](search);
    if (solver->ranks.gathering && solver->watcher)
        watch_search(solver);
    return share_outcome(search);
}

throng_status throng_detail_run_on_ranks(throng_solver *solver, throng_ranks *ranks)
{
    if (strcmp(ranks->version, THRONG_VERSION) != 0)
        return fail(THRONG_ERROR_UNAVAILABLE,
                    "libthrong-mpi is of version %s, and libthrong of " THRONG_VERSION,
                    ranks->version);
    if (ranks->obstacle)
        return fail(THRONG_ERROR_INPUT, "%s", ranks->obstacle);
    const throng_status checked = check_solver(solver);
    const throng_status agreed = agree_on(ranks, checked);
    if (checked != THRONG_OK || agreed != THRONG_OK)
        return agreed;

    throng_setting given[COMMON_OPTION_COUNT];
    memcpy(given, solver->common, sizeof given);
    spread_search search = {.solver = solver, .ranks = ranks, .entered = throng_seconds()};
    const throng_status status = search_together(&search);
    if (!solver->done) { /* so that the caller can mend a setting */
        discard_manifest(&search);
        release_search(solver);
        memcpy(solver->common, given, sizeof given);
    }
    free(search.parts_folder);
    free(search.message);
    return status;
}
