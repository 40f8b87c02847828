#include "layout.h"

#include <math.h>

enum {
    WARP = 32,
    VECTOR_BYTES = 16,       /* the widest load */
    BANK_BYTES = 128,        /* of one pass over shared memory's banks */
    LARGEST_OWN_ROW = 256,   /* bytes that a thread keeps to itself */
    LARGEST_BLOCK = 1024,    /* threads */
    USUAL_BLOCK = 256,       /* threads, where many blocks share a processor */
    LARGEST_RANKING = 2048,  /* that compares all pairs: two for each thread of a block */
    SMALL_POPULATION = 256,  /* such runs come in batches, with a block each */
    LARGEST_ROOM = 96 << 10, /* bytes of shared memory for a group */
    RESERVED_SHARED = 1024,  /* bytes that the system takes from each block's */
    LARGEST_GRID_ROW = 65535 /* blocks of one run */
};

/* In coordinates per generation. One block gets through the first figure in the time that blocks
 * need to exchange batch bests. Up to the second, a card has a lane for every strip. Past the
 * third, a launch costs nothing to speak of. */
static const double work_for_one_block = 4096;
static const double work_bound_by_latency = 1 << 17;
static const double work_that_hides_a_launch = 1 << 23;

/* Tiles in global memory are given no more than this, unless one per run is more. */
static const double global_tile_bytes = 1 << 30;

const char *const program_names[] = {[PROGRAM_RESIDENT] = "resident",
                                     [PROGRAM_STREAMING] = "streaming",
                                     [PROGRAM_SPLIT] = "split",
                                     [PROGRAM_SCORE] = "score"};

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t divide_up(int64_t count, int64_t step)
{
    return (count + step - 1) / step;
}

static size_t round_up(size_t size, size_t step)
{
    return (size + step - 1) / step * step;
}

/* By the team's macros. A delta has one thread. */
static bool shares_loops(const throng_job *job)
{
    return job->source && job->source->uses_team && !job->objective->has_swap_delta;
}

/* Whether the host has rewritten the source to divide its loops: see kernels/spread.cuh. */
static bool is_spread(const throng_job *job)
{
    return job->source && job->source->sharing.team_width > 1;
}

const throng_stage *find_stage(const throng_job *job, throng_stage_kind kind)
{
    for (int i = 0; i < job->stage_count; i++)
        if (job->stages[i].kind == kind)
            return &job->stages[i];
    return NULL;
}

/* The length of the longest loop that the objective is likely to have. */
static int longest_loop(const throng_job *job)
{
    int64_t longest = job->dim;
    for (int i = 0; i < job->objective->data_count; i++)
        longest = greatest(longest,
                           greatest(job->objective->data[i].rows, job->objective->data[i].columns));
    return (int)longest;
}

static double work_per_generation(const throng_job *job)
{
    double per_candidate = job->dim;
    for (int i = 0; i < job->objective->data_count; i++) /* reading a value is a fraction of it */
        per_candidate += (double)job->objective->data[i].rows * job->objective->data[i].columns / 4;
    return per_candidate * job->population;
}

/* Every lane repeats a candidate's bookkeeping, so narrow teams do the least work in all. Wide ones
 * finish a candidate sooner, and read memory in whole lines. */
static void choose_team(const throng_job *job, gpu_layout *layout)
{
    const bool small = job->population <= SMALL_POPULATION;
    const bool hurried = !small && work_per_generation(job) <= work_bound_by_latency;
    const int per_vector = VECTOR_BYTES / (int)real_size(job);
    const int per_lane = small ? 16 : hurried ? per_vector : 2 * per_vector;
    const int length = shares_loops(job) ? longest_loop(job) : job->dim;
    layout->team_width = 1;
    while (layout->team_width < WARP && layout->team_width * per_lane < length)
        layout->team_width *= 2;
    /* Those who find a gradient also use it, and a plain objective is one thread's. */
    if (job->with_gradient && job->objective->form == THRONG_FORM_SOURCE && !shares_loops(job))
        layout->team_width = 1;
    layout->strip = job->dim % per_vector == 0 ? per_vector : 2;

    const bool alone = layout->kind != PROGRAM_SPLIT && !shares_loops(job);
    layout->objective_width = alone ? 1 : layout->team_width;
}

