/* Times the tests' reference on a QAPLIB file. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../../tests/algorithms/taillard.h"

enum { MOVES = 30000, LARGEST = 256 };

static int64_t next_number(void)
{
    char word[32];
    if (scanf("%31s", word) != 1)
        exit(2);
    return strtoll(word, NULL, 10);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int tenure(int n)
{
    const double u = drand48();
    return (int)(8 * n * u * u * u);
}

int main(int argc, char **argv)
{
    if (argc != 2 || !freopen(argv[1], "r", stdin))
        return 2;
    static int64_t matrices[2 * LARGEST * LARGEST];
    int start[LARGEST];
    const int n = (int)next_number();
    if (n < 2 || n > LARGEST)
        return 2;
    for (int i = 0; i < 2 * n * n; i++)
        matrices[i] = next_number();
    for (int i = 0; i < n; i++)
        start[i] = i;

    taillard search = taillard_begin(n, matrices, matrices + n * n, start);
    const double began = now();
    for (int r = 0, s = 0; search.t < MOVES && taillard_choose(&search, &r, &s);)
        taillard_move(&search, r, s, tenure(n), tenure(n));
    printf("{\"best_value\": %" PRId64 ", \"evaluations\": %" PRId64 ", \"seconds\": %.9g}\n",
           search.best_cost, search.t, now() - began);
    taillard_end(&search);
    return 0;
}
