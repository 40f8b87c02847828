#include "rankings.h"

#include <math.h>

const double significance_level = 0.05;

static double error_of(const run_set *set, const saved_run *run)
{
    (void)set;
    return scaled_error(run->of, run->best_value);
}

static double ratio_of(const run_set *set, const saved_run *run)
{
    (void)set;
    return scaled_hypervolume(run->of, run->best_value);
}

static double igd_plus_of(const run_set *set, const saved_run *run)
{
    (void)set;
    return isnan(run->igd_plus) ? INFINITY : run->igd_plus;
}

/* Lower is better. A run that succeeded comes before all that did not, and the sooner the better.
 * Fronts go by their hypervolume, and where that is 0 by how far they are from the true one. */
static double score_of(const run_set *set, const saved_run *run)
{
    if (set->search->objective_count > 0)
        return ratio_of(set, run) > 0 ? -ratio_of(set, run) : igd_plus_of(set, run);
    const saved_folder *folder = set->folder;
    const trace_step *hit = first_hit(run, folder->targets[folder->target_count - 1]);
    return hit ? -1 / hit->evaluations : error_of(set, run);
}

static double *sorted_over_runs(const run_set *set,
                                double (*measure)(const run_set *, const saved_run *))
{
    double *values = allocate((size_t)set->run_count, sizeof *values);
    for (int i = 0; i < set->run_count; i++)
        values[i] = measure(set, set->runs[i]);
    sort_numbers(values, set->run_count);
    return values;
}

static ranking measure_set(const run_set *set)
{
    const saved_folder *folder = set->folder;
    ranking row = {.set = set,
                   .expected_times = allocate((size_t)folder->target_count, sizeof(double))};
    take_quartiles(sorted_over_runs(set, error_of), set->run_count, row.errors);
    if (set->search->objective_count > 0) {
        take_quartiles(sorted_over_runs(set, ratio_of), set->run_count, row.ratios);
        row.igd_plus = quantile(sorted_over_runs(set, igd_plus_of), set->run_count, 0.5);
    }
    for (int target = 0; target < folder->target_count; target++) {
        double spent = 0;
        row.successes = 0;
        for (int i = 0; i < set->run_count; i++) {
            const trace_step *hit = first_hit(set->runs[i], folder->targets[target]);
            spent += hit ? hit->evaluations : set->runs[i]->evaluations;
            row.successes += hit != NULL;
        }
        row.expected_times[target] = row.successes ? spent / row.successes : INFINITY;
        row.targets_reached += row.successes;
    }
    row.targets_reached /= (double)folder->target_count * set->run_count;
    return row;
}

/* Ranks the rows of one problem by their median runs: of two, the worse, since scores have no mean.
 */
static void rank_rows(ranking *rows, int count)
{
    double **scores = allocate((size_t)count, sizeof *scores);
    double *medians = allocate((size_t)count, sizeof *medians);
    int best = 0;
    for (int i = 0; i < count; i++) {
        scores[i] = sorted_over_runs(rows[i].set, score_of);
        medians[i] = scores[i][rows[i].set->run_count / 2];
        best = medians[i] < medians[best] ? i : best;
    }
    for (int i = 0; i < count; i++) {
        rows[i].rank = mid_rank(medians, count, medians[i]);
        rows[i].is_best = medians[i] == medians[best];
        rows[i].p_value = i == best ? NAN
                                    : rank_sum_p(scores[i], rows[i].set->run_count, scores[best],
                                                 rows[best].set->run_count);
    }
}

static overall_ranking pool_rows(const rankings *table, int dim, int label)
{
    overall_ranking sum = {.dim = dim, .label = label};
    for (const ranking *row = table->rows; row < table->rows + table->compared->set_count; row++) {
        if (row->set->label != label || !is_in_pool(row->set, dim))
            continue;
        sum.problems++;
        sum.runs += row->set->run_count;
        sum.mean_rank += row->rank;
        sum.success_rate += (double)row->successes / row->set->run_count;
        sum.targets_reached += row->targets_reached;
        sum.mean_ratio += row->ratios[MEDIAN];
        sum.mean_igd_plus += row->igd_plus;
        sum.best += row->is_best;
        sum.near_best += row->is_best || row->p_value >= significance_level;
    }
    sum.mean_rank /= sum.problems;
    sum.success_rate /= sum.problems;
    sum.targets_reached /= sum.problems;
    sum.mean_ratio /= sum.problems;
    sum.mean_igd_plus /= sum.problems;
    return sum;
}

bool ranks_fronts(const rankings *table)
{
    return table->compared->set_count > 0 && table->compared->sets->search->objective_count > 0;
}

rankings rank_algorithms(const comparison *compared)
{
    const int count = compared->set_count;
    rankings table = {.compared = compared, .rows = allocate((size_t)count, sizeof(ranking))};
    for (int first = 0, end = 0; first < count; first = end) {
        for (; end < count && compared->sets[end].problem == compared->sets[first].problem; end++)
            table.rows[end] = measure_set(&compared->sets[end]);
        rank_rows(table.rows + first, end - first);
    }
    const count_list pools = pools_of(compared);
    table.overall =
        allocate((size_t)pools.count * (size_t)compared->label_count, sizeof *table.overall);
    for (int pool = 0; pool < pools.count; pool++)
        for (int label = 0; label < compared->label_count; label++) {
            const overall_ranking pooled = pool_rows(&table, pools.values[pool], label);
            if (pooled.problems > 0)
                table.overall[table.overall_count++] = pooled;
        }
    return table;
}
