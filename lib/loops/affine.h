/* Whole numbers as a constant plus multiples of symbols. What has no such form is a new symbol. */
#ifndef THRONG_LIB_LOOPS_AFFINE_H
#define THRONG_LIB_LOOPS_AFFINE_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_TERMS = 5 };

typedef struct affine {
    int64_t constant;
    int count;
    struct {
        int symbol;
        int32_t factor;
    } terms[MOST_TERMS];
} affine;

/* Its ends may be infinite. */
typedef struct interval {
    double low, high;
} interval;

/* Symbols are numbered as they arise, so one from before a loop is the same in all its iterations.
 * Only those that count iterations have a range. */
typedef struct symbol_table {
    int count;
    struct symbol_range {
        int symbol;
        double last;
    } * ranges;
    int range_count;
} symbol_table;

static inline affine affine_constant(int64_t constant)
{
    return (affine){.constant = constant};
}

static inline bool is_constant(affine number)
{
    return number.count == 0;
}

affine new_symbol(symbol_table *symbols);
/* One from 0 to `last`. False without memory. */
bool new_ranged_symbol(symbol_table *symbols, double last, affine *symbol);

/* a + factor * b. */
affine affine_sum(symbol_table *symbols, affine a, int64_t factor, affine b);
int64_t factor_of(affine number, int symbol);
/* The terms whose symbols are from `first` up to `end`, without the constant. */
affine affine_part(affine number, int first, int end);
bool same_affine(affine a, affine b);
interval range_of(const symbol_table *symbols, affine number);

#endif
