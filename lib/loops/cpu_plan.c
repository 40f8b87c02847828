/* On the CPU one loop of a nest gets the SIMD lanes, and one, perhaps the same, the threads. */
#include <limits.h>
#include <math.h>

#include "dependence.h"
#include "idioms.h"
#include "lanes.h"

enum { LANES = 8, MOST_UNROLLED = 32, MOST_CHUNKS = 128 };

/* Times, in the study's simple operations. */
static const double time_to_enter_simd = 40;
static const double slowdown_of_jamming = 1.3; /* its variables live in memory */
static const double most_unrolled_work = 400;
static const double time_that_repays_threads = 40000;
static const double time_of_a_chunk = 4000;

/* ---- SIMD ---- */

/* As a second loop does that looks for the place of a minimum. */
static bool seeks_extremum_again(const loop_study *study, const loop_region *loop)
{
    for (const loop_reduction *one = loop->reductions; one; one = one->next)
        EACH_WITHIN (node, study->tree->root) {
            const bool tests_equality = is_operation(node, "==") || is_operation(node, "!=") ||
                                        is_operation(node, "<=") || is_operation(node, ">=");
            if (one->kind >= REDUCE_MIN && tests_equality && !is_within(node, loop->node) &&
                (same_lvalue(study->tree, bare(node->first), one->place->node) ||
                 same_lvalue(study->tree, bare(node->first->next), one->place->node)))
                return true;
        }
    return false;
}

static bool suits_simd(const loop_study *study, loop_region *loop)
{
    const bool needs_exact_bits = seeks_extremum_again(study, loop);
    EACH_REGION_WITHIN (inner, loop)
        if (inner->is_scalar || inner->effect || inner->is_fixed ||
            (inner->approximates && needs_exact_bits))
            return false;
    return true;
}

/* How often its innermost body stands there, once all its loops are written out. */
static double copies_in(const loop_region *region)
{
    double copies = 1;
    EACH_REGION (inner, region)
        copies = fmax(copies, copies_in(inner));
    if (!is_loop(region))
        return copies;
    return region->exact_trips < 0 || region->exit ? INFINITY
                                                   : copies * (double)region->exact_trips;
}

/* Of the loads and stores that take an instruction for each lane. */
static double scattered_time(const loop_study *study, const loop_region *loop)
{
    double time = 0;
    EACH_ACCESS (access, study, loop) {
        if (is_created_in(access->object, loop))
            continue;
        const affine inner = affine_part(access->offset, loop->first_symbol, INT_MAX);
        const double stride = fabs((double)factor_of(inner, loop->iteration));
        if (isfinite(range_of(&study->symbols, inner).high) && stride <= 4.0 * (double)access->size)
            continue;
        double count = 1;
        for (const loop_region *around = access->region; around != loop->parent;
             around = around->parent)
            count *= around->trips;
        time += 2 * count;
    }
    return time;
}

static bool has_own_loops(const loop_region *loop)
{
    EACH_REGION (inner, loop)
        if (is_loop(inner))
            return true;
    return false;
}

/* The last iterations fill half a vector, and then go one by one. */
static double vector_trips(double trips)
{
    const double left = fmod(trips, LANES);
    return floor(trips / LANES) + floor(left / (LANES / 2.0)) + fmod(left, LANES / 2.0);
}

/* Writes out each loop within that has at most `most_work`, or lies in a helper, and jams the rest.
 * Returns whether those can be written out. */
static bool flatten(loop_region *region, const loop_region *frame, double most_work)
{
    bool is_possible = true;
    EACH_REGION (inner, region) {
        const bool can_unroll = copies_in(inner) <= MOST_UNROLLED;
        const bool jams = is_loop(inner) && inner->frame == frame && !region->plan.is_unrolled &&
                          most_work < INFINITY && (inner->work > most_work || !can_unroll);
        inner->plan = (loop_plan){.is_copied = !is_loop(inner),
                                  .is_jammed = jams,
                                  .is_unrolled = is_loop(inner) && !jams};
        is_possible &= flatten(inner, frame, most_work) && (jams || can_unroll);
    }
    return is_possible;
}

