/* Presents a suite's rankings, to people and to programs. */
#include <math.h>

#include <throng/support/table.h>

#include "../base/text.h"
#include "../folders/result_tables.h"
#include "rankings.h"

static const char *label_at(const rankings *table, int label)
{
    return table->compared->labels[label];
}

static double success_rate(const ranking *row)
{
    return (double)row->successes / row->set->run_count;
}

static double expected_time(const ranking *row)
{
    return row->expected_times[row->set->folder->target_count - 1];
}

/* ---- Text ---- */

static void print_figure(int width, int digits, double figure)
{
    if (isfinite(figure))
        printf(" %*.*g", width, digits, figure);
    else
        printf(" %*s", width, "-");
}

static void print_errors(const ranking *row)
{
    print_figure(9, 3, row->errors[MEDIAN]);
    print_figure(9, 3, row->errors[LOWER_QUARTILE]);
    print_figure(9, 3, row->errors[UPPER_QUARTILE]);
    printf(" %6.0f%%", 100 * success_rate(row));
    print_figure(9, expected_time(row) < 1e7 ? 8 : 3, rint(expected_time(row)));
}

static void print_ratios(const ranking *row)
{
    printf(" %9.4f %9.4f %9.4f", row->ratios[MEDIAN], row->ratios[LOWER_QUARTILE],
           row->ratios[UPPER_QUARTILE]);
    print_figure(9, 3, row->igd_plus);
}

static void print_rows(const rankings *table, int label_width)
{
    const comparison *compared = table->compared;
    int problem_width = width_of("problem");
    for (int i = 0; i < compared->problem_count; i++)
        problem_width = (int)fmax(problem_width, width_of(compared->problems[i]->group));
    printf("%-*s  dim  %-*s %9s %9s %9s %s %4s %8s\n", problem_width, "problem", label_width,
           "algorithm", "median", "lower q.", "upper q.",
           ranks_fronts(table) ? "     IGD+" : "success       ERT", "rank", "p");
    for (const ranking *row = table->rows; row < table->rows + compared->set_count; row++) {
        print_padded(row->set->search->group, problem_width);
        printf(" %4d  ", row->set->search->dim);
        print_padded(label_at(table, row->set->label), label_width);
        (ranks_fronts(table) ? print_ratios : print_errors)(row);
        print_figure(4, 4, row->rank);
        print_figure(8, 2, row->p_value);
        putchar('\n');
    }
}

static void print_overall(const rankings *table, int label_width)
{
    printf("dim  %-*s   runs  %s  mean rank  best  near best\n", label_width, "algorithm",
           ranks_fronts(table) ? "hypervolume      IGD+" : "targets reached  success");
    for (const overall_ranking *row = table->overall; row < table->overall + table->overall_count;
         row++) {
        printf("%3s  ", row->dim ? throng_spell(row->dim).text : "all");
        print_padded(label_at(table, row->label), label_width);
        if (ranks_fronts(table)) {
            printf(" %6d %12.4f", row->runs, row->mean_ratio);
            print_figure(9, 3, row->mean_igd_plus);
        } else {
            printf(" %6d %16.3f %7.0f%%", row->runs, row->targets_reached, 100 * row->success_rate);
        }
        printf(" %10.2f %5d %4d of %d\n", row->mean_rank, row->best, row->near_best, row->problems);
    }
}

void print_rankings(const rankings *table)
{
    const comparison *compared = table->compared;
    if (compared->set_count == 0)
        return;
    const int label_width = widest(compared->labels, compared->label_count, width_of("algorithm"));
    print_rows(table, label_width);
    const saved_folder *folder = compared->sets->folder;
    if (ranks_fronts(table))
        puts("\nThe median and quartiles are of the hypervolume, as a share of the true front's.\n"
             "IGD+ is a median too, and lower is better. Below are the means of those medians.");
    else
        printf(
            "\nThe median and quartiles are of the final error%s.\n"
            "A success reaches %g, the last of %d targets; ERT is the evaluations per success.\n",
            folder->searches->is_relative ? ", as a share of the best known value" : "",
            folder->targets[folder->target_count - 1], folder->target_count);
    printf("p is from a rank-sum test against the best, and 'near best' has p of %g or more.\n\n",
           significance_level);
    print_overall(table, label_width);
}

/* ---- CSV ---- */

/* A row's figures, which the CSV and the JSON name alike. */
typedef struct named_figure {
    const char *name;
    double value;
} named_figure;

enum { MOST_FIGURES = 8 };
typedef struct figure_list {
    named_figure items[MOST_FIGURES + 1]; /* up to a NULL name */
} figure_list;

