#include "result_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/table.h>

#include "../base/files.h"
#include "../base/text.h"
#include "result_format.h"

/* ---- Manifest ---- */

static exit_status check_named_format(const char *path, const json_t *manifest, const char *wanted,
                                      int newest)
{
    const char *format = text_at(manifest, "format");
    const json_int_t version = json_integer_value(json_object_get(manifest, "format_version"));
    if (format && strcmp(format, wanted) != 0 && strcmp(format, FIT_FORMAT) == 0)
        return refuse("%s is of a fit, which only 'throng plot' reads, and not beside searches",
                      path);
    if (!format || strcmp(format, wanted) != 0 || version < 1)
        return refuse("%s is not the manifest of a throng %s folder", path,
                      strcmp(wanted, FIT_FORMAT) == 0 ? "fit's" : "result");
    if (version > newest)
        return refuse("%s has format version %" JSON_INTEGER_FORMAT
                      ", but throng %s reads only up to %d; use a newer throng",
                      path, version, throng_version(), newest);
    return DONE;
}

exit_status check_format(const char *path, const json_t *manifest)
{
    return check_named_format(path, manifest, RESULT_FORMAT, RESULT_FORMAT_VERSION);
}

static exit_status read_json(const char *path, json_t **document)
{
    throng_file content;
    json_error_t error;
    exit_status status = from_library(throng_file_read(path, MAX_RESULT_BYTES, &content));
    if (status == DONE &&
        !(*document = keep_json(json_loadb(content.bytes, content.size, 0, &error))))
        status = refuse("%s, line %d: %s", path, error.line, error.text);
    free(content.bytes);
    return status;
}

exit_status read_document(const char *path, json_t **document)
{
    TRY(read_json(path, document));
    return check_format(path, *document);
}

exit_status read_fit_manifest(const char *path, json_t **manifest)
{
    TRY(read_json(path, manifest));
    return check_named_format(path, *manifest, FIT_FORMAT, FIT_FORMAT_VERSION);
}

exit_status read_manifest(const char *path, saved_folder *folder)
{
    TRY(read_document(path, &folder->manifest));
    return take_manifest(folder, path);
}

/* ---- Tables ---- */

/* Both tables have the first three columns. The fourth is one of their own. */
enum { SEARCH, RUN, EVALUATIONS, OWN, FIELD_COUNT };

typedef struct record_table {
    throng_table *source;
    int columns[FIELD_COUNT];
    int seconds_column, stop_column, violation_column, igd_column; /* or -1 */
} record_table;

static exit_status find_column(const throng_table *source, const char *name, int *column)
{
    *column = throng_table_find(source, name);
    return *column >= 0 ? DONE : refuse("%s has no column named '%s'", source->path, name);
}

static exit_status read_records(const char *folder, const char *name, const char *own_column,
                                record_table *records)
{
    char *path = format_text("%s/%s", folder, name);
    TRY(from_library(throng_table_read_own(path, MAX_RESULT_BYTES, &records->source)));
    records->seconds_column = throng_table_find(records->source, "seconds");
    records->stop_column = throng_table_find(records->source, "stop_reason");
    records->violation_column = throng_table_find(records->source, "violation");
    records->igd_column = throng_table_find(records->source, "igd_plus");
    const char *const names[FIELD_COUNT] = {"search", "run", "evaluations", own_column};
    for (int i = 0; i < FIELD_COUNT; i++)
        TRY(find_column(records->source, names[i], &records->columns[i]));
    return DONE;
}

static exit_status take_record(const record_table *records, int row, double fields[FIELD_COUNT],
                               double *seconds)
{
    for (int i = 0; i < FIELD_COUNT; i++)
        TRY(from_library(
            throng_table_number(records->source, row, records->columns[i], &fields[i])));
    *seconds = NAN;
    return records->seconds_column < 0
               ? DONE
               : from_library(
                     throng_table_number(records->source, row, records->seconds_column, seconds));
}