/* If that cannot be done, the plans within stay. */
static bool vectorise(loop_study *study, loop_region *loop)
{
    int count = 0;
    EACH_REGION_WITHIN (inner, loop)
        count++;
    loop_plan *before = study_allocate(study, (size_t)count * sizeof *before);
    EACH_REGION_WITHIN (inner, loop)
        before[inner->serial - loop->serial] = inner->plan;
    loop->plan.is_vectorised = true;
    loop->plan.has_strips = has_own_loops(loop) && !has_real_product(loop) &&
                            flatten(loop, loop->frame, most_unrolled_work) && can_jam(study, loop);
    if (loop->plan.has_strips || flatten(loop, loop->frame, INFINITY))
        return true;
    EACH_REGION_WITHIN (inner, loop)
        inner->plan = before[inner->serial - loop->serial];
    return false;
}

/* Returns the region's time on one thread, which `times` keeps. */
static double plan_simd(loop_study *study, loop_region *region, double *times)
{
    double time = region->own_work;
    EACH_REGION (inner, region)
        time += inner->is_fixed ? inner->work : plan_simd(study, inner, times);
    time *= region->trips;
    if (!is_loop(region) || region->obstacle)
        return times[region->serial] = time;

    const double in_simd = region->work / region->trips * vector_trips(region->trips) *
                               (has_own_loops(region) ? slowdown_of_jamming : 1) +
                           scattered_time(study, region) + time_to_enter_simd;
    if (in_simd < time && !suits_simd(study, region))
        region->plan.hindrance =
            "too short for threads, it has a call or a `switch` that SIMD lacks";
    else if (in_simd < time && !vectorise(study, region))
        region->plan.hindrance = "too short for threads, it has inner loops that SIMD cannot take";
    else
        time = fmin(time, in_simd);
    return times[region->serial] = time;
}

/* ---- Threads ---- */

static int chunks_for(const loop_region *loop, double time)
{
    const double most = loop->trips / (loop->plan.is_vectorised ? STRIP_LANES : 1);
    if (loop->obstacle || loop->needs_lockstep || time < time_that_repays_threads)
        return 0;
    const int chunks = (int)fmin(fmin(most, time / time_of_a_chunk), MOST_CHUNKS);
    return chunks > 1 ? chunks : 0;
}

/* Returns the region's time on a machine of many cores. */
static double plan_threads(loop_region *region, const double *times)
{
    const double cores = 32;
    const double alone = times[region->serial];
    double within = alone;
    EACH_REGION (inner, region)
        if (!inner->is_fixed && !region->plan.is_vectorised)
            within -= region->trips * (times[inner->serial] - plan_threads(inner, times));
    const int chunks = is_loop(region) ? chunks_for(region, alone) : 0;
    const double here = alone / fmin(chunks, cores) + time_that_repays_threads / 4;
    if (chunks == 0 || within <= here)
        return within;
    EACH_REGION_WITHIN (inner, region)
        inner->plan.chunks = 0;
    region->plan.chunks = chunks;
    return here;
}

void plan_for_cpu(loop_study *study, throng_sharing *sharing)
{
    double *times = study_allocate(study, (size_t)study->region_count * sizeof *times);
    sharing->cpu_time = plan_simd(study, study->entry, times);
    sharing->cpu_latency = plan_threads(study->entry, times);
    EACH_REGION_WITHIN (region, study->entry) {
        if (region->plan.chunks > sharing->chunks)
            sharing->chunks = region->plan.chunks;
        for (loop_region *around = region;
             around && (region->plan.chunks || region->plan.is_vectorised); around = around->parent)
            around->plan.is_copied |= !is_loop(around);
    }
}
