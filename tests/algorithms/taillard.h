/* Robust tabu search as a direct transcription of Taillard's formulas: the reference for `tabu`'s
 * moves and for its speed. */
#ifndef THRONG_TESTS_TAILLARD_H
#define THRONG_TESTS_TAILLARD_H

#include <stdint.h>

typedef struct taillard {
    int n;
    const int64_t *a, *b;
    int *p, *best;
    int64_t cost, best_cost;
    int64_t t;       /* the moves made */
    int64_t *deltas; /* [i][j] for i < j */
    int64_t *tabu;   /* [item][place] */
} taillard;

int64_t taillard_cost(int n, const int64_t *a, const int64_t *b, const int *p);

/* It keeps the matrices, and aborts without memory. */
taillard taillard_begin(int n, const int64_t *a, const int64_t *b, const int *start);
void taillard_end(taillard *search);

/* The swap r < s to make next. Returns 0 if none is allowed. */
int taillard_choose(const taillard *search, int *r, int *s);
void taillard_move(taillard *search, int r, int s, int r_tenure, int s_tenure);

#endif
