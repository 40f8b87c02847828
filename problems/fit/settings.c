/* Creating a fit and setting it up. */
#include <float.h>
#include <math.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/source.h>
#include <throng/support/text.h>

#include "handle.h"

/* Those that are only named are the same as for a solver. */
static const throng_option own_options[FIT_OPTION_COUNT] = {
    [FIT_OPTION_EVALS] = {"evals", THRONG_OPTION_INTEGER, NULL, 1, 1e18, NULL,
                          "search on, for at most so many passes over each group's rows"},
    [FIT_OPTION_TIME] = {"time", THRONG_OPTION_REAL, NULL, 1e-9, 1e9, NULL,
                         "search on, and end the whole fit after so many seconds"},
    [FIT_OPTION_TARGET] = {"target", THRONG_OPTION_REAL, NULL, 0, DBL_MAX, NULL,
                           "end a group's search at this sum of squares"},
    [FIT_OPTION_POPULATION] = {"population", THRONG_OPTION_INTEGER, "64", 2 * FIT_ELITES, 1 << 20,
                               NULL, "descents in each round of a group's search"},
    [FIT_OPTION_LOSS] = {"loss", THRONG_OPTION_CHOICE, "squares", 0, 0,
                         "squares|soft-l1|huber|cauchy|poisson",
                         "what is summed: the middle three resist outliers, and the last is for "
                         "counts"},
    [FIT_OPTION_LOSS_SCALE] = {"loss_scale", THRONG_OPTION_REAL, NULL, 1e-150, 1e150, NULL,
                               "the weighted residual at which a robust loss bends; by default "
                               "from the residuals' median"},
    [FIT_OPTION_ERRORS] = {"errors", THRONG_OPTION_CHOICE, "scaled", 0, 0, "scaled|absolute",
                           "standard errors follow the scatter of the residuals, or take the "
                           "weights for exactly 1/variance"},
    [FIT_OPTION_INTERVALS] = {"intervals", THRONG_OPTION_CHOICE, "none", 0, 0,
                              "none|profile|bootstrap",
                              "of confidence, for the parameters and the derived quantities"},
    [FIT_OPTION_RESAMPLES] = {"resamples", THRONG_OPTION_INTEGER, "2000", 100, 1e7, NULL,
                              "data sets that a bootstrap fits for each group"},
    [FIT_OPTION_CONFIDENCE] = {"confidence", THRONG_OPTION_REAL, "0.95", 0.01, 0.999999, NULL,
                               "the share of such intervals that should hold the true value"},
    [FIT_OPTION_INTEGRATOR] = {"integrator", THRONG_OPTION_CHOICE, "auto", 0, 0,
                               "auto|cash-karp|rkc",
                               "of rate equations; auto turns implicit where they are stiff"},
    [FIT_OPTION_TOLERANCE] = {"tolerance", THRONG_OPTION_REAL, NULL, 1e-13, 1e-3, NULL,
                              "relative error of an integration step; by default 1e-9, or for rkc "
                              "1e-8"},
    [FIT_OPTION_ABSOLUTE_TOLERANCE] = {"absolute_tolerance", THRONG_OPTION_REAL, NULL, 1e-150,
                                       1e150, NULL,
                                       "by default tolerance/1000 of the smallest initial value "
                                       "that is not 0"},
    [FIT_OPTION_LONGEST_STEP] = {"longest_step", THRONG_OPTION_REAL, NULL, 1e-150, 1e150, NULL,
                                 "of an integration: below the length of any pulse in the rates"},
    [FIT_OPTION_MAX_STEPS] = {"max_steps", THRONG_OPTION_INTEGER, "2000", 1, 1e7, NULL,
                              "of one integration in the search, past which it has failed"},
    [FIT_OPTION_SEED] = {"seed"},
    [FIT_OPTION_BACKEND] = {"backend"},
    [FIT_OPTION_THREADS] = {"threads"},
    [FIT_OPTION_DEVICE] = {"device"},
    [FIT_OPTION_SIMD] = {"simd"},
};

const throng_option *throng_fit_option(int index)
{
    if (index < 0 || index >= FIT_OPTION_COUNT)
        return NULL;
    const throng_option *own = &own_options[index];
    return own->help ? own : throng_common_option(own->name);
}

fit_request *changed(throng_fit *fit)
{
    free_results(&fit->results);
    free_fit_model(fit->model);
    fit->model = NULL;
    return &fit->request;
}

