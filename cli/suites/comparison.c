#include "comparison.h"

#include <math.h>
#include <stdlib.h>

#include "../base/selection.h"
#include "../base/text.h"

/* ---- Sets ---- */

static bool same_problem(const saved_search *a, const saved_search *b)
{
    return a->dim == b->dim && same_text(a->group, b->group) && a->maximize == b->maximize &&
           isnan(a->optimum) == isnan(b->optimum) && same_text(a->fitness, b->fitness) &&
           (a->objectives ? json_equal(a->objectives, b->objectives)
                          : !b->objectives && a->is_relative == b->is_relative);
}

static int problem_of(comparison *compared, const saved_search *search)
{
    for (int i = compared->problem_count - 1; i >= 0; i--)
        if (same_problem(compared->problems[i], search))
            return i;
    compared->problems = grow(compared->problems, compared->problem_count, sizeof(void *));
    compared->problems[compared->problem_count] = search;
    return compared->problem_count++;
}

static run_set *set_of(comparison *compared, const saved_folder *folder, const saved_search *search)
{
    const int problem = problem_of(compared, search);
    for (int i = compared->set_count - 1; i >= 0; i--) {
        run_set *set = &compared->sets[i];
        if (set->folder == folder && set->problem == problem &&
            (search->label ? same_text(set->search->label, search->label) : set->search == search))
            return set;
    }
    compared->sets = grow(compared->sets, compared->set_count, sizeof *compared->sets);
    run_set *added = &compared->sets[compared->set_count++];
    *added = (run_set){.folder = folder, .search = search, .problem = problem};
    return added;
}

/* Apart from those that say which runs were made, or where. */
static bool same_options(const saved_search *a, const saved_search *b)
{
    static const char *const aside[] = {"runs", "first_run", "threads", "device"};
    json_t *options[] = {json_copy(a->options), json_copy(b->options)};
    for (int i = 0; i < 2 * COUNT_OF(aside); i++)
        json_object_del(options[i % 2], aside[i / 2]);
    const bool same = json_equal(options[0], options[1]);
    json_decref(options[0]);
    json_decref(options[1]);
    return same && same_text(a->algorithm, b->algorithm);
}

static bool are_parts_of_one(const run_set *a, const run_set *b)
{
    bool are_parts = a->problem == b->problem && a->search->label &&
                     same_text(a->search->label, b->search->label) &&
                     same_options(a->search, b->search);
    for (int i = 0; are_parts && i < a->run_count; i++)
        for (int k = 0; are_parts && k < b->run_count; k++)
            are_parts = a->runs[i]->number != b->runs[k]->number ||
                        !same_text(a->runs[i]->of->problem, b->runs[k]->of->problem);
    return are_parts;
}

static void add_run(run_set *set, const saved_run *run)
{
    set->runs = grow(set->runs, set->run_count, sizeof(void *));
    set->runs[set->run_count++] = run;
}

/* A suite's instances may have been divided among folders. */
static void join_parts(comparison *compared)
{
    const int count = compared->set_count;
    compared->set_count = 0;
    for (int i = 0; i < count; i++) {
        const run_set part = compared->sets[i];
        run_set *whole = compared->sets;
        while (whole < compared->sets + compared->set_count && !are_parts_of_one(whole, &part))
            whole++;
        if (whole == compared->sets + compared->set_count) {
            compared->sets[compared->set_count++] = part;
            continue;
        }
        for (int k = 0; k < part.run_count; k++)
            add_run(whole, part.runs[k]);
    }
}

/* ---- The whole ---- */

static int by_problem_and_label(const void *first, const void *second)
{
    const run_set *a = first;
    const run_set *b = second;
    return a->problem != b->problem ? a->problem - b->problem : a->label - b->label;
}

static void mark_common_sets(comparison *compared)
{
    const count_list pools = pools_of(compared);
    run_set *end = compared->sets + compared->set_count;
    for (int pool = 0; pool < pools.count; pool++) {
        const int dim = pools.values[pool];
        bool *takes_part = allocate((size_t)compared->label_count, sizeof *takes_part);
        int *rivals = allocate((size_t)compared->problem_count, sizeof *rivals);
        int labels = 0;
        for (const run_set *set = compared->sets; set < end; set++)
            if (dim == 0 || set->search->dim == dim) {
                labels += !takes_part[set->label];
                takes_part[set->label] = true;
                rivals[set->problem]++;
            }
        for (run_set *set = compared->sets; set < end; set++)
            if (rivals[set->problem] > 0)
                set->is_common = rivals[set->problem] == labels;
    }
}

comparison compare_folders(const folder_list *folders)
{
    comparison compared = {.sets = allocate(1, sizeof(run_set))};
    for (const saved_folder *folder = folders->items; folder < folders->items + folders->count;
         folder++)
        for (const saved_run *run = folder->runs; run < folder->runs + folder->run_count; run++)
            add_run(set_of(&compared, folder, run->of), run);
    join_parts(&compared);
    assign_labels(&compared);
    qsort(compared.sets, (size_t)compared.set_count, sizeof *compared.sets, by_problem_and_label);
    mark_common_sets(&compared);
    return compared;
}

static bool is_listed(const count_list *list, int value)
{
    for (int i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return true;
    return false;
}

static void keep_problems(comparison *compared, const bool *chosen, const count_list *dims)
{
    const int count = compared->set_count;
    compared->set_count = compared->problem_count = 0;
    for (int i = 0, last_kept = -1; i < count; i++) {
        run_set set = compared->sets[i];
        if (!chosen[set.problem] || (dims->count > 0 && !is_listed(dims, set.search->dim)))
            continue;
        if (set.problem != last_kept)
            compared->problems[compared->problem_count++] = compared->problems[set.problem];
        last_kept = set.problem;
        set.problem = compared->problem_count - 1;
        compared->sets[compared->set_count++] = set;
    }
    mark_common_sets(compared);
}

exit_status narrow_comparison(const arguments *args, comparison *compared)
{
    if (!given(args, FLAG_PROBLEMS) && !given(args, FLAG_DIM))
        return DONE;
    if (compared->problem_count == 0)
        return refuse("--problems and --dim choose among searches, and there are none");
    const throng_list names = {allocate((size_t)compared->problem_count, sizeof(char *)),
                               compared->problem_count};
    for (int i = 0; i < names.count; i++)
        names.items[i] = compared->problems[i]->group;
    bool *chosen = NULL;
    count_list dims;
    TRY(select_problems(args, &names, &chosen));
    TRY(select_dims(args, &dims));
    keep_problems(compared, chosen, &dims);
    return compared->set_count ? DONE
                               : refuse("no such problem has --dim %s", given(args, FLAG_DIM));
}

static int by_rising_count(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

count_list pools_of(const comparison *compared)
{
    count_list dims = {allocate((size_t)compared->problem_count, sizeof(int)), 0};
    int groups = 0;
    for (int i = 0; i < compared->problem_count; i++) {
        const saved_search *problem = compared->problems[i];
        if (!is_listed(&dims, problem->dim))
            dims.values[dims.count++] = problem->dim;
        int first = 0;
        while (!same_text(compared->problems[first]->group, problem->group))
            first++;
        groups += first == i;
    }
    qsort(dims.values, (size_t)dims.count, sizeof *dims.values, by_rising_count);
    if (groups * dims.count != compared->problem_count) {
        dims.values[0] = 0;
        dims.count = 1;
    }
    return dims;
}

bool is_in_pool(const run_set *set, int pool)
{
    return set->is_common && (pool == 0 || set->search->dim == pool);
}
