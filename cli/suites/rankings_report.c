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

static void print_rows(const rankings *table, int label_width)
{
    const comparison *compared = table->compared;
    int problem_width = width_of("problem");
    for (int i = 0; i < compared->problem_count; i++)
        problem_width = (int)fmax(problem_width, width_of(compared->problems[i]->group));
    printf("%-*s  dim  %-*s %9s %9s %9s %7s %9s %4s %8s\n", problem_width, "problem", label_width,
           "algorithm", "median", "lower q.", "upper q.", "success", "ERT", "rank", "p");
    for (const ranking *row = table->rows; row < table->rows + compared->set_count; row++) {
        print_padded(row->set->search->group, problem_width);
        printf(" %4d  ", row->set->search->dim);
        print_padded(label_at(table, row->set->label), label_width);
        print_figure(9, 3, row->errors[MEDIAN]);
        print_figure(9, 3, row->errors[LOWER_QUARTILE]);
        print_figure(9, 3, row->errors[UPPER_QUARTILE]);
        printf(" %6.0f%%", 100 * success_rate(row));
        print_figure(9, expected_time(row) < 1e7 ? 8 : 3, rint(expected_time(row)));
        print_figure(4, 4, row->rank);
        print_figure(8, 2, row->p_value);
        putchar('\n');
    }
}

static void print_overall(const rankings *table, int label_width)
{
    printf("dim  %-*s   runs  targets reached  success  mean rank  best  near best\n", label_width,
           "algorithm");
    for (const overall_ranking *row = table->overall; row < table->overall + table->overall_count;
         row++) {
        printf("%3s  ", row->dim ? throng_spell(row->dim).text : "all");
        print_padded(label_at(table, row->label), label_width);
        printf(" %6d %16.3f %7.0f%% %10.2f %5d %4d of %d\n", row->runs, row->targets_reached,
               100 * row->success_rate, row->mean_rank, row->best, row->near_best, row->problems);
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
    printf("\nThe median and quartiles are of the final error%s.\n"
           "A success reaches %g, the last of %d targets; ERT is the evaluations per success.\n"
           "p is from a rank-sum test against the best, and 'near best' has p of %g or more.\n\n",
           folder->searches->is_relative ? ", as a share of the best known value" : "",
           folder->targets[folder->target_count - 1], folder->target_count, significance_level);
    print_overall(table, label_width);
}

/* ---- CSV ---- */

void write_rankings(FILE *stream, const void *subject)
{
    const rankings *table = subject;
    fputs("group,label,dim,runs,median_error,lower_quartile,upper_quartile,success_rate,ert,"
          "targets_reached,rank,p_value\n",
          stream);
    for (const ranking *row = table->rows; row < table->rows + table->compared->set_count; row++) {
        throng_write_label(stream, row->set->search->group);
        fputc(',', stream);
        throng_write_label(stream, label_at(table, row->set->label));
        const double figures[] = {row->set->search->dim,
                                  row->set->run_count,
                                  row->errors[MEDIAN],
                                  row->errors[LOWER_QUARTILE],
                                  row->errors[UPPER_QUARTILE],
                                  success_rate(row),
                                  expected_time(row),
                                  row->targets_reached,
                                  row->rank,
                                  row->p_value};
        for (int i = 0; i < COUNT_OF(figures); i++)
            write_number_cell(stream, figures[i]);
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
    put(object, "best_value", number_json(run->best_value));
    put(object, "error", number_json(absolute_error(search, run->best_value)));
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
    put(object, "median_error", number_json(row->errors[MEDIAN]));
    put(object, "lower_quartile", number_json(row->errors[LOWER_QUARTILE]));
    put(object, "upper_quartile", number_json(row->errors[UPPER_QUARTILE]));
    put(object, "success_rate", number_json(success_rate(row)));
    put(object, "ert", number_json(expected_time(row)));
    put(object, "ert_by_target", numbers_json(row->expected_times, row->set->folder->target_count));
    put(object, "targets_reached", number_json(row->targets_reached));
    put(object, "rank", number_json(row->rank));
    put(object, "p_value", number_json(row->p_value));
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
    put(object, "success_rate", number_json(row->success_rate));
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
