#include "suite_record.h"

#include <stdlib.h>
#include <string.h>

#include "../base/text.h"
#include "../folders/manifest.h"
#include "../folders/result_format.h"
#include "../folders/result_reader.h"
#include "../folders/result_tables.h"
#include "../folders/stored_command.h"
#include "suite_folder.h"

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

/* Takes the run over, and drops it unless it has a free place. */
static void keep_run(suite_record *record, saved_run run, json_t *settings)
{
    saved_run *place = free_place_for(record, &run);
    if (!place) {
        free_saved_run(&run);
        return;
    }
    *place = run;
    json_object_update(entry_of(record, run.search), settings);
    record->finished++;
    record->keeps_journal = true;
}

exit_status record_run(suite_record *record, saved_run run, json_t *settings)
{
    exit_status status = DONE;
    if (record->journal.stream && free_place_for(record, &run)) {
        json_t *line = run_line(&run, json_incref(settings));
        status = append_to_journal(&record->journal, line);
        json_decref(line);
    }
    keep_run(record, run, settings);
    json_decref(settings);
    return status;
}

bool has_failed(const suite_record *record, int search)
{
    return json_object_get(entry_of(record, search), "failure") != NULL;
}

void record_failure(suite_record *record, int search, const char *message)
{
    put(entry_of(record, search), "failure", text_json(message));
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
    exit_status status = read_manifest(file, &stored);
    if (status == DONE)
        status = check_same_suite(record, file, stored.manifest);
    free_saved_folder(&stored);
    free(file);
    return status;
}

static exit_status take_up_runs(suite_record *record, const json_t *lines)
{
    const json_t *head = json_array_get(lines, 0);
    TRY(check_same_suite(record, record->journal.path, head));
    for (size_t i = 1; i < json_array_size(lines); i++) {
        saved_run run;
        json_t *settings = NULL;
        if (parse_run_line(json_array_get(lines, i), &run, &settings))
            keep_run(record, run, settings);
    }
    complain("continuing the suite in %s: %d of %d runs are done", record->results.path,
             record->finished, record->total);
    json_t *version = json_object_get(head, "throng_version");
    if (json_is_string(version) && strcmp(json_string_value(version), throng_version()) != 0) {
        complain("those are from throng %s, whose methods may differ", json_string_value(version));
        json_object_set(record->results.manifest, "begun_by_version", version);
    }
    return DONE;
}

/* One without a run has nothing to lose, and starts afresh. */
static exit_status take_up_journal(suite_record *record, const json_t *head)
{
    json_t *lines = NULL;
    exit_status status = open_journal(record->results.path, &record->journal, &lines);
    record->keeps_journal = json_array_size(lines) > 1 || status != DONE;
    if (status == DONE)
        status = check_earlier_manifest(record);
    if (status == DONE)
        status = record->keeps_journal ? take_up_runs(record, lines)
                                       : start_journal(&record->journal, head);
    json_decref(lines);
    return status;
}

static exit_status take_up_finished(suite_record *record)
{
    const char *path = record->results.path;
    saved_folder stored;
    exit_status status = read_result_folder(path, &stored);
    if (status == DONE)
        status = check_same_suite(record, path, stored.manifest);
    if (status == DONE && stored.run_count != record->total)
        status = refuse("'%s' lacks runs, and has no " JOURNAL_FILE " to continue from", path);
    free_saved_folder(status == DONE ? &record->results : &stored);
    TRY(status);
    record->results = stored;
    record->finished = record->total;
    record->was_complete = true;
    complain("%s has all the runs of this suite already; these are its results", path);
    return DONE;
}

static exit_status open_folder(suite_record *record, const json_t *head)
{
    const char *path = record->results.path;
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
                             .results = {.path = given(args, FLAG_OUT),
                                         .manifest = json_copy(head),
                                         .runs = allocate((size_t)total, sizeof(saved_run)),
                                         .run_count = total}};
    put(record->results.manifest, "complete", json_false());
    put(record->results.manifest, "searches", planned_searches_json(plan));
    const exit_status status = record->results.path ? open_folder(record, head) : DONE;
    json_decref(head);
    TRY(status);
    const bool is_new = record->journal.stream && !exists_in(record->results.path, COMMAND_FILE);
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
    if (record->plan->suite.is_folder) {
        char *copies = format_text("%s/" INSTANCES_FOLDER, path);
        const exit_status status = copy_suite_folder(&record->plan->suite, copies);
        free(copies);
        TRY(status);
    }
    TRY(save_document(path, MANIFEST_FILE, results->manifest));
    static const char *const lasting[] = {RUNS_FILE, TRACE_FILE, SOLUTIONS_FILE, MANIFEST_FILE,
                                          "."};
    for (int i = 0; i < COUNT_OF(lasting); i++)
        TRY(sync_in(path, lasting[i]));
    record->keeps_journal = record->finished < record->total;
    return DONE;
}

void close_record(suite_record *record)
{
    if (record->journal.stream && record->finished == 0 && !record->keeps_journal)
        remove_in(record->results.path, COMMAND_FILE);
    close_journal(&record->journal, record->keeps_journal);
    release_result_folder(&record->folder);
    free_saved_folder(&record->results);
}
