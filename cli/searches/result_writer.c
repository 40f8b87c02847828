/* Saves a search. The user's text goes in the manifest, or through throng_write_label, so that no
 * cell of ours can turn into a spreadsheet's formula. */
#include <string.h>

#include "../base/solver.h"
#include "../base/text.h"
#include "../folders/manifest.h"
#include "../folders/result_folder.h"
#include "../folders/result_format.h"
#include "../folders/result_tables.h"
#include "../problems/modes.h"
#include "../problems/objectives.h"
#include "../problems/variables.h"
#include "search.h"

#define SOLUTION_FILE "solution.csv"
#define FRONT_FILE "front.csv"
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

static exit_status save_best(const char *folder, const ended_search *search)
{
    if (search->clustering)
        return write_in(folder, POINTS_FILE, write_labelled_points, search->clustering);
    const throng_problem *handle = search->problem->handle;
    const throng_result *best = search->summary;
    TRY(from_library(
        throng_problem_write_point(handle, path_in(folder, SOLUTION_FILE), best->best_point)));
    if (has_front(handle)) /* a type's own files state one value */
        return best->front_size ? write_in(folder, FRONT_FILE, write_front, search) : DONE;
    for (const char *const *name = throng_problem_solution_files(handle); *name; name++)
        TRY(from_library(throng_problem_write_solution(handle, path_in(folder, *name),
                                                       best->best_point, best->best_value)));
    return search->modes ? write_in(folder, MODES_FILE, write_best_modes, search) : DONE;
}

/* The search's entry in the manifest names the copy under `key`. */
static exit_status save_copy(const char *folder, const char *name, const throng_file *file,
                             json_t *entry, const char *key)
{
    put(entry, key, text_json(name));
    return write_in(folder, name, write_content, file);
}

static exit_status save_code(const char *folder, const arguments *args,
                             const problem_input *problem, json_t *entry)
{
    json_t *copies = keep_json(json_array());
    for (int i = 0; i < problem->source_count;
         i++) { /* files of one name may come from different folders */
        const throng_file *source = &problem->sources[i];
        const char *name =
            i == 0 ? SOURCE_FILE : format_text(MORE_SOURCE_FILE, i + 1, basename(source->path));
        json_array_append_new(copies, text_json(name));
        TRY(write_in(folder, name, write_content, source));
    }
    if (problem->source_count > 0)
        put(entry, "source", json_string(SOURCE_FILE));
    if (args->compiler_words.count != 1 || problem->source_count != 1) {
        put(entry, "sources", json_incref(copies));
        put(entry, "project", words_json(&args->compiler_words));
    }
    json_t *data = json_object();
    put(entry, "data", data);
    for (int i = 0; i < problem->data_count; i++) {
        const char *name = format_text(DATA_FILE, problem->data[i].name);
        put(data, problem->data[i].name, json_string(name));
        TRY(write_in(folder, name, write_data, &problem->data[i]));
    }
    put(entry, "scratch", json_integer(problem->scratch));
    return DONE;
}

static exit_status save_inputs(const char *folder, const arguments *args,
                               const problem_input *problem, json_t *entry)
{
    const throng_file *instance =
        problem->instance.bytes ? &problem->instance : throng_problem_file(problem->handle, NULL);
    const throng_file *distances = throng_problem_file(problem->handle, "distances");
    if (distances) {
        TRY(save_copy(folder, FLOWS_FILE, instance, entry, "flows"));
        TRY(save_copy(folder, DISTANCES_FILE, distances, entry, "distances"));
    } else if (instance) {
        const char *ending = strrchr(basename(problem->name), '.'); /* which chooses its reader */
        TRY(save_copy(folder, format_text(INSTANCE_FILE, ending ? ending : ""), instance, entry,
                      "instance"));
    }
    if (problem->starts.rows)
        TRY(write_in(folder, STARTS_FILE, write_data, &problem->starts));
    return problem->is_code ? save_code(folder, args, problem, entry) : DONE;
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

/* Numbers from 1. */
static void put_variables_with(json_t *entry, const char *key, const problem_input *problem,
                               unsigned mark)
{
    json_t *numbers = keep_json(json_array());
    for (int d = 0; d < problem->dim; d++)
        if (throng_problem_variable_flags(problem->handle, d) & mark)
            json_array_append_new(numbers, json_integer(d + 1));
    if (json_array_size(numbers) > 0)
        json_object_set(entry, key, numbers);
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
    if (args->values[FLAG_EXPR].count > 1)
        put(entry, "expr", words_json(&args->values[FLAG_EXPR]));
    if (given(args, FLAG_CONSTRAINT))
        put(entry, "constraints", words_json(&args->values[FLAG_CONSTRAINT]));
    if (problem->starts.rows)
        put(entry, "starts", json_string(STARTS_FILE));
}

static void put_clustering(json_t *entry, const ended_search *search)
{
    json_t *options = json_object();
    const throng_problem *handle = search->problem->handle;
    const throng_entry *family = find_entry(search->problem->context, THRONG_PROBLEMS, "clusters");
    for (const throng_option *own = family->options; own < family->options + family->option_count;
         own++)
        if (throng_problem_get(handle, own->name))
            put(options, own->name, text_json(throng_problem_get(handle, own->name)));
    put(entry, "points", json_string(POINTS_FILE));
    put(entry, "columns", texts_json(search->clustering->names, search->problem->dim));
    put(entry, "clustering", options);
}

static void put_objectives(json_t *entry, const ended_search *search)
{
    const problem_input *problem = search->problem;
    const throng_result *summary = search->summary;
    put(entry, "objectives", objectives_json(problem->handle));
    if (summary->front_size)
        put(entry, "knee",
            numbers_json(values_at(summary, summary->knee), summary->objective_count));
    if (problem->ideal.count) {
        put(entry, "ideal", numbers_json(problem->ideal.values, problem->ideal.count));
        put(entry, "nadir", numbers_json(problem->nadir.values, problem->nadir.count));
    }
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
    if (has_front(problem->handle))
        put_objectives(entry, search);
    put(entry, "maximize", json_boolean(problem->maximize));
    put(entry, "optimum", number_json(throng_problem_optimum(problem->handle)));
    put(entry, "start", point_json(problem, problem->point.values));
    put_settings(entry, problem->context, search->solver, search->summary);
    put(entry, "seconds", number_json(search->summary->seconds));
    put_joules(entry, search->summary->joules);
    return entry;
}

/* The most precious first. The manifest comes last, so a folder that has one is whole. */
exit_status save_result_folder(const char *folder, const arguments *args,
                               const ended_search *search)
{
    saved_folder results = {.manifest = new_manifest(args),
                            .runs = allocate((size_t)search->runs, sizeof *results.runs),
                            .run_count = search->runs};
    json_t *entry = search_json(args, search);
    put(results.manifest, "searches", json_pack("[o]", entry));
    for (int i = 0; i < search->runs; i++)
        results.runs[i] = copy_run(throng_solver_run_result(search->solver, i));
    TRY(take_manifest(&results, MANIFEST_FILE));
    remove_in(folder, MANIFEST_FILE); /* a resumed search's earlier ones */
    remove_in(folder, MODES_FILE);
    if (search->summary->best_point)
        TRY(save_best(folder, search));
    TRY(save_tables(folder, &results));
    TRY(save_inputs(folder, args, search->problem, entry));
    return save_document(folder, MANIFEST_FILE, results.manifest);
}
