/* Quantities that follow from the parameters, with their errors by linear propagation. */
#include <math.h>
#include <string.h>

#include <throng/support/error.h>

#include "results.h"

static int find_quantity(const void *subject, const char *name)
{
    const fit_model *model = subject;
    for (int k = 0; k < model->derived.count; k++)
        if (strcmp(model->derived_names[k], name) == 0)
            return model->request->parameter_count + k;
    return find_parameter(model->request, name);
}

static void explain_quantity(const void *subject, const char *name)
{
    (void)subject;
    throng_set_error(THRONG_ERROR_INPUT,
                     "'%s' is neither a parameter nor an earlier derived quantity", name);
}

throng_status read_derived(fit_model *model)
{
    const throng_scope scope = {find_quantity, explain_quantity, model, NULL};
    for (int k = 0; k < model->request->derived_count; k++) {
        const char *text = model->request->derived[k];
        const throng_token word = throng_token_at(text);
        const throng_token sign = throng_token_after(word);
        if (word.kind != THRONG_TOKEN_NAME || word.length >= THRONG_NAME_LIMIT || sign.kind != '=')
            return fail_input("a derived quantity is NAME = FORMULA, with a name of up to %d "
                              "letters, not '%.80s'",
                              THRONG_NAME_LIMIT - 1, text);
        const char *name = memcpy(model->derived_names[k], word.start, (size_t)word.length);
        if (find_quantity(model, name) != NONE)
            return fail_input("there already is a parameter or a derived quantity named '%s'",
                              name);
        if (throng_parse_side(text, sign.start + sign.length, false, scope, &model->derived) !=
            THRONG_OK)
            return fail_input("%s: %s", name, throng_last_error());
    }
    return THRONG_OK;
}

double propagate(int n, const throng_fit_group *group, const double *slopes)
{
    double effects[FIT_MAX_PARAMETERS];
    double variance = 0;
    double size = 0;
    for (int i = 0; i < n; i++) {
        effects[i] = slopes[i] == 0 ? 0 : slopes[i] * group->standard_errors[i];
        size += effects[i] * effects[i];
        for (int j = 0; j < i && effects[i] != 0; j++)
            variance +=
                effects[j] == 0 ? 0 : 2 * effects[i] * effects[j] * group->correlations[i * n + j];
    }
    variance += size;
    return variance >= 1e-13 * size && size < INFINITY ? sqrt(variance) : NAN;
}

typedef double slope_table[MAX_DERIVED][FIT_MAX_PARAMETERS + MAX_DERIVED];

/* The first so many. `values` has the parameters, and gets them after those. */
static void derive_in_turn(const fit_model *model, int count, double *values,
                           slope_table all_slopes)
{
    const int n = model->request->parameter_count;
    for (int k = 0; k < count; k++) {
        const throng_formula *formula = &model->derived.items[k];
        double *slopes = memset(all_slopes[k], 0, sizeof all_slopes[k]);
        values[n + k] = throng_formula_value(formula, values);
        const bool is_smooth = isfinite(throng_formula_slopes(formula, values, slopes));
        for (int earlier = 0; earlier < k; earlier++)
            for (int j = 0; j < n && slopes[n + earlier] != 0; j++)
                slopes[j] += slopes[n + earlier] * all_slopes[earlier][j];
        slopes[0] = is_smooth ? slopes[0] : NAN;
    }
}

double derive_one(const fit_model *model, int quantity, const double *point, double *slopes)
{
    const int n = model->request->parameter_count;
    double values[FIT_MAX_PARAMETERS + MAX_DERIVED];
    slope_table all_slopes;
    memcpy(values, point, (size_t)n * sizeof *values);
    derive_in_turn(model, quantity + 1, values, all_slopes);
    memcpy(slopes, all_slopes[quantity], (size_t)n * sizeof *slopes);
    return values[n + quantity];
}

void derive(const fit_model *model, throng_fit_group *group, double *block)
{
    const int n = model->request->parameter_count;
    const int count = model->derived.count;
    double values[FIT_MAX_PARAMETERS + MAX_DERIVED];
    slope_table slopes;
    memcpy(values, group->parameters, (size_t)n * sizeof *values);
    derive_in_turn(model, count, values, slopes);
    for (int k = 0; k < count; k++) {
        block[k] = values[n + k];
        block[count + k] = group->standard_errors ? propagate(n, group, slopes[k]) : NAN;
    }
    group->derived = block;
    group->derived_errors = block + count;
}