static void choose_row(const throng_job *job, gpu_layout *layout)
{
    size_t bytes = round_up((size_t)job->dim * real_size(job), VECTOR_BYTES);
    const bool permutes = job->objective->permutes;
    if (layout->kind != PROGRAM_SPLIT &&
        (permutes || job->scales || (job->f32 && !(job->source && job->source->long_form)))) {
        layout->converted_offset = bytes;
        bytes +=
            round_up((size_t)job->dim * (permutes ? sizeof(int) : sizeof(double)), VECTOR_BYTES);
    }
    if (layout->kind != PROGRAM_SPLIT && job->objective->scratch > 0) {
        layout->scratch_offset = bytes;
        bytes += round_up((size_t)job->objective->scratch * real_size(job), VECTOR_BYTES);
    }
    layout->outcome_bytes = (job->rules->rounds > 1 ? 2 : 1) * (int)sizeof(double);
    /* An odd multiple of what a team reads at once puts neighbouring rows in different banks. */
    const size_t unit = round_up((size_t)layout->objective_width * real_size(job), VECTOR_BYTES);
    layout->row_bytes = unit >= BANK_BYTES ? bytes : (round_up(bytes, unit) / unit | 1) * unit;
}

/* Dynamic shared memory for each of `blocks` blocks on one processor, after the kernels' own. */
static int64_t shared_room(const gpu_card *card, const gpu_layout *layout, int threads, int blocks)
{
    const int64_t per_thread = layout->outcome_bytes + 1; /* and a share of a warp's batch best */
    return (card->shared_bytes_per_block + RESERVED_SHARED) / blocks - RESERVED_SHARED -
           per_thread * threads - (int64_t)sizeof(throng_run) - BANK_BYTES;
}

/* For a block that has `share` candidates to get through, with up to `threads` threads. */
static void choose_block(const throng_job *job, const gpu_card *card, int64_t share, int threads,
                         gpu_layout *layout)
{
    const int width = layout->team_width;
    const int64_t row_bytes = (int64_t)layout->row_bytes;
    const int64_t rows_that_fit = shared_room(card, layout, threads, 1) / row_bytes;
    if (width == 1 && row_bytes <= LARGEST_OWN_ROW && !layout->is_generic)
        layout->tile_place = THRONG_IN_THREADS;
    else if (rows_that_fit * width >= 4 * WARP || rows_that_fit >= share)
        layout->tile_place = THRONG_IN_SHARED;
    else
        layout->tile_place = THRONG_IN_GLOBAL;
    const bool shared = layout->tile_place == THRONG_IN_SHARED;

    /* Equal rounds: 130 candidates for 128 teams are better taken 65 at a time. */
    int64_t teams = threads / width;
    if (shared)
        teams = least(teams,
                      rows_that_fit >= share ? share : rows_that_fit * width / WARP * WARP / width);
    teams = divide_up(share, divide_up(share, teams));
    layout->threads = (int)round_up((size_t)(teams * width), WARP);
    const throng_stage *group = find_stage(job, THRONG_STAGE_GROUP);
    if (group && group->threads > layout->threads && (!shared || rows_that_fit > share))
        layout->threads = (int)least(group->threads, threads);
    teams = layout->threads / width;

    /* A thread per row wants as many rows as there is room for. */
    int64_t rows = teams;
    if (layout->objective_width < width) {
        const int blocks = threads < LARGEST_BLOCK ? 3 : 1; /* one scores while others move rows */
        const int64_t room = shared_room(card, layout, layout->threads, blocks) / row_bytes;
        rows = greatest(teams, least(layout->threads, room >= WARP ? room / WARP * WARP : room));
        rows = divide_up(share, divide_up(share, rows));
    }
    layout->tile_rows = (int)least(rows, share);
    layout->shared_bytes = shared ? (size_t)layout->tile_rows * layout->row_bytes : 0;
}

static int blocks_that_fit(const gpu_card *card, const gpu_layout *layout, int threads)
{
    int blocks = (int)greatest(1, least(threads, card->threads_per_processor) / layout->threads);
    while (blocks > 1 &&
           shared_room(card, layout, layout->threads, blocks) < (int64_t)layout->shared_bytes)
        blocks--;
    return (int)least(blocks, 16);
}