static figure_list figures_of(const rankings *table, const ranking *row)
{
    if (ranks_fronts(table))
        return (figure_list){{{"median_ratio", row->ratios[MEDIAN]},
                              {"lower_quartile", row->ratios[LOWER_QUARTILE]},
                              {"upper_quartile", row->ratios[UPPER_QUARTILE]},
                              {"median_igd_plus", row->igd_plus},
                              {"targets_reached", row->targets_reached},
                              {"rank", row->rank},
                              {"p_value", row->p_value}}};
    return (figure_list){{{"median_error", row->errors[MEDIAN]},
                          {"lower_quartile", row->errors[LOWER_QUARTILE]},
                          {"upper_quartile", row->errors[UPPER_QUARTILE]},
                          {"success_rate", success_rate(row)},
                          {"ert", expected_time(row)},
                          {"targets_reached", row->targets_reached},
                          {"rank", row->rank},
                          {"p_value", row->p_value}}};
}

void write_rankings(FILE *stream, const void *subject)
{
    const rankings *table = subject;
    const figure_list first = figures_of(table, table->rows);
    fputs("group,label,dim,runs", stream);
    for (const named_figure *figure = first.items; figure->name; figure++)
        fprintf(stream, ",%s", figure->name);
    fputc('\n', stream);
    for (const ranking *row = table->rows; row < table->rows + table->compared->set_count; row++) {
        throng_write_label(stream, row->set->search->group);
        fputc(',', stream);
        throng_write_label(stream, label_at(table, row->set->label));
        fprintf(stream, ",%d,%d", row->set->search->dim, row->set->run_count);
        const figure_list figures = figures_of(table, row);
        for (const named_figure *figure = figures.items; figure->name; figure++)
            write_number_cell(stream, figure->value);
        fputc('\n', stream);
    }
}

/* ---- JSON ---- */

static json_t *run_json(const rankings *table, const run_set *set, const saved_run *run)
{
    const saved_search *search = run->of;
    json_t *object = json_object();
    put(object, "problem", text_json(search->problem));
    put(object, "algorithm", text_json(label_at(table, set->label)));
    put(object, "dim", json_integer(search->dim));
    put(object, "run", json_integer((json_int_t)run->number));
    if (ranks_fronts(table)) {
        put(object, "hypervolume", number_json(isnan(run->best_value) ? 0 : run->best_value));
        put(object, "hypervolume_ratio", number_json(scaled_hypervolume(search, run->best_value)));
        put(object, "igd_plus", number_json(run->igd_plus));
    } else {
        put(object, "best_value", number_json(run->best_value));
        put(object, "error", number_json(absolute_error(search, run->best_value)));
    }
    if (search->is_constrained) {
        put(object, "feasible", json_boolean(run->violation == 0));
        put(object, "violation", number_json(run->violation));
    }
    put(object, "evaluations", json_integer((json_int_t)run->evaluations));
    put(object, "stop_reason", text_json(throng_stop_name(run->stop)));
    return object;
}

static json_t *row_json(const rankings *table, const ranking *row)
{
    json_t *object = json_object();
    put(object, "problem", text_json(row->set->search->group));
    put(object, "algorithm", text_json(label_at(table, row->set->label)));
    put(object, "dim", json_integer(row->set->search->dim));
    put(object, "runs", json_integer(row->set->run_count));
    const figure_list figures = figures_of(table, row);
    for (const named_figure *figure = figures.items; figure->name; figure++)
        put(object, figure->name, number_json(figure->value));
    put(object, "ert_by_target", numbers_json(row->expected_times, row->set->folder->target_count));
    return object;
}

static json_t *overall_json(const rankings *table, const overall_ranking *row)
{
    json_t *object = json_object();
    put(object, "algorithm", text_json(label_at(table, row->label)));
    put(object, "dim", row->dim ? json_integer(row->dim) : json_null());
    put(object, "problems", json_integer(row->problems));
    put(object, "runs", json_integer(row->runs));
    put(object, "targets_reached", number_json(row->targets_reached));
    if (ranks_fronts(table)) {
        put(object, "mean_ratio", number_json(row->mean_ratio));
        put(object, "mean_igd_plus", number_json(row->mean_igd_plus));
    } else {
        put(object, "success_rate", number_json(row->success_rate));
    }
    put(object, "mean_rank", number_json(row->mean_rank));
    put(object, "best", json_integer(row->best));
    put(object, "near_best", json_integer(row->near_best));
    return object;
}

json_t *rankings_json(const rankings *table)
{
    const comparison *compared = table->compared;
    json_t *runs = json_array();
    json_t *rows = json_array();
    json_t *overall = json_array();
    for (const ranking *row = table->rows; row < table->rows + compared->set_count; row++) {
        for (int i = 0; i < row->set->run_count; i++)
            json_array_append_new(runs, run_json(table, row->set, row->set->runs[i]));
        json_array_append_new(rows, row_json(table, row));
    }
    for (int i = 0; i < table->overall_count; i++)
        json_array_append_new(overall, overall_json(table, &table->overall[i]));
    const saved_folder *folder = compared->set_count ? compared->sets->folder : NULL;
    return json_pack("{so so so so}", "runs", runs, "targets",
                     folder ? numbers_json(folder->targets, folder->target_count) : json_array(),
                     "summary", rows, "overall", overall);
}
