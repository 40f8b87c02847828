#include "fit_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include <throng/support/table.h>

#include "../base/text.h"
#include "../folders/result_tables.h"

typedef struct fit_totals {
    double rss, loss; /* NaN if no group has one */
    int measurements;
    const throng_fit_group *first; /* that has parameters */
    int64_t evaluations, invalid;
    int by_state[THRONG_FIT_NO_VALID_POINT + 1];
} fit_totals;

static fit_totals total_of(const fit_input *fit)
{
    fit_totals totals = {.rss = NAN, .loss = NAN};
    for (int g = 0; g < fit->outline->group_count; g++) {
        const throng_fit_group *result = throng_fit_group_result(fit->handle, g);
        if (result->parameters) {
            totals.rss = result->rss + (totals.first ? totals.rss : 0);
            totals.loss = result->loss + (totals.first ? totals.loss : 0);
            totals.measurements += result->measurements;
            totals.first = totals.first ? totals.first : result;
        }
        totals.evaluations += result->evaluations;
        totals.invalid += result->invalid_evaluations;
        totals.by_state[result->state]++;
    }
    return totals;
}

static bool is_fixed(const fit_input *fit, int j)
{
    return j < fit->outline->parameter_count && fit->ranges[j].lower == fit->ranges[j].upper;
}

static bool is_shared(const fit_input *fit, int j)
{
    return j < fit->outline->parameter_count && fit->outline->is_shared[j];
}

static bool shares_any(const fit_input *fit)
{
    bool any = false;
    for (int j = 0; j < fit->outline->parameter_count; j++)
        any |= is_shared(fit, j);
    return any;
}

/* The estimates are the parameters, and then the derived quantities. */
typedef struct estimate {
    double value, error;
} estimate;

static int estimate_count(const fit_input *fit)
{
    return fit->outline->parameter_count + fit->outline->derived_count;
}

static const char *const *name_of(const fit_input *fit, int j)
{
    const int n = fit->outline->parameter_count;
    return j < n ? &fit->outline->parameters[j] : &fit->outline->derived[j - n];
}

static estimate estimate_of(const fit_input *fit, const throng_fit_group *result, int j)
{
    const int n = fit->outline->parameter_count;
    if (!result || !result->parameters)
        return (estimate){NAN, NAN};
    if (j >= n)
        return (estimate){result->derived[j - n], result->derived_errors[j - n]};
    return (estimate){result->parameters[j],
                      result->standard_errors ? result->standard_errors[j] : NAN};
}

static int interval_ends(const fit_input *fit)
{
    return fit->has_intervals ? 2 * estimate_count(fit) : 0;
}

static double end_of(const throng_fit_group *result, int end)
{
    return result->intervals ? result->intervals[end] : NAN;
}

/* ---- For people ---- */

/* More of them where parameters nearly cancel, so that the printed ones still give the fit. */
static int digits_of(const throng_fit_group *result, int usual)
{
    const double lost = isnan(result->condition_number) ? 0 : log10(result->condition_number) / 2;
    return (int)fmin(17, fmax(usual, ceil(lost) + 5));
}

/* With at least three digits of the interval's width. */
static throng_spelling spell_end(const throng_fit_group *result, int end)
{
    const double value = end_of(result, end);
    const double width = fabs(value - end_of(result, end ^ 1));
    const double digits = width > 0 ? fmin(17, fmax(7, ceil(log10(fabs(value) / width)) + 3)) : 7;
    throng_spelling spelled;
    snprintf(spelled.text, sizeof spelled.text, "%.*g", (int)digits, value);
    return isnan(value)   ? (throng_spelling){"unknown"}
           : isinf(value) ? (throng_spelling){"the bound"}
                          : spelled;
}

static void print_interval_kind(const fit_input *fit)
{
    printf("%g%% intervals, ", 100 * strtod(throng_fit_get(fit->handle, "confidence"), NULL));
    if (fit_option_is(fit, "intervals", "profile"))
        puts("by profile likelihood");
    else
        printf("by a bootstrap of %s resamples\n", throng_fit_get(fit->handle, "resamples"));
}

/* With groups, only of what they share, as are the estimates. */
static void print_intervals(const fit_input *fit, const throng_fit_group *result, int width)
{
    putchar('\n');
    print_interval_kind(fit);
    for (int j = 0; j < estimate_count(fit); j++)
        if (fit->outline->grouped_by ? is_shared(fit, j) : !is_fixed(fit, j))
            printf("%-*s  %s to %s\n", width, *name_of(fit, j), spell_end(result, 2 * j).text,
                   spell_end(result, 2 * j + 1).text);
}

