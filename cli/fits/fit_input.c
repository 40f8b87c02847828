#include "fit_input.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../base/solver.h"
#include "../base/text.h"

enum { MAX_EQUATION_BYTES = 1 << 20 };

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
    fit->ranges = allocate((size_t)texts->count, sizeof *fit->ranges);
    for (int j = 0; j < texts->count; j++) {
        declared_variable *own = &fit->ranges[j];
        exit_status status = parse_variable(FLAG_PARAM, texts->items[j], own);
        if (status == DONE)
            status = from_library(throng_fit_add_parameter(fit->handle, trimmed(own->name),
                                                           own->lower, own->upper, own->flags));
        free(own->name);
        TRY(status);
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

static exit_status load_table(const arguments *args, throng_fit *fit)
{
    TRY(from_library(throng_fit_load_table(fit, args->operands.items[0])));
    const throng_list *names = &args->values[FLAG_COLUMN];
    for (int i = 0; i < names->count; i++) {
        char *name = NULL;
        const char *column = NULL;
        TRY(split_assignment(FLAG_COLUMN, names->items[i], &name, &column));
        const throng_status status = throng_fit_name_column(fit, trimmed(name), column);
        free(name);
        TRY(from_library(status));
    }
    const char *by = given(args, FLAG_BY);
    return by ? from_library(throng_fit_group_by(fit, by)) : DONE;
}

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
    *fit = (fit_input){0};
    TRY(create_fit(context, args, fit));
    TRY(add_parameters(args, fit));
    TRY(add_weights(args, fit));
    TRY(set_options(args, set_fit_option, fit->handle));
    TRY(check_options_apply(args, throng_fit_get(fit->handle, "backend")));
    TRY(load_table(args, fit->handle));
    TRY(from_library(throng_fit_describe(fit->handle, &fit->outline)));
    return check_integrator_options(args, fit);
}

void free_fit_input(fit_input *fit)
{
    throng_fit_free(fit->handle);
    free(fit->equations);
    free(fit->ranges);
}
