#include "journal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../hash.h"

#define HEADING "throng journal 1\n"
#define FAILURE "failed"

typedef struct journal_entry {
    uint64_t point; /* a hash of its text */
    program_reply reply;
} journal_entry;

static throng_status fail_to_use(const program_journal *journal)
{
    return fail(THRONG_ERROR_FILE, "cannot write to '%s': %s", journal->path, strerror(errno));
}

/* A line is its checksum, number, point and reply, between tabs. One that was cut off or damaged is
 * passed over, which costs that evaluation and no more. */
static throng_status take_line(program_journal *journal, char *line, int64_t done)
{
    char *rest = line;
    const uint64_t checksum = strtoull(strsep(&rest, "\t"), NULL, 16);
    if (!rest || hash_bytes(rest, strlen(rest)) != checksum)
        return THRONG_OK;
    const int64_t number = strtoll(strsep(&rest, "\t"), NULL, 10);
    const char *point = strsep(&rest, "\t");
    if (!rest || number <= done)
        return THRONG_OK;
    journal_entry *entries = reallocarray(journal->entries, journal->count + 1, sizeof *entries);
    if (!entries)
        return fail_memory();
    journal->entries = entries;
    journal_entry *entry = &entries[journal->count++];
    *entry = (journal_entry){hash_bytes(point, strlen(point)), {.is_finished = true}};
    const throng_status status = parse_reply(rest, strlen(rest), &entry->reply);
    return status == THRONG_ERROR_MEMORY ? status : THRONG_OK; /* a failure is no number */
}

static throng_status read_entries(program_journal *journal, int64_t done)
{
    char heading[sizeof HEADING];
    if (!fgets(heading, sizeof heading, journal->stream))
        return empty_journal(journal);
    if (strcmp(heading, HEADING) != 0)
        return fail(THRONG_ERROR_INPUT,
                    "'%s' is damaged, or is the journal of a newer throng; without it the search "
                    "goes on from its checkpoint",
                    journal->path);
    char *line = NULL;
    size_t room = 0;
    bool ends_a_line = true;
    throng_status status = THRONG_OK;
    for (ssize_t length;
         status == THRONG_OK && (length = getline(&line, &room, journal->stream)) > 0;) {
        ends_a_line = line[length - 1] == '\n';
        line[length - ends_a_line] = '\0';
        status = take_line(journal, line, done);
    }
    free(line);
    if (!ends_a_line)
        fputc('\n', journal->stream);
    return status;
}

throng_status open_journal(const char *path, int64_t done, program_journal *journal)
{
    *journal = (program_journal){.path = path, .stream = fopen(path, "a+e")};
    if (!journal->stream)
        return fail_to_use(journal);
    if (done < 0 && lseek(fileno(journal->stream), 0, SEEK_END) > (off_t)strlen(HEADING))
        return fail(THRONG_ERROR_INPUT,
                    "'%s' holds the evaluations of an earlier search, whose checkpoint is gone; "
                    "move it away to begin afresh",
                    path);
    return done < 0 ? empty_journal(journal) : read_entries(journal, done);
}

void close_journal(program_journal *journal)
{
    if (journal->stream)
        fclose(journal->stream);
    for (size_t i = 0; i < journal->count; i++)
        clear_reply(&journal->entries[i].reply);
    free(journal->entries);
    *journal = (program_journal){0};
}

/* They are asked for in about the order that they were written in. */
bool recall_reply(program_journal *journal, const char *point, program_reply *reply)
{
    while (journal->first_unused < journal->count &&
           !journal->entries[journal->first_unused].reply.is_finished)
        journal->first_unused++;
    const uint64_t hash = hash_bytes(point, strlen(point));
    for (size_t i = journal->first_unused; i < journal->count; i++) {
        journal_entry *entry = &journal->entries[i];
        if (entry->reply.is_finished && entry->point == hash) {
            *reply = entry->reply;
            entry->reply = (program_reply){0};
            return true;
        }
    }
    return false;
}

throng_status record_reply(program_journal *journal, int64_t number, const char *point,
                           const program_reply *reply)
{
    if (!journal->stream)
        return THRONG_OK;
    char *numbers = spell_numbers(reply->numbers, reply->count);
    char *line = numbers ? throng_format("%" PRId64 "\t%s\t%s", number, point,
                                         reply->count ? numbers : FAILURE)
                         : NULL;
    free(numbers);
    if (!line)
        return fail_memory();
    fprintf(journal->stream, "%016" PRIx64 "\t%s\n", hash_bytes(line, strlen(line)), line);
    free(line);
    return fflush(journal->stream) == 0 ? THRONG_OK : fail_to_use(journal);
}

throng_status sync_journal(program_journal *journal)
{
    return !journal->stream || fdatasync(fileno(journal->stream)) == 0 ? THRONG_OK
                                                                       : fail_to_use(journal);
}

throng_status empty_journal(program_journal *journal)
{
    FILE *stream = journal->stream;
    const bool is_done = !stream || (ftruncate(fileno(stream), 0) == 0 &&
                                     fputs(HEADING, stream) >= 0 && fflush(stream) == 0);
    return is_done ? THRONG_OK : fail_to_use(journal);
}
