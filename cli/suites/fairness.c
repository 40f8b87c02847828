/* Whether the runs of several folders can be ranked together. */
#include <math.h>

#include "../base/text.h"
#include "comparison.h"

static exit_status check_distinct(const folder_list *folders)
{
    for (int i = 0; i < folders->count; i++)
        for (int k = 0; k < i; k++)
            if (json_equal(folders->items[i].manifest, folders->items[k].manifest) &&
                folders->items[i].runs->seconds == folders->items[k].runs->seconds)
                return refuse("%s and %s hold the very same runs", folders->items[k].path,
                              folders->items[i].path);
    return DONE;
}

static bool same_limits(const run_set *a, const run_set *b)
{
    static const char *const limits[] = {"evals", "time", "front_size"};
    bool same = a->run_count == b->run_count;
    for (int i = 0; i < COUNT_OF(limits); i++)
        same &= same_text(text_at(a->search->options, limits[i]),
                          text_at(b->search->options, limits[i]));
    return same;
}

/* A hypervolume is on its own front's scale, unless a true front or the user has fixed one. */
static bool same_scale(const run_set *a, const run_set *b)
{
    if (a->search->ideal || b->search->ideal)
        return json_equal(a->search->ideal, b->search->ideal) &&
               json_equal(a->search->nadir, b->search->nadir);
    return a->search->objective_count == 0 || !isnan(a->search->optimum) ||
           !isnan(a->runs[0]->igd_plus);
}

void mention_unlike_scales(const comparison *compared)
{
    for (const run_set *set = compared->sets + 1; set < compared->sets + compared->set_count; set++)
        if (set[-1].problem == set->problem && !same_scale(set - 1, set)) {
            complain("the hypervolumes of %s and %s are on different scales; solve with the same "
                     "--ideal and --nadir to compare them",
                     set[-1].folder->path, set->folder->path);
            return;
        }
}

exit_status check_comparison(const folder_list *folders, const comparison *compared)
{
    TRY(check_distinct(folders));
    int uncommon = 0;
    const run_set *unequal = NULL;
    for (const run_set *set = compared->sets; set < compared->sets + compared->set_count; set++) {
        const bool is_first = set == compared->sets || set[-1].problem != set->problem;
        uncommon += is_first && set->search->label && !set->is_common;
        if (is_first || set[-1].folder == set->folder || !set->search->label)
            continue;
        if (set->search->is_relative && set->search->optimum != set[-1].search->optimum)
            return refuse("%s and %s have different best known values for %s", set[-1].folder->path,
                          set->folder->path, set->search->group);
        unequal = unequal || same_limits(set, set - 1) ? unequal : set;
    }
    if (uncommon > 0)
        complain("%d problems are left out of the overall figures, since some algorithm has no "
                 "runs on them",
                 uncommon);
    if (unequal)
        complain("%s and %s differ in their budgets or numbers of runs, as on %s",
                 compared->labels[unequal[-1].label], compared->labels[unequal->label],
                 unequal->search->group);
    return DONE;
}
