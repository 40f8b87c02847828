#include "suite_record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/clock.h>

#include "../base/text.h"
#include "../folders/manifest.h"
#include "../folders/result_format.h"
#include "../folders/result_reader.h"
#include "../folders/result_tables.h"
#include "../folders/stored_command.h"

static json_t *entry_of(const suite_record *record, int search)
{
    return json_array_get(json_object_get(record->results.manifest, "searches"), (size_t)search);
}

static saved_run *place_of(const suite_record *record, int search, int run)
{
    return &record->results.runs[search * record->plan->suite.runs + run];
}

bool is_recorded(const suite_record *record, int search, int run)
{
    return place_of(record, search, run)->stop != THRONG_STOP_NONE;
}

/* NULL unless the plan has a place for it that is still free. */
static saved_run *free_place_for(const suite_record *record, const saved_run *run)
{
    const suite_plan *plan = record->plan;
    const bool has_search = run->search >= 0 && run->search < plan->search_count;
    const double place =
        has_search ? run->number - (double)search_at(plan, run->search).first_run : -1;
    return place < 0 || place >= plan->suite.runs || is_recorded(record, run->search, (int)place)
               ? NULL
               : place_of(record, run->search, (int)place);
}

json_t *run_line(int search, const throng_result *result, int dim, json_t *settings)
{
    json_t *trace = json_array();
    for (int i = 0; i < result->trace_length; i++)
        json_array_append_new(trace, json_pack("[Iff]", (json_int_t)result->trace_evaluations[i],
                                               result->trace_values[i], result->trace_seconds[i]));
    json_t *line =
        json_pack("{si sI sI sI sf ss so so so so so}", "search", search + 1, "run",
                  (json_int_t)result->run, "evaluations", (json_int_t)result->evaluations,
                  "invalid_evaluations", (json_int_t)result->invalid_evaluations, "seconds",
                  result->seconds, "stop_reason", throng_stop_name(result->stop), "trace", trace,
                  "solution", numbers_json(result->best_point, dim), "settings", settings,
                  "violation", number_json(result->violation), "best_value",
                  number_json(result->feasible ? result->best_value : NAN));
    if (result->front_size > 0) {
        put(line, "front",
            numbers_json(result->front_values, result->front_size * result->objective_count));
        put(line, "igd_plus", number_json(result->igd_plus));
    }
    return line;
}

static void parse_front(const json_t *line, const json_t *settings, saved_run *run)
{
    const json_t *values = json_object_get(line, "front");
    const json_t *igd_plus = json_object_get(line, "igd_plus");
    const size_t count = json_array_size(json_object_get(settings, "objectives"));
    if (count > 0)
        run->front =
            (saved_front){(int)(json_array_size(values) / count), (int)count, numbers_of(values)};
    run->igd_plus = json_is_number(igd_plus) ? json_number_value(igd_plus) : NAN;
}

/* False if it is not such a line. The settings stay the line's. */
static bool parse_run_line(json_t *line, saved_run *run, json_t **settings)
{
    *run = (saved_run){.best_value = NAN};
    const char *stop = NULL;
    json_t *trace = NULL;
    json_t *solution = NULL;
    if (json_unpack(line, "{si sF sF sF sF ss so so so}", "search", &run->search, "run",
                    &run->number, "evaluations", &run->evaluations, "invalid_evaluations",
                    &run->invalid_evaluations, "seconds", &run->seconds, "stop_reason", &stop,
                    "trace", &trace, "solution", &solution, "settings", settings) != 0)
        return false;
    run->search--;
    const json_t *violation = json_object_get(line, "violation");
    run->violation = json_is_null(violation) ? NAN : json_number_value(violation);
    run->stop = stop_named(stop);
    run->trace_length = (int)json_array_size(trace);
    run->trace = allocate((size_t)run->trace_length, sizeof *run->trace);
    bool whole = run->stop != THRONG_STOP_NONE;
    for (int i = 0; i < run->trace_length; i++) {
        trace_step *step = &run->trace[i];
        whole &= json_unpack(json_array_get(trace, (size_t)i), "[FFF]", &step->evaluations,
                             &step->best_value, &step->seconds) == 0;
        run->best_value = step->best_value;
    }
    const json_t *best_value = json_object_get(line, "best_value"); /* older lines have none */
    run->best_value = json_is_number(best_value) ? json_number_value(best_value) : run->best_value;
    run->solution_length = (int)json_array_size(solution);
    run->solution = numbers_of(solution);
    parse_front(line, *settings, run);
    return whole;
}