static throng_spelling spell_error(const fit_input *fit, const throng_fit_group *result, int j)
{
    const double error = estimate_of(fit, result, j).error;
    throng_spelling spelled;
    snprintf(spelled.text, sizeof spelled.text, "%.4g", error);
    return is_fixed(fit, j)  ? (throng_spelling){"fixed"}
           : isfinite(error) ? spelled
                             : (throng_spelling){"unknown"};
}

/* The triangle below the diagonal, of the free parameters. */
static void print_correlations(const fit_input *fit, const throng_fit_group *result, int width)
{
    const char *const *names = fit->outline->parameters;
    const int n = fit->outline->parameter_count;
    const int cell = widest(names, n, 7);
    int last = n - 1;
    while (last > 0 && is_fixed(fit, last))
        last--;
    int shown = 0;
    for (int j = 0; j < last; j++) {
        if (is_fixed(fit, j))
            continue;
        if (shown++ == 0)
            printf("\n%-*s", width, "correlation");
        printf("  %*s", cell, names[j]);
    }
    for (int i = 0, above = 0; i < n && shown > 0; i++) {
        if (is_fixed(fit, i) || above++ == 0)
            continue;
        printf("\n%-*s", width, names[i]);
        for (int j = 0; j < i; j++)
            if (isfinite(result->correlations[i * n + j]))
                printf("  %*.4f", cell, result->correlations[i * n + j]);
            else if (!is_fixed(fit, j))
                printf("  %*s", cell, "-");
    }
    fputs(shown > 0 ? "\n" : "", stdout);
}

/* Returns the width of their names. */
static int print_estimates(const fit_input *fit, const throng_fit_group *result)
{
    const bool has_groups = fit->outline->grouped_by;
    const int width = widest(fit->outline->parameters, fit->outline->parameter_count,
                             widest(fit->outline->derived, fit->outline->derived_count, 11));
    const int digits = digits_of(result, 10);
    printf("%-*s  %-*s  standard error\n", width, has_groups ? "shared" : "parameter", digits + 7,
           "value");
    for (int j = 0; j < estimate_count(fit); j++) {
        if (has_groups && !is_shared(fit, j))
            continue;
        if (j == fit->outline->parameter_count)
            puts("\nderived");
        printf("%-*s  %-*.*g  %s\n", width, *name_of(fit, j), digits + 7, digits,
               estimate_of(fit, result, j).value, spell_error(fit, result, j).text);
    }
    if (fit->has_intervals)
        print_intervals(fit, result, width);
    return width;
}

/* Of one fit, which may be of groups that share parameters. */
static void print_sums(const fit_input *fit, const fit_totals *totals)
{
    const throng_fit_group *first = totals->first;
    printf("rss          %.10g, of %d measurements", totals->rss, totals->measurements);
    if (first->standard_errors)
        printf(", with %d degrees of freedom", first->degrees_of_freedom);
    if (fit->has_loss && isnan(first->loss_scale))
        printf("\ndeviance     %.10g, of Poisson counts", totals->loss);
    else if (fit->has_loss)
        printf("\nloss         %.10g, by %s with the scale %.7g", totals->loss,
               throng_fit_get(fit->handle, "loss"), first->loss_scale);
    if (first->standard_errors && !fit->outline->grouped_by)
        printf("\ncondition    %.3g", first->condition_number);
    if (!isnan(first->r_squared) && !fit->outline->grouped_by)
        printf("\nR squared    %.7g", first->r_squared);
    if (!isnan(first->aic))
        printf("\nAIC, BIC     %.6g, %.6g", first->aic, first->bic);
    putchar('\n');
}

static void print_single(const fit_input *fit, const fit_totals *totals)
{
    const throng_fit_group *result = totals->first;
    const int width = print_estimates(fit, result);
    if (result->correlations)
        print_correlations(fit, result, width);
    putchar('\n');
    print_sums(fit, totals);
    printf("status       %s; %d of %d independent starts reached this sum\n",
           throng_fit_state_name(result->state), result->confirmations, result->starts);
    json_t *warnings = fit_warnings(fit, 0);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        printf("warning      %s\n", json_string_value(json_array_get(warnings, i)));
    json_decref(warnings);
}

