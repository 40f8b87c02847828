/* The algorithms that a suite compares, each with its options. */
#include <ctype.h>
#include <string.h>

#include "../base/solver.h"
#include "../base/text.h"
#include "suite_plan.h"

enum { MAX_ALGORITHMS = 100 };

/* What the suite sets for each run, and the flag that steers it. */
static const char *const reserved[][2] = {{"runs", "runs"},       {"first_run", "runs"},
                                          {"target", "target"},   {"target_error", "target"},
                                          {"backend", "backend"}, {"threads", "threads"},
                                          {"device", "device"},   {"trace", "out"}};

static const char *flag_in_place_of(const char *option)
{
    for (int i = 0; i < COUNT_OF(reserved); i++)
        if (strcmp(option, reserved[i][0]) == 0)
            return reserved[i][1];
    return NULL;
}

static exit_status put_assignment(json_t *options, const char *assignment)
{
    char *value = keep(as_utf8(assignment));
    char *name = trimmed(strsep(&value, "="));
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (!*name || !value || !*(value = trimmed(value)))
        return refuse("an option is written OPTION=VALUE, not '%s'", assignment);
    if (flag_in_place_of(name))
        return refuse("a suite sets the option %s itself; see --%s", name, flag_in_place_of(name));
    if (json_object_get(options, name))
        return refuse("the option %s is given twice", name);
    put(options, name, json_string(value));
    return DONE;
}

static exit_status put_common_options(const arguments *args, json_t *options)
{
    for (int id = 0; id < FLAG_COUNT; id++)
        if (flags[id].option && given(args, id) && !flag_in_place_of(flags[id].option) &&
            id != FLAG_TIMEOUT) /* the guard's */
            put(options, flags[id].option, text_json(given(args, id)));
    for (int i = 0; i < args->values[FLAG_SET].count; i++)
        TRY(put_assignment(options, args->values[FLAG_SET].items[i]));
    return DONE;
}

/* Cuts the text up. */
static exit_status add_algorithm(json_t *algorithms, char *text, json_t *common)
{
    json_t *options = json_object();
    json_t *algorithm = json_pack("{soso}", "label", text_json(text), "options", options);
    json_array_append_new(algorithms, algorithm);
    const char *name = trimmed(strsep(&text, ":"));
    if (!*name || strchr(name, '='))
        return refuse("--algorithm takes NAME or NAME:OPTION=VALUE between commas, not '%s'", name);
    put(algorithm, "algorithm", text_json(name));
    while (text)
        TRY(put_assignment(options, strsep(&text, ":")));
    if (json_object_get(options, "label"))
        json_object_set(algorithm, "label", json_object_get(options, "label"));
    json_object_del(options, "label");
    json_object_update_missing(options, common);

    const json_t *label = json_object_get(algorithm, "label");
    for (size_t i = 0; i + 1 < json_array_size(algorithms); i++)
        if (json_equal(json_object_get(json_array_get(algorithms, i), "label"), label))
            return refuse("--algorithm has '%s' twice", json_string_value(label));
    return json_array_size(algorithms) <= MAX_ALGORITHMS
               ? DONE
               : refuse("a suite compares at most %d algorithms", MAX_ALGORITHMS);
}

/* No name has an equals sign, so the comma in pso:a=1,b=2 can only part two options. */
static void part_options_by_colons(char *list)
{
    for (char *comma = list; (comma = strchr(comma, ',')); comma++)
        if (comma[1 + strcspn(comma + 1, ",:=")] == '=')
            *comma = ':';
}

static exit_status parse_algorithms(const arguments *args, json_t **algorithms)
{
    *algorithms = keep_json(json_array());
    json_t *common = keep_json(json_object());
    TRY(put_common_options(args, common));
    char *list = given(args, FLAG_ALGORITHM) ? copy_text(given(args, FLAG_ALGORITHM)) : NULL;
    if (list)
        part_options_by_colons(list);
    else
        json_array_append_new(*algorithms,
                              json_pack("{snsOsn}", "label", "options", common, "algorithm"));
    while (list)
        TRY(add_algorithm(*algorithms, trimmed(strsep(&list, ",")), common));
    return DONE;
}

const char *algorithm_option(const json_t *algorithm, const char *option)
{
    return text_at(json_object_get(algorithm, "options"), option);
}

throng_status create_solver(throng_problem *problem, const json_t *algorithm,
                            throng_solver **solver)
{
    const char *name = text_at(algorithm, "algorithm");
    throng_status status = throng_solver_create(problem, name, solver);
    const char *option = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(algorithm, "options"), option, value)
        if (status == THRONG_OK)
            status = throng_solver_set(*solver, option, json_string_value(value));
    return status;
}

bool is_host_method(throng_context *context, const json_t *algorithm)
{
    const throng_entry *entry =
        find_entry(context, THRONG_ALGORITHMS, text_at(algorithm, "algorithm"));
    return entry && entry->is_host_method;
}

/* This also names the default one, whose name and label are null until then. */
static void respell(json_t *algorithm, throng_solver *solver)
{
    put(algorithm, "algorithm", text_json(throng_solver_get(solver, "algorithm")));
    if (json_is_null(json_object_get(algorithm, "label")))
        json_object_set(algorithm, "label", json_object_get(algorithm, "algorithm"));
    json_t *options = json_object();
    const char *option = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(algorithm, "options"), option, value)
        put(options, option, text_json(throng_solver_get(solver, option)));
    put(options, "seed", text_json(throng_solver_get(solver, "seed")));
    put(algorithm, "options", options);
}

exit_status read_algorithms(const arguments *args, throng_problem *problem, json_t **algorithms)
{
    exit_status status = parse_algorithms(args, algorithms);
    for (size_t i = 0; status == DONE && i < json_array_size(*algorithms); i++) {
        throng_solver *solver = NULL;
        status = from_library(create_solver(problem, json_array_get(*algorithms, i), &solver));
        if (status == DONE)
            respell(json_array_get(*algorithms, i), solver);
        throng_solver_free(solver);
    }
    return status;
}
