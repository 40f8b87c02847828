/* Particle swarm optimisation: Standard PSO 2006 with synchronous updates and straight moves.
 *
 * A particle has three rows, which take turns to hold its position, its previous position and its
 * best point. The velocity is the difference of the first two, and an improvement just makes the
 * position's row the best one. So a generation writes one row per particle, and never a best one,
 * which neighbours may be reading.
 */
#ifndef PSO_KERNEL_H
#define PSO_KERNEL_H

#include <throng/method.h>

enum {
    PSO_TOPOLOGY,
    PSO_INERTIA,
    PSO_COGNITIVE,
    PSO_SOCIAL,
    PSO_INFORMANTS,
    PSO_RESTART,
    PSO_STRAIGHT
};
enum { PSO_GLOBAL, PSO_RING, PSO_RANDOM };
enum { PSO_POINTS, PSO_PARTICLES };
enum { PSO_SLOTS = 3 };

typedef struct __attribute__((aligned(16))) pso_particle {
    double best_cost;
    int best_row; /* of PSO_POINTS */
    unsigned short position_slot, previous_slot;
} pso_particle;

typedef struct pso_swarm {
    double best_cost;         /* since the last restart */
    int64_t idle;             /* generations since that improved */
    int64_t links_generation; /* whose random numbers the informants are drawn from */
    int leader;
} pso_swarm;

/* The particles as a generation finds them. It writes the next generation's. */
THRONG_FUNCTION pso_particle *pso_particles(const throng_search *search, int64_t generation)
{
    return (pso_particle *)throng_state(search, PSO_PARTICLES) +
           (generation & 1) * search->population;
}

THRONG_FUNCTION pso_particle pso_better(pso_particle held, pso_particle other)
{
    return other.best_cost < held.best_cost ? other : held;
}

/* In the standard each particle informs K others at random. Seen from the receiving end, as
 * parallel code needs it, that is a binomial number of informants, chosen uniformly. We draw the
 * number from the binomial's Poisson limit, by inverting its distribution. */
THRONG_FUNCTION int pso_informant_count(int mean, uint32_t word)
{
    float probability = 1;
    for (int k = 0; k < mean; k++)
        probability *= 0.36787944F; /* 1 / e */
    float left = (float)(int)(word >> 9) * 0x1p-23F - probability;
    int count = 0;
    while (left > 0 && count < 4 * mean + 8) {
        probability *= (float)mean / (float)++count;
        left -= probability;
    }
    return count;
}

THRONG_FUNCTION pso_particle pso_best_informant(const throng_search *search, int candidate,
                                                int64_t links_generation)
{
    const pso_particle *particles = pso_particles(search, search->generation);
    pso_particle best = particles[candidate];
    throng_words random = throng_random(search, links_generation, candidate, 0);
    const int count =
        pso_informant_count((int)throng_number(search, PSO_INFORMANTS), random.word[0]);
    for (int k = 1; k <= count; k++) {
        if (k % 4 == 0)
            random = throng_random(search, links_generation, candidate, k / 4);
        const uint32_t word = k & 2 ? (k & 1 ? random.word[3] : random.word[2])
                                    : (k & 1 ? random.word[1] : random.word[0]);
        best = pso_better(best, particles[throng_below(word, search->population)]);
    }
    return best;
}

/* The best particle that the candidate knows of, itself included. */
THRONG_FUNCTION pso_particle pso_guide(const throng_search *search, int candidate)
{
    const pso_swarm *swarm = (const pso_swarm *)throng_variables(search);
    const pso_particle *particles = pso_particles(search, search->generation);
    const int last = search->population - 1;
    switch (throng_choice(search, PSO_TOPOLOGY)) {
    case PSO_GLOBAL:
        return particles[swarm->leader];
    case PSO_RING:
        return pso_better(
            pso_better(particles[candidate], particles[candidate > 0 ? candidate - 1 : last]),
            particles[candidate < last ? candidate + 1 : 0]);
    default:
        return pso_best_informant(search, candidate, swarm->links_generation);
    }
}

THRONG_FUNCTION int pso_row(const throng_search *search, int candidate, int slot)
{
    return slot * search->population + candidate;
}

THRONG_FUNCTION throng_real *pso_point(const throng_search *search, int candidate, int slot)
{
    return throng_row(search, PSO_POINTS, pso_row(search, candidate, slot));
}

/* The first velocity leads halfway to another random point. */
THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    throng_real *previous = pso_point(search, candidate, 0);
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) {
        const throng_real here = throng_anywhere(search, d, throng_noise_word(&noise, d, 0));
        const throng_real there = throng_anywhere(search, d, throng_noise_word(&noise, d, 1));
        x[d] = here;
        previous[d] = here - (there - here) / 2;
    }
}

