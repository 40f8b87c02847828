/* The user's text goes in the manifest, or through throng_write_label, so that no cell of ours can
 * turn into a spreadsheet's formula. */
#include "result_writer.h"

#include <stdlib.h>
#include <string.h>

#include "../base/text.h"
#include "../folders/manifest.h"
#include "../folders/result_format.h"
#include "../folders/result_tables.h"
#include "../problems/modes.h"
#include "../problems/variables.h"

#define SOLUTION_FILE "solution.csv"
#define MODES_FILE "modes.csv"
#define INSTANCE_FILE "instance%s"
#define FLOWS_FILE "flows.csv"
#define DISTANCES_FILE "distances.csv"
#define SOURCE_FILE "objective.c"
#define MORE_SOURCE_FILE "source-%d-%s"
#define STARTS_FILE "starts.csv"
#define DATA_FILE "data-%s.csv"

/* ---- Tables and copies ---- */

static void write_best_modes(FILE *stream, const void *subject)
{
    const ended_search *search = subject;
    write_modes(stream, search->problem, search->modes);
}

static void write_data(FILE *stream, const void *subject)
{
    const data_array *array = subject;
    for (int i = 0; i < array->rows * array->columns; i++)
        fprintf(stream, "%s%c", throng_spell(array->values[i]).text,
                (i + 1) % array->columns ? ',' : '\n');
}

static exit_status save_best(const result_folder *folder, const ended_search *search)
{
    if (search->clustering)
        return write_in(folder->path, POINTS_FILE, write_labelled_points, search->clustering);
    const throng_problem *handle = search->problem->handle;
    const throng_result *best = search->summary;
    char *path = path_in(folder->path, SOLUTION_FILE);
    throng_status status = throng_problem_write_point(handle, path, best->best_point);
    for (const char *const *name = throng_problem_solution_files(handle);
         *name && status == THRONG_OK; name++) {
        free(path);
        path = path_in(folder->path, *name);
        status = throng_problem_write_solution(handle, path, best->best_point, best->best_value);
    }
    free(path);
    TRY(from_library(status));
    return search->modes ? write_in(folder->path, MODES_FILE, write_best_modes, search) : DONE;
}

static const throng_file *instance_of(const problem_input *problem)
{
    return problem->instance.bytes ? &problem->instance
                                   : throng_problem_file(problem->handle, NULL);
}

/* The copy keeps the ending, which chooses its reader. */
static char *instance_file(const problem_input *problem)
{
    const char *ending = strrchr(basename(problem->name), '.');
    return format_text(INSTANCE_FILE, ending ? ending : "");
}

/* Files of one name may come from different folders. */
static char *source_file(const problem_input *problem, int index)
{
    return index == 0
               ? format_text(SOURCE_FILE)
               : format_text(MORE_SOURCE_FILE, index + 1, basename(problem->sources[index].path));
}

static exit_status save_inputs(const result_folder *folder, const problem_input *problem)
{
    const throng_file *distances = throng_problem_file(problem->handle, "distances");
    if (distances) {
        TRY(write_in(folder->path, FLOWS_FILE, write_content, instance_of(problem)));
        TRY(write_in(folder->path, DISTANCES_FILE, write_content, distances));
    } else if (instance_of(problem)) {
        char *name = instance_file(problem);
        const exit_status status =
            write_in(folder->path, name, write_content, instance_of(problem));
        free(name);
        TRY(status);
    }
    if (problem->starts.rows)
        TRY(write_in(folder->path, STARTS_FILE, write_data, &problem->starts));
    for (int i = 0; i < problem->source_count; i++) {
        char *name = source_file(problem, i);
        const exit_status status =
            write_in(folder->path, name, write_content, &problem->sources[i]);
        free(name);
        TRY(status);
    }
    for (int i = 0; i < problem->data_count; i++) {
        char *name = format_text(DATA_FILE, problem->data[i].name);
        const exit_status status = write_in(folder->path, name, write_data, &problem->data[i]);
        free(name);
        TRY(status);
    }
    return DONE;
}

/* ---- Manifest ---- */

static json_t *pins_json(const problem_input *problem)
{
    json_t *pins = json_array();
    for (int i = 0; i < problem->pin_count; i++)
        json_array_append_new(pins, json_pack("{sisi}", "item", problem->pins[i].item + 1, "place",
                                              problem->pins[i].place + 1));
    return pins;
}

static void put_sources(json_t *entry, const arguments *args, const problem_input *problem)
{
    if (problem->source_count > 0)
        put(entry, "source", json_string(SOURCE_FILE));
    if (args->compiler_words.count == 1 && problem->source_count == 1)
        return;
    json_t *copies = json_array();
    for (int i = 0; i < problem->source_count; i++) {
        char *name = source_file(problem, i);
        json_array_append_new(copies, text_json(name));
        free(name);
    }
    put(entry, "sources", copies);
    put(entry, "project", words_json(&args->compiler_words));
}

