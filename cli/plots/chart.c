#include "chart.h"

#include <math.h>

#include <throng/support/table.h>

#include "../base/text.h"
#include "../folders/result_tables.h"

const char *const budget_names[] = {"evaluations", "seconds", NULL};

/* ---- Budgets ---- */

static double budget_at(const trace_step *step, budget_axis against)
{
    return against == AGAINST_SECONDS ? step->seconds : step->evaluations;
}

typedef struct budget_range {
    double first, last;
} budget_range;

static budget_range empty_range(budget_axis against)
{
    return against == AGAINST_SECONDS ? (budget_range){INFINITY, 1e-6} : (budget_range){1, 1};
}

static void widen_range(const run_set *set, budget_axis against, budget_range *range)
{
    for (int i = 0; i < set->run_count; i++) {
        const saved_run *run = set->runs[i];
        range->last =
            fmax(range->last, against == AGAINST_SECONDS ? run->seconds : run->evaluations);
        if (run->trace_length > 0)
            range->first = fmin(range->first, fmax(budget_at(run->trace, against), 1e-6));
    }
}

/* With budgets evenly spaced on a log axis, and heights of 0. */
static chart_curve *add_curve(chart_panel *panel, int label, budget_range range)
{
    panel->curves = grow(panel->curves, panel->curve_count, sizeof *panel->curves);
    chart_curve *curve = &panel->curves[panel->curve_count++];
    *curve =
        (chart_curve){.label = label, .samples = allocate(CURVE_SAMPLES, sizeof(curve_sample))};
    const double ratio = fmin(range.first / range.last, 1);
    for (int at = 0; at < CURVE_SAMPLES; at++)
        curve->samples[at].budget = at == 0
                                        ? fmin(range.first, range.last)
                                        : range.last * pow(ratio, 1 - at / (CURVE_SAMPLES - 1.0));
    return curve;
}

static bool same_heights(const curve_sample *a, const curve_sample *b)
{
    bool same = true;
    for (int q = 0; q < QUARTILE_COUNT; q++)
        same &= a->quartiles[q] == b->quartiles[q];
    return same;
}

/* Keeps the samples that a line through them needs. */
static void thin_out(chart_curve *curve)
{
    enum { LONGEST_GAP = 4 }; /* in a terminal, a curve is only its samples */
    curve_sample *samples = curve->samples;
    for (int at = 0; at < CURVE_SAMPLES; at++) {
        const bool within_flat = curve->length > 0 && at % LONGEST_GAP > 0 &&
                                 at + 1 < CURVE_SAMPLES &&
                                 same_heights(&samples[at], &samples[curve->length - 1]) &&
                                 same_heights(&samples[at], &samples[at + 1]);
        if (isfinite(samples[at].quartiles[MEDIAN]) && !within_flat)
            samples[curve->length++] = samples[at];
    }
}

/* ---- Convergence ---- */

static double height_at(const saved_run *run, budget_axis against, double budget)
{
    const saved_search *search = run->of;
    int steps = 0;
    while (steps < run->trace_length && budget_at(&run->trace[steps], against) <= budget)
        steps++;
    if (search->objective_count > 0)
        return scaled_hypervolume(search, steps ? run->trace[steps - 1].best_value : NAN);
    if (steps == 0)
        return search->maximize && isnan(search->optimum) ? -INFINITY : INFINITY;
    const double value = run->trace[steps - 1].best_value;
    return isnan(search->optimum) ? value : scaled_error(search, value);
}

static void add_convergence_curve(chart_panel *panel, const run_set *set, budget_axis against)
{
    budget_range range = empty_range(against);
    if (set->search->objective_count > 0) /* it is first measured after a generation */
        range.first = INFINITY;
    widen_range(set, against, &range);
    chart_curve *curve = add_curve(panel, set->label, range);
    curve->runs = set->run_count;
    double *heights = allocate((size_t)set->run_count, sizeof *heights);
    for (curve_sample *at = curve->samples; at < curve->samples + CURVE_SAMPLES; at++) {
        for (int i = 0; i < set->run_count; i++)
            heights[i] = height_at(set->runs[i], against, at->budget);
        sort_numbers(heights, set->run_count);
        take_quartiles(heights, set->run_count, at->quartiles);
    }
    thin_out(curve);
}

const char *problem_title(const saved_search *problem)
{
    if (problem->objective_count > 0 && !problem->is_permutation) /* 3-D would read as objectives */
        return format_text("%s, %d variable%s", problem->group, problem->dim,
                           problem->dim > 1 ? "s" : "");
    return format_text("%s, %d%s", problem->group, problem->dim,
                       problem->is_route         ? " cities"
                       : problem->is_permutation ? " items"
                                                 : "-D");
}

static chart_panel panel_for(const saved_search *problem)
{
    const bool is_error = !isnan(problem->optimum);
    if (problem->objective_count > 0)
        return (chart_panel){.title = problem_title(problem),
                             .height_name = is_error ? "share of true hypervolume" : "hypervolume",
                             .height = HEIGHT_VOLUME,
                             .dim = problem->dim};
    return (chart_panel){.title = problem_title(problem),
                         .height_name = problem->fitness
                                            ? format_text("fitness (%s)", problem->fitness)
                                        : !is_error            ? "best value"
                                        : problem->is_relative ? "relative error"
                                                               : "error",
                         .height = is_error ? HEIGHT_ERROR : HEIGHT_VALUE,
                         .dim = problem->dim};
}

