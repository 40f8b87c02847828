#include "taillard.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define A(i, j) (search->a[(i)*search->n + (j)])
#define B(i, j) (search->b[search->p[i] * search->n + search->p[j]])

int64_t taillard_cost(int n, const int64_t *a, const int64_t *b, const int *p)
{
    int64_t cost = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            cost += a[i * n + j] * b[p[i] * n + p[j]];
    return cost;
}

static int64_t whole_delta(const taillard *search, int i, int j)
{
    int64_t delta =
        (A(i, i) - A(j, j)) * (B(j, j) - B(i, i)) + (A(i, j) - A(j, i)) * (B(j, i) - B(i, j));
    for (int k = 0; k < search->n; k++)
        if (k != i && k != j)
            delta += (A(k, i) - A(k, j)) * (B(k, j) - B(k, i)) +
                     (A(i, k) - A(j, k)) * (B(j, k) - B(i, k));
    return delta;
}

/* After the swap of r and s, for a pair that has neither. */
static int64_t delta_change(const taillard *search, int i, int j, int r, int s)
{
    return (A(r, i) - A(r, j) + A(s, j) - A(s, i)) * (B(s, i) - B(s, j) + B(r, j) - B(r, i)) +
           (A(i, r) - A(j, r) + A(j, s) - A(i, s)) * (B(i, s) - B(j, s) + B(j, r) - B(i, r));
}

taillard taillard_begin(int n, const int64_t *a, const int64_t *b, const int *start)
{
    const size_t size = (size_t)n;
    taillard search = {.n = n,
                       .a = a,
                       .b = b,
                       .p = calloc(size, sizeof(int)),
                       .best = calloc(size, sizeof(int)),
                       .deltas = calloc(size * size, sizeof(int64_t)),
                       .tabu = calloc(size * size, sizeof(int64_t))};
    if (!search.p || !search.best || !search.deltas || !search.tabu)
        abort();
    memcpy(search.p, start, size * sizeof *start);
    memcpy(search.best, start, size * sizeof *start);
    search.cost = search.best_cost = taillard_cost(n, a, b, start);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            search.deltas[i * n + j] = i < j ? whole_delta(&search, i, j) : 0;
            search.tabu[i * n + j] = -(n * i + j);
        }
    }
    return search;
}

void taillard_end(taillard *search)
{
    free(search->p);
    free(search->best);
    free(search->deltas);
    free(search->tabu);
}

int taillard_choose(const taillard *search, int *r, int *s)
{
    const int n = search->n;
    const int64_t t = search->t + 1;
    int priority = 0; /* of the best so far: 1 if it is allowed, 2 if it is aspired */
    int64_t least = 0;
    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            const int64_t delta = search->deltas[i * n + j];
            const int64_t forth = search->tabu[i * n + search->p[j]];
            const int64_t back = search->tabu[j * n + search->p[i]];
            const int64_t earlier = forth < back ? forth : back;
            const bool aspired =
                search->cost + delta < search->best_cost || earlier < t - 5 * n * n;
            const int own = aspired ? 2 : earlier < t;
            if (own > priority || (own == priority && delta < least)) {
                priority = own;
                least = delta;
                *r = i;
                *s = j;
            }
        }
    }
    return priority;
}

void taillard_move(taillard *search, int r, int s, int r_tenure, int s_tenure)
{
    const int n = search->n;
    int *p = search->p;
    search->t++;
    search->tabu[r * n + p[r]] = search->t + r_tenure;
    search->tabu[s * n + p[s]] = search->t + s_tenure;
    const int held = p[r];
    p[r] = p[s];
    p[s] = held;
    search->cost += search->deltas[r * n + s];
    if (search->cost < search->best_cost) {
        search->best_cost = search->cost;
        memcpy(search->best, p, (size_t)n * sizeof *p);
    }
    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            if (i == r || i == s || j == r || j == s)
                search->deltas[i * n + j] = whole_delta(search, i, j);
            else
                search->deltas[i * n + j] += delta_change(search, i, j, r, s);
        }
    }
}