static void put_inputs(json_t *entry, const arguments *args, const problem_input *problem)
{
    if (throng_problem_file(problem->handle, "distances")) {
        put(entry, "flows", json_string(FLOWS_FILE));
        put(entry, "distances", json_string(DISTANCES_FILE));
    } else if (instance_of(problem)) {
        char *name = instance_file(problem);
        put(entry, "instance", text_json(name));
        free(name);
    }
    if (problem->is_code) {
        json_t *data = json_object();
        for (int i = 0; i < problem->data_count; i++)
            put(data, problem->data[i].name, json_sprintf(DATA_FILE, problem->data[i].name));
        put_sources(entry, args, problem);
        put(entry, "data", data);
        put(entry, "scratch", json_integer(problem->scratch));
    }
}

/* Numbers from 1. */
static void put_variables_with(json_t *entry, const char *key, const problem_input *problem,
                               unsigned mark)
{
    json_t *numbers = json_array();
    for (int d = 0; d < problem->dim; d++)
        if (throng_problem_variable_flags(problem->handle, d) & mark)
            json_array_append_new(numbers, json_integer(d + 1));
    if (json_array_size(numbers) > 0)
        json_object_set(entry, key, numbers);
    json_decref(numbers);
}

static void put_reals(json_t *entry, const arguments *args, const problem_input *problem)
{
    put(entry, "lower", numbers_json(throng_problem_lower(problem->handle), problem->dim));
    put(entry, "upper", numbers_json(throng_problem_upper(problem->handle), problem->dim));
    if (has_names(problem))
        put(entry, "variables", names_json(problem));
    put_variables_with(entry, "integer", problem, THRONG_INTEGER);
    put_variables_with(entry, "log", problem, THRONG_LOG_SCALE);
    static const flag_id typed[] = {FLAG_EXPR, FLAG_COMMAND, FLAG_INEQUALITIES, FLAG_EQUALITIES};
    for (int i = 0; i < COUNT_OF(typed); i++)
        if (given(args, typed[i]))
            put(entry, flags[typed[i]].name, text_json(given(args, typed[i])));
    if (given(args, FLAG_CONSTRAINT))
        put(entry, "constraints", words_json(&args->values[FLAG_CONSTRAINT]));
    if (problem->starts.rows)
        put(entry, "starts", json_string(STARTS_FILE));
}

static void put_clustering(json_t *entry, const ended_search *search)
{
    json_t *options = json_object();
    const throng_problem *handle = search->problem->handle;
    const throng_entry *family = find_family(search->problem->context, "clusters");
    for (const throng_option *own = family->options; own < family->options + family->option_count;
         own++)
        if (throng_problem_get(handle, own->name))
            put(options, own->name, text_json(throng_problem_get(handle, own->name)));
    put(entry, "points", json_string(POINTS_FILE));
    put(entry, "columns", columns_json(search->clustering->points));
    put(entry, "clustering", options);
}

static json_t *search_json(const arguments *args, const ended_search *search)
{
    const problem_input *problem = search->problem;
    json_t *entry = json_object();
    put(entry, "problem", text_json(problem->name));
    put(entry, "kind", text_json(throng_problem_kind(problem->handle)));
    put(entry, "space", json_string(problem->is_permutation ? "permutation" : "real"));
    put(entry, "dim", json_integer(problem->dim));
    if (search->clustering) {
        put_clustering(entry, search);
    } else if (problem->is_route) {
        put(entry, "open", json_boolean(problem->is_open));
        put(entry, "standard_error", number_json(search->summary->standard_error));
    } else if (problem->is_permutation) {
        put(entry, "pins", pins_json(problem));
    } else {
        put_reals(entry, args, problem);
    }
    put(entry, "maximize", json_boolean(problem->maximize));
    put(entry, "optimum", number_json(throng_problem_optimum(problem->handle)));
    put_inputs(entry, args, problem);
    put(entry, "start", point_json(problem, problem->point.values));
    put_settings(entry, problem->context, search->solver, search->summary);
    put(entry, "seconds", number_json(search->summary->seconds));
    put_joules(entry, search->summary->joules);
    return entry;
}

static exit_status save_all(const result_folder *folder, const ended_search *search,
                            saved_folder *results)
{
    TRY(take_manifest(results, MANIFEST_FILE));
    remove_in(folder->path, MANIFEST_FILE); /* a resumed search's earlier ones */
    remove_in(folder->path, MODES_FILE);
    if (search->summary->best_point)
        TRY(save_best(folder, search));
    TRY(save_tables(folder->path, results));
    TRY(save_inputs(folder, search->problem));
    return save_document(folder->path, MANIFEST_FILE, results->manifest);
}

/* The most precious first. The manifest comes last, so a folder that has one is whole. */
exit_status save_result_folder(const result_folder *folder, const arguments *args,
                               const ended_search *search)
{
    saved_folder results = {.manifest = new_manifest(args),
                            .runs = allocate((size_t)search->runs, sizeof *results.runs),
                            .run_count = search->runs};
    put(results.manifest, "searches", json_pack("[o]", search_json(args, search)));
    for (int i = 0; i < search->runs; i++)
        results.runs[i] = copy_run(0, throng_solver_run_result(search->solver, i));
    const exit_status status = save_all(folder, search, &results);
    free_saved_folder(&results);
    return status;
}