curve_chart chart_convergence(const comparison *compared, budget_axis against)
{
    const int count = compared->problem_count;
    const curve_chart chart = {compared, against, allocate((size_t)count, sizeof(chart_panel)),
                               count};
    for (int i = 0; i < count; i++)
        chart.panels[i] = panel_for(compared->problems[i]);
    for (const run_set *set = compared->sets; set < compared->sets + compared->set_count; set++)
        add_convergence_curve(&chart.panels[set->problem], set, against);
    return chart;
}

/* ---- Targets ---- */

/* Adds, at each budget, the share of the set's targets that were reached by then. */
static void add_shares(chart_curve *curve, const run_set *set, budget_axis against)
{
    const saved_folder *folder = set->folder;
    int hits[CURVE_SAMPLES] = {0};
    for (int i = 0; i < set->run_count; i++)
        for (int target = 0, at = 0; target < folder->target_count; target++) {
            const trace_step *hit = first_hit(set->runs[i], folder->targets[target]);
            while (hit && at + 1 < CURVE_SAMPLES &&
                   curve->samples[at].budget < budget_at(hit, against))
                at++;
            hits[at] += hit != NULL;
        }
    for (int at = 0, reached = 0; at < CURVE_SAMPLES; at++) {
        reached += hits[at];
        curve->samples[at].quartiles[MEDIAN] +=
            reached / ((double)set->run_count * folder->target_count);
    }
    curve->runs += set->run_count;
}

static void add_target_curve(chart_panel *panel, const comparison *compared, int label,
                             budget_axis against)
{
    const run_set *end = compared->sets + compared->set_count;
    budget_range range = empty_range(against);
    int problems = 0;
    for (const run_set *set = compared->sets; set < end; set++)
        if (set->label == label && is_in_pool(set, panel->dim)) {
            widen_range(set, against, &range);
            problems++;
        }
    if (problems == 0)
        return;
    chart_curve *curve = add_curve(panel, label, range);
    for (const run_set *set = compared->sets; set < end; set++)
        if (set->label == label && is_in_pool(set, panel->dim))
            add_shares(curve, set, against);
    for (curve_sample *at = curve->samples; at < curve->samples + CURVE_SAMPLES; at++)
        at->quartiles[LOWER_QUARTILE] = at->quartiles[UPPER_QUARTILE] = at->quartiles[MEDIAN] /=
            problems;
    thin_out(curve);
}

curve_chart chart_targets(const comparison *compared, budget_axis against)
{
    const count_list pools = pools_of(compared);
    const curve_chart chart = {compared, against,
                               allocate((size_t)pools.count, sizeof(chart_panel)), pools.count};
    for (int i = 0; i < pools.count; i++) {
        const int dim = pools.values[i];
        int problems = 0;
        for (const run_set *set = compared->sets; set < compared->sets + compared->set_count; set++)
            problems +=
                is_in_pool(set, dim) && (set == compared->sets || set[-1].problem != set->problem);
        const char *noun = problems == 1 ? "problem" : "problems";
        chart.panels[i] =
            (chart_panel){.title = dim && !compared->problems[0]->is_permutation
                                       ? format_text("%d %s, %d-D", problems, noun, dim)
                                       : format_text("%d %s", problems, noun),
                          .height_name = "share of targets reached",
                          .height = HEIGHT_SHARE,
                          .dim = dim};
        for (int label = 0; label < compared->label_count; label++)
            add_target_curve(&chart.panels[i], compared, label, against);
    }
    return chart;
}

/* ---- As CSV ---- */

static void write_curve_data(FILE *stream, const curve_chart *chart, const chart_panel *panel,
                             const chart_curve *curve)
{
    for (const curve_sample *at = curve->samples; at < curve->samples + curve->length; at++) {
        throng_write_label(stream, panel->title);
        fputc(',', stream);
        throng_write_label(stream, chart->compared->labels[curve->label]);
        fprintf(stream, ",%.7g", at->budget);
        for (int q = 0; q < (panel->height == HEIGHT_SHARE ? 1 : QUARTILE_COUNT); q++)
            write_number_cell(stream, at->quartiles[q]);
        fputc('\n', stream);
    }
}

void write_chart_data(FILE *stream, const void *subject)
{
    const curve_chart *chart = subject;
    fprintf(stream, "panel,label,%s,%s\n", budget_names[chart->against],
            chart->panels->height == HEIGHT_SHARE ? "targets_reached"
                                                  : "lower_quartile,median,upper_quartile");
    for (const chart_panel *panel = chart->panels; panel < chart->panels + chart->panel_count;
         panel++)
        for (int i = 0; i < panel->curve_count; i++)
            write_curve_data(stream, chart, panel, &panel->curves[i]);
}
