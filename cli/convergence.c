#include "convergence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "statistics.h"
#include "text.h"

/* ---- Curves ---- */

static double height_at(const saved_search *search, const saved_run *run, double evaluations)
{
    int steps = 0;
    while (steps < run->trace_length && run->trace[steps].evaluations <= evaluations)
        steps++;
    if (steps == 0)
        return search->maximize && isnan(search->optimum) ? -INFINITY : INFINITY;
    const double value = run->trace[steps - 1].best_value;
    if (isnan(search->optimum))
        return value;
    /* Rounding can carry a value past the optimum. */
    return fmax(search->maximize ? search->optimum - value : value - search->optimum, 0);
}

static void sample_curve(curve *line)
{
    const saved_folder *folder = line->folder;
    saved_run *runs = allocate((size_t)folder->run_count, sizeof *runs);
    double last = 1;
    for (int i = 0; i < folder->run_count; i++)
        if (&folder->searches[folder->runs[i].search] == line->search) {
            runs[line->runs++] = folder->runs[i];
            last = fmax(last, folder->runs[i].evaluations);
        }

    double *heights = allocate((size_t)line->runs, sizeof *heights);
    for (int at = 0; at < CURVE_SAMPLES; at++) {
        curve_sample *sample = &line->samples[at];
        sample->evaluations = pow(last, at / (CURVE_SAMPLES - 1.0));
        for (int i = 0; i < line->runs; i++)
            heights[i] = height_at(line->search, &runs[i], sample->evaluations);
        sort_numbers(heights, line->runs);
        for (int q = 0; q < QUARTILE_COUNT; q++)
            sample->quartiles[q] = line->runs ? quantile(heights, line->runs, (q + 1) / 4.0) : NAN;
    }
    free(heights);
    free(runs);
}

/* ---- Panels ---- */

static bool same_problem(const saved_search *a, const saved_search *b)
{
    return strcmp(a->problem, b->problem) == 0 && a->dim == b->dim && a->maximize == b->maximize &&
           isnan(a->optimum) == isnan(b->optimum) &&
           strcmp(a->fitness ? a->fitness : "", b->fitness ? b->fitness : "") == 0;
}

static exit_status assign_panel(convergence *chart, curve *line)
{
    while (line->panel < chart->panel_count &&
           !same_problem(chart->panels[line->panel], line->search))
        line->panel++;
    if (line->panel == MAX_PANELS)
        return refuse("one picture holds at most %d problems", MAX_PANELS);
    if (line->panel == chart->panel_count)
        chart->panels[chart->panel_count++] = line->search;
    return DONE;
}

/* ---- Labels: the algorithm, and whatever tells a curve from its rivals ---- */

static bool are_rivals(const curve *a, const curve *b)
{
    return a != b && a->panel == b->panel &&
           strcmp(a->search->algorithm, b->search->algorithm) == 0;
}

static bool differ_in(const curve *a, const curve *b, const char *option)
{
    return !json_equal(json_object_get(a->search->options, option),
                       json_object_get(b->search->options, option));
}

static bool sets_apart(const convergence *chart, const curve *line, const char *option)
{
    if (strcmp(option, "threads") == 0 || strcmp(option, "device") == 0) /* they change no result */
        return false;
    for (int i = 0; i < chart->curve_count; i++)
        if (are_rivals(line, &chart->curves[i]) && differ_in(line, &chart->curves[i], option))
            return true;
    return false;
}

static char *describe_settings(const convergence *chart, const curve *line)
{
    char *label = format_text("%s", line->search->algorithm);
    const char *option = NULL;
    json_t *value = NULL;
    json_object_foreach (line->search->options, option, value)
        if (json_is_string(value) && sets_apart(chart, line, option)) {
            char *longer = format_text("%s %s=%s", label, option, json_string_value(value));
            free(label);
            label = longer;
        }
    return label;
}

static char *describe(const convergence *chart, const curve *line)
{
    char *settings = describe_settings(chart, line);
    bool has_twin = false;
    for (int i = 0; i < chart->curve_count && !has_twin; i++)
        if (are_rivals(line, &chart->curves[i])) {
            char *other = describe_settings(chart, &chart->curves[i]);
            has_twin = strcmp(settings, other) == 0;
            free(other);
        }
    if (!has_twin)
        return settings;
    char *label = format_text("%s (%s)", settings, line->folder->path);
    free(settings);
    return label;
}

static exit_status assign_label(convergence *chart, curve *line)
{
    char *label = describe(chart, line);
    while (line->label < chart->label_count && strcmp(chart->labels[line->label], label) != 0)
        line->label++;
    if (line->label == chart->label_count && line->label < MAX_LABELS)
        chart->labels[chart->label_count++] = label;
    else
        free(label);
    return line->label < MAX_LABELS
               ? DONE
               : refuse("one picture tells at most %d kinds of curve apart", MAX_LABELS);
}

exit_status chart_convergence(const saved_folder *folders, int count, convergence *chart)
{
    *chart = (convergence){.curves = allocate(MAX_CURVES, sizeof *chart->curves)};
    bool any_valid = false;
    for (const saved_folder *folder = folders; folder < folders + count; folder++) {
        any_valid |= folder->steps != NULL;
        for (int i = 0; i < folder->search_count; i++) {
            if (chart->curve_count == MAX_CURVES)
                return refuse("one picture holds at most %d curves", MAX_CURVES);
            curve *line = &chart->curves[chart->curve_count++];
            line->folder = folder;
            line->search = &folder->searches[i];
            TRY(assign_panel(chart, line));
        }
    }
    if (count > 0 && !any_valid)
        return refuse("there is nothing to draw: no run found a valid point");
    for (int i = 0; i < chart->curve_count; i++) {
        TRY(assign_label(chart, &chart->curves[i]));
        sample_curve(&chart->curves[i]);
    }
    return DONE;
}

void free_convergence(convergence *chart)
{
    for (int i = 0; i < chart->label_count; i++)
        free(chart->labels[i]);
    free(chart->curves);
}
