#include "sizes.h"

#include <inttypes.h>

typedef struct size_list {
    FILE *out; /* or NULL */
    bool is_generic;
    int count;
    int64_t *sizes;
} size_list;

static void begin(const size_list *list, const char *name)
{
    if (list->out)
        fprintf(list->out, "\n#define THRONG_%s ", name);
}

/* `end` is what follows it. A wide one is a size_t, and any other an int. */
static void put(size_list *list, int64_t size, bool is_wide, const char *end)
{
    if (list->out && list->is_generic)
        fprintf(list->out, "((%s)throng_sizes[%d])%s", is_wide ? "size_t" : "int", list->count,
                end);
    else if (list->out)
        fprintf(list->out, "%" PRId64 "%s%s", size, is_wide ? "UL" : "", end);
    list->sizes[list->count++] = size;
}

static void name(size_list *list, const char *called, int size)
{
    begin(list, called);
    put(list, size, false, "");
}

static void name_bytes(size_list *list, const char *called, size_t bytes)
{
    begin(list, called);
    put(list, (int64_t)bytes, true, "");
}

static void put_all(size_list *list, const throng_job *job, const gpu_layout *layout)
{
    enum { NAMED = 13 };
    _Static_assert(NAMED + THRONG_ALL_ARRAYS + THRONG_MAX_CONSTANTS + THRONG_MAX_STAGES <=
                       MOST_SIZES,
                   "the sizes must fit their array");
    name(list, "DIM", job->dim);
    name(list, "TEAM_WIDTH", layout->team_width);
    name(list, "TILE_ROWS", layout->tile_rows);
    name(list, "TILE_PLACE", (int)layout->tile_place);
    name(list, "THREADS", layout->threads);
    name_bytes(list, "ROW_BYTES", layout->row_bytes);
    if (layout->kind == PROGRAM_SCORE)
        return;
    name(list, "POPULATION", job->population);
    name(list, "BLOCKS", layout->blocks);
    name(list, "GROUP_ROOM", layout->group_room > 0);
    name(list, "STARTS", job->rules->start_count > 0);
    name(list, "MIGRANTS", job->rules->takes_migrants);
    name(list, "MILESTONES", job->rules->milestone_count > 0);
    name_bytes(list, "STATE_BYTES", job->state_bytes);
    begin(list, "STATE_OFFSETS");
    for (int i = 0; i < THRONG_ALL_ARRAYS; i++)
        put(list, (int64_t)job->state_offsets[i], true, ", ");
    begin(list, "CONSTANTS");
    for (int i = 0; i < THRONG_MAX_CONSTANTS; i++)
        put(list, job->rules->constants[i], false, ", ");
    begin(list, "STAGE_ITEMS");
    for (int i = 0; i < job->stage_count; i++)
        put(list, job->stages[i].count, false, ", ");
}

void define_sizes(FILE *out, const throng_job *job, const gpu_layout *layout)
{
    int64_t sizes[MOST_SIZES];
    fprintf(out, "#define THRONG_SIZE_COUNT %d", MOST_SIZES);
    put_all(&(size_list){out, layout->is_generic, 0, sizes}, job, layout);
    fputc('\n', out);
}

void list_sizes(const throng_job *job, const gpu_layout *layout, int64_t sizes[MOST_SIZES])
{
    put_all(&(size_list){NULL, true, 0, sizes}, job, layout);
}
