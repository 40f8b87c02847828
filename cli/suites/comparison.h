/* Sorts the runs of some folders by problem and by algorithm, pooling a suite's instances. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include "../base/flags.h"
#include "../folders/saved_results.h"

/* One algorithm's runs on one problem. */
typedef struct run_set {
    const saved_folder *folder; /* of the first of them, as is the search */
    const saved_search *search;
    int problem, label;
    bool is_common; /* every algorithm in its pool has runs on its problem */
    const saved_run **runs;
    int run_count; /* at least one */
} run_set;

typedef struct comparison {
    const saved_search **problems; /* the first search on each */
    int problem_count;
    const char **labels;
    int label_count;
    run_set *sets; /* by problem, and then by label */
    int set_count;
} comparison;

/* It refers to the folders. */
comparison compare_folders(const folder_list *folders);
void assign_labels(comparison *compared); /* a step of the first, in set_labels.c */

/* Drops the problems that --problems and --dim leave out. The labels keep their numbers. */
exit_status narrow_comparison(const arguments *args, comparison *compared);

/* Refuses folders whose errors have different origins, and mentions what makes them unequal. */
exit_status check_comparison(const folder_list *folders, const comparison *compared);
/* A note if hypervolumes on one problem cannot be compared. */
void mention_unlike_scales(const comparison *compared);

/* Problems are pooled by dimension if each comes in every dimension, and else all together. Gives
 * each pool's dimension in rising order, or just a 0. */
count_list pools_of(const comparison *compared);
/* Only common problems count, or an algorithm could gain by skipping hard ones. */
bool is_in_pool(const run_set *set, int pool);

#endif
