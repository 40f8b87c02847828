/* What a user should know of one group's result, in plain words. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../base/text.h"
#include "fit_report.h"

/* Not in the pool, as there may be millions of groups. */
__attribute__((format(printf, 2, 3))) static void warn(json_t *warnings, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = allocated(throng_format_list(format, values));
    va_end(values);
    json_array_append_new(warnings, text_json(text));
    free(text);
}

static void extend(char **text, const char *separator, const char *more)
{
    char *longer =
        allocated(throng_format("%s%s%s", *text ? *text : "", *text ? separator : "", more));
    free(*text);
    *text = longer;
}

static void warn_of_entanglement(const fit_input *fit, const throng_fit_group *result,
                                 json_t *warnings)
{
    int left = 0;
    for (int j = 0; j < fit->outline->parameter_count; j++)
        left += (result->warnings[j] & THRONG_FIT_ENTANGLED) != 0;
    const bool is_alone = left == 1;
    char *names = NULL;
    for (int j = 0; j < fit->outline->parameter_count; j++)
        if (result->warnings[j] & THRONG_FIT_ENTANGLED)
            extend(&names, --left ? ", " : " and ", fit->outline->parameters[j]);
    if (names)
        warn(warnings, "%s cannot be told apart%s: other values fit as well", names,
             is_alone ? " from the other parameters" : "");
    free(names);
}

static void warn_of_parameters(const fit_input *fit, const throng_fit_group *result,
                               json_t *warnings)
{
    warn_of_entanglement(fit, result, warnings);
    for (int j = 0; j < fit->outline->parameter_count; j++) {
        const char *name = fit->outline->parameters[j];
        const unsigned own = result->warnings[j];
        if (own & THRONG_FIT_UNDETERMINED)
            warn(warnings, "the data do not determine %s within its range", name);
        if (own & (THRONG_FIT_AT_LOWER | THRONG_FIT_AT_UPPER))
            warn(warnings,
                 "%s sits on its %s bound, so a better fit may lie beyond, and the "
                 "standard errors are only a guide",
                 name, own & THRONG_FIT_AT_LOWER ? "lower" : "upper");
    }
    const bool are_counts = fit_option_is(fit, "loss", "poisson");
    if (result->degrees_of_freedom == 0 && !are_counts && fit_option_is(fit, "errors", "scaled"))
        warn(warnings, "no measurement is left over to estimate the errors from");
    const double variance = result->deviation * result->deviation;
    if (are_counts && variance > 1.5 + 5 * sqrt(2.0 / result->degrees_of_freedom))
        warn(warnings,
             "the counts vary %.3g times as much as Poisson's do, so the errors are too small: "
             "use --weights 1/fitted in place of the loss",
             variance);
}

static void warn_of_alternative(const fit_input *fit, const double *alternative, json_t *warnings)
{
    char *values = NULL;
    for (int j = 0; j < fit->outline->parameter_count; j++) {
        char *value =
            allocated(throng_format("%s = %.4g", fit->outline->parameters[j], alternative[j]));
        extend(&values, ", ", value);
        free(value);
    }
    warn(warnings, "a distant point fits as well, which only the ranges can rule out: %s", values);
    free(values);
}

/* Only where something else is amiss, or the model's values have lost most of their digits. */
static void warn_of_origin(const fit_input *fit, const throng_fit_group *result, json_t *warnings)
{
    if (result->far_input < 0 || (json_array_size(warnings) == 0 &&
                                  result->condition_number < 1e22 && result->confirmations >= 8))
        return;
    const char *name = fit->outline->inputs[result->far_input];
    warn(warnings,
         "%s lies far from 0 for its spread, which can spoil a fit: write (%s %c %s) in its place",
         name, name, result->far_origin > 0 ? '-' : '+',
         throng_spell(fabs(result->far_origin)).text);
}

json_t *fit_warnings(const fit_input *fit, int group)
{
    const throng_fit_group *result = throng_fit_group_result(fit->handle, group);
    json_t *warnings = json_array();
    if (result->faulty_row >= 0)
        warn(warnings, "row %d: %s",
             throng_table_row_number(fit->outline->table, result->faulty_row), result->fault);
    else if (result->fault)
        warn(warnings, "%s", result->fault);
    if (result->state == THRONG_FIT_UNCONVERGED && !result->is_unconfirmed)
        warn(warnings, "a limit ended the polish before it converged");
    if (result->warnings)
        warn_of_parameters(fit, result, warnings);
    if (result->alternative)
        warn_of_alternative(fit, result->alternative, warnings);
    if (result->is_unconfirmed || (result->state == THRONG_FIT_CONVERGED &&
                                   result->confirmations < 2 && result->starts >= 64))
        warn(warnings, "no two starts reached this sum, so a better fit may exist: narrow the "
                       "ranges, or give --evals");
    if (result->skips_events)
        warn(warnings, "do not trust this fit: the integrator steps over something, such as a "
                       "short pulse; give its times rows, or --set longest_step");
    /* Descents that the cap holds back end here and there, not at one minimum. */
    if (result->parameters && result->confirmations < 8 &&
        result->capped_evaluations > result->evaluations / 10)
        warn(warnings,
             "%.0f%% of the integrations met the step cap, which may hide a better fit: "
             "narrow the ranges, raise max_steps%s",
             100 * (double)result->capped_evaluations / (double)result->evaluations,
             fit_option_is(fit, "integrator", "auto") ? "" : ", or try --integrator auto");
    warn_of_origin(fit, result, warnings);
    return warnings;
}

char *joined_warnings(const fit_input *fit, int group)
{
    json_t *warnings = fit_warnings(fit, group);
    char *joined = NULL;
    for (size_t i = 0; i < json_array_size(warnings); i++)
        extend(&joined, "; ", json_string_value(json_array_get(warnings, i)));
    json_decref(warnings);
    return joined ? joined : allocated(strdup(""));
}
