/* --pin ITEM=PLACE. */
#include <string.h>

#include "../base/text.h"
#include "problem_parts.h"

/* Labels may hold an equals sign, so each one is tried as the divider. */
static exit_status parse_pin(const problem_input *problem, const char *text, pin *parsed)
{
    const char *place = NULL;
    for (const char *equals = strchr(text, '='); equals; equals = strchr(equals + 1, '=')) {
        char *item = format_text("%.*s", (int)(equals - text), text);
        *parsed = (pin){throng_labels_resolve(throng_problem_items(problem->handle), item),
                        throng_labels_resolve(throng_problem_places(problem->handle), equals + 1)};
        if (parsed->item >= 0 && parsed->place >= 0)
            return DONE;
        if (parsed->item >= 0)
            place = equals + 1;
    }
    if (place)
        return from_library(
            throng_labels_refuse(throng_problem_places(problem->handle), "--pin", "place", place));
    char *item = NULL;
    TRY(split_assignment(FLAG_PIN, text, &item, &place));
    return from_library(
        throng_labels_refuse(throng_problem_items(problem->handle), "--pin", "item", item));
}

static exit_status check_pin(const problem_input *problem, pin added)
{
    char *const *items = throng_problem_items(problem->handle)->texts;
    char *const *places = throng_problem_places(problem->handle)->texts;
    for (int i = 0; i < problem->pin_count; i++) {
        const pin earlier = problem->pins[i];
        if (earlier.item == added.item)
            return refuse("item %s is pinned twice", items[added.item]);
        if (earlier.place == added.place)
            return refuse("items %s and %s are both pinned to place %s", items[earlier.item],
                          items[added.item], places[added.place]);
    }
    const int start = problem->point.count ? (int)problem->point.values[added.item] : added.place;
    if (start != added.place)
        return refuse("item %s is pinned to place %s, but the start has it at place %s",
                      items[added.item], places[added.place], places[start]);
    return DONE;
}

exit_status apply_pins(const arguments *args, problem_input *problem)
{
    const throng_list *texts = &args->values[FLAG_PIN];
    problem->pins = allocate((size_t)texts->count, sizeof *problem->pins);
    for (int i = 0; i < texts->count; i++) {
        pin added = {0};
        TRY(parse_pin(problem, texts->items[i], &added));
        TRY(check_pin(problem, added));
        TRY(from_library(throng_problem_pin(problem->handle, added.item, added.place)));
        problem->pins[problem->pin_count++] = added;
    }
    return DONE;
}