throng_status throng_fit_create(throng_context *context, const char *model, throng_fit **fit)
{
    if (fit)
        *fit = NULL;
    if (!context || !model || !fit)
        return fail_null();
    if (strnlen(model, THRONG_MAX_FORMULA_BYTES + 1) > THRONG_MAX_FORMULA_BYTES)
        return fail_input("a model's equations have at most %d bytes", THRONG_MAX_FORMULA_BYTES);
    throng_fit *created = calloc(1, sizeof *created);
    if (!created || !(created->request.equations = strdup(model)) ||
        !(created->control = throng_control_create(context))) {
        throng_fit_free(created);
        return fail_memory();
    }
    created->context = context;
    for (int i = 0; i < FIT_OPTION_COUNT; i++)
        throng_parse_option(throng_fit_option(i), throng_fit_option(i)->default_value,
                            &created->request.options[i]);
    *fit = created;
    return THRONG_OK;
}

void throng_fit_free(throng_fit *fit)
{
    if (!fit)
        return;
    drop_data(fit);
    fit_request *request = &fit->request;
    for (int i = 0; i < request->weights_count; i++) {
        free(request->weights[i].column);
        free(request->weights[i].formula);
    }
    for (int i = 0; i < request->derived_count; i++)
        free(request->derived[i]);
    free(request->columns);
    free(request->weights);
    free(request->equations);
    free((char *)request->source.name);
    free((char *)request->source.text);
    free((char *)fit->checkpoint.path);
    throng_control_free(fit->control);
    free(fit);
}

/* ---- The model ---- */

static throng_status check_range(const char *name, double lower, double upper, unsigned flags)
{
    if (flags & ~(unsigned)THRONG_LOG_SCALE)
        return fail_input("%s: a fit's parameters are real, on a plain or a log scale", name);
    if (!isfinite(upper - lower))
        return fail_input("%s: the bounds and their distance must be finite", name);
    if (lower > upper)
        return fail_input("%s: the lower bound %s is above the upper bound %s", name,
                          throng_spell(lower).text, throng_spell(upper).text);
    if (flags && !(lower > 0))
        return fail_input("%s: a log scale needs bounds above 0", name);
    return THRONG_OK;
}

throng_status throng_fit_add_parameter(throng_fit *fit, const char *name, double lower,
                                       double upper, unsigned flags)
{
    if (!fit || !name)
        return fail_null();
    if (!throng_is_name(name, "_") || strlen(name) >= THRONG_NAME_LIMIT)
        return fail_input("'%s' cannot name a parameter: it takes a letter, then up to %d letters, "
                          "digits or '_'",
                          name, THRONG_NAME_LIMIT - 2);
    if (find_parameter(&fit->request, name) != NONE)
        return fail_input("there already is a parameter named '%s'", name);
    if (fit->request.parameter_count == FIT_MAX_PARAMETERS)
        return fail_input("a fit has at most %d parameters", FIT_MAX_PARAMETERS);
    if (fit->request.start_count > 0)
        return fail(THRONG_ERROR_ORDER, "add the parameters before the start");
    TRY(check_range(name, lower, upper, flags));
    fit_parameter added = {"", lower, upper, flags != 0, false};
    snprintf(added.name, sizeof added.name, "%s", name);
    fit_request *request = changed(fit);
    request->parameters[request->parameter_count++] = added;
    return THRONG_OK;
}

throng_status throng_fit_share(throng_fit *fit, const char *name)
{
    if (!fit || !name)
        return fail_null();
    const int found = find_parameter(&fit->request, name);
    if (found == NONE)
        return fail_input("there is no parameter '%.60s' to share", name);
    changed(fit)->parameters[found].is_shared = true;
    return THRONG_OK;
}

throng_status throng_fit_set_start(throng_fit *fit, const double *parameters)
{
    if (!fit || !parameters)
        return fail_null();
    fit_request *request = &fit->request;
    for (int j = 0; j < request->parameter_count; j++) {
        const fit_parameter *own = &request->parameters[j];
        if (!(parameters[j] >= own->lower && parameters[j] <= own->upper))
            return fail_input("%s: the start %s is outside the bounds [%s, %s]", own->name,
                              throng_spell(parameters[j]).text, throng_spell(own->lower).text,
                              throng_spell(own->upper).text);
    }
    request->start_count = request->parameter_count;
    memcpy(request->start, parameters, (size_t)request->start_count * sizeof *parameters);
    changed(fit); /* only now, since they may be the fit's own result */
    return THRONG_OK;
}

