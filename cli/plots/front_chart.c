#include "front_chart.h"

#include <math.h>

#include <throng/support/table.h>

#include "../base/statistics.h"
#include "../base/text.h"
#include "../folders/result_tables.h"
#include "gnuplot.h"

static double hypervolume_of(const saved_run *run)
{
    return scaled_hypervolume(run->of, run->best_value);
}

/* Of two middle ones, the worse, as in a suite's ranks. */
static const saved_run *median_run(const run_set *set)
{
    double *volumes = allocate((size_t)set->run_count, sizeof *volumes);
    for (int i = 0; i < set->run_count; i++)
        volumes[i] = hypervolume_of(set->runs[i]);
    sort_numbers(volumes, set->run_count);
    int median = 0;
    while (hypervolume_of(set->runs[median]) != volumes[(set->run_count - 1) / 2])
        median++;
    return set->runs[median];
}

static int add_label(comparison *legend, const char *label)
{
    legend->labels = grow(legend->labels, legend->label_count, sizeof label);
    legend->labels[legend->label_count] = label;
    return legend->label_count++;
}

static void add_set(front_chart *chart, front_group *group, const run_set *set, bool labels_runs)
{
    const saved_search *search = set->search;
    const saved_run *only = search->label && set->run_count > 1 ? median_run(set) : NULL;
    const double *knee = search->knee ? numbers_of(search->knee) : NULL;
    chart->has_medians |= only != NULL;
    for (int i = 0; i < set->run_count; i++) {
        const saved_run *run = set->runs[i];
        if (run->front.size == 0 || (only && run != only))
            continue;
        const int label = labels_runs
                              ? add_label(&chart->legend, format_text("run %.0f", run->number))
                              : set->label;
        group->fronts = grow(group->fronts, group->count, sizeof *group->fronts);
        group->fronts[group->count++] = (drawn_front){run, label, knee};
        chart->has_knee |= knee != NULL;
        knee = NULL;
    }
}

front_chart chart_fronts(const comparison *compared)
{
    const run_set *set = compared->sets;
    const bool labels_runs = compared->set_count == 1 && !set->search->label &&
                             set->run_count > 1 && set->run_count <= COLOUR_COUNT;
    front_chart chart = {.groups = allocate((size_t)compared->problem_count, sizeof(front_group))};
    if (!labels_runs)
        chart.legend = *compared;
    for (int problem = 0; problem < compared->problem_count; problem++) {
        front_group group = {.problem = compared->problems[problem]};
        for (; set < compared->sets + compared->set_count && set->problem == problem; set++)
            add_set(&chart, &group, set, labels_runs);
        if (group.count > 0)
            chart.groups[chart.group_count++] = group;
    }
    return chart;
}

void write_front_data(FILE *stream, const void *subject)
{
    const front_chart *chart = subject;
    const front_group *end = chart->groups + chart->group_count;
    int columns = 0;
    for (const front_group *group = chart->groups; group < end; group++)
        columns = (int)fmax(columns, group->problem->objective_count);
    fputs("problem,dim,label,run", stream);
    write_objective_headings(stream, columns);
    for (const front_group *group = chart->groups; group < end; group++)
        for (const drawn_front *own = group->fronts; own < group->fronts + group->count; own++)
            for (int row = 0; row < own->run->front.size; row++) {
                throng_write_label(stream, group->problem->group);
                fprintf(stream, ",%d,", group->problem->dim);
                throng_write_label(stream, chart->legend.labels[own->label]);
                fprintf(stream, ",%.0f", own->run->number);
                write_objective_cells(stream, &own->run->front, row, columns);
            }
}
