#include <math.h>
#include <stdlib.h>

#include <throng/support/clock.h>

#include "base/guard.h"
#include "base/interrupt.h"
#include "base/ranks.h"
#include "base/text.h"
#include "subcommand.h"
#include "suites/rankings.h"
#include "suites/suite_task.h"

static json_t *failures_json(const saved_folder *results)
{
    json_t *failures = json_array();
    size_t index = 0;
    json_t *entry = NULL;
    json_array_foreach (json_object_get(results->manifest, "searches"), index, entry)
        if (json_object_get(entry, "failure"))
            json_array_append_new(
                failures, json_pack("{sO sO sO sO}", "problem", json_object_get(entry, "problem"),
                                    "algorithm", json_object_get(entry, "label"), "dim",
                                    json_object_get(entry, "dim"), "message",
                                    json_object_get(entry, "failure")));
    return failures;
}

static void mention_records(const saved_folder *results)
{
    for (const saved_run *run = results->runs; run < results->runs + results->run_count; run++) {
        const saved_search *search = run->of;
        if (search->is_relative && (search->maximize ? run->best_value > search->optimum
                                                     : run->best_value < search->optimum))
            complain("run %.0f of %s on %s found %s, which beats the best known value", run->number,
                     search->label, search->problem, throng_spell(run->best_value).text);
    }
}

typedef struct expense {
    double seconds, joules;
} expense;

static void print_outcome(const arguments *args, const suite_record *record, const rankings *table,
                          expense spent)
{
    if (given(args, FLAG_JSON)) {
        json_t *document = rankings_json(table);
        put(document, "failures", failures_json(&record->results));
        put(document, "complete", json_boolean(record->finished == record->total));
        put(document, "backend", text_json(record->plan->backend));
        if (job_ranks())
            put(document, "ranks", json_integer(rank_count()));
        put(document, "seconds", number_json(spent.seconds));
        put_joules(document, spent.joules);
        write_json(stdout, document);
    } else if (record->finished > 0) {
        print_rankings(table);
        if (!record->was_complete)
            printf(rank_count() > 1 ? "\n%.3g s on %s, with %d ranks\n" : "\n%.3g s on %s\n",
                   spent.seconds, record->plan->backend, rank_count());
        if (!isnan(spent.joules))
            printf("%.0f J, by the whole card\n", spent.joules);
    }
    fflush(stdout);
}

/* Saves before it prints, and prints whether or not it could save. */
static exit_status deliver(const arguments *args, suite_record *record, expense spent)
{
    TRY(gather_results(record));
    comparison compared = compare_folders(&(folder_list){&record->results, 1});
    rankings table = rank_algorithms(&compared);
    const exit_status saved = save_record(record, write_rankings, &table);
    print_outcome(args, record, &table, spent);
    mention_records(&record->results);
    if (record->finished < record->total)
        return fail("%d of %d runs are missing%s", record->total - record->finished, record->total,
                    given(args, FLAG_OUT) && record->finished > 0
                        ? "; the same command continues with those"
                        : "");
    return saved;
}

static double energy_counter(const suite_plan *plan)
{
    return throng_context_energy(plan->context, plan->backend,
                                 plan->device ? (int)strtod(plan->device, NULL) : 0);
}

static exit_status bench(const arguments *args, const suite_plan *plan, double began)
{
    suite_record record;
    exit_status status = open_record(plan, args, &record);
    if (status == DONE) {
        const expense before = {throng_seconds(), energy_counter(plan)};
        status = run_suite(plan, &record);
        const bool is_metered =
            rank_count() == 1 && throng_seconds() - before.seconds >= THRONG_SHORTEST_METERED;
        const expense spent = {throng_seconds() - began,
                               is_metered ? energy_counter(plan) - before.joules : NAN};
        const exit_status delivered = status == BAD_INPUT ? DONE : deliver(args, &record, spent);
        status = status != DONE ? status : delivered;
    }
    close_record(&record);
    return unless_interrupted(status);
}

static exit_status run(throng_context *context, const arguments *args)
{
    const double began = throng_seconds();
    suite_plan plan;
    if (given(args, FLAG_TIMEOUT))
        TRY(set_guard_timeout(given(args, FLAG_TIMEOUT)));
    TRY(plan_suite(context, args, &plan));
    stop_on_signal(NULL);
    start_guard();
    return is_follower() ? run_suite(&plan, NULL) : bench(args, &plan, began);
}

const subcommand bench_subcommand = {
    .name = "bench",
    .operands = "SUITE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "compare algorithms over a suite of problems",
    .description =
        "Runs each algorithm on each problem of SUITE, side by side, and prints how they\n"
        "compare. SUITE is a name from 'throng list suites', names of problems between\n"
        "commas, or a folder of instances with a best-known.csv of names and values.\n\n"
        "Problems of several objectives are scored by hypervolume and IGD+, by default\n"
        "after 25,000 evaluations.\n\n"
        "With --out, an interrupted suite continues when the same command is given\n"
        "again. 'throng plot', 'summary' and 'export' read the folder.",
    .groups =
        {{"Problems", {FLAG_DIM, FLAG_PROBLEMS, FLAG_INSTANCES, FLAG_RUNS}},
         {"Algorithms",
          {FLAG_ALGORITHM, FLAG_POPULATION, FLAG_FRONT_SIZE, FLAG_SET, FLAG_SEED, FLAG_PLUGIN}},
         {"Stopping each run, at the first limit reached",
          {FLAG_EVALS_PER_DIM, FLAG_EVALS, FLAG_TIME, FLAG_TARGET, FLAG_STAGNATION, FLAG_TIMEOUT}},
         {"Hardware", {FLAG_BACKEND, FLAG_PRECISION, FLAG_THREADS, FLAG_DEVICE}},
         {"Output", {FLAG_JSON, FLAG_OUT}}},
    .wordings =
        {[FLAG_DIM] = {"N,N..", "the dimensions; by default 10 for bbob and 30 for classic"},
         [FLAG_RUNS] = {"N", "on each instance; by default 1 for bbob, 5 for a folder and else 15"},
         [FLAG_ALGORITHM] = {"A,B:OPTION=VALUE..",
                             "names from 'throng list algorithms', each with options of its own "
                             "after colons; label=TEXT names it in tables and plots"},
         [FLAG_SET] = {"OPTION=VALUE", "an option for all the algorithms; may be repeated"},
         [FLAG_EVALS] = {"N", "evaluations per run"},
         [FLAG_TIME] = {"SECONDS", "time limit of each run"},
         [FLAG_TARGET] =
             {"ERROR|none",
              "a run succeeds and ends this close to the optimum: by default 1e-8, "
              "and in a folder a share of 0 of the best known value; none lets it go on"},
         [FLAG_BACKEND] = {"NAME", "cpu, cuda, or auto: the GPU for large suites only"},
         [FLAG_THREADS] = {"N", "how many to run or compile side by side; by default one per core"},
         [FLAG_OUT] = {"DIR", "save the results in a new or empty folder, or continue there"}},
    .examples = "  throng bench bbob --algorithm pso,aco-ps,cfo --dim 10 --out runs\n"
                "  throng bench classic:shifted --algorithm pso,pso:topology=ring:label=Ring\n"
                "  throng bench dtlz --algorithm emoa,nsga2,nsga3 --runs 5 --out fronts\n"
                "  throng bench qaplib --problems 'tai*' --time 10 --runs 3 --out tabu",
    .uses_ranks = true,
    .run = run,
};
