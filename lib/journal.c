#include <throng/support/journal.h>

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <throng/support/error.h>

struct throng_journal {
    FILE *stream;
    bool is_torn; /* its last line has no end */
    char path[];
};

static throng_status check_written(const throng_journal *journal, bool is_written)
{
    return is_written
               ? THRONG_OK
               : fail(THRONG_ERROR_FILE, "cannot write to %s: %s", journal->path, strerror(errno));
}

static throng_status read_lines(throng_journal *journal, throng_line_taker *take, void *subject)
{
    TRY(check_written(journal, (journal->stream = fopen(journal->path, "a+e")) != NULL));
    /* Unlike flock's, this lock never passes to a child. Not every file system has any. */
    if (lockf(fileno(journal->stream), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        return fail(THRONG_ERROR_INPUT, "another throng is writing to '%s'", journal->path);
    char *line = NULL;
    size_t room = 0;
    throng_status status = THRONG_OK;
    for (ssize_t length;
         status == THRONG_OK && (length = getline(&line, &room, journal->stream)) > 0;) {
        journal->is_torn = line[length - 1] != '\n';
        line[length - !journal->is_torn] = '\0';
        status = take(subject, line);
    }
    free(line);
    TRY(status);
    return feof(journal->stream)
               ? THRONG_OK
               : fail(THRONG_ERROR_FILE, "cannot read '%s': %s", journal->path, strerror(errno));
}

throng_status throng_journal_open(const char *path, throng_line_taker *take, void *subject,
                                  throng_journal **journal)
{
    if (!path || !take || !journal)
        return fail_null();
    if (!(*journal = calloc(1, sizeof **journal + strlen(path) + 1)))
        return fail_memory();
    memcpy((*journal)->path, path, strlen(path) + 1);
    const throng_status status = read_lines(*journal, take, subject);
    if (status != THRONG_OK) {
        throng_journal_close(*journal);
        *journal = NULL;
    }
    return status;
}

void throng_journal_close(throng_journal *journal)
{
    if (journal && journal->stream)
        fclose(journal->stream);
    free(journal);
}

throng_status throng_journal_append(throng_journal *journal, const char *line)
{
    if (!journal)
        return THRONG_OK;
    if (!line || strchr(line, '\n'))
        return fail(THRONG_ERROR_INPUT, "a journal takes one line at a time");
    journal->is_torn = fprintf(journal->stream, "%s%s\n", journal->is_torn ? "\n" : "", line) < 0 ||
                       fflush(journal->stream) != 0;
    return check_written(journal, !journal->is_torn);
}

throng_status throng_journal_sync(throng_journal *journal)
{
    return check_written(journal, !journal || fdatasync(fileno(journal->stream)) == 0);
}

throng_status throng_journal_restart(throng_journal *journal, const char *line)
{
    if (!journal)
        return THRONG_OK;
    TRY(check_written(journal, ftruncate(fileno(journal->stream), 0) == 0));
    journal->is_torn = false;
    return throng_journal_append(journal, line);
}
