#include "spread.h"

#include <math.h>

enum {
    SMALLEST_BLOCK = 64,         /* threads, of several teams if those are narrower */
    THREADS_PER_PROCESSOR = 512, /* at least, which leaves each 128 registers */
    MOST_BLOCKS_PER_PROCESSOR = 16,
    LARGEST_SHARED_TILE = 32 << 10, /* bytes: past it, too few blocks would fit a processor */
    ALIGNMENT = 16
};

static const double global_tile_bytes = 1 << 30;

void lay_out_spread(const throng_job *job, const gpu_card *card, gpu_layout *layout)
{
    const throng_sharing *sharing = layout->sharing = &job->source->sharing;
    const int width = sharing->team_width;
    layout->threads = sharing->chunks > 0 || width > SMALLEST_BLOCK ? width : SMALLEST_BLOCK;
    layout->tile_rows = layout->threads / width;
    layout->team_offset = (layout->row_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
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