static exit_status refuse_field(const record_table *records, int row, int field,
                                const char *predicate)
{
    return from_library(
        throng_table_refuse(records->source, row, records->columns[field], predicate));
}

static exit_status take_runs(const record_table *records, saved_folder *folder, bool *any_feasible)
{
    folder->run_count = records->source->rows;
    folder->runs = allocate((size_t)folder->run_count, sizeof *folder->runs);
    for (int row = 0; row < folder->run_count; row++) {
        double fields[FIELD_COUNT];
        double seconds = 0;
        TRY(take_record(records, row, fields, &seconds));
        if (fields[SEARCH] < 1 || fields[SEARCH] > folder->search_count)
            return refuse_field(records, row, SEARCH, "is not a search of the manifest");
        if (fields[EVALUATIONS] < 0 || fields[EVALUATIONS] > (double)INT64_MAX)
            return refuse_field(records, row, EVALUATIONS, "is not a count");
        const int stop = records->stop_column;
        folder->runs[row] = (saved_run){
            .search = (int)fields[SEARCH] - 1,
            .of = &folder->searches[(int)fields[SEARCH] - 1],
            .number = fields[RUN],
            .evaluations = fields[EVALUATIONS],
            .invalid_evaluations = fields[OWN],
            .best_value = NAN,
            .igd_plus = NAN,
            .seconds = seconds,
            .stop = stop_named(stop < 0 ? "" : throng_table_cell(records->source, row, stop))};
        const bool is_valid = fields[OWN] < fields[EVALUATIONS];
        folder->runs[row].violation = is_valid ? 0 : NAN;
        if (is_valid && records->violation_column >= 0)
            TRY(from_library(throng_table_number(records->source, row, records->violation_column,
                                                 &folder->runs[row].violation)));
        if (records->igd_column >= 0)
            TRY(from_library(throng_table_number_or_nan(records->source, row, records->igd_column,
                                                        &folder->runs[row].igd_plus)));
        *any_feasible |= folder->runs[row].violation == 0;
    }
    return DONE;
}

/* Moves on to the run of a row, whose columns for the search and the run are given. */
static exit_status find_run(const throng_table *source, int row, const int *columns,
                            const saved_folder *folder, saved_run **run)
{
    double key[RUN + 1];
    for (int i = SEARCH; i <= RUN; i++)
        TRY(from_library(throng_table_number(source, row, columns[i], &key[i])));
    while ((*run)->search + 1 != key[SEARCH] || (*run)->number != key[RUN])
        if (++*run == folder->runs + folder->run_count)
            return from_library(throng_table_refuse(
                source, row, columns[RUN], "is not in " RUNS_FILE ", or not in its order"));
    return DONE;
}

static exit_status take_trace(const record_table *records, saved_folder *folder)
{
    saved_run *run = folder->runs;
    trace_step *steps = allocate((size_t)records->source->rows, sizeof *steps);
    for (int row = 0; row < records->source->rows; row++) {
        double fields[FIELD_COUNT];
        double seconds = 0;
        TRY(take_record(records, row, fields, &seconds));
        TRY(find_run(records->source, row, records->columns, folder, &run));
        const double earlier =
            run->trace_length ? run->trace[run->trace_length - 1].evaluations : 0;
        if (fields[EVALUATIONS] <= earlier || fields[EVALUATIONS] > run->evaluations)
            return refuse_field(records, row, EVALUATIONS,
                                "is out of order, or past its run's end");
        run->trace = steps + row - run->trace_length;
        run->trace[run->trace_length++] = (trace_step){fields[EVALUATIONS], fields[OWN], seconds};
        run->best_value = fields[OWN];
    }
    return DONE;
}