/* A run's blocks wait for each other, so all must be on the card at once: one per processor. */
static void spread_resident(const throng_job *job, const gpu_card *card, gpu_layout *layout)
{
    const throng_stage *group = find_stage(job, THRONG_STAGE_GROUP);
    const int groups = group ? group->count : 0;
    const bool slight =
        groups <= 1 && work_per_generation(job) * job->rules->rounds <= work_for_one_block;
    const int64_t filled =
        greatest(groups, divide_up((int64_t)job->population * layout->team_width, USUAL_BLOCK));
    layout->blocks = slight ? 1 : (int)greatest(1, least(filled, card->processors / job->runs));
    const int threads = job->runs > card->processors ? USUAL_BLOCK : LARGEST_BLOCK;
    choose_block(job, card, divide_up(job->population, layout->blocks), threads, layout);

    const size_t with_state = layout->shared_bytes + job->state_bytes;
    const int neighbours = (int)least(divide_up(job->runs, card->processors), 4);
    layout->shared_state =
        layout->blocks == 1 && job->memory == THRONG_MEMORY_AUTO &&
        (int64_t)with_state <= shared_room(card, layout, layout->threads, neighbours);
    if (layout->shared_state)
        layout->shared_bytes = with_state;
    layout->blocks_per_processor =
        job->runs > card->processors ? blocks_that_fit(card, layout, LARGEST_BLOCK) : 1;
}

/* With up to `threads` threads on each processor. */
static void fill_card(const gpu_card *card, int runs, int threads, gpu_layout *layout)
{
    layout->blocks_per_processor = blocks_that_fit(card, layout, threads);
    layout->blocks =
        (int)least(LARGEST_GRID_ROW,
                   divide_up((int64_t)card->processors * layout->blocks_per_processor, runs));
}

static void spread_freely(const throng_job *job, const gpu_card *card, gpu_layout *layout)
{
    const int runs = layout->kind == PROGRAM_SCORE ? 1 : job->runs;
    const int64_t candidates = (int64_t)job->population * job->runs / runs;
    const int64_t share = divide_up(candidates, divide_up(card->processors, runs));
    choose_block(job, card, share, USUAL_BLOCK, layout);
    fill_card(card, runs, LARGEST_BLOCK, layout);
}

/* The method's kernel has its stages in it, so a group's block needs its threads and registers. */
static void spread_split(const throng_job *job, const gpu_card *card, gpu_layout *layout)
{
    const throng_stage *group = find_stage(job, THRONG_STAGE_GROUP);
    const bool slight =
        !(group && group->count > 1) && (double)job->population * job->dim <= work_for_one_block;
    const int64_t share = divide_up(job->population, divide_up(card->processors, job->runs));
    const int threads = group && job->runs <= card->processors
                            ? (int)greatest(USUAL_BLOCK, group->threads)
                            : USUAL_BLOCK;
    choose_block(job, card, slight ? job->population : share, threads, layout);
    fill_card(card, job->runs, group ? LARGEST_BLOCK / 2 : LARGEST_BLOCK, layout);
    if (slight)
        layout->blocks = 1;
}

/* For a scoring program. Its blocks are the most that a card could hold at once. */
static void lay_out_spread(const throng_job *job, const gpu_card *card, gpu_layout *layout)
{
    enum {
        SMALLEST_BLOCK = 64,         /* threads, of several teams if those are narrower */
        THREADS_PER_PROCESSOR = 512, /* at least, which leaves each 128 registers */
        MOST_BLOCKS_PER_PROCESSOR = 16,
        LARGEST_SHARED_TILE = 32 << 10, /* bytes: past it, too few blocks would fit a processor */
    };
    const throng_sharing *sharing = layout->sharing = &job->source->sharing;
    const int width = sharing->team_width;
    layout->threads = sharing->chunks > 0 || width > SMALLEST_BLOCK ? width : SMALLEST_BLOCK;
    layout->tile_rows = layout->threads / width;
    layout->team_offset = round_up(layout->row_bytes, VECTOR_BYTES);
    layout->row_bytes = layout->team_offset + (size_t)sharing->team_bytes;

    const size_t tile_bytes = (size_t)layout->tile_rows * layout->row_bytes;
    const bool is_shared = tile_bytes <= LARGEST_SHARED_TILE;
    layout->tile_place = is_shared ? THRONG_IN_SHARED : THRONG_IN_GLOBAL;
    layout->shared_bytes = is_shared ? tile_bytes : 0;
    layout->blocks_per_processor = THREADS_PER_PROCESSOR / layout->threads;

    const int each = (int)fmin(MOST_BLOCKS_PER_PROCESSOR,
                               floor((double)card->threads_per_processor / layout->threads));
    layout->blocks =
        (int)fmax(1, fmin(card->processors * each,
                          is_shared ? INFINITY : global_tile_bytes / (double)tile_bytes));
}

