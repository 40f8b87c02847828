#include "state.h"

#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../memory.h"
#include "lines.h"

static const section_id layout_section = {"state layout", 1};
static const section_id state_section = {"state", 1};

typedef struct extent {
    size_t offset, size;
} extent;

static extent array_of(const throng_job *job, int array)
{
    return (extent){job->state_offsets[array], job->method->state_bytes(job->shape, array)};
}

static char *describe_layout(const throng_job *job)
{
    const throng_method *method = job->method;
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    if (method->state_version != 0)
        fprintf(text.stream, "version: %d\n", method->state_version);
    fputs("constants:", text.stream);
    for (int i = 0; i < THRONG_MAX_CONSTANTS; i++)
        fprintf(text.stream, " %d", job->rules->constants[i]);
    for (int i = 0; i < method->state_count; i++)
        fprintf(text.stream, "\nstate %s: %zu bytes at %zu", method->state_names[i],
                array_of(job, i).size, array_of(job, i).offset);
    fprintf(text.stream, "\nstate: %zu bytes\n", job->state_bytes);
    return throng_close_text(&text);
}

throng_status save_state(checkpoint_writer *writer, const throng_job *job,
                         const throng_backend *backend, void *session)
{
    enum { PIECE = 1 << 22 };
    const size_t size = (size_t)job->runs * job->state_bytes;
    write_text_section(writer, layout_section, describe_layout(job));
    begin_section(writer, state_section, size);
    char *piece = malloc(PIECE);
    throng_status status = piece ? THRONG_OK : fail_memory();
    for (size_t at = 0; status == THRONG_OK && !writer->failure && at < size; at += PIECE) {
        const size_t bytes = size - at < PIECE ? size - at : PIECE;
        if ((status = backend->copy_state(session, at, bytes, piece)) == THRONG_OK)
            write_bytes(writer, piece, bytes);
    }
    free(piece);
    return status;
}

/* ---- Reading ---- */

bool read_saved_constants(const checkpoint_file *file, int constants[THRONG_MAX_CONSTANTS])
{
    const char *layout = NULL;
    if (!has_section(file, layout_section) ||
        read_text_section(file, layout_section, &layout) != THRONG_OK)
        return false;
    char *next = (char *)find_value(layout, "constants");
    for (int i = 0; next && i < THRONG_MAX_CONSTANTS; i++)
        constants[i] = (int)strtol(next, &next, 10);
    return next != NULL;
}

typedef struct saved_state {
    const checkpoint_file *file;
    const char *bytes;
    size_t run_bytes;
    int version;
} saved_state;

static throng_status refuse_state(const saved_state *saved, const throng_job *job, const char *what)
{
    return fail(THRONG_ERROR_INPUT,
                "the checkpoint '%s' is of another search, or of a version of %s that no "
                "migrate_state converts from (state_version %d, now %d): %s differs",
                saved->file->path, job->method->name, saved->version, job->method->state_version,
                what);
}

/* An array that the method no longer has is dropped. */
static throng_status take_array(const saved_state *saved, const char *name, extent old,
                                const throng_job *job, char *state)
{
    const throng_method *method = job->method;
    int array = 0;
    while (array < method->state_count && strcmp(method->state_names[array], name) != 0)
        array++;
    if (array == method->state_count)
        return THRONG_OK;
    const extent own = array_of(job, array);
    const bool migrates = method->migrate_state && saved->version < method->state_version;
    for (size_t run = 0; run < (size_t)job->runs; run++) {
        const char *from = saved->bytes + run * saved->run_bytes + old.offset;
        char *to = state + run * job->state_bytes + own.offset;
        if (migrates ? !method->migrate_state(job->shape, array, saved->version, from, old.size, to)
                     : old.size != own.size)
            return refuse_state(saved, job, name);
        if (!migrates)
            memcpy(to, from, own.size);
    }
    return THRONG_OK;
}

/* The core's own arrays follow the method's, and move as one. */
static throng_status take_core_arrays(const saved_state *saved, size_t old_end,
                                      const throng_job *job, char *state)
{
    const int count = job->method->state_count;
    const extent last = count > 0 ? array_of(job, count - 1) : (extent){0};
    const size_t from = round_up(old_end, STATE_ALIGNMENT);
    const size_t to = round_up(last.offset + last.size, STATE_ALIGNMENT);
    if (from == saved->run_bytes && job->method->ask) /* it has gained a part on the host */
        return THRONG_OK;
    if (from > saved->run_bytes || saved->run_bytes - from != job->state_bytes - to)
        return refuse_state(saved, job, "the local step");
    for (size_t run = 0; run < (size_t)job->runs; run++)
        memcpy(state + run * job->state_bytes + to, saved->bytes + run * saved->run_bytes + from,
               job->state_bytes - to);
    return THRONG_OK;
}

static throng_status rearrange(const saved_state *saved, const char *layout, const throng_job *job,
                               char *state)
{
    for (size_t run = 0; job->first_state && run < (size_t)job->runs; run++)
        memcpy(state + run * job->state_bytes, job->first_state, job->first_state_bytes);
    size_t end = 0;
    for (; (layout = find_line(layout, "state ", 6)); layout = next_line(layout)) {
        char *colon = memrchr(layout, ':', (size_t)line_length(layout));
        char *rest = colon;
        extent old = {.size = colon ? strtoull(colon + 1, &rest, 10) : 0};
        if (!colon || !throng_has_prefix(rest, " bytes at "))
            return fail_as_damaged(saved->file->path);
        old.offset = strtoull(rest + strlen(" bytes at "), NULL, 10);
        if (old.offset > saved->run_bytes || old.size > saved->run_bytes - old.offset)
            return fail_as_damaged(saved->file->path);
        char *name = strndup(layout + 6, (size_t)(colon - layout - 6));
        const throng_status status =
            name ? take_array(saved, name, old, job, state) : fail_memory();
        free(name);
        TRY(status);
        end = old.offset + old.size;
    }
    return take_core_arrays(saved, end, job, state);
}

throng_status load_state(const checkpoint_file *file, const throng_job *job, const void **state,
                         char **copy)
{
    const char *layout = NULL;
    int64_t run_bytes = 0;
    int64_t version = 0;
    int constants[THRONG_MAX_CONSTANTS];
    *copy = NULL;
    TRY(read_text_section(file, layout_section, &layout));
    if (!read_integer(layout, "state", 0, &run_bytes) || !read_saved_constants(file, constants))
        return fail_as_damaged(file->path);
    TRY(read_rows(file, state_section, (size_t)job->runs, (size_t)run_bytes, state));

    char *own = describe_layout(job);
    const bool is_same = own && strcmp(own, layout) == 0;
    free(own);
    if (is_same)
        return THRONG_OK;
    read_integer(layout, "version", 0, &version);
    const saved_state saved = {file, *state, (size_t)run_bytes, (int)version};
    if (version > job->method->state_version)
        return fail(THRONG_ERROR_INPUT, "the checkpoint '%s' is from a newer version of %s",
                    file->path, job->method->name);
    if (version == job->method->state_version &&
        memcmp(constants, job->rules->constants, sizeof constants) != 0)
        return refuse_state(&saved, job, "a constant");
    TRY(throng_check_memory((double)job->runs * (double)job->state_bytes));
    if (!(*state = *copy = allocate_aligned((size_t)job->runs * job->state_bytes)))
        return fail_memory();
    return rearrange(&saved, layout, job, *copy);
}
