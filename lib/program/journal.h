/* A program's finished evaluations, a line each, so that a resumed search repeats none. See
 * docs/formats.md. */
#ifndef THRONG_LIB_PROGRAM_JOURNAL_H
#define THRONG_LIB_PROGRAM_JOURNAL_H

#include <stdio.h>

#include "reply.h"

typedef struct program_journal {
    const char *path;
    FILE *stream; /* NULL without a journal */
    struct journal_entry *entries;
    size_t count, first_unused;
} program_journal;

/* Keeps at hand the evaluations after the first `done`, which a checkpoint already has. If that is
 * negative the journal must have none. Call close_journal whatever the outcome. */
throng_status open_journal(const char *path, int64_t done, program_journal *journal);
void close_journal(program_journal *journal);

/* Hands over the reply of an earlier process to this point, once. */
bool recall_reply(program_journal *journal, const char *point, program_reply *reply);

/* `number` counts from 1. A line outlives the process at once, and the machine after a sync. */
throng_status record_reply(program_journal *journal, int64_t number, const char *point,
                           const program_reply *reply);
throng_status sync_journal(program_journal *journal);
throng_status empty_journal(program_journal *journal);

#endif
