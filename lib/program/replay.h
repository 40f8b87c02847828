/* A program's finished evaluations, a journal's line each, so that a resumed search repeats none.
 * See docs/formats.md. */
#ifndef THRONG_LIB_PROGRAM_REPLAY_H
#define THRONG_LIB_PROGRAM_REPLAY_H

#include <throng/support/journal.h>

#include "reply.h"

#define JOURNAL_HEADING "throng journal 1"

typedef struct program_replay {
    const char *path;
    int64_t done; /* evaluations that a checkpoint has; if negative, the journal must have none */
    throng_journal *journal; /* NULL without one */
    bool has_heading;
    struct journal_entry *entries;
    size_t count, first_unused;
} program_replay;

/* Keeps at hand the evaluations after the first `done`. Call close_replay whatever the outcome. */
throng_status open_replay(const char *path, int64_t done, program_replay *replay);
void close_replay(program_replay *replay);

/* Hands over the reply of an earlier process to this point, once. */
bool recall_reply(program_replay *replay, const char *point, program_reply *reply);
/* `number` counts from 1. */
throng_status record_reply(const program_replay *replay, int64_t number, const char *point,
                           const program_reply *reply);

#endif
