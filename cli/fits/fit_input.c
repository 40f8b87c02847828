#include "fit_input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <jansson.h>

#include "../base/solver.h"
#include "../base/text.h"
#include "../problems/variables.h"

enum { MAX_EQUATION_BYTES = 1 << 20 };

/* ---- The model ---- */

static void add_equations(fit_input *fit, const char *text)
{
    char *longer = format_text("%s%s%s", fit->equations, *fit->equations ? "\n;" : "", text);
    free(fit->equations);
    fit->equations = longer;
}

static exit_status take_model(fit_input *fit, const char *word)
{
    const bool is_file = access(word, F_OK) == 0;
    if (throng_has_ending(word, ".c") && (is_file || !strchr(word, '='))) {
        if (fit->source_path)
            return refuse("--model takes one .c file, which may include others");
        fit->source_path = word;
        return DONE;
    }
    if (!is_file && throng_has_ending(word, ".txt") && !strchr(word, '='))
        return refuse("--model: there is no file '%s'", word);
    if (strchr(word, '=') || !is_file) {
        add_equations(fit, word);
        return DONE;
    }
    throng_file content;
    const char *text = NULL;
    exit_status status = from_library(throng_file_read(word, MAX_EQUATION_BYTES, &content));
    if (status == DONE && (status = from_library(throng_file_text(&content, &text))) == DONE)
        add_equations(fit, text);
    free(content.bytes);
    return status;
}

static exit_status create_fit(throng_context *context, const arguments *args, fit_input *fit)
{
    const throng_list *models = &args->values[FLAG_MODEL];
    if (models->count == 0)
        return refuse("fit needs a model, such as --model 'y = a*x + b'");
    fit->equations = format_text("%s", "");
    for (int i = 0; i < models->count; i++)
        TRY(take_model(fit, models->items[i]));
    if (!*fit->equations && fit->source_path)
        add_equations(fit, "y = model(x)");
    TRY(from_library(throng_fit_create(context, fit->equations, &fit->handle)));
    return fit->source_path ? from_library(throng_fit_load_source(fit->handle, fit->source_path))
                            : DONE;
}

static exit_status add_parameters(const arguments *args, fit_input *fit)
{
    const throng_list *texts = &args->values[FLAG_PARAM];
    if (texts->count == 0)
        return refuse("fit needs each parameter's range, such as --param a=0:10");
    fit->lower = allocate((size_t)texts->count, sizeof *fit->lower);
    fit->upper = allocate((size_t)texts->count, sizeof *fit->upper);
    fit->flags = allocate((size_t)texts->count, sizeof *fit->flags);
    for (int j = 0; j < texts->count; j++) {
        declared_variable own;
        exit_status status = parse_variable(FLAG_PARAM, texts->items[j], &own);
        if (status == DONE)
            status = from_library(throng_fit_add_parameter(fit->handle, trimmed(own.name),
                                                           own.lower, own.upper, own.flags));
        free(own.name);
        TRY(status);
        fit->lower[j] = own.lower;
        fit->upper[j] = own.upper;
        fit->flags[j] = own.flags;
    }
    number_list start;
    exit_status status = given_numbers(args, FLAG_START, &start);
    if (status == DONE && start.count > 0)
        status =
            start.count == texts->count
                ? from_library(throng_fit_set_start(fit->handle, start.values))
                : refuse("--start has %d values, for %d parameters", start.count, texts->count);
    free(start.values);
    return status;
}

static exit_status add_weights(const arguments *args, const fit_input *fit)
{
    const throng_list *texts = &args->values[FLAG_WEIGHTS];
    for (int i = 0; i < texts->count; i++) {
        const char *formula = texts->items[i];
        const size_t length = strchr(formula, '=') ? strcspn(formula, "=") + 1 : 0;
        for (int earlier = 0; earlier < i; earlier++)
            if (length ? strncmp(texts->items[earlier], formula, length) == 0
                       : !strchr(texts->items[earlier], '='))
                return refuse("--weights is given twice for the same residuals");
        char *column = NULL;
        if (length)
            TRY(split_assignment(FLAG_WEIGHTS, formula, &column, &formula));
        const throng_status status =
            throng_fit_set_weights(fit->handle, column ? trimmed(column) : NULL, formula);
        free(column);
        TRY(from_library(status));
    }
    return DONE;
}

static throng_status set_fit_option(void *fit, const char *option, const char *value)
{
    return throng_fit_set(fit, option, value);
}

/* ---- Columns ---- */

static named_column *find_name(const fit_input *fit, const char *name)
{
    for (int i = 0; i < fit->name_count; i++)
        if (strcmp(fit->names[i].name, name) == 0)
            return &fit->names[i];
    return NULL;
}

static exit_status add_name(fit_input *fit, const char *name, int column, bool is_header)
{
    fit->names[fit->name_count++] =
        (named_column){format_text("%s", name), column, is_header, NULL};
    return from_library(throng_fit_set_column(fit->handle, name, NULL, 0));
}

static exit_status add_alias(fit_input *fit, const char *assignment)
{
    char *name = NULL;
    const char *header = NULL;
    int column = 0;
    TRY(split_assignment(FLAG_COLUMN, assignment, &name, &header));
    const char *bare = trimmed(name);
    exit_status status = find_name(fit, bare)
                             ? refuse("--column names '%s' twice", bare)
                             : from_library(throng_table_locate(fit->source, header, &column));
    if (status == DONE)
        status = add_name(fit, bare, column, false);
    free(name);
    return status;
}