/* Passes over a damaged line, so that its run is made again. Returns whether it kept the run. */
static bool keep_run(suite_record *record, json_t *line)
{
    saved_run run;
    json_t *settings = NULL;
    if (!parse_run_line(line, &run, &settings))
        return false;
    saved_run *place = free_place_for(record, &run);
    if (!place)
        return false;
    *place = run;
    json_object_update(entry_of(record, run.search), settings);
    record->finished++;
    return record->keeps_journal = true;
}

static exit_status write_line(throng_status (*write)(throng_journal *, const char *),
                              const suite_record *record, const json_t *line)
{
    char *text = allocated(json_dumps(line, JSON_COMPACT));
    const throng_status status = write(record->journal, text);
    free(text);
    return from_library(status);
}

exit_status record_run(suite_record *record, json_t *line)
{
    const double seconds_between_syncs = 5; /* what a power cut can cost */
    if (!keep_run(record, line) || !record->journal)
        return DONE;
    TRY(write_line(throng_journal_append, record, line));
    if (throng_seconds() - record->last_synced >= seconds_between_syncs) {
        throng_journal_sync(record->journal); /* which not every file system can */
        record->last_synced = throng_seconds();
    }
    return DONE;
}

bool record_failure(suite_record *record, int search, const char *message)
{
    const bool is_first = !json_object_get(entry_of(record, search), "failure");
    put(entry_of(record, search), "failure", text_json(message));
    return is_first;
}

/* ---- Opening ---- */

static exit_status check_same_suite(const suite_record *record, const char *file,
                                    const json_t *stored)
{
    TRY(check_format(file, stored));
    const char *difference = difference_of_plans(
        json_object_get(stored, "suite"), json_object_get(record->results.manifest, "suite"));
    if (!difference)
        return DONE;
    complain("'%s' holds the results of other settings (%s), and results are never overwritten; "
             "choose another folder. They are from:",
             record->results.path, difference);
    const json_t *words = json_object_get(stored, "arguments");
    for (size_t i = 0; i < json_array_size(words) && json_is_string(json_array_get(words, i)); i++)
        fprintf(stderr, "%s %s", i ? "" : "  throng", json_string_value(json_array_get(words, i)));
    fputc('\n', stderr);
    return BAD_INPUT;
}

static exit_status check_earlier_manifest(const suite_record *record)
{
    if (!exists_in(record->results.path, MANIFEST_FILE))
        return DONE;
    char *file = path_in(record->results.path, MANIFEST_FILE);
    saved_folder stored = {0};
    TRY(read_manifest(file, &stored));
    return check_same_suite(record, file, stored.manifest);
}

static exit_status take_up_runs(suite_record *record, const char *file, const json_t *lines)
{
    const json_t *head = json_array_get(lines, 0);
    TRY(check_same_suite(record, file, head));
    for (size_t i = 1; i < json_array_size(lines); i++)
        keep_run(record, json_array_get(lines, i));
    complain("continuing the suite in %s: %d of %d runs are done", record->results.path,
             record->finished, record->total);
    json_t *version = json_object_get(head, "throng_version");
    if (json_is_string(version) && strcmp(json_string_value(version), throng_version()) != 0) {
        complain("those are from throng %s, whose methods may differ", json_string_value(version));
        json_object_set(record->results.manifest, "begun_by_version", version);
    }
    return DONE;
}

/* A damaged head stays, as null, so that it is refused if any run follows. */
static throng_status take_line(void *lines, char *text)
{
    json_t *line = json_loads(text, 0, NULL);
    if (line || json_array_size(lines) == 0)
        json_array_append_new(lines, line ? line : json_null());
    return THRONG_OK;
}

/* One without a run has nothing to lose, and starts afresh. */
static exit_status take_up_journal(suite_record *record, const json_t *head)
{
    json_t *lines = json_array();
    char *file = path_in(record->results.path, JOURNAL_FILE);
    exit_status status =
        from_library(throng_journal_open(file, take_line, lines, &record->journal));
    record->keeps_journal = json_array_size(lines) > 1;
    if (status == DONE)
        status = check_earlier_manifest(record);
    if (status == DONE)
        status = record->keeps_journal ? take_up_runs(record, file, lines)
                                       : write_line(throng_journal_restart, record, head);
    json_decref(lines);
    return status;
}