exit_status read_result_folder(const char *path, saved_folder *folder)
{
    *folder = (saved_folder){.path = path};
    if (!is_folder(path))
        return refuse("'%s' is not a folder; results are saved in one by --out DIR", path);
    if (!exists_in(path, MANIFEST_FILE) && exists_in(path, JOURNAL_FILE))
        return refuse("the suite in %s is running, or was cut off; its command continues it", path);
    if (!exists_in(path, MANIFEST_FILE) && exists_in(path, COMMAND_FILE))
        return refuse("the search in %s is running, or was cut off; 'throng resume' continues it",
                      path);
    TRY(read_manifest(format_text("%s/" MANIFEST_FILE, path), folder));
    record_table runs = {0};
    record_table trace = {0};
    bool any_feasible = false;
    exit_status status = read_records(path, RUNS_FILE, "invalid_evaluations", &runs);
    if (status == DONE)
        status = take_runs(&runs, folder, &any_feasible);
    throng_table_free(runs.source);
    if (status == DONE && any_feasible) /* else the trace is a bare header */
        status = read_records(path, TRACE_FILE, "best_value", &trace);
    if (status == DONE && any_feasible)
        status = take_trace(&trace, folder);
    throng_table_free(trace.source);
    return status;
}

bool has_fronts(const saved_folder *folder)
{
    return folder->runs->of->objective_count > 0;
}

static exit_status add_front_row(const throng_table *source, int row, saved_run *run)
{
    saved_front *front = &run->front;
    const int count = front->objective_count = run->of->objective_count;
    if (count == 0)
        return refuse("%s has a front for %s, which has one objective", source->path,
                      run->of->problem);
    front->values = grow(front->values, front->size, (size_t)count * sizeof(double));
    double *values = front->values + (size_t)front->size++ * (size_t)count;
    for (int m = 0; m < count; m++) {
        char name[16];
        int column = 0;
        snprintf(name, sizeof name, "f%d", m + 1);
        TRY(find_column(source, name, &column));
        TRY(from_library(throng_table_number(source, row, column, &values[m])));
    }
    return DONE;
}

exit_status read_fronts(saved_folder *folder)
{
    bool has_any = false;
    for (int i = 0; has_fronts(folder) && i < folder->run_count; i++)
        has_any |= folder->runs[i].trace_length > 0;
    if (!has_any) /* the table is absent, or a bare header */
        return DONE;
    throng_table *source = NULL;
    int columns[RUN + 1];
    TRY(read_table(path_in(folder->path, FRONTS_FILE), MAX_RESULT_BYTES, true, &source));
    TRY(find_column(source, "search", &columns[SEARCH]));
    TRY(find_column(source, "run", &columns[RUN]));
    saved_run *run = folder->runs;
    for (int row = 0; row < source->rows; row++) {
        TRY(find_run(source, row, columns, folder, &run));
        TRY(add_front_row(source, row, run));
    }
    return DONE;
}

bool is_unfinished(const saved_folder *folder)
{
    return json_is_false(json_object_get(folder->manifest, "complete"));
}

void mention_if_unfinished(const saved_folder *folder)
{
    if (is_unfinished(folder))
        complain("the suite in %s is unfinished: some of its runs are missing here", folder->path);
}

bool have_same_targets(const folder_list *folders)
{
    const saved_folder *first = folders->items;
    bool same = first->target_count > 0;
    for (const saved_folder *other = first; same && other < first + folders->count; other++) {
        same = other->target_count == first->target_count &&
               other->searches->is_relative == first->searches->is_relative &&
               has_fronts(other) == has_fronts(first);
        for (int i = 0; same && i < first->target_count; i++)
            same = other->targets[i] == first->targets[i];
    }
    return same;
}

exit_status check_same_targets(const folder_list *folders)
{
    for (int i = 0; i < folders->count; i++)
        if (folders->items[i].target_count == 0)
            return refuse("%s is not from 'throng bench', and so has no targets",
                          folders->items[i].path);
    return have_same_targets(folders) ? DONE : refuse("these suites have different targets");
}

exit_status read_suite_folders(const throng_list *paths, folder_list *folders)
{
    *folders = (folder_list){.items = allocate((size_t)paths->count, sizeof *folders->items)};
    for (int i = 0; i < paths->count; i++) {
        TRY(read_result_folder(paths->items[i], &folders->items[folders->count++]));
        mention_if_unfinished(&folders->items[i]);
    }
    return check_same_targets(folders);
}
