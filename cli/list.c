#include <stdlib.h>
#include <string.h>

#include "help.h"
#include "json.h"
#include "text.h"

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
    json_t *backends = json_array(); /* every algorithm runs on every back end */
    const throng_entry *backend = NULL;
    for (int i = 0; (backend = throng_context_entry(context, THRONG_BACKENDS, i)); i++)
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
    if (strcmp(entry->kind, "real") != 0) {
        char *meaning = format_text("%s (not by name: %s)", entry->help ? entry->help : "",
                                    strcmp(entry->kind, "points") == 0
                                        ? "see 'throng cluster'"
                                        : "give a file, or two tables with --distances");
        print_definition(2, entry->name, meaning);
        free(meaning);
        return;
    }
    char *meaning =
        format_text("%s (%d-D%s%s%s)", entry->help ? entry->help : "", entry->default_dim,
                    entry->min_dim == entry->max_dim ? " only" : "", entry->variants ? "; " : "",
                    entry->variants ? entry->variants : "");
    print_definition(2, entry->name, meaning);
    free(meaning);
}

/* ---- Listings ---- */

typedef struct listing {
    const char *name, *heading;
    throng_category category;
    void (*print)(const throng_entry *entry);
    void (*describe)(throng_context *context, const throng_entry *entry, json_t *object);
} listing;

static const listing listings[] = {
    {"algorithms", "Algorithms, and their options for --set:", THRONG_ALGORITHMS, print_algorithm,
     describe_algorithm},
    {"problems", "Problems, with default dimension and variants (write NAME:VARIANT):",
     THRONG_PROBLEMS, print_problem, describe_problem},
};

static void print_listing(throng_context *context, const listing *shown)
{
    puts(shown->heading);
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(context, shown->category, i)); i++)
        shown->print(entry);
}

static json_t *listing_json(throng_context *context, const listing *shown)
{
    json_t *array = json_array();
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(context, shown->category, i)); i++) {
        json_t *object = json_object();
        put(object, "name", text_json(entry->name));
        put(object, "help", text_json(entry->help));
        shown->describe(context, entry, object);
        json_array_append_new(array, object);
    }
    return array;
}

static void list_all(throng_context *context, bool as_json)
{
    if (as_json) {
        json_t *document = json_object();
        for (int i = 0; i < COUNT_OF(listings); i++)
            put(document, listings[i].name, listing_json(context, &listings[i]));
        write_json(stdout, document);
        return;
    }
    for (int i = 0; i < COUNT_OF(listings); i++) {
        fputs(i ? "\n" : "", stdout);
        print_listing(context, &listings[i]);
    }
}

static exit_status run(throng_context *context, const arguments *args)
{
    const bool as_json = given(args, FLAG_JSON) != NULL;
    if (args->operands.count == 0) {
        list_all(context, as_json);
        return DONE;
    }
    for (int i = 0; i < COUNT_OF(listings); i++)
        if (strcmp(args->operands.items[0], listings[i].name) == 0) {
            if (as_json)
                write_json(stdout, listing_json(context, &listings[i]));
            else
                print_listing(context, &listings[i]);
            return DONE;
        }
    return refuse("list takes %s, not '%s'", list_subcommand.operands, args->operands.items[0]);
}

const subcommand list_subcommand = {
    .name = "list",
    .operands = "[algorithms|problems]",
    .max_operands = 1,
    .summary = "list the algorithms and the built-in problems",
    .description = "Lists the algorithms with their options, the built-in problems, or both.",
    .groups = {{"Flags", {FLAG_PLUGIN, FLAG_JSON}}},
    .examples = "  throng list problems\n"
                "  throng list algorithms --plugin ./mine.so --json",
    .run = run,
};
