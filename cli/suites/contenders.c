#include "contenders.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../base/text.h"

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
    char *copy = as_utf8(assignment);
    char *value = copy;
    char *name = trimmed(strsep(&value, "="));
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    exit_status status = DONE;
    if (!*name || !value || !*(value = trimmed(value)))
        status = refuse("an option is written OPTION=VALUE, not '%s'", assignment);
    else if (flag_in_place_of(name))
        status =
            refuse("a suite sets the option %s itself; see --%s", name, flag_in_place_of(name));
    else if (json_object_get(options, name))
        status = refuse("the option %s is given twice", name);
    else
        put(options, name, json_string(value));
    free(copy);
    return status;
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
static exit_status add_contender(json_t *contenders, char *text, json_t *common)
{
    json_t *options = json_object();
    json_t *contender = json_pack("{soso}", "label", text_json(text), "options", options);
    json_array_append_new(contenders, contender);
    const char *name = trimmed(strsep(&text, ":"));
    if (!*name || strchr(name, '='))
        return refuse("--algorithm takes NAME or NAME:OPTION=VALUE between commas, not '%s'", name);
    put(contender, "algorithm", text_json(name));
    while (text)
        TRY(put_assignment(options, strsep(&text, ":")));
    if (json_object_get(options, "label"))
        json_object_set(contender, "label", json_object_get(options, "label"));
    json_object_del(options, "label");
    json_object_update_missing(options, common);

    const json_t *label = json_object_get(contender, "label");
    for (size_t i = 0; i + 1 < json_array_size(contenders); i++)
        if (json_equal(json_object_get(json_array_get(contenders, i), "label"), label))
            return refuse("--algorithm has '%s' twice", json_string_value(label));
    return json_array_size(contenders) <= MAX_CONTENDERS
               ? DONE
               : refuse("a suite compares at most %d algorithms", MAX_CONTENDERS);
}

/* No name has an equals sign, so the comma in pso:a=1,b=2 can only part two options. */
static void part_options_by_colons(char *list)
{
    for (char *comma = list; (comma = strchr(comma, ',')); comma++)
        if (comma[1 + strcspn(comma + 1, ",:=")] == '=')
            *comma = ':';
}

exit_status parse_contenders(const arguments *args, json_t **contenders)
{
    *contenders = json_array();
    json_t *common = json_object();
    exit_status status = put_common_options(args, common);
    char *list =
        given(args, FLAG_ALGORITHM) ? format_text("%s", given(args, FLAG_ALGORITHM)) : NULL;
    if (list)
        part_options_by_colons(list);
    else
        json_array_append_new(*contenders,
                              json_pack("{snsOsn}", "label", "options", common, "algorithm"));
    for (char *rest = list; rest && status == DONE;)
        status = add_contender(*contenders, trimmed(strsep(&rest, ",")), common);
    free(list);
    json_decref(common);
    return status;
}

const char *contender_option(const json_t *contender, const char *option)
{
    return json_string_value(json_object_get(json_object_get(contender, "options"), option));
}

throng_status create_contender(throng_problem *problem, const json_t *contender,
                               throng_solver **solver)
{
    const char *algorithm = json_string_value(json_object_get(contender, "algorithm"));
    throng_status status = throng_solver_create(problem, algorithm, solver);
    const char *option = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(contender, "options"), option, value)
        if (status == THRONG_OK)
            status = throng_solver_set(*solver, option, json_string_value(value));
    return status;
}

void respell_contender(json_t *contender, throng_solver *solver)
{
    put(contender, "algorithm", text_json(throng_solver_get(solver, "algorithm")));
    json_t *options = json_object();
    const char *option = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(contender, "options"), option, value)
        put(options, option, text_json(throng_solver_get(solver, option)));
    put(options, "seed", text_json(throng_solver_get(solver, "seed")));
    put(contender, "options", options);
}
