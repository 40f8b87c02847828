#include <stdlib.h>
#include <string.h>

#include <throng/suites.h>

#include "base/json.h"
#include "base/text.h"
#include "help.h"

/* From "a|b|c", or NULL. */
static json_t *alternatives_json(const char *alternatives)
{
    json_t *array = json_array();
    char *copy = format_text("%s", alternatives ? alternatives : "");
    for (char *rest = copy; rest && *rest;)
        json_array_append_new(array, text_json(strsep(&rest, "|")));
    free(copy);
    return array;
}

/* ---- Algorithms ---- */

static json_t *option_json(const throng_option *option)
{
    static const char *const type_names[] = {[THRONG_OPTION_INTEGER] = "integer",
                                             [THRONG_OPTION_REAL] = "real",
                                             [THRONG_OPTION_CHOICE] = "choice",
                                             [THRONG_OPTION_TEXT] = "text"};
    json_t *object = json_object();
    put(object, "name", text_json(option->name));
    put(object, "help", text_json(option->help));
    put(object, "type", text_json(type_names[option->type]));
    put(object, "default", text_json(option->default_value));
    if (option->type == THRONG_OPTION_CHOICE) {
        put(object, "choices", alternatives_json(option->choices));
    } else {
        put(object, "minimum", number_json(option->minimum));
        put(object, "maximum", number_json(option->maximum));
    }
    return object;
}

static void describe_algorithm(throng_context *context, const throng_entry *entry, json_t *object)
{
    put(object, "kinds", alternatives_json(entry->kind));
    json_t *backends = json_array();
    const throng_entry *backend = NULL;
    for (int i = 0; (backend = throng_context_entry(context, THRONG_BACKENDS, i)); i++)
        if (!entry->is_host_method || strcmp(backend->name, "cpu") == 0)
            json_array_append_new(backends, text_json(backend->name));
    put(object, "backends", backends);
    json_t *options = json_array();
    for (int i = 0; i < entry->option_count; i++)
        json_array_append_new(options, option_json(&entry->options[i]));
    put(object, "options", options);
}

/* ---- Problems ---- */

static void describe_problem(throng_context *context, const throng_entry *entry, json_t *object)
{
    (void)context;
    put(object, "kind", text_json(entry->kind));
    put(object, "default_dim", json_integer(entry->default_dim));
    put(object, "min_dim", json_integer(entry->min_dim));
    put(object, "max_dim", json_integer(entry->max_dim));
    put(object, "variants", alternatives_json(entry->variants));
}

static void print_problem(const throng_entry *entry)
{
    char *meaning =
        entry->has_instances
            ? format_text("%s (%d-D%s%s%s)", entry->help, entry->default_dim,
                          entry->min_dim == entry->max_dim ? " only" : "",
                          entry->variants ? "; " : "", entry->variants ? entry->variants : "")
            : format_text("%s (not by name: see 'throng %s')", entry->help,
                          strcmp(entry->kind, "points") == 0 ? "cluster" : "solve --help");
    print_definition(2, entry->name, meaning);
    free(meaning);
}

/* ---- Listings ---- */

typedef void entry_describer(throng_context *context, const throng_entry *entry, json_t *object);

static json_t *entries_json(throng_context *context, throng_category category,
                            entry_describer *describe)
{
    json_t *array = json_array();
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(context, category, i)); i++) {
        json_t *object = json_object();
        put(object, "name", text_json(entry->name));
        put(object, "help", text_json(entry->help));
        describe(context, entry, object);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *algorithms_json(throng_context *context)
{
    return entries_json(context, THRONG_ALGORITHMS, describe_algorithm);
}

static json_t *problems_json(throng_context *context)
{
    return entries_json(context, THRONG_PROBLEMS, describe_problem);
}

static json_t *suites_json(throng_context *context)
{
    (void)context;
    json_t *array = json_array();
    const throng_suite *suite = NULL;
    for (int i = 0; (suite = throng_suite_at(i)); i++)
        json_array_append_new(array, json_pack("{ssss}", "name", suite->name, "help", suite->help));
    return array;
}

static void print_algorithms(throng_context *context)
{
    puts("Algorithms, and their options for --set:");
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(context, THRONG_ALGORITHMS, i)); i++)
        print_algorithm(entry);
}

static void print_problems(throng_context *context)
{
    puts("Problems, with default dimension and variants (write NAME:VARIANT):");
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(context, THRONG_PROBLEMS, i)); i++)
        print_problem(entry);
}

static void print_suites(throng_context *context)
{
    (void)context;
    puts("Suites for 'throng bench', which also takes a folder of instance files:");
    const throng_suite *suite = NULL;
    for (int i = 0; (suite = throng_suite_at(i)); i++)
        print_definition(2, suite->name, suite->help);
}

static const struct {
    const char *name;
    void (*print)(throng_context *context);
    json_t *(*describe)(throng_context *context);
} listings[] = {{"algorithms", print_algorithms, algorithms_json},
                {"problems", print_problems, problems_json},
                {"suites", print_suites, suites_json}};

static exit_status run(throng_context *context, const arguments *args)
{
    const char *wanted = args->operands.count > 0 ? args->operands.items[0] : NULL;
    json_t *all = given(args, FLAG_JSON) ? json_object() : NULL;
    int listed = 0;
    for (int i = 0; i < COUNT_OF(listings); i++) {
        if (wanted && strcmp(wanted, listings[i].name) != 0)
            continue;
        fputs(listed++ > 0 && !all ? "\n" : "", stdout);
        if (all)
            put(all, listings[i].name, listings[i].describe(context));
        else
            listings[i].print(context);
    }
    if (all && listed > 0)
        write_json(stdout, json_incref(wanted ? json_object_get(all, wanted) : all));
    json_decref(all);
    return listed > 0 ? DONE : refuse("list takes %s, not '%s'", list_subcommand.operands, wanted);
}

const subcommand list_subcommand = {
    .name = "list",
    .operands = "[algorithms|problems|suites]",
    .max_operands = 1,
    .summary = "list the algorithms, and the built-in problems and suites",
    .description = "Lists the algorithms with their options, the built-in problems and the suites.",
    .groups = {{"Flags", {FLAG_PLUGIN, FLAG_JSON}}},
    .examples = "  throng list problems\n"
                "  throng list algorithms --plugin ./mine.so --json",
    .run = run,
};
