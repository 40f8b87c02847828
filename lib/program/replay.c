#include "replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../hash.h"

#define FAILURE "failed"

typedef struct journal_entry {
    uint64_t point; /* a hash of its text */
    program_reply reply;
} journal_entry;

/* A line is its checksum, number, point and reply, between tabs. One that was cut off or damaged is
 * passed over, which costs that evaluation and no more. */
static throng_status take_entry(program_replay *replay, char *line)
{
    char *rest = line;
    const uint64_t checksum = strtoull(strsep(&rest, "\t"), NULL, 16);
    if (!rest || hash_bytes(rest, strlen(rest)) != checksum)
        return THRONG_OK;
    const int64_t number = strtoll(strsep(&rest, "\t"), NULL, 10);
    const char *point = strsep(&rest, "\t");
    if (!rest || number <= replay->done)
        return THRONG_OK;
    journal_entry *entries = reallocarray(replay->entries, replay->count + 1, sizeof *entries);
    if (!entries)
        return fail_memory();
    replay->entries = entries;
    journal_entry *entry = &entries[replay->count++];
    *entry = (journal_entry){hash_bytes(point, strlen(point)), {.is_finished = true}};
    const throng_status status = parse_reply(rest, strlen(rest), &entry->reply);
    return status == THRONG_ERROR_MEMORY ? status : THRONG_OK; /* a failure is no number */
}

static throng_status take_line(void *subject, char *line)
{
    program_replay *replay = subject;
    if (replay->has_heading && replay->done < 0)
        return fail(THRONG_ERROR_INPUT,
                    "'%s' holds the evaluations of an earlier search, whose checkpoint is gone; "
                    "move it away to begin afresh",
                    replay->path);
    if (replay->has_heading)
        return take_entry(replay, line);
    replay->has_heading = true;
    if (strcmp(line, JOURNAL_HEADING) == 0 ||
        (replay->done < 0 && strlen(line) < sizeof JOURNAL_HEADING))
        return THRONG_OK;
    return fail(THRONG_ERROR_INPUT,
                "'%s' is damaged, or is the journal of a newer throng; without it the search "
                "goes on from its checkpoint",
                replay->path);
}

throng_status open_replay(const char *path, int64_t done, program_replay *replay)
{
    *replay = (program_replay){.path = path, .done = done};
    TRY(throng_journal_open(path, take_line, replay, &replay->journal));
    return replay->has_heading && done >= 0
               ? THRONG_OK
               : throng_journal_restart(replay->journal, JOURNAL_HEADING);
}

void close_replay(program_replay *replay)
{
    throng_journal_close(replay->journal);
    for (size_t i = 0; i < replay->count; i++)
        clear_reply(&replay->entries[i].reply);
    free(replay->entries);
}

/* They are asked for in about the order that they were written in. */
bool recall_reply(program_replay *replay, const char *point, program_reply *reply)
{
    while (replay->first_unused < replay->count &&
           !replay->entries[replay->first_unused].reply.is_finished)
        replay->first_unused++;
    const uint64_t hash = hash_bytes(point, strlen(point));
    for (size_t i = replay->first_unused; i < replay->count; i++) {
        journal_entry *entry = &replay->entries[i];
        if (entry->reply.is_finished && entry->point == hash) {
            *reply = entry->reply;
            entry->reply = (program_reply){0};
            return true;
        }
    }
    return false;
}

throng_status record_reply(const program_replay *replay, int64_t number, const char *point,
                           const program_reply *reply)
{
    if (!replay->journal)
        return THRONG_OK;
    char *numbers = spell_numbers(reply->numbers, reply->count);
    char *entry = numbers ? throng_format("%" PRId64 "\t%s\t%s", number, point,
                                          reply->count ? numbers : FAILURE)
                          : NULL;
    char *line =
        entry ? throng_format("%016" PRIx64 "\t%s", hash_bytes(entry, strlen(entry)), entry) : NULL;
    const throng_status status =
        line ? throng_journal_append(replay->journal, line) : fail_memory();
    free(numbers);
    free(entry);
    free(line);
    return status;
}