static exit_status name_columns(const arguments *args, fit_input *fit)
{
    const throng_table *source = fit->source;
    const throng_list *aliases = &args->values[FLAG_COLUMN];
    if (!source->has_header && aliases->count == 0)
        return refuse("%s has no header; name its columns, as in --column x=1 --column y=2",
                      source->path);
    fit->names = allocate((size_t)source->columns + (size_t)aliases->count, sizeof *fit->names);
    for (int i = 0; i < aliases->count; i++)
        TRY(add_alias(fit, aliases->items[i]));
    for (int column = 0; column < source->columns; column++)
        if (*throng_table_cell(source, -1, column) &&
            !find_name(fit, throng_table_cell(source, -1, column)))
            TRY(add_name(fit, throng_table_cell(source, -1, column), column, true));
    return DONE;
}

static bool has_unspeakable_header(const fit_input *fit)
{
    for (int i = 0; i < fit->name_count; i++)
        for (const char *at = fit->names[i].name; *at; at++)
            if (!isalnum((unsigned char)*at) && *at != '_')
                return true;
    return false;
}

static exit_status describe(fit_input *fit)
{
    const exit_status status = from_library(throng_fit_describe(fit->handle, &fit->outline));
    if (status != DONE && has_unspeakable_header(fit))
        complain("a header with spaces or signs needs a name in the model: --column NAME='HEADER'");
    return status;
}

static exit_status read_columns(fit_input *fit)
{
    const throng_table *source = fit->source;
    TRY(describe(fit));
    for (int i = 0; i < fit->outline->column_count; i++) {
        named_column *own = find_name(fit, fit->outline->columns[i]);
        if (own->is_header) /* which refuses one that two columns have */
            TRY(from_library(throng_table_locate(source, own->name, &own->column)));
        own->values = allocate((size_t)source->rows, sizeof *own->values);
    }
    for (const named_column *own = fit->names; own < fit->names + fit->name_count; own++) {
        for (int row = 0; own->values && row < source->rows; row++)
            TRY(from_library(
                throng_table_number_or_nan(source, row, own->column, &own->values[row])));
        if (own->values)
            TRY(from_library(
                throng_fit_set_column(fit->handle, own->name, own->values, source->rows)));
    }
    return DONE;
}

/* ---- Groups ---- */

static exit_status number_groups(fit_input *fit, int column, json_t *numbers)
{
    const throng_table *source = fit->source;
    for (int row = 0; row < source->rows; row++) {
        const char *label = throng_table_cell(source, row, column);
        if (!*label)
            return from_library(
                throng_table_refuse(source, row, column, "is empty, but each row needs its group"));
        if (row > 0 && strcmp(label, fit->labels[fit->groups[row - 1]]) == 0) {
            fit->groups[row] = fit->groups[row - 1];
            continue;
        }
        if (!json_object_get(numbers, label)) {
            json_object_set_new_nocheck(numbers, label, json_integer(fit->group_count));
            fit->labels[fit->group_count++] = label;
        }
        fit->groups[row] = (int)json_integer_value(json_object_get(numbers, label));
    }
    return from_library(throng_fit_set_groups(fit->handle, fit->groups, source->rows));
}

static exit_status group_rows(fit_input *fit)
{
    const named_column *alias = find_name(fit, fit->by);
    int column = alias ? alias->column : 0;
    if (!alias || alias->is_header)
        TRY(from_library(throng_table_locate(fit->source, fit->by, &column)));
    if (!alias && *throng_table_cell(fit->source, -1, column))
        fit->by = throng_table_cell(fit->source, -1, column);
    fit->groups = allocate((size_t)fit->source->rows, sizeof *fit->groups);
    fit->labels = allocate((size_t)fit->source->rows, sizeof *fit->labels);
    fit->group_count = 0;
    json_t *numbers = json_object(); /* as a hash table */
    const exit_status status = number_groups(fit, column, numbers);
    json_decref(numbers);
    return status;
}

/* ---- All of it ---- */

static exit_status check_integrator_options(const arguments *args, const fit_input *fit)
{
    static const char *const options[] = {"integrator", "tolerance", "absolute_tolerance",
                                          "longest_step", "max_steps"};
    for (int i = 0; i < COUNT_OF(options) && fit->outline->state_count == 0; i++)
        if (option_is_given(args, options[i]))
            return refuse("%s has no effect on a model without rate equations", options[i]);
    return DONE;
}

exit_status read_fit_input(throng_context *context, const arguments *args, fit_input *fit)
{
    *fit = (fit_input){.by = given(args, FLAG_BY), .group_count = 1};
    TRY(create_fit(context, args, fit));
    TRY(add_parameters(args, fit));
    TRY(add_weights(args, fit));
    TRY(set_options(args, set_fit_option, fit->handle));
    TRY(check_options_apply(args, throng_fit_get(fit->handle, "backend")));
    TRY(from_library(throng_table_read(args->operands.items[0], THRONG_FILE_LIMIT, &fit->source)));
    TRY(name_columns(args, fit));
    TRY(read_columns(fit));
    TRY(fit->by ? group_rows(fit) : DONE);
    TRY(describe(fit)); /* anew, after those changes */
    return check_integrator_options(args, fit);
}

void free_fit_input(fit_input *fit)
{
    throng_fit_free(fit->handle);
    for (int i = 0; i < fit->name_count; i++) {
        free(fit->names[i].name);
        free(fit->names[i].values);
    }
    free(fit->names);
    free(fit->equations);
    free(fit->lower);
    free(fit->upper);
    free(fit->flags);
    free(fit->groups);
    free(fit->labels);
    throng_table_free(fit->source);
}

const double *input_values(const fit_input *fit, int index)
{
    return find_name(fit, fit->outline->inputs[index])->values;
}