throng_status throng_fit_set_weights(throng_fit *fit, const char *column, const char *text)
{
    if (!fit || !text)
        return fail_null();
    fit_request *request = &fit->request;
    int at = 0;
    for (; at < request->weights_count; at++) {
        const char *own = request->weights[at].column;
        if (own && column ? strcmp(own, column) == 0 : own == column)
            break;
    }
    fit_weights *all =
        reallocarray(request->weights, (size_t)request->weights_count + 1, sizeof *all);
    request->weights = all ? all : request->weights;
    const fit_weights given = {column ? strdup(column) : NULL, strdup(text)};
    if (!all || !given.formula || (column && !given.column)) {
        free(given.column);
        free(given.formula);
        return fail_memory();
    }
    changed(fit);
    if (at == request->weights_count)
        all[request->weights_count++] = (fit_weights){0};
    free(all[at].column);
    free(all[at].formula);
    all[at] = given;
    return THRONG_OK;
}

throng_status throng_fit_add_derived(throng_fit *fit, const char *equation)
{
    if (!fit || !equation)
        return fail_null();
    if (fit->request.derived_count == MAX_DERIVED)
        return fail_input("a fit has at most %d derived quantities", MAX_DERIVED);
    char *copy = strdup(equation);
    if (!copy)
        return fail_memory();
    fit_request *request = changed(fit);
    request->derived[request->derived_count++] = copy;
    return THRONG_OK;
}

throng_status throng_fit_set_source(throng_fit *fit, const char *name, const char *text)
{
    if (!fit || !name || !text)
        return fail_null();
    if (strlen(text) > THRONG_MAX_SOURCE_BYTES)
        return fail_input("'%s' is larger than %d MiB", name, THRONG_MAX_SOURCE_BYTES >> 20);
    throng_source unneeded = {strdup(name), strdup(text)};
    const bool has_memory = unneeded.name && unneeded.text;
    if (has_memory) {
        const throng_source copy = unneeded;
        unneeded = fit->request.source;
        changed(fit)->source = copy;
    }
    free((char *)unneeded.name);
    free((char *)unneeded.text);
    return has_memory ? THRONG_OK : fail_memory();
}

throng_status throng_fit_load_source(throng_fit *fit, const char *path)
{
    if (!fit || !path)
        return fail_null();
    char *text = NULL;
    throng_status status = throng_read_source(path, &text);
    if (status == THRONG_OK)
        status = throng_fit_set_source(fit, path, text);
    free(text);
    return status;
}

/* ---- Options ---- */

throng_status throng_fit_set(throng_fit *fit, const char *option, const char *value)
{
    if (!fit || !option || !value)
        return fail_null();
    const int found = throng_find_option(own_options, FIT_OPTION_COUNT, option);
    if (found == NONE) {
        throng_set_error(THRONG_ERROR_INPUT, "a fit has no option '%s'; known:", option);
        for (int i = 0; i < FIT_OPTION_COUNT; i++)
            throng_set_error(THRONG_ERROR_INPUT, "%s%s %s", throng_last_error(), i ? "," : "",
                             throng_fit_option(i)->name);
        return THRONG_ERROR_INPUT;
    }
    TRY(throng_parse_option(throng_fit_option(found), value, &fit->request.options[found]));
    changed(fit);
    return THRONG_OK;
}

const char *throng_fit_get(const throng_fit *fit, const char *option)
{
    const int found =
        fit && option ? throng_find_option(own_options, FIT_OPTION_COUNT, option) : NONE;
    return found != NONE && fit->request.options[found].present ? fit->request.options[found].text
                                                                : NULL;
}

throng_status throng_fit_set_progress(throng_fit *fit, throng_fit_progress_callback callback,
                                      void *user)
{
    if (!fit)
        return fail_null();
    fit->callback = callback;
    fit->user = user;
    return THRONG_OK;
}

throng_status throng_fit_set_checkpoint(throng_fit *fit, const char *path, double interval)
{
    if (!fit)
        return fail_null();
    if (!(interval >= 0))
        return fail_input("the checkpoint interval must be 0 or more seconds");
    char *copy = path ? strdup(path) : NULL;
    if (path && !copy)
        return fail_memory();
    free((char *)fit->checkpoint.path);
    fit->checkpoint = (throng_checkpoint){.path = copy, .interval = interval};
    return THRONG_OK;
}