static exit_status take_up_finished(suite_record *record)
{
    const char *path = record->results.path;
    saved_folder stored;
    TRY(read_result_folder(path, &stored));
    TRY(check_same_suite(record, path, stored.manifest));
    if (stored.run_count != record->total)
        return refuse("'%s' lacks runs, and has no " JOURNAL_FILE " to continue from", path);
    record->results = stored;
    record->finished = record->total;
    record->was_complete = true;
    complain("%s has all the runs of this suite already; these are its results", path);
    return DONE;
}

static exit_status open_folder(suite_record *record, const json_t *head)
{
    const char *path = record->results.path;
    if (exists_in(path, JOURNAL_FILE)) /* its suite may end during the wait, and remove it */
        TRY(lock_folder(path));
    if (!exists_in(path, JOURNAL_FILE)) {
        if (exists_in(path, MANIFEST_FILE))
            return take_up_finished(record);
        TRY(claim_result_folder(path, &record->folder));
    }
    return take_up_journal(record, head);
}

exit_status open_record(const suite_plan *plan, const arguments *args, suite_record *record)
{
    const int total = plan->search_count * plan->suite.runs;
    json_t *head = new_manifest(args);
    put(head, "suite", plan_json(plan));
    *record = (suite_record){.plan = plan,
                             .total = total,
                             .last_synced = throng_seconds(),
                             .results = {.path = given(args, FLAG_OUT),
                                         .manifest = keep_json(json_copy(head)),
                                         .runs = allocate((size_t)total, sizeof(saved_run)),
                                         .run_count = total}};
    put(record->results.manifest, "complete", json_false());
    put(record->results.manifest, "searches", planned_searches_json(plan));
    TRY(record->results.path ? open_folder(record, head) : DONE);
    const bool is_new = record->journal && !exists_in(record->results.path, COMMAND_FILE);
    return is_new ? store_command(record->results.path, args) : DONE;
}

/* ---- Closing ---- */

exit_status gather_results(suite_record *record)
{
    saved_folder *results = &record->results;
    if (record->was_complete)
        return DONE;
    results->run_count = 0;
    for (int i = 0; i < record->total; i++)
        if (results->runs[i].stop != THRONG_STOP_NONE)
            results->runs[results->run_count++] = results->runs[i];
    put(results->manifest, "complete", json_boolean(record->finished == record->total));
    return take_manifest(results, JOURNAL_FILE);
}

/* An earlier manifest goes first and the new one comes last, so a folder that has one is whole. */
exit_status save_record(suite_record *record, file_writer *write_summary, const void *summary)
{
    const saved_folder *results = &record->results;
    const char *path = results->path;
    if (!path || record->was_complete || record->finished == 0)
        return DONE;
    remove_in(path, MANIFEST_FILE);
    TRY(save_tables(path, results));
    TRY(save_solutions(path, results));
    TRY(write_in(path, SUMMARY_FILE, write_summary, summary));
    if (record->plan->suite.is_folder)
        TRY(copy_suite_folder(&record->plan->suite, path_in(path, INSTANCES_FOLDER)));
    TRY(save_document(path, MANIFEST_FILE, results->manifest));
    static const char *const lasting[] = {RUNS_FILE, TRACE_FILE, SOLUTIONS_FILE, MANIFEST_FILE,
                                          "."};
    for (int i = 0; i < COUNT_OF(lasting); i++)
        TRY(sync_in(path, lasting[i]));
    if (exists_in(path, FRONTS_FILE))
        TRY(sync_in(path, FRONTS_FILE));
    record->keeps_journal = record->finished < record->total;
    return DONE;
}

void close_record(suite_record *record)
{
    if (record->journal && record->finished == 0 && !record->keeps_journal)
        remove_in(record->results.path, COMMAND_FILE);
    if (record->journal && !record->keeps_journal)
        remove_in(record->results.path, JOURNAL_FILE);
    throng_journal_close(record->journal);
    release_result_folder(&record->folder);
}
