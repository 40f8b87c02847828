#include <string.h>

#include <throng/suites.h>

#include "base/json.h"
#include "base/text.h"
#include "help.h"

/* From "a|b|c", or NULL. */
static json_t *alternatives_json(const char *alternatives)
{
    json_t *array = json_array();
    for (char *rest = copy_text(alternatives ? alternatives : ""); rest && *rest;)
        json_array_append_new(array, text_json(strsep(&rest, "|")));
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
            ? format_text("%s (%s%d-D%s%s%s)", entry->help,
                          strcmp(entry->kind, "front") == 0 ? "several objectives, " : "",
                          entry->default_dim, entry->min_dim == entry->max_dim ? " only" : "",
                          entry->variants ? "; " : "", entry->variants ? entry->variants : "")
        : entry->endings
            ? format_text("%s (from a file: %s)", entry->help, entry->endings)
            : format_text("%s (not by name: see 'throng %s')", entry->help,
                          strcmp(entry->kind, "points") == 0 ? "cluster" : "solve --help");
    print_definition(2, entry->name, meaning);
}

/* ---- Listings ---- */

typedef struct listing {
    const char *name, *heading;
    throng_category category;
    void (*print)(const throng_entry *entry); /* NULL for the suites, which are no entries */
    void (*describe)(throng_context *context, const throng_entry *entry, json_t *object);
} listing;

static const listing listings[] = {
    {"algorithms", "Algorithms, and their options for --set:", THRONG_ALGORITHMS, print_algorithm,
     describe_algorithm},
    {"problems", "Problems, with default dimension and variants (write NAME:VARIANT):",
     THRONG_PROBLEMS, print_problem, describe_problem},
    {"suites",
     .heading = "Suites for 'throng bench', which also takes a folder of instance files:"}};

static json_t *listing_json(throng_context *context, const listing *own)
{
    json_t *array = json_array();
    const throng_suite *suite = NULL;
    for (int i = 0; !own->print && (suite = throng_suite_at(i)); i++)
        json_array_append_new(array, json_pack("{ssss}", "name", suite->name, "help", suite->help));
    const throng_entry *entry = NULL;
    for (int i = 0; own->print && (entry = throng_context_entry(context, own->category, i)); i++) {
        json_t *object = json_object();
        put(object, "name", text_json(entry->name));
        put(object, "help", text_json(entry->help));
        own->describe(context, entry, object);
        json_array_append_new(array, object);
    }
    return array;
}

static void print_listing(throng_context *context, const listing *own)
{
    puts(own->heading);
    const throng_suite *suite = NULL;
    for (int i = 0; !own->print && (suite = throng_suite_at(i)); i++)
        print_definition(2, suite->name, suite->help);
    const throng_entry *entry = NULL;
    for (int i = 0; own->print && (entry = throng_context_entry(context, own->category, i)); i++)
        own->print(entry);
}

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
            put(all, listings[i].name, listing_json(context, &listings[i]));
        else
            print_listing(context, &listings[i]);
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
