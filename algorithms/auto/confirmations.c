#include "confirmations.h"

#include <math.h>
#include <string.h>

bool is_same_place(const throng_host_search *search, const double *a, const double *b)
{
    const double share = 1e-3;
    for (int d = 0; d < search->shape->dim; d++) {
        const double range = search->upper[d] - search->lower[d];
        if (fabs(a[d] - b[d]) > share * fmin(range, fmax(fabs(b[d]), 1)))
            return false;
    }
    return true;
}

int count_confirmations(const confirmations *own, const throng_host_search *search,
                        const double *best)
{
    return is_same_place(search, own->point, best) ? own->count : 0;
}

void note_restart(confirmations *own, const throng_host_search *search, const double *end,
                  const double *best)
{
    own->count = count_confirmations(own, search, best) + (end && is_same_place(search, end, best));
    own->restarts++;
    memcpy(own->point, best, (size_t)search->shape->dim * sizeof *best);
}

/* Where many end elsewhere, the function has several basins, and may well have a better one. */
bool do_restarts_agree(const confirmations *own, int count)
{
    const double least_share = 0.7;
    return count + 1 >= least_share * own->restarts;
}

/* 100 restarts miss a basin that is a twentieth of the box once in 170 times. Where they are dear,
 * the usual budget would not pay for many more than the fewest. */
bool is_confirmed(const confirmations *own, int count, double share)
{
    enum { FEWEST = 15, ENOUGH = 100 };
    const bool are_dear = share >= 0.2;
    return do_restarts_agree(own, count) && count >= (are_dear ? FEWEST : ENOUGH);
}
