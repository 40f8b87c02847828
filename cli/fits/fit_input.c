#include "fit_input.h"

#include <string.h>
#include <unistd.h>

#include "../base/solver.h"
#include "../base/text.h"

enum { MAX_EQUATION_BYTES = 1 << 20 };

static void add_equations(fit_input *fit, const char *text)
{
    fit->equations = format_text("%s%s%s", fit->equations, *fit->equations ? "\n;" : "", text);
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
    TRY(from_library(throng_file_read(word, MAX_EQUATION_BYTES, &content)));
    keep(content.bytes);
    TRY(from_library(throng_file_text(&content, &text)));
    add_equations(fit, text);
    return DONE;
}

static void release_fit(void *handle)
{
    throng_fit_free(handle);
}

static exit_status create_fit(throng_context *context, const arguments *args, fit_input *fit)
{
    const throng_list *models = &args->values[FLAG_MODEL];
    if (models->count == 0)
        return refuse("fit needs a model, such as --model 'y = a*x + b'");
    for (int i = 0; i < models->count; i++)
        TRY(take_model(fit, models->items[i]));
    if (!*fit->equations && fit->source_path)
        add_equations(fit, "y = model(x)");
    TRY(from_library(throng_fit_create(context, fit->equations, &fit->handle)));
    keep_with(release_fit, fit->handle);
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
        TRY(parse_variable(FLAG_PARAM, texts->items[j], own));
        TRY(from_library(
            throng_fit_add_parameter(fit->handle, own->name, own->lower, own->upper, own->flags)));
    }
    number_list start;
    TRY(given_numbers(args, FLAG_START, &start));
    if (start.count > 0 && start.count != texts->count)
        return refuse("--start has %d values, for %d parameters", start.count, texts->count);
    return start.count > 0 ? from_library(throng_fit_set_start(fit->handle, start.values)) : DONE;
}

static exit_status share_parameters(const arguments *args, const fit_input *fit)
{
    const throng_list *texts = &args->values[FLAG_SHARE];
    if (texts->count > 0 && !given(args, FLAG_BY))
        return refuse("--share needs --by, for the groups that share");
    for (int i = 0; i < texts->count; i++) {
        throng_list names;
        const throng_status status = throng_split_names(texts->items[i], &names);
        keep(names.items);
        TRY(from_library(status));
        if (names.count == 0)
            return refuse("--share takes parameters between commas");
        for (int j = 0; j < names.count; j++)
            TRY(from_library(throng_fit_share(fit->handle, names.items[j])));
    }
    return DONE;
}

/* Of "COLUMN=", or 0. Any other '=' compares. */
static size_t assigned_length(const char *text)
{
    const size_t length = strcspn(text, "=(<>!");
    return text[length] == '=' && text[length + 1] != '=' ? length + 1 : 0;
}

static exit_status add_weights(const arguments *args, const fit_input *fit)
{
    const throng_list *texts = &args->values[FLAG_WEIGHTS];
    for (int i = 0; i < texts->count; i++) {
        const char *formula = texts->items[i];
        const size_t length = assigned_length(formula);
        for (int earlier = 0; earlier < i; earlier++)
            if (length ? strncmp(texts->items[earlier], formula, length) == 0
                       : assigned_length(texts->items[earlier]) == 0)
                return refuse("--weights is given twice for the same residuals");
        char *column = NULL;
        if (length)
            TRY(split_assignment(FLAG_WEIGHTS, formula, &column, &formula));
        TRY(from_library(
            throng_fit_set_weights(fit->handle, column ? trimmed(column) : NULL, formula)));
    }
    return DONE;
}

static exit_status set_fit_option(const arguments *args, void *fit, const char *option,
                                  const char *value)
{
    (void)args;
    return from_library(throng_fit_set(fit, option, value));
}

static exit_status load_table(const arguments *args, throng_fit *fit)
{
    TRY(from_library(throng_fit_load_table(fit, args->operands.items[0])));
    const throng_list *names = &args->values[FLAG_COLUMN];
    for (int i = 0; i < names->count; i++) {
        char *name = NULL;
        const char *column = NULL;
        TRY(split_assignment(FLAG_COLUMN, names->items[i], &name, &column));
        TRY(from_library(throng_fit_name_column(fit, trimmed(name), column)));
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

bool fit_option_is(const fit_input *fit, const char *option, const char *value)
{
    return strcmp(throng_fit_get(fit->handle, option), value) == 0;
}

static exit_status check_statistics(const arguments *args, fit_input *fit)
{
    fit->has_intervals = !fit_option_is(fit, "intervals", "none");
    fit->has_loss = !fit_option_is(fit, "loss", "squares");
    if (!fit->has_intervals && !given(args, FLAG_OUT) && option_is_given(args, "confidence"))
        return refuse("confidence has no effect without --intervals, or --out for the bands");
    if (!fit_option_is(fit, "intervals", "bootstrap") && option_is_given(args, "resamples"))
        return refuse("resamples has no effect without --intervals bootstrap");
    if (fit_option_is(fit, "loss", "poisson") && fit_option_is(fit, "errors", "scaled") &&
        option_is_given(args, "errors"))
        return refuse("the Poisson loss has absolute errors; for counts that scatter more, use "
                      "--weights 1/fitted in its place");
    return DONE;
}

static bool is_column_of(const char *name, const char *const *estimates, int count)
{
    for (int j = 0; j < count; j++)
        if (throng_has_prefix(name, estimates[j]) &&
            throng_is_among(name + strlen(estimates[j]), "_error|_low|_high"))
            return true;
    return false;
}

static exit_status check_derived_names(const throng_fit_outline *outline)
{
    for (int k = 0; k < outline->derived_count; k++) {
        const char *name = outline->derived[k];
        if (throng_is_among(
                name, "group|status|rss|measurements|condition_number|warnings|r_squared|aic|bic|"
                      "loss|loss_scale") ||
            is_column_of(name, outline->parameters, outline->parameter_count) ||
            is_column_of(name, outline->derived, outline->derived_count))
            return refuse("--derive: '%s' already names a column of the results", name);
    }
    return DONE;
}

exit_status read_fit_input(throng_context *context, const arguments *args, fit_input *fit)
{
    *fit = (fit_input){.equations = ""};
    TRY(create_fit(context, args, fit));
    TRY(add_parameters(args, fit));
    for (int i = 0; i < args->values[FLAG_DERIVE].count; i++)
        TRY(from_library(throng_fit_add_derived(fit->handle, args->values[FLAG_DERIVE].items[i])));
    TRY(share_parameters(args, fit));
    TRY(add_weights(args, fit));
    TRY(set_options(args, set_fit_option, fit->handle));
    TRY(check_options_apply(args, throng_fit_get(fit->handle, "backend")));
    TRY(check_statistics(args, fit));
    TRY(load_table(args, fit->handle));
    TRY(from_library(throng_fit_describe(fit->handle, &fit->outline)));
    TRY(check_derived_names(fit->outline));
    return check_integrator_options(args, fit);
}