static void print_group(const fit_input *fit, int g, int width)
{
    const throng_fit_group *result = throng_fit_group_result(fit->handle, g);
    print_padded(fit->outline->labels[g], width);
    printf("  %-14s", throng_fit_state_name(result->state));
    for (int j = 0; j < estimate_count(fit) && result->parameters; j++)
        if (!is_shared(fit, j))
            printf("  %-*.*g %-10s", widest(name_of(fit, j), 1, 13), digits_of(result, 7),
                   estimate_of(fit, result, j).value, spell_error(fit, result, j).text);
    for (int end = 0; end < interval_ends(fit) && result->parameters; end++)
        if (!is_shared(fit, end / 2))
            printf("  %-*s", widest(name_of(fit, end / 2), 1, 8) + 5, spell_end(result, end).text);
    if (result->parameters)
        printf("  %.7g", result->rss);
    char *warnings = joined_warnings(fit, g);
    printf("%s%s\n", *warnings ? "  " : "", warnings);
    free(warnings);
}

static void print_first_warning(const fit_input *fit)
{
    bool is_found = false;
    for (int g = 0; g < fit->outline->group_count && !is_found; g++) {
        char *warnings = joined_warnings(fit, g);
        is_found = *warnings;
        if (is_found)
            printf("warning      the table has them all; the first is for %s: %s\n",
                   fit->outline->labels[g], warnings);
        free(warnings);
    }
}

static void print_groups(const fit_input *fit, const fit_totals *totals, bool lists_them)
{
    const int width =
        widest(fit->outline->labels, fit->outline->group_count, width_of(fit->outline->grouped_by));
    if (shares_any(fit) && totals->first) {
        print_estimates(fit, totals->first);
        putchar('\n');
    } else if (lists_them && fit->has_intervals) {
        print_interval_kind(fit);
    }
    if (lists_them) {
        print_padded(fit->outline->grouped_by, width);
        printf("  %-14s", "status");
        for (int j = 0; j < estimate_count(fit); j++)
            if (!is_shared(fit, j))
                printf("  %-13s %-10s", *name_of(fit, j), "error");
        for (int end = 0; end < interval_ends(fit); end++)
            if (!is_shared(fit, end / 2))
                printf("  %-*s", widest(name_of(fit, end / 2), 1, 8) + 5,
                       format_text("%s %s", *name_of(fit, end / 2), end % 2 ? "to" : "from"));
        puts("  rss");
        for (int g = 0; g < fit->outline->group_count; g++)
            print_group(fit, g, width);
        putchar('\n');
    }
    printf("groups       %d", fit->outline->group_count);
    for (int state = 0, shown = 0; state < COUNT_OF(totals->by_state); state++)
        if (totals->by_state[state] > 0)
            printf("%s %d %s", shown++ ? "," : ":", totals->by_state[state],
                   throng_fit_state_name((throng_fit_state)state));
    putchar('\n');
    if (!lists_them)
        print_first_warning(fit);
    if (shares_any(fit)) {
        const throng_fit_report *report = throng_fit_result(fit->handle);
        print_sums(fit, totals);
        printf("search       %d of %d independent starts reached these shared values\n",
               report->confirmations, report->starts);
        return;
    }
    printf("rss          %.10g in all\n", totals->rss);
    if (fit->has_loss)
        printf("loss         %.10g in all, by %s\n", totals->loss,
               throng_fit_get(fit->handle, "loss"));
}

static void print_names(const char *title, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        printf("%-*s%s%s", i ? 0 : 13, i ? "" : title, names[i], i + 1 < count ? ", " : "\n");
}

void print_fit(const fit_input *fit, bool lists_groups)
{
    const throng_fit_report *report = throng_fit_result(fit->handle);
    const fit_totals totals = total_of(fit);
    if (fit->outline->grouped_by)
        print_groups(fit, &totals, lists_groups);
    else if (totals.first)
        print_single(fit, &totals);
    print_names("responses", fit->outline->responses, fit->outline->response_count);
    print_names("inputs", fit->outline->inputs, fit->outline->input_count);
    for (int c = 0; c < fit->outline->column_count; c++)
        if (fit->outline->units[c])
            printf("unit         of %s: %s\n", fit->outline->columns[c], fit->outline->units[c]);
    if (fit->outline->state_count > 0)
        printf("integrator   %s, by %s\n", throng_fit_get(fit->handle, "integrator"),
               fit->outline->inputs[0]);
    if (report->incomplete_rows > 0)
        printf("left out     %d row%s, for an empty input or weight\n", report->incomplete_rows,
               report->incomplete_rows == 1 ? "" : "s");
    const int summaries = fit->outline->table->summary_rows;
    if (summaries > 0)
        printf("left out     %d row%s that sum%s up the others\n", summaries,
               summaries == 1 ? "" : "s", summaries == 1 ? "s" : "");
    printf("evaluations  %" PRId64, totals.evaluations);
    if (totals.invalid)
        printf(", of which %" PRId64 " failed", totals.invalid);
    printf("\nstop reason  %s, seed %s\n", throng_stop_name(report->stop),
           throng_fit_get(fit->handle, "seed"));
    printf("back end     %s (%s)\n", report->backend, report->device);
    printf("seconds      %.3g, after %.3g to set up\n", report->seconds, report->setup_seconds);
    if (!isnan(report->joules))
        printf("energy       %.0f J, by the whole card\n", report->joules);
    if (report->note)
        printf("note         %s\n", report->note);
}

