#include "affine.h"

#include <math.h>
#include <stdlib.h>

/* Within these, no sum overflows, and unsigned arithmetic cannot wrap two indices onto one. */
static const double largest_factor = 0x1p30;
static const double largest_constant = 0x1p40;

affine new_symbol(symbol_table *symbols)
{
    return (affine){.count = 1, .terms = {{symbols->count++, 1}}};
}

bool new_ranged_symbol(symbol_table *symbols, double last, affine *symbol)
{
    struct symbol_range *ranges =
        reallocarray(symbols->ranges, (size_t)symbols->range_count + 1, sizeof *ranges);
    if (!ranges)
        return false;
    symbols->ranges = ranges;
    ranges[symbols->range_count++] = (struct symbol_range){symbols->count, last};
    *symbol = new_symbol(symbols);
    return true;
}

affine affine_sum(symbol_table *symbols, affine a, int64_t factor, affine b)
{
    if (fabs((double)a.constant) + fabs((double)factor * (double)b.constant) > largest_constant)
        return new_symbol(symbols);
    a.constant += factor * b.constant;
    for (int i = 0; i < b.count && factor != 0; i++) {
        int place = 0;
        while (place < a.count && a.terms[place].symbol != b.terms[i].symbol)
            place++;
        const double sum =
            (place < a.count ? a.terms[place].factor : 0) + (double)factor * b.terms[i].factor;
        if (place == MOST_TERMS || fabs(sum) > largest_factor)
            return new_symbol(symbols);
        a.count += place == a.count;
        a.terms[place].symbol = b.terms[i].symbol;
        a.terms[place].factor = (int32_t)sum;
        if (sum == 0)
            a.terms[place] = a.terms[--a.count];
    }
    return a;
}

int64_t factor_of(affine number, int symbol)
{
    for (int i = 0; i < number.count; i++)
        if (number.terms[i].symbol == symbol)
            return number.terms[i].factor;
    return 0;
}

affine affine_part(affine number, int first, int end)
{
    affine part = {0};
    for (int i = 0; i < number.count; i++)
        if (number.terms[i].symbol >= first && number.terms[i].symbol < end)
            part.terms[part.count++] = number.terms[i];
    return part;
}

bool same_affine(affine a, affine b)
{
    bool same = a.constant == b.constant && a.count == b.count;
    for (int i = 0; same && i < a.count; i++)
        same = factor_of(b, a.terms[i].symbol) == a.terms[i].factor;
    return same;
}

static int by_symbol(const void *symbol, const void *range)
{
    return *(const int *)symbol - ((const struct symbol_range *)range)->symbol;
}

interval range_of(const symbol_table *symbols, affine number)
{
    interval range = {(double)number.constant, (double)number.constant};
    for (int i = 0; i < number.count; i++) {
        const struct symbol_range *own =
            symbols->range_count == 0
                ? NULL
                : bsearch(&number.terms[i].symbol, symbols->ranges, (size_t)symbols->range_count,
                          sizeof *own, by_symbol);
        if (!own)
            return (interval){-INFINITY, INFINITY};
        *(number.terms[i].factor < 0 ? &range.low : &range.high) +=
            number.terms[i].factor * own->last;
    }
    return range;
}
