/* The user's text goes in the manifest, or through write_label, so that no cell of ours can turn
 * into a spreadsheet's formula. */
#include "result_writer.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "labelled_rows.h"
#include "result_format.h"
#include "sln.h"
#include "solver.h"
#include "text.h"

#define CLAIM_FILE MANIFEST_FILE ".part"
#define SOLUTION_FILE "solution.csv"
#define SLN_FILE "solution.sln"
#define LAYOUT_FILE "layout.csv"
#define INSTANCE_FILE "instance%s"
#define FLOWS_FILE "flows.csv"
#define DISTANCES_FILE "distances.csv"
#define SOURCE_FILE "objective.c"
#define DATA_FILE "data-%s.csv"

/* ---- Claiming ---- */

/* A failure here shows, with its cause, when the folder itself is made. */
static void create_parents(const char *path)
{
    char *parent = format_text("%s", path);
    for (char *slash = strchr(parent + 1, '/'); slash && slash[strspn(slash, "/")];
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, ACCESSPERMS);
        *slash = '/';
    }
    free(parent);
}

static exit_status refuse_folder(const char *path)
{
    return refuse("cannot save results in '%s': %s", path, strerror(errno));
}

static exit_status check_empty(const char *path)
{
    DIR *listing = opendir(path);
    if (!listing)
        return refuse_folder(path);
    exit_status status = DONE;
    for (const struct dirent *entry; status == DONE && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = refuse("'%s' is not empty, and results are never overwritten; remove it or "
                            "choose another folder",
                            path);
    closedir(listing);
    return status;
}

exit_status claim_result_folder(const char *path, result_folder *folder)
{
    create_parents(path);
    *folder = (result_folder){.path = path, .created = mkdir(path, ACCESSPERMS) == 0};
    if (!folder->created)
        TRY(errno == EEXIST ? check_empty(path) : refuse_folder(path));

    char *claim = format_text("%s/" CLAIM_FILE, path);
    FILE *stream = fopen(claim, "wxe");
    if (!stream) {
        const exit_status status = refuse_folder(path);
        free(claim);
        return status;
    }
    folder->claim = claim;
    fputs("unfinished\n", stream); /* a full disk shows now, not after the search */
    return close_written(stream, claim);
}

void release_result_folder(result_folder *folder)
{
    if (folder->claim)
        unlink(folder->claim);
    if (folder->created)
        rmdir(folder->path); /* fails, as it should, unless the folder is empty */
    free(folder->claim);
    *folder = (result_folder){0};
}

/* ---- Tables and copies ---- */

static void write_solution(FILE *stream, const void *subject)
{
    const ended_search *search = subject;
    fputs("variable,value\n", stream);
    for (int d = 0; d < search->problem->dim; d++)
        fprintf(
            stream, "%d,%s\n", d + 1,
            spell_number(shown_coordinate(search->problem, search->summary->best_point[d])).text);
}

static void write_permutation(FILE *stream, const void *subject)
{
    const ended_search *search = subject;
    write_sln(stream, search->summary->best_point, search->problem->dim,
              search->summary->best_value);
}

static void write_layout(FILE *stream, const void *subject)
{
    const ended_search *search = subject;
    const posed_problem *problem = search->problem;
    fputs("item,place\n", stream);
    for (int item = 0; item < problem->dim; item++) {
        write_label(stream, problem->items.texts[item]);
        fputc(',', stream);
        write_label(stream, problem->places.texts[(int)search->summary->best_point[item]]);
        fputc('\n', stream);
    }
}

static void write_runs(FILE *stream, const void *subject)
{
    const ended_search *search = subject;
    fputs("search,run,best_value,evaluations,invalid_evaluations,stop_reason\n", stream);
    for (int i = 0; i < search->runs; i++) {
        const throng_result *run = throng_solver_run_result(search->solver, i);
        fprintf(stream, "1,%" PRId64 ",%s,%" PRId64 ",%" PRId64 ",%s\n", run->run,
                run->best_point ? spell_number(run->best_value).text : "", run->evaluations,
                run->invalid_evaluations, throng_stop_name(run->stop));
    }
}

static void write_trace(FILE *stream, const void *subject)
{
    const ended_search *search = subject;
    fputs("search,run,evaluations,best_value\n", stream);
    for (int i = 0; i < search->runs; i++) {
        const throng_result *run = throng_solver_run_result(search->solver, i);
        for (int step = 0; step < run->trace_length; step++)
            fprintf(stream, "1,%" PRId64 ",%" PRId64 ",%s\n", run->run,
                    run->trace_evaluations[step], spell_number(run->trace_values[step]).text);
    }
}

static void write_data(FILE *stream, const void *subject)
{
    const data_array *array = subject;
    for (int i = 0; i < array->rows * array->columns; i++)
        fprintf(stream, "%s%c", spell_number(array->values[i]).text,
                (i + 1) % array->columns ? ',' : '\n');
}

static exit_status save(const result_folder *folder, const char *name, file_writer *writer,
                        const void *subject)
{
    char *path = format_text("%s/%s", folder->path, name);
    const exit_status status = write_file(path, writer, subject);
    free(path);
    return status;
}

static exit_status save_best(const result_folder *folder, const ended_search *search)
{
    if (search->clustering)
        return save(folder, POINTS_FILE, write_labelled_points, search->clustering);
    TRY(save(folder, SOLUTION_FILE, write_solution, search));
    if (search->problem->is_permutation)
        TRY(save(folder, SLN_FILE, write_permutation, search));
    return has_labels(search->problem) ? save(folder, LAYOUT_FILE, write_layout, search) : DONE;
}

/* The copy keeps the ending, which chooses its reader. */
static char *instance_file(const posed_problem *problem)
{
    const char *ending = strrchr(basename(problem->name), '.');
    return format_text(INSTANCE_FILE, ending ? ending : "");
}

static exit_status save_inputs(const result_folder *folder, const posed_problem *problem)
{
    if (problem->instance.bytes) {
        char *name = instance_file(problem);
        const exit_status status = save(folder, name, write_content, &problem->instance);
        free(name);
        TRY(status);
    }
    if (problem->flows.bytes) {
        TRY(save(folder, FLOWS_FILE, write_content, &problem->flows));
        TRY(save(folder, DISTANCES_FILE, write_content, &problem->distances));
    }
    if (problem->source.bytes)
        TRY(save(folder, SOURCE_FILE, write_content, &problem->source));
    for (int i = 0; i < problem->data_count; i++) {
        char *name = format_text(DATA_FILE, problem->data[i].name);
        const exit_status status = save(folder, name, write_data, &problem->data[i]);
        free(name);
        TRY(status);
    }
    return DONE;
}

/* ---- Manifest ---- */

static json_t *words_json(const word_list *words)
{
    json_t *array = json_array();
    for (int i = 0; i < words->count; i++)
        json_array_append_new(array, text_json(words->items[i]));
    return array;
}

static void put_option(json_t *options, const ended_search *search, const char *name)
{
    const char *value = throng_solver_get(search->solver, name);
    if (value && option_applies(name, search->summary->backend))
        put(options, name, text_json(value));
}

/* Defaults too: a later version may change them. */
static json_t *options_json(const ended_search *search)
{
    json_t *options = json_object();
    const throng_option *option = NULL;
    for (int i = 0; (option = throng_common_option(i)); i++)
        put_option(options, search, option->name);
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(search->context, THRONG_ALGORITHMS, i)); i++)
        if (strcmp(entry->name, search->summary->algorithm) == 0)
            for (int own = 0; own < entry->option_count; own++)
                put_option(options, search, entry->options[own].name);
    put(options, "backend", text_json(search->summary->backend));
    json_object_del(options, "trace");
    return options;
}