/* ---- JSON ---- */

static json_t *by_name(const fit_input *fit, const double *values)
{
    json_t *object = values ? json_object() : json_null();
    for (int j = 0; values && j < fit->outline->parameter_count; j++)
        put(object, fit->outline->parameters[j], number_json(values[j]));
    return object;
}

static json_t *estimate_json(estimate own)
{
    return json_pack("{soso}", "value", number_json(own.value), "standard_error",
                     number_json(own.error));
}

static void put_group(json_t *entry, const fit_input *fit, int g)
{
    const throng_fit_group *result = throng_fit_group_result(fit->handle, g);
    const int n = fit->outline->parameter_count;
    json_t *correlations = result->correlations ? json_array() : json_null();
    for (int j = 0; result->correlations && j < n; j++)
        json_array_append_new(correlations, numbers_json(result->correlations + j * n, n));
    put(entry, "status", json_string(throng_fit_state_name(result->state)));
    put(entry, "parameters", by_name(fit, result->parameters));
    put(entry, "standard_errors", by_name(fit, result->standard_errors));
    put(entry, "correlations", correlations);
    put(entry, "condition_number", number_json(result->condition_number));
    put(entry, "rss", number_json(result->rss));
    put(entry, "loss", number_json(result->loss));
    put(entry, "loss_scale", number_json(result->loss_scale));
    put(entry, "r_squared", number_json(result->r_squared));
    put(entry, "aic", number_json(result->aic));
    put(entry, "bic", number_json(result->bic));
    json_t *derived = json_object();
    for (int j = n; j < estimate_count(fit); j++)
        put(derived, *name_of(fit, j), estimate_json(estimate_of(fit, result, j)));
    put(entry, "derived", derived);
    json_t *intervals = result->intervals ? json_object() : json_null();
    for (int j = 0; result->intervals && j < estimate_count(fit); j++)
        put(intervals, *name_of(fit, j), numbers_json(result->intervals + 2 * j, 2));
    put(entry, "intervals", intervals);
    put(entry, "measurements", json_integer(result->measurements));
    put(entry, "degrees_of_freedom",
        result->standard_errors ? json_integer(result->degrees_of_freedom) : json_null());
    put(entry, "warnings", fit_warnings(fit, g));
    put(entry, "alternative", by_name(fit, result->alternative));
    put(entry, "starts", json_integer(result->starts));
    put(entry, "confirmations", json_integer(result->confirmations));
    put(entry, "evaluations", json_integer(result->evaluations));
    put(entry, "invalid_evaluations", json_integer(result->invalid_evaluations));
}

/* What is said of a single fit, for the shared parameters and the whole. */
static void put_shared(json_t *document, const fit_input *fit, const fit_totals *totals)
{
    const throng_fit_report *report = throng_fit_result(fit->handle);
    const throng_fit_group *first = totals->first;
    json_t *shared = json_object();
    for (int j = 0; j < fit->outline->parameter_count; j++) {
        if (!is_shared(fit, j))
            continue;
        json_t *entry = estimate_json(estimate_of(fit, first, j));
        put(entry, "interval",
            first->intervals ? numbers_json(first->intervals + 2 * j, 2) : json_null());
        put(shared, *name_of(fit, j), entry);
    }
    put(document, "shared", shared);
    put(document, "loss_scale", number_json(first->loss_scale));
    put(document, "aic", number_json(first->aic));
    put(document, "bic", number_json(first->bic));
    put(document, "measurements", json_integer(totals->measurements));
    put(document, "degrees_of_freedom", json_integer(first->degrees_of_freedom));
    put(document, "starts", json_integer(report->starts));
    put(document, "confirmations", json_integer(report->confirmations));
}

