#include "result_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "result_format.h"
#include "table.h"
#include "text.h"

/* ---- Manifest ---- */

static exit_status check_format(const char *path, const json_t *manifest)
{
    const char *format = json_string_value(json_object_get(manifest, "format"));
    const json_int_t version = json_integer_value(json_object_get(manifest, "format_version"));
    if (!format || strcmp(format, RESULT_FORMAT) != 0 || version < 1)
        return refuse("%s is not the manifest of a throng result folder", path);
    if (version > RESULT_FORMAT_VERSION)
        return refuse("%s has format version %" JSON_INTEGER_FORMAT
                      ", but throng %s reads only up to %d; use a newer throng",
                      path, version, throng_version(), RESULT_FORMAT_VERSION);
    return DONE;
}

static exit_status take_searches(const char *path, saved_folder *folder)
{
    json_t *entries = json_object_get(folder->manifest, "searches");
    folder->search_count = (int)json_array_size(entries);
    if (folder->search_count == 0)
        return refuse("%s lists no searches", path);
    folder->searches = allocate((size_t)folder->search_count, sizeof *folder->searches);
    for (int i = 0; i < folder->search_count; i++) {
        saved_search *search = &folder->searches[i];
        int maximize = 0;
        json_t *optimum = NULL;
        const char *kind = "real"; /* older folders have no other, and do not say so */
        json_error_t error;
        if (json_unpack_ex(json_array_get(entries, (size_t)i), &error, 0,
                           "{s:s, s:i, s:b, s:o, s:s, s:o, s?s, s?{s:s}}", "problem",
                           &search->problem, "dim", &search->dim, "maximize", &maximize, "optimum",
                           &optimum, "algorithm", &search->algorithm, "options", &search->options,
                           "kind", &kind, "clustering", "fitness", &search->fitness) != 0)
            return refuse("%s, search %d: %s", path, i + 1, error.text);
        search->maximize = maximize;
        search->is_permutation = strcmp(kind, "real") != 0 && !search->fitness;
        search->optimum = json_is_number(optimum) ? json_number_value(optimum) : NAN;
    }
    return DONE;
}

static exit_status read_manifest(const char *path, saved_folder *folder)
{
    file_content content;
    json_error_t error;
    exit_status status = read_file(path, &content);
    if (status == DONE && !(folder->manifest = json_loadb(content.bytes, content.size, 0, &error)))
        status = refuse("%s, line %d: %s", path, error.line, error.text);
    free(content.bytes);
    TRY(status);
    TRY(check_format(path, folder->manifest));
    return take_searches(path, folder);
}

/* ---- Tables ---- */

/* Both tables have the first three columns. The fourth is one of their own. */
enum { SEARCH, RUN, EVALUATIONS, OWN, FIELD_COUNT };

typedef struct record_table {
    table source;
    int columns[FIELD_COUNT];
} record_table;

static exit_status read_records(const char *path, const char *own_column, record_table *records)
{
    TRY(read_table(path, &records->source));
    const char *const names[FIELD_COUNT] = {"search", "run", "evaluations", own_column};
    for (int i = 0; i < FIELD_COUNT; i++)
        if ((records->columns[i] = find_column(&records->source, names[i])) < 0)
            return refuse("%s has no column named '%s'", path, names[i]);
    return DONE;
}

static exit_status take_record(const record_table *records, int row, double fields[FIELD_COUNT])
{
    for (int i = 0; i < FIELD_COUNT; i++)
        TRY(table_number(&records->source, row, records->columns[i], &fields[i]));
    return DONE;
}

static exit_status refuse_field(const record_table *records, int row, int field,
                                const char *predicate)
{
    return refuse_cell(&records->source, row, records->columns[field], predicate);
}

static exit_status take_runs(const record_table *records, saved_folder *folder, bool *any_valid)
{
    folder->run_count = records->source.rows;
    folder->runs = allocate((size_t)folder->run_count, sizeof *folder->runs);
    for (int row = 0; row < folder->run_count; row++) {
        double fields[FIELD_COUNT];
        TRY(take_record(records, row, fields));
        if (fields[SEARCH] < 1 || fields[SEARCH] > folder->search_count)
            return refuse_field(records, row, SEARCH, "is not a search of the manifest");
        if (fields[EVALUATIONS] < 0 || fields[EVALUATIONS] > (double)INT64_MAX)
            return refuse_field(records, row, EVALUATIONS, "is not a count");
        folder->runs[row] = (saved_run){.search = (int)fields[SEARCH] - 1,
                                        .number = fields[RUN],
                                        .evaluations = fields[EVALUATIONS]};
        *any_valid |= fields[OWN] < fields[EVALUATIONS];
    }
    return DONE;
}

static exit_status take_trace(const record_table *records, saved_folder *folder)
{
    folder->steps = allocate((size_t)records->source.rows, sizeof *folder->steps);
    saved_run *run = folder->runs;
    for (int row = 0; row < records->source.rows; row++) {
        double fields[FIELD_COUNT];
        TRY(take_record(records, row, fields));
        while (run->search + 1 != fields[SEARCH] || run->number != fields[RUN])
            if (++run == folder->runs + folder->run_count)
                return refuse_field(records, row, RUN,
                                    "is not in " RUNS_FILE ", or not in its order");
        const double earlier = run->trace_length ? folder->steps[row - 1].evaluations : 0;
        if (fields[EVALUATIONS] <= earlier || fields[EVALUATIONS] > run->evaluations)
            return refuse_field(records, row, EVALUATIONS,
                                "is out of order, or past its run's end");
        folder->steps[row] = (trace_step){fields[EVALUATIONS], fields[OWN]};
        if (run->trace_length++ == 0)
            run->trace = &folder->steps[row];
    }
    return DONE;
}

static exit_status read_runs(const char *path, saved_folder *folder, bool *any_valid)
{
    record_table records;
    exit_status status = read_records(path, "invalid_evaluations", &records);
    if (status == DONE)
        status = take_runs(&records, folder, any_valid);
    free_table(&records.source);
    return status;
}

static exit_status read_trace(const char *path, saved_folder *folder)
{
    record_table records;
    exit_status status = read_records(path, "best_value", &records);
    if (status == DONE)
        status = take_trace(&records, folder);
    free_table(&records.source);
    return status;
}

exit_status read_result_folder(const char *path, saved_folder *folder)
{
    *folder = (saved_folder){.path = path};
    char *manifest = format_text("%s/" MANIFEST_FILE, path);
    char *runs = format_text("%s/" RUNS_FILE, path);
    char *trace = format_text("%s/" TRACE_FILE, path);
    bool any_valid = false;
    exit_status status = read_manifest(manifest, folder);
    if (status == DONE)
        status = read_runs(runs, folder, &any_valid);
    if (status == DONE && any_valid) /* else the trace is a bare header */
        status = read_trace(trace, folder);
    free(manifest);
    free(runs);
    free(trace);
    return status;
}

void free_saved_folder(saved_folder *folder)
{
    json_decref(folder->manifest);
    free(folder->searches);
    free(folder->runs);
    free(folder->steps);
}
