/* The public checkpoints, whose sections are plain arrays. */
#include <stdlib.h>

#include <throng/support/checkpoint.h>
#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "file.h"
#include "lines.h"

/* NULL without memory. */
static char *settings_of(const throng_checkpoint *checkpoint)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    checkpoint->describe(checkpoint->subject, text.stream);
    return throng_close_text(&text);
}

static throng_status check_can_write(const char *path)
{
    checkpoint_writer trial;
    begin_writing(path, &trial);
    if (trial.failure)
        return end_writing(&trial, THRONG_OK);
    end_writing(&trial, THRONG_ERROR_STOPPED); /* which discards the draft */
    return THRONG_OK;
}

static throng_status fill_sections(const throng_checkpoint *checkpoint, const checkpoint_file *file,
                                   const throng_section *sections)
{
    const char *stored = NULL;
    TRY(read_text_section(file, SETTINGS_SECTION, &stored));
    char *now = settings_of(checkpoint);
    const throng_status status =
        now ? check_same_settings(file->path, now, stored, "") : fail_memory();
    free(now);
    TRY(status);
    for (const throng_section *next = sections; next->name; next++) {
        const void *bytes = NULL;
        TRY(read_rows(file, (section_id){next->name, next->version}, 1, next->size, &bytes));
        memcpy(next->bytes, bytes, next->size);
    }
    return THRONG_OK;
}

throng_status throng_checkpoint_read(throng_checkpoint *checkpoint, const throng_section *sections,
                                     bool *is_found)
{
    checkpoint_file file;
    TRY(open_checkpoint(checkpoint->path, &file));
    *is_found = file.mapping != NULL;
    const throng_status status = *is_found ? fill_sections(checkpoint, &file, sections) : THRONG_OK;
    close_checkpoint(&file);
    checkpoint->due = throng_seconds() + checkpoint_wait(checkpoint->interval, 0);
    return status == THRONG_OK ? check_can_write(checkpoint->path) : status;
}

throng_status throng_checkpoint_write(throng_checkpoint *checkpoint, const throng_section *sections)
{
    const double began = throng_seconds();
    checkpoint_writer writer;
    begin_writing(checkpoint->path, &writer);
    write_text_section(&writer, SETTINGS_SECTION, settings_of(checkpoint));
    for (const throng_section *next = sections; next->name; next++)
        write_section(&writer, (section_id){next->name, next->version}, next->bytes, next->size);
    const throng_status status = end_writing(&writer, THRONG_OK);
    const double ended = throng_seconds();
    checkpoint->due = ended + checkpoint_wait(checkpoint->interval, ended - began);
    return status;
}
