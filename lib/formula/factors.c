#include <stdlib.h>
#include <string.h>

#include "tabulated.h"

enum { MOST_FACTORS = 1024 };

/* A variable, and the step that is applied to it: another THRONG_STEP_VARIABLE stands for none. */
typedef struct factor {
    throng_operation operation;
    int index, variable;
} factor;

typedef struct factor_set {
    factor items[MOST_FACTORS]; /* in order */
    int count;
} factor_set;

static bool is_applied(factor of)
{
    return of.operation != THRONG_STEP_VARIABLE;
}

/* At a variable's step. */
static factor factor_at(const throng_formula *of, int at)
{
    const throng_formula_step *next = at + 1 < of->count ? &of->steps[at + 1] : NULL;
    if (next && throng_operand_count(next) == 1 && next->operation != THRONG_STEP_NEGATE)
        return (factor){next->operation, next->index, of->steps[at].index};
    return (factor){THRONG_STEP_VARIABLE, 0, of->steps[at].index};
}

static bool comes_before(factor a, factor b)
{
    if (a.operation != b.operation)
        return a.operation < b.operation;
    return a.index != b.index ? a.index < b.index : a.variable < b.variable;
}

/* Where it is, or would go. */
static int place_of(const factor_set *set, factor wanted)
{
    int low = 0;
    for (int high = set->count; low < high;) {
        const int middle = (low + high) / 2;
        if (comes_before(set->items[middle], wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* False if it does not fit. */
static bool add_factor(factor_set *set, factor added)
{
    const int place = place_of(set, added);
    if (place < set->count && !comes_before(added, set->items[place]))
        return true;
    if (set->count == MOST_FACTORS)
        return false;
    memmove(set->items + place + 1, set->items + place,
            (size_t)(set->count++ - place) * sizeof added);
    set->items[place] = added;
    return true;
}

/* Whether they are worth keeping. */
static bool collect_factors(const throng_formula_list *formulas, factor_set *set)
{
    for (const throng_formula *of = formulas->items; of < formulas->items + formulas->count; of++)
        for (int at = 0; at < of->count; at++)
            if (of->steps[at].operation == THRONG_STEP_VARIABLE &&
                !add_factor(set, factor_at(of, at)))
                return false;
    return set->count > 0 && is_applied(set->items[set->count - 1]);
}

static bool spell_factor(factor of, throng_formula *out)
{
    *out = (throng_formula){calloc(2, sizeof *out->steps), 1 + is_applied(of), false};
    if (!out->steps)
        return false;
    out->steps[0] = (throng_formula_step){THRONG_STEP_VARIABLE, of.variable, 0};
    out->steps[1] = (throng_formula_step){of.operation, of.index, 0};
    return true;
}

static bool rewrite(const factor_set *set, const throng_formula *of, throng_formula *out)
{
    *out = (throng_formula){calloc((size_t)of->count, sizeof *out->steps), 0, of->is_equality};
    for (int at = 0; out->steps && at < of->count; at++) {
        throng_formula_step *step = &out->steps[out->count++];
        *step = of->steps[at];
        if (step->operation != THRONG_STEP_VARIABLE)
            continue;
        const factor own = factor_at(of, at);
        step->index = place_of(set, own);
        at += is_applied(own);
    }
    return out->steps != NULL;
}

bool factor_formulas(const throng_formula_list *formulas, throng_formula_list *factors,
                     throng_formula_list *rewritten)
{
    *factors = *rewritten = (throng_formula_list){0};
    factor_set set = {.count = 0};
    if (!collect_factors(formulas, &set))
        return true;
    factors->items = calloc((size_t)set.count, sizeof *factors->items);
    rewritten->items = calloc((size_t)formulas->count, sizeof *rewritten->items);
    bool is_whole = factors->items && rewritten->items;
    for (int i = 0; is_whole && i < set.count; i++)
        is_whole = spell_factor(set.items[i], &factors->items[factors->count++]);
    for (int i = 0; is_whole && i < formulas->count; i++)
        is_whole = rewrite(&set, &formulas->items[i], &rewritten->items[rewritten->count++]);
    return is_whole;
}
