/* On a GPU a team of threads, up to a block, runs the whole objective in step. At a divided loop it
 * splits into parts that take the iterations in turn, and may split again within. An outermost loop
 * is also cut into chunks, which any number of blocks can take. */
#include <math.h>
#include <string.h>

#include "dependence.h"
#include "team_memory.h"

enum { WARP = 32, WIDEST_TEAM = 256, WIDEST_LONE_TEAM = 512, WIDTHS = 10 };
enum { MOST_CHUNKS = 128, MOST_CUT_REDUCTIONS = 8 }; /* whose outcomes a block has room for */

/* Times, in the study's simple operations on one thread. */
static const double time_that_repays_a_team = 8000; /* a lighter objective stays fused */
static const double time_of_a_shuffle = 8;
static const double time_of_a_barrier = 30;
static const double time_to_meet_blocks = 1200;
/* Each chunk begins the loop anew, so only so many may be short. */
static const double time_of_a_short_chunk = 400, most_short_chunks = 32,
                    time_of_a_long_chunk = 3000;

/* A plan cannot know its batch, so it suits a usual one: there, so many threads of each point are
 * at work at once, and more only take turns. */
static const double threads_at_once = 400;

typedef struct choice {
    double time; /* 0 until worked out */
    int body_width, chunks;
} choice;

typedef struct region_facts {
    bool is_divisible;
    bool needs_one_thread; /* it allocates, or has a write that cannot be guarded */
    int team_stores;
    choice choices[WIDTHS], outermost;
} region_facts;

typedef struct planner {
    loop_study *study;
    region_facts *facts; /* by region */
    bool has_team_memory;
    int team_width;
} planner;

static bool is_divisible(const loop_study *study, const loop_region *loop)
{
    if (!is_loop(loop) || loop->obstacle || loop->needs_lockstep)
        return false;
    EACH_ACCESS (access, study, loop) {
        const memory_object *object = access->object;
        if (is_in_team_memory(object) ? is_created_in(object, loop)
                                      : is_result_of(access, loop, study->tree))
            return false;
    }
    for (const loop_private *own = loop->privates; own; own = own->next)
        if (is_in_team_memory(own->variable))
            return false;
    return true;
}

static void gather_facts(planner *own)
{
    const loop_study *study = own->study;
    memset(own->facts, 0, (size_t)study->region_count * sizeof *own->facts);
    own->has_team_memory = false;
    EACH_REGION_WITHIN (region, study->entry)
        own->facts[region->serial].is_divisible = is_divisible(study, region);
    EACH_ACCESS (access, study, study->entry) {
        const bool is_team_store = access->writes && is_in_team_memory(access->object);
        region_facts *facts = &own->facts[access->region->serial];
        facts->team_stores += is_team_store;
        facts->needs_one_thread |= is_team_store && !can_be_guarded(access);
        own->has_team_memory |= is_team_store;
    }
    for (const memory_object *object = study->objects; object; object = object->next) {
        own->has_team_memory |= object->team_offset >= 0;
        if (object->kind == OBJECT_HEAP && !is_in_team_memory(object))
            own->facts[object->owner->serial].needs_one_thread = true;
    }
}

/* ---- Times ---- */

static choice best_within(const planner *own, const loop_region *region, int width);

/* Of what the threads of a team all do in one trip. */
static double own_time(const planner *own, const loop_region *region, int width)
{
    const region_facts *facts = &own->facts[region->serial];
    if (width == 1)
        return region->own_work;
    return facts->needs_one_thread ? INFINITY
                                   : region->own_work + 4 * time_of_a_barrier * facts->team_stores;
}

static double trip_time(const planner *own, const loop_region *region, int width)
{
    double time = own_time(own, region, width);
    EACH_REGION (inner, region)
        time += best_within(own, inner, width).time;
    return time;
}

static int count_reductions(const loop_region *loop)
{
    int count = 0;
    for (const loop_reduction *one = loop->reductions; one; one = one->next)
        count++;
    return count;
}

static double time_to_combine(const loop_region *loop, int width, int body_width)
{
    const double each = log2((double)width / body_width) * time_of_a_shuffle +
                        (width > WARP ? 2 * time_of_a_barrier : 0);
    return time_of_a_barrier + count_reductions(loop) * each;
}

/* Parts of a team that are wider than a warp could not meet by themselves. */
static bool can_split(int width, int body_width)
{
    return body_width <= WARP || body_width == width;
}

static choice best_within(const planner *own, const loop_region *region, int width)
{
    region_facts *facts = &own->facts[region->serial];
    choice *best = &facts->choices[(int)log2(width)];
    if (best->time > 0)
        return *best;
    *best = (choice){region->trips * trip_time(own, region, width) + 1, 0, 0};
    for (int body = 1;
         facts->is_divisible && !region->frame->is_fixed && body < width && can_split(width, body);
         body *= 2) {
        const double time = ceil(region->trips * body / width) * trip_time(own, region, body) +
                            time_to_combine(region, width, body);
        if (time < best->time)
            *best = (choice){time, body, 0};
    }
    return *best;
}

static double chunks_for(double time)
{
    return floor(fmax(fmin(time / time_of_a_short_chunk, most_short_chunks),
                      fmin(time / time_of_a_long_chunk, MOST_CHUNKS)));
}