static json_t *pins_json(const posed_problem *problem)
{
    json_t *pins = json_array();
    for (int i = 0; i < problem->pin_count; i++)
        json_array_append_new(pins, json_pack("{sisi}", "item", problem->pins[i].item + 1, "place",
                                              problem->pins[i].place + 1));
    return pins;
}

static void put_inputs(json_t *entry, const posed_problem *problem)
{
    if (problem->instance.bytes) {
        char *name = instance_file(problem);
        put(entry, "instance", text_json(name));
        free(name);
    }
    if (problem->flows.bytes) {
        put(entry, "flows", json_string(FLOWS_FILE));
        put(entry, "distances", json_string(DISTANCES_FILE));
    }
    if (problem->source.bytes) {
        json_t *data = json_object();
        for (int i = 0; i < problem->data_count; i++)
            put(data, problem->data[i].name, json_sprintf(DATA_FILE, problem->data[i].name));
        put(entry, "source", json_string(SOURCE_FILE));
        put(entry, "data", data);
        put(entry, "scratch", json_integer(problem->scratch));
    }
}

static void put_clustering(json_t *entry, const ended_search *search)
{
    json_t *options = json_object();
    const throng_entry *family = NULL;
    for (int i = 0; (family = throng_context_entry(search->context, THRONG_PROBLEMS, i)); i++)
        for (int own = 0; strcmp(family->kind, "points") == 0 && own < family->option_count;
             own++) {
            const char *name = family->options[own].name;
            const char *value = throng_problem_get(search->problem->handle, name);
            if (value)
                put(options, name, text_json(value));
        }
    put(entry, "points", json_string(POINTS_FILE));
    put(entry, "columns", columns_json(&search->clustering->points));
    put(entry, "clustering", options);
}

