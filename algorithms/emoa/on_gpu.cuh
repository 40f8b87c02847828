/* A generation that stays on a GPU. The stage of survival has ordered the slots: the parents, and
 * then those that the children take. */
#include <throng/method.h>

THRONG_FUNCTION int slot_at(const throng_search *search, int place)
{
    return ((const int32_t *)throng_state(search, EMOA_ORDER))[place];
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate)
        x[d] = throng_anywhere(search, d, throng_noise_word(&noise, d, 0));
}

/* NSGA-II's parents are in order of merit, so a tournament goes to the lower place. */
THRONG_FUNCTION const throng_real *pick_parent(const throng_search *search, uint32_t word,
                                               uint32_t rival)
{
    const bool competes = throng_constant(search, EMOA_IS_NSGA) &&
                          throng_constant(search, EMOA_RULE) == THRONG_BY_CROWDING;
    const int place = throng_below(competes && rival < word ? rival : word, search->population);
    return throng_row(search, EMOA_POINTS, slot_at(search, place));
}

/* Two neighbouring candidates are the children of one crossover. */
THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const double *costs = (const double *)throng_state(search, EMOA_COSTS);
    if (costs[(size_t)slot_at(search, 0) * throng_constant(search, EMOA_OBJECTIVES)] == INFINITY)
        return throng_start(search, candidate, x); /* no parent is valid */
    const bool is_nsga = throng_constant(search, EMOA_IS_NSGA);
    const int pair = candidate / 2;
    const int side = candidate % 2;
    const throng_words picks = throng_random(search, search->generation, pair, 0);
    const throng_real *parents[] = {pick_parent(search, picks.word[0], picks.word[1]),
                                    pick_parent(search, picks.word[2], picks.word[3])};
    const throng_real *own = side ? parents[1] : parents[0];
    const throng_real *other = side ? parents[0] : parents[1];
    const bool crosses =
        throng_uniform(throng_random(search, search->generation, pair, 1).word[0]) <
        (is_nsga ? throng_number(search, NSGA_CROSSOVER) : 1);
    const double crossover_index =
        is_nsga ? throng_number(search, NSGA_CROSSOVER_INDEX) : EMOA_USUAL_INDEX;
    const double mutation_index =
        is_nsga ? throng_number(search, NSGA_MUTATION_INDEX) : EMOA_USUAL_INDEX;
    const double rate = (is_nsga ? throng_number(search, NSGA_MUTATION) : 1) / search->dim;
    THRONG_TEAM_FOR (d, search->dim) {
        const throng_words words = throng_random(search, search->generation, pair, 2 + 2 * d);
        const throng_words more = throng_random(search, search->generation, candidate, 3 + 2 * d);
        const double lower = throng_lower(search, d);
        const double upper = throng_upper(search, d);
        const bool trades = words.word[1] & 1;
        double value = own[d];
        if (crosses && words.word[1] & 2)
            value = bounded_sbx_child(trades ? other[d] : own[d], trades ? own[d] : other[d],
                                      is_nsga ? lower : -INFINITY, is_nsga ? upper : INFINITY,
                                      crossover_index, throng_uniform(words.word[0]));
        if (throng_uniform(more.word[0]) < rate)
            value = bounded_mutation(throng_clamp(value, lower, upper), lower, upper,
                                     mutation_index, throng_uniform(more.word[1]));
        x[d] = value;
    }
}

THRONG_FUNCTION void fill_slot(const throng_search *search, int slot, int candidate,
                               const throng_real *__restrict__ x)
{
    const size_t objectives = throng_constant(search, EMOA_OBJECTIVES);
    throng_real *point = throng_row(search, EMOA_POINTS, slot);
    THRONG_EACH_COORDINATE (d, search)
        point[d] = x[d];
    for (size_t m = 0; THRONG_TEAM_LEADER && m < objectives; m++)
        ((double *)throng_state(search, EMOA_COSTS))[slot * objectives + m] =
            ((const double *)throng_state(search, THRONG_COSTS))[candidate * objectives + m];
}

/* The first generation fills the children's slots too, so that an empty one is never a parent. */
THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    const int place = search->population + candidate;
    fill_slot(search, search->age == 0 ? place : slot_at(search, place), candidate, x);
    if (search->age == 0)
        fill_slot(search, candidate, candidate, x);
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    return false;
}