/* Three shares of 10 bits from a hash. A Philox block would cost as much as several coordinates. */
THRONG_FUNCTION uint32_t pso_move_word(const throng_search *search, int candidate)
{
    uint32_t word = (uint32_t)candidate * 0x6A09E667U + (uint32_t)search->generation * 0xBB67AE85U;
    word = (word ^ word >> 16) * 0x85EBCA6BU;
    return (word ^ word >> 13) * 0xC2B2AE35U;
}

/* The standard draws each coordinate's pulls by themselves, which scatters a move along the axes.
 * A straight move has the same ones throughout, and so can follow a valley in any direction. But it
 * stays in the span of the swarm's points, so it takes few variables, and more particles. */
THRONG_FUNCTION bool pso_moves_straight(const throng_search *search, uint32_t word)
{
    enum { ENOUGH = 40 };
    const float crowding =
        (float)search->dim / (float)(search->population < ENOUGH ? search->population : ENOUGH);
    const float room = 1024 * (1 - 2 * crowding * crowding);
    return room > 0 && (float)(int)(word >> 22) < room * (float)throng_number(search, PSO_STRAIGHT);
}

/* A pull on a coordinate is `least` plus a uniform share of `range`. */
typedef struct pso_pull {
    throng_real least, range;
} pso_pull;

THRONG_FUNCTION pso_pull pso_pull_of(const throng_search *search, int option, bool straight,
                                     uint32_t word)
{
    const throng_real greatest = (throng_real)throng_number(search, option);
    const pso_pull pull = {straight ? greatest * throng_uniform(word) : 0, straight ? 0 : greatest};
    return pull;
}

THRONG_FUNCTION throng_real pso_strength(pso_pull pull, uint32_t word)
{
    return throng_fma(pull.range, throng_uniform(word), pull.least);
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const pso_particle self = pso_particles(search, search->generation)[candidate];
    const throng_real *position = pso_point(search, candidate, self.position_slot);
    const throng_real *previous = pso_point(search, candidate, self.previous_slot);
    const throng_real *own_best = throng_row(search, PSO_POINTS, self.best_row);
    const throng_real *guide =
        throng_row(search, PSO_POINTS, pso_guide(search, candidate).best_row);
    const throng_real inertia = (throng_real)throng_number(search, PSO_INERTIA);
    const uint32_t word = pso_move_word(search, candidate);
    const bool straight = pso_moves_straight(search, word);
    const pso_pull cognitive = pso_pull_of(search, PSO_COGNITIVE, straight, word << 10);
    const pso_pull social = pso_pull_of(search, PSO_SOCIAL, straight, word << 20);
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) {
        const throng_real here = position[d];
        const throng_real last_step = here - previous[d];
        const bool at_wall = (here == throng_lower(search, d)) | (here == throng_upper(search, d));
        const throng_real kept = at_wall ? 0 : inertia * last_step;
        const throng_real own_pull = pso_strength(cognitive, throng_noise_word(&noise, d, 0));
        const throng_real guide_pull = pso_strength(social, throng_noise_word(&noise, d, 1));
        x[d] = here + throng_fma(guide_pull, throng_gather(search, guide, d) - here,
                                 throng_fma(own_pull, own_best[d] - here, kept));
    }
}

/* A slot that holds neither the position nor the best point. */
THRONG_FUNCTION int pso_free_slot(const throng_search *search, int candidate, pso_particle self)
{
    const bool previous_is_best = self.best_row == pso_row(search, candidate, self.previous_slot);
    return previous_is_best ? 0 + 1 + 2 - self.position_slot - self.previous_slot
                            : self.previous_slot;
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    const bool fresh = search->age == 0;
    pso_particle self = pso_particles(search, search->generation)[candidate];
    const int slot = fresh ? 1 : pso_free_slot(search, candidate, self);
    self.previous_slot = fresh ? 0 : self.position_slot;
    self.position_slot = (unsigned short)slot;
    if (fresh || cost < self.best_cost) {
        self.best_cost = cost;
        self.best_row = pso_row(search, candidate, slot);
    }
    throng_real *position = pso_point(search, candidate, slot);
    THRONG_EACH_COORDINATE (d, search)
        position[d] = x[d];
    if (THRONG_TEAM_LEADER)
        pso_particles(search, search->generation + 1)[candidate] = self;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    pso_swarm *swarm = (pso_swarm *)throng_variables(search);
    if (search->age == 0 || cost < swarm->best_cost) {
        swarm->best_cost = cost;
        swarm->leader = candidate;
        swarm->idle = 0;
        return false;
    }
    swarm->links_generation = search->generation; /* the links led nowhere: draw new ones */
    return ++swarm->idle == (int64_t)throng_number(search, PSO_RESTART);
}

#endif
