/* Names sets of runs: by a suite's own label, or the algorithm and whatever tells a set from its
 * rivals. */
#include <string.h>

#include "../base/text.h"
#include "comparison.h"

static bool are_rivals(const run_set *a, const run_set *b)
{
    return a != b && a->problem == b->problem &&
           same_text(a->search->algorithm, b->search->algorithm);
}

static bool sets_apart(const comparison *compared, const run_set *set, const char *option)
{
    if (strcmp(option, "threads") == 0 || strcmp(option, "device") == 0) /* they change no result */
        return false;
    for (const run_set *other = compared->sets; other < compared->sets + compared->set_count;
         other++)
        if (are_rivals(set, other) && !json_equal(json_object_get(set->search->options, option),
                                                  json_object_get(other->search->options, option)))
            return true;
    return false;
}

static const char *describe_settings(const comparison *compared, const run_set *set)
{
    if (set->search->label)
        return set->search->label;
    const char *label = set->search->algorithm;
    const char *option = NULL;
    json_t *value = NULL;
    json_object_foreach (set->search->options, option, value)
        if (json_is_string(value) && sets_apart(compared, set, option))
            label = format_text("%s %s=%s", label, option, json_string_value(value));
    return label;
}

static int number_label(comparison *compared, const char *label)
{
    for (int i = 0; i < compared->label_count; i++)
        if (strcmp(compared->labels[i], label) == 0)
            return i;
    compared->labels = grow(compared->labels, compared->label_count, sizeof label);
    compared->labels[compared->label_count] = label;
    return compared->label_count++;
}

/* Where two folders have the same words for one problem, they are named on all problems. */
void assign_labels(comparison *compared)
{
    run_set *sets = compared->sets;
    const int count = compared->set_count;
    const char **words = allocate((size_t)count, sizeof *words);
    bool *has_twin = allocate((size_t)count, sizeof *has_twin);
    for (int i = 0; i < count; i++) {
        words[i] = describe_settings(compared, &sets[i]);
        for (int k = 0; k < i; k++)
            if (sets[k].problem == sets[i].problem && strcmp(words[k], words[i]) == 0)
                has_twin[i] = has_twin[k] = true;
    }
    for (int i = 0; i < count; i++) {
        bool names_folder = false;
        for (int k = 0; k < count && !names_folder; k++)
            names_folder =
                has_twin[k] && sets[k].folder == sets[i].folder && strcmp(words[k], words[i]) == 0;
        sets[i].label = number_label(
            compared,
            names_folder ? format_text("%s (%s)", words[i], sets[i].folder->path) : words[i]);
    }
}