/* For the whole team. This time counts both how long it takes, and how much of the card. */
static choice best_outermost(const planner *own, const loop_region *region)
{
    const int width = own->team_width;
    const double crowding = width / threads_at_once;
    region_facts *facts = &own->facts[region->serial];
    choice best = best_within(own, region, width);
    best.time *= 1 + crowding;

    double as_written = own_time(own, region, width) * (1 + crowding);
    EACH_REGION (inner, region)
        as_written += best_outermost(own, inner).time;
    if (region->trips * as_written <= best.time)
        best = (choice){region->trips * as_written, 0, 0};

    const bool may_cut = count_reductions(region) <= MOST_CUT_REDUCTIONS && facts->is_divisible &&
                         !region->frame->is_fixed && !own->has_team_memory && width >= WARP;
    for (int body = 1; may_cut && body <= width; body *= 2) {
        const double trip = trip_time(own, region, body);
        const double turns = ceil(region->trips * body / width);
        const double chunks = fmin(turns, chunks_for(turns * trip));
        const double each = turns / chunks * trip + time_to_combine(region, width, body);
        const double time = each * (1 + chunks * crowding) + time_to_meet_blocks;
        if (can_split(width, body) && chunks > 1 && time < best.time)
            best = (choice){time, body, (int)chunks};
    }
    return facts->outermost = best;
}

/* ---- Choosing ---- */

static void adopt(const planner *own, loop_region *region, int width, bool is_outermost,
                  throng_sharing *sharing)
{
    const choice best =
        is_outermost ? own->facts[region->serial].outermost : best_within(own, region, width);
    region->plan = (loop_plan){.is_copied = !is_loop(region) && !region->is_fixed && width > 1,
                               .hindrance = region->plan.hindrance,
                               .chunks = best.chunks,
                               .width = width,
                               .body_width = best.body_width};
    const int reductions = best.chunks ? count_reductions(region) : 0;
    sharing->chunks = best.chunks > sharing->chunks ? best.chunks : sharing->chunks;
    sharing->reductions = reductions > sharing->reductions ? reductions : sharing->reductions;
    EACH_REGION (inner, region)
        adopt(own, inner, best.body_width ? best.body_width : width,
              is_outermost && !best.body_width, sharing);
}

static const char *obstacle_to_teams(loop_study *study)
{
    bool has_lost_write = false;
    EACH_ACCESS (access, study, study->entry) {
        const memory_object *object = access->object;
        has_lost_write |= access->writes && !object;
        if (access->writes && object && object->kind == OBJECT_STATIC)
            return study_text(study, "the objective writes the static `%s`",
                              object->declaration->name);
        if (access->writes && object && object->kind == OBJECT_INPUT)
            return "the objective writes to its point or its data";
    }
    for (const memory_object *object = study->objects; object; object = object->next)
        if (has_lost_write && object->kind == OBJECT_STATIC &&
            !clang.isConstQualifiedType(object->declaration->type))
            return study_text(study, "the objective may write the static `%s`",
                              object->declaration->name);
    if (study->entry->effect)
        return study_text(study, "the objective %s", study->entry->effect);
    return may_be_written_unseen(study, study->scratch)
               ? "the objective writes through a pointer that may lead to data->scratch"
               : NULL;
}

typedef enum memory_use { NO_ARRAYS, OUTER_ARRAYS, ANY_ARRAYS, MEMORY_USES } memory_use;

static int64_t set_up(planner *own, memory_use use)
{
    for (memory_object *object = own->study->objects; object; object = object->next)
        object->team_offset = -1;
    const int64_t bytes =
        use == NO_ARRAYS ? 0 : place_in_team_memory(own->study, use == ANY_ARRAYS);
    gather_facts(own);
    return bytes;
}

/* With as many arrays in the team's memory as can be. */
static void note_hindrances(const planner *own)
{
    loop_study *study = own->study;
    EACH_REGION_WITHIN (loop, study->entry)
        EACH_ACCESS (access, study, loop)
            if (is_loop(loop) && !loop->obstacle && !is_in_team_memory(access->object) &&
                is_result_of(access, loop, study->tree) && carries_weight(study, loop))
                loop->plan.hindrance = "what it fills cannot move to memory that threads share";
}

const char *plan_for_gpu(loop_study *study, throng_sharing *sharing)
{
    const double alone = study->entry->work;
    sharing->team_width = 1;
    sharing->gpu_latency = sharing->gpu_time = alone;
    const char *obstacle = alone < time_that_repays_a_team
                               ? "the objective is too light to repay a team"
                               : obstacle_to_teams(study);
    if (obstacle)
        return obstacle;

    planner own = {
        study, .facts = study_allocate(study, (size_t)study->region_count * sizeof(region_facts))};
    double least = 0.7 * alone;
    memory_use best_use = NO_ARRAYS;
    for (memory_use use = NO_ARRAYS; use < MEMORY_USES; use++) {
        set_up(&own, use);
        const int widest = own.has_team_memory ? WIDEST_LONE_TEAM : WIDEST_TEAM;
        for (own.team_width = 2; own.team_width <= widest; own.team_width *= 2) {
            const double time = best_outermost(&own, study->entry).time;
            if (time < least) {
                least = time;
                best_use = use;
                sharing->team_width = own.team_width;
            }
        }
    }
    note_hindrances(&own);
    sharing->team_bytes = set_up(&own, best_use);
    if ((own.team_width = sharing->team_width) == 1)
        return NULL;
    sharing->gpu_latency = best_outermost(&own, study->entry).time;
    sharing->gpu_time = own.team_width * best_within(&own, study->entry, own.team_width).time;
    adopt(&own, study->entry, own.team_width, true, sharing);
    return NULL;
}