static json_t *search_json(const ended_search *search)
{
    const posed_problem *problem = search->problem;
    json_t *entry = json_object();
    put(entry, "problem", text_json(problem->name));
    put(entry, "kind", text_json(throng_problem_kind(problem->handle)));
    put(entry, "dim", json_integer(problem->dim));
    if (search->clustering) {
        put_clustering(entry, search);
    } else if (problem->is_permutation) {
        put(entry, "pins", pins_json(problem));
    } else {
        put(entry, "lower", numbers_json(throng_problem_lower(problem->handle), problem->dim));
        put(entry, "upper", numbers_json(throng_problem_upper(problem->handle), problem->dim));
    }
    put(entry, "maximize", json_boolean(problem->maximize));
    put(entry, "optimum", number_json(throng_problem_optimum(problem->handle)));
    put_inputs(entry, problem);
    put(entry, "start", point_json(problem, problem->point.values));
    put(entry, "algorithm", text_json(search->summary->algorithm));
    put(entry, "options", options_json(search));
    put(entry, "device", text_json(search->summary->device));
    put(entry, "schedule", text_json(search->summary->schedule));
    put(entry, "memory", text_json(search->summary->memory));
    put(entry, "seconds", number_json(search->summary->seconds));
    return entry;
}

static void write_manifest(FILE *stream, const void *subject)
{
    write_json(stream, json_incref((json_t *)subject));
}

static exit_status save_manifest(const result_folder *folder, const arguments *args,
                                 const ended_search *search)
{
    json_t *manifest = json_object();
    put(manifest, "format", json_string(RESULT_FORMAT));
    put(manifest, "format_version", json_integer(RESULT_FORMAT_VERSION));
    put(manifest, "throng_version", json_string(throng_version()));
    put(manifest, "arguments", words_json(&args->all));
    put(manifest, "plugins", words_json(&args->values[FLAG_PLUGIN]));
    put(manifest, "searches", json_pack("[o]", search_json(search)));
    exit_status status = write_file(folder->claim, write_manifest, manifest);
    json_decref(manifest);

    char *path = format_text("%s/" MANIFEST_FILE, folder->path);
    if (status == DONE && rename(folder->claim, path) != 0)
        status = fail("cannot write to %s: %s", path, strerror(errno));
    free(path);
    return status;
}

/* The most precious first. The manifest comes last, so a folder that has one is whole. */
exit_status save_result_folder(const result_folder *folder, const arguments *args,
                               const ended_search *search)
{
    if (search->summary->best_point)
        TRY(save_best(folder, search));
    TRY(save(folder, RUNS_FILE, write_runs, search));
    TRY(save(folder, TRACE_FILE, write_trace, search));
    TRY(save_inputs(folder, search->problem));
    return save_manifest(folder, args, search);
}
