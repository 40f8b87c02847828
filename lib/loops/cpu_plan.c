/* On the CPU one loop of a nest gets the SIMD lanes, and one, perhaps the same, the threads. */
#include <limits.h>
#include <math.h>

#include "lanes.h"
#include "plans.h"

enum { LANES = 8, MOST_UNROLLED = 32, MOST_CHUNKS = 128 };

/* Times, in the study's simple operations. */
static const double time_to_enter_simd = 40;
static const double slowdown_of_jamming = 1.3; /* its variables live in memory */
static const double time_that_repays_threads = 40000;
static const double time_of_a_chunk = 4000;

/* ---- SIMD ---- */

/* Whether a compiler can make straight SIMD code of what lies in a region, with its loops written
 * out `copies` times so far. Those of `jammed` go around the lanes instead. */
static bool suits_simd(const loop_region *region, const loop_region *jammed, double copies)
{
    if (region->is_scalar || region->effect || region->is_fixed)
        return false;
    EACH_REGION (inner, region) {
        const bool unrolls = is_loop(inner) && inner->frame != jammed;
        const double more = unrolls ? copies * (double)inner->exact_trips : copies;
        if ((unrolls && (inner->exact_trips < 0 || inner->exit || more > MOST_UNROLLED)) ||
            !suits_simd(inner, jammed, more))
            return false;
    }
    return true;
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

static void vectorise(loop_region *loop, bool jams)
{
    EACH_REGION_WITHIN (inner, loop) {
        const bool is_inner_loop = is_loop(inner) && inner != loop;
        const bool is_jammed = is_inner_loop && jams && inner->frame == loop->frame;
        inner->plan = (loop_plan){.is_copied = !is_loop(inner),
                                  .is_jammed = is_jammed,
                                  .is_unrolled = is_inner_loop && !is_jammed};
    }
    loop->plan.is_vectorised = true;
}

/* Returns the region's time on one thread, which `times` keeps. */
static double plan_simd(const loop_study *study, loop_region *region, double *times)
{
    double time = region->own_work;
    EACH_REGION (inner, region)
        time += inner->is_fixed ? inner->work : plan_simd(study, inner, times);
    time *= region->trips;
    if (!is_loop(region) || region->obstacle)
        return times[region->serial] = time;

    const bool jams =
        has_own_loops(region) && suits_simd(region, region->frame, 1) && can_jam(study, region);
    const double in_simd = region->work / region->trips * vector_trips(region->trips) *
                               (jams ? slowdown_of_jamming : 1) +
                           scattered_time(study, region) + time_to_enter_simd;
    if (in_simd < time && (jams || suits_simd(region, NULL, 1))) {
        vectorise(region, jams);
        time = in_simd;
    }
    return times[region->serial] = time;
}

/* ---- Threads ---- */

static int chunks_for(const loop_region *loop, double time)
{
    const double most = loop->trips / (loop->plan.is_vectorised ? 2 * LANES : 1);
    if (loop->obstacle || time < time_that_repays_threads)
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