/* Only where each group has a processor to itself, whose cache keeps enough for the rest. */
static void choose_group_room(const throng_job *job, const gpu_card *card, gpu_layout *layout)
{
    const throng_stage *group = find_stage(job, THRONG_STAGE_GROUP);
    if (!group || layout->kind == PROGRAM_SCORE || layout->shared_state ||
        job->memory != THRONG_MEMORY_AUTO || (int64_t)job->runs * group->count > card->processors ||
        (int64_t)group->shared_bytes >
            least(LARGEST_ROOM, shared_room(card, layout, layout->threads, 1)))
        return;
    layout->group_room = group->shared_bytes;
    if (layout->kind != PROGRAM_STREAMING) /* whose stages have a kernel of their own */
        layout->shared_bytes =
            (size_t)greatest((int64_t)layout->shared_bytes, (int64_t)layout->group_room);
}

static int texel_words(const throng_job *job)
{
    return (int)((size_t)job->dim * real_size(job) % VECTOR_BYTES ? real_size(job) : VECTOR_BYTES) /
           4;
}

bool fits_a_texture(const throng_job *job, const gpu_card *card)
{
    return job->runs * (double)job->state_bytes <= 4.0 * texel_words(job) * card->texture_width;
}

static bool uses_a_texture(const throng_job *job, const gpu_card *card, program_kind kind)
{
    if (job->memory == THRONG_MEMORY_AUTO)
        return kind == PROGRAM_STREAMING && job->method->gathers && fits_a_texture(job, card);
    return job->memory == THRONG_MEMORY_TEXTURE && kind != PROGRAM_SCORE;
}

static const throng_stage *tuned_stage(const throng_job *job)
{
    for (int i = 0; i < job->stage_count; i++)
        if (job->stages[i].tuned)
            return &job->stages[i];
    return NULL;
}

static void choose_tuned_block(const throng_job *job, const gpu_card *card, gpu_layout *layout)
{
    layout->tuned_threads = tuned_stage(job)->threads;
    for (int i = 0; i < job->stage_count; i++)
        layout->tuned_shared_bytes = (size_t)greatest((int64_t)layout->tuned_shared_bytes,
                                                      (int64_t)job->stages[i].shared_bytes);
    if (layout->tuned_shared_bytes + (size_t)2 * RESERVED_SHARED >
        (size_t)card->shared_bytes_per_block)
        layout->tuned_shared_bytes = 0;
}

bool needs_thrust(const throng_stage *stage)
{
    return stage->kind == THRONG_STAGE_SURVIVAL ||
           ((stage->kind == THRONG_STAGE_RANK || stage->kind == THRONG_STAGE_SCAN) &&
            stage->count > LARGEST_RANKING);
}

bool needs_the_host(const throng_job *job)
{
    for (int i = 0; i < job->stage_count; i++)
        if (needs_thrust(&job->stages[i]) && !job->stages[i].once)
            return true;
    return find_stage(job, THRONG_STAGE_ALGEBRA) != NULL;
}

