/* The user's starts. They take the places of a run's first candidates, over as many generations as
 * that needs. A migrant, which is another island's best point, later does the same for one. */
#ifndef THRONG_KERNEL_STARTS_H
#define THRONG_KERNEL_STARTS_H

#include <throng/method.h>

THRONG_FUNCTION int throng_start_count(const throng_search *search)
{
    return throng_has_starts(search) ? search->rules_->start_count : 0;
}

/* By earlier generations. */
THRONG_FUNCTION int throng_starts_taken(const throng_search *search)
{
    const int count = throng_start_count(search);
    if (search->generation >= count)
        return count;
    const int64_t candidates = search->run_->evaluations / search->rules_->rounds;
    return candidates < count ? (int)candidates : count;
}

THRONG_FUNCTION int throng_starts_left(const throng_search *search)
{
    return throng_has_starts(search) ? throng_start_count(search) - throng_starts_taken(search) : 0;
}

/* NULL if there are none. */
THRONG_FUNCTION const throng_real *throng_start_point(const throng_search *search, int index)
{
    return throng_has_starts(search) ? search->start_ + (size_t)index * (size_t)search->dim : NULL;
}

THRONG_FUNCTION bool throng_has_migrant_in(const throng_search *search, int64_t generation)
{
    return throng_takes_migrants(search) && generation > 0 &&
           generation == search->rules_->migrant_generation;
}

THRONG_FUNCTION bool throng_is_migrant(const throng_search *search, int candidate)
{
    return candidate == 0 && throng_has_migrant_in(search, search->generation);
}

THRONG_FUNCTION const throng_real *throng_migrant_point(const throng_search *search)
{
    return search->start_ + (size_t)throng_start_count(search) * (size_t)search->dim;
}

#endif