json_t *fit_summary_json(const fit_input *fit)
{
    const throng_fit_report *report = throng_fit_result(fit->handle);
    const fit_totals totals = total_of(fit);
    json_t *document = json_object();
    if (!fit->outline->grouped_by)
        put_group(document, fit, 0);
    if (shares_any(fit) && totals.first)
        put_shared(document, fit, &totals);
    put(document, "rss", number_json(totals.rss));
    put(document, "loss", number_json(totals.loss));
    put(document, "evaluations", json_integer(totals.evaluations));
    put(document, "invalid_evaluations", json_integer(totals.invalid));
    put(document, "responses", texts_json(fit->outline->responses, fit->outline->response_count));
    put(document, "inputs", texts_json(fit->outline->inputs, fit->outline->input_count));
    put(document, "incomplete_rows", json_integer(report->incomplete_rows));
    put(document, "summary_rows", json_integer(fit->outline->table->summary_rows));
    json_t *units = json_object();
    for (int c = 0; c < fit->outline->column_count; c++)
        if (fit->outline->units[c])
            put(units, fit->outline->columns[c], text_json(fit->outline->units[c]));
    put(document, "units", units);
    put(document, "stop_reason", json_string(throng_stop_name(report->stop)));
    put(document, "seed", json_integer(strtoll(throng_fit_get(fit->handle, "seed"), NULL, 10)));
    put(document, "backend", text_json(report->backend));
    put(document, "device", text_json(report->device));
    put(document, "seconds", number_json(report->seconds));
    put(document, "setup_seconds", number_json(report->setup_seconds));
    put_joules(document, report->joules);
    put(document, "note", text_json(report->note));
    return document;
}

static json_t *group_json(const void *subject, int g)
{
    const fit_input *fit = subject;
    json_t *entry = json_pack("{so}", "group", text_json(fit->outline->labels[g]));
    put_group(entry, fit, g);
    return entry;
}

void print_fit_json(const fit_input *fit)
{
    if (fit->outline->grouped_by)
        write_json_with_list(stdout, fit_summary_json(fit), "groups", fit->outline->group_count,
                             group_json, fit);
    else
        write_json(stdout, fit_summary_json(fit));
}

/* ---- The table ---- */

static char *spell_row(const void *subject, int g)
{
    const fit_input *fit = subject;
    throng_text text;
    FILE *stream = allocated(throng_open_text(&text) ? text.stream : NULL);
    const throng_fit_group *result = throng_fit_group_result(fit->handle, g);
    if (fit->outline->grouped_by)
        throng_write_label(stream, fit->outline->labels[g]);
    fprintf(stream, ",%s", throng_fit_state_name(result->state));
    for (int j = 0; j < estimate_count(fit); j++) {
        write_number_cell(stream, estimate_of(fit, result, j).value);
        write_number_cell(stream, estimate_of(fit, result, j).error);
    }
    for (int end = 0; end < interval_ends(fit); end++)
        write_number_cell(stream, end_of(result, end));
    write_number_cell(stream, result->rss);
    write_number_cell(stream, result->measurements);
    write_number_cell(stream, result->condition_number);
    fputc(',', stream);
    char *warnings = joined_warnings(fit, g);
    if (*warnings)
        throng_write_label(stream, warnings);
    free(warnings);
    write_number_cell(stream, result->r_squared);
    write_number_cell(stream, result->aic);
    write_number_cell(stream, result->bic);
    if (fit->has_loss) {
        write_number_cell(stream, result->loss);
        write_number_cell(stream, result->loss_scale);
    }
    fputc('\n', stream);
    return allocated(throng_close_text(&text));
}

void write_parameter_table(FILE *stream, const void *subject)
{
    const fit_input *fit = subject;
    fputs("group,status", stream);
    for (int j = 0; j < estimate_count(fit); j++) /* letters, digits and '_' alone */
        fprintf(stream, ",%s,%s_error", *name_of(fit, j), *name_of(fit, j));
    for (int end = 0; end < interval_ends(fit); end++)
        fprintf(stream, ",%s_%s", *name_of(fit, end / 2), end % 2 ? "high" : "low");
    fputs(",rss,measurements,condition_number,warnings,r_squared,aic,bic", stream);
    fputs(fit->has_loss ? ",loss,loss_scale\n" : "\n", stream);
    write_items(stream, fit->outline->group_count, "", spell_row, fit);
}