gpu_grid stage_grid(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                    const throng_stage *stage)
{
    if (stage->tuned && layout->tuned_threads)
        return (gpu_grid){(int)least(stage->count, LARGEST_GRID_ROW), layout->tuned_threads,
                          layout->tuned_shared_bytes};
    if (stage->kind == THRONG_STAGE_CHARGE || stage->kind == THRONG_STAGE_CENSUS)
        return (gpu_grid){1, layout->threads, 0};
    if (stage->kind == THRONG_STAGE_GROUP)
        return (gpu_grid){(int)least(stage->count, LARGEST_GRID_ROW), layout->threads,
                          layout->group_room};
    /* A warp to a block at least, while there are processors to spare. */
    const int64_t warps = divide_up((int64_t)stage->count * layout->team_width, WARP);
    const int64_t full = divide_up(warps * WARP, layout->threads);
    const int64_t blocks = greatest(full, least(warps, card->processors / job->runs));
    return (gpu_grid){(int)greatest(1, least(blocks, LARGEST_GRID_ROW)), layout->threads, 0};
}

/* Whether one block would be as quick as a launch for each. A texture does not see the writes of
 * its own launch. */
static bool stages_fit_a_block(const throng_job *job, const gpu_card *card,
                               const gpu_layout *layout)
{
    if (needs_the_host(job) || layout->tuned_threads || layout->texel_words)
        return false;
    for (const throng_stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        const bool is_wide = stage->kind == THRONG_STAGE_GROUP
                                 ? stage->count > 1
                                 : stage->kind != THRONG_STAGE_CHARGE &&
                                       stage->count > layout->threads / layout->team_width;
        if (is_wide && !stage->once && job->runs < card->processors)
            return false;
    }
    return true;
}

static gpu_layout layout_for(const throng_job *job, const gpu_card *card, program_kind kind,
                             bool is_generic)
{
    gpu_layout layout = {.kind = kind, .is_generic = is_generic};
    choose_team(job, &layout);
    choose_row(job, &layout);
    if (kind == PROGRAM_SCORE && is_spread(job)) {
        lay_out_spread(job, card, &layout);
        return layout;
    }
    layout.texel_words = uses_a_texture(job, card, kind) ? texel_words(job) : 0;
    if ((kind == PROGRAM_STREAMING || kind == PROGRAM_SPLIT) && tuned_stage(job))
        choose_tuned_block(job, card, &layout);
    (kind == PROGRAM_RESIDENT ? spread_resident
     : kind == PROGRAM_SPLIT  ? spread_split
                              : spread_freely)(job, card, &layout);
    choose_group_room(job, card, &layout);
    layout.joins_stages = kind == PROGRAM_SPLIT && stages_fit_a_block(job, card, &layout);

    if (kind != PROGRAM_SCORE)
        layout.blocks = (int)least(layout.blocks, divide_up(job->population, layout.tile_rows));
    if (layout.tile_place == THRONG_IN_GLOBAL) {
        const double tiles = (double)job->runs * layout.tile_rows * (double)layout.row_bytes;
        layout.blocks = (int)fmax(1, fmin(layout.blocks, global_tile_bytes / tiles));
    }
    return layout;
}

gpu_layout lay_out(const throng_job *job, const gpu_card *card, program_kind kind)
{
    return layout_for(job, card, kind, false);
}

gpu_layout lay_out_generic(const throng_job *job, const gpu_card *card)
{
    return layout_for(job, card, PROGRAM_SPLIT, true);
}

/* A run finds its instance's data by its block, and a delta is called from the method's stages. */
bool may_score_apart(const throng_job *job)
{
    return job->instances == 1 && !job->objective->has_swap_delta;
}

program_kind search_kind(const throng_job *job, const gpu_card *card)
{
    if (job->objective->form != THRONG_FORM_SOURCE || job->schedule == THRONG_SCHEDULE_SPLIT)
        return PROGRAM_SPLIT;
    if (job->schedule != THRONG_SCHEDULE_AUTO)
        return job->schedule == THRONG_SCHEDULE_RESIDENT ? PROGRAM_RESIDENT : PROGRAM_STREAMING;
    if (is_spread(job))
        return PROGRAM_SPLIT;
    if (job->memory == THRONG_MEMORY_TEXTURE || needs_the_host(job) || tuned_stage(job))
        return PROGRAM_STREAMING;
    const bool long_generations =
        work_per_generation(job) * job->rules->rounds * job->runs > work_that_hides_a_launch;
    const bool block_each = job->runs >= card->processors && job->population <= LARGEST_BLOCK;
    return long_generations && !block_each ? PROGRAM_STREAMING : PROGRAM_RESIDENT;
}
