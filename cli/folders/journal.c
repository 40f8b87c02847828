#include "journal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include <throng/support/clock.h>

#include "../base/text.h"
#include "result_format.h"

/* What a power cut can cost. A killed process loses only the runs under way. */
static const double seconds_between_syncs = 5;

static exit_status fail_to_write(const run_journal *journal)
{
    return fail("cannot write to %s: %s", journal->path, strerror(errno));
}

/* A damaged line is passed over, so that its run is made again. A torn last one is cut off. */
static exit_status read_lines(const run_journal *journal, json_t *lines)
{
    char *text = NULL;
    size_t room = 0;
    off_t whole = 0;
    for (ssize_t length;
         (length = getline(&text, &room, journal->stream)) > 0 && text[length - 1] == '\n';
         whole += length) {
        json_t *line = json_loadb(text, (size_t)length, 0, NULL);
        json_array_append_new(lines, line ? line : json_null());
    }
    free(text);
    if (ferror(journal->stream))
        return fail("cannot read '%s': %s", journal->path, strerror(errno));
    return ftruncate(fileno(journal->stream), whole) == 0 &&
                   fseeko(journal->stream, 0, SEEK_END) == 0
               ? DONE
               : fail_to_write(journal);
}

exit_status open_journal(const char *folder, run_journal *journal, json_t **lines)
{
    *lines = json_array();
    *journal = (run_journal){.path = format_text("%s/" JOURNAL_FILE, folder),
                             .last_synced = throng_seconds()};
    FILE *stream = fopen(journal->path, "a+e");
    if (!stream)
        return fail_to_write(journal);
    if (flock(fileno(stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fclose(stream);
        return refuse("another throng is running a suite in '%s'", folder);
    }
    journal->stream = stream;
    return read_lines(journal, *lines);
}

exit_status start_journal(run_journal *journal, const json_t *head)
{
    return ftruncate(fileno(journal->stream), 0) == 0 ? append_to_journal(journal, head)
                                                      : fail_to_write(journal);
}

exit_status append_to_journal(run_journal *journal, const json_t *line)
{
    if (json_dumpf(line, journal->stream, JSON_COMPACT) != 0 ||
        fputc('\n', journal->stream) == EOF || fflush(journal->stream) != 0)
        return fail_to_write(journal);
    if (throng_seconds() - journal->last_synced < seconds_between_syncs)
        return DONE;
    fdatasync(fileno(journal->stream));
    journal->last_synced = throng_seconds();
    return DONE;
}

void close_journal(run_journal *journal, bool keep)
{
    if (journal->stream && !keep)
        unlink(journal->path);
    if (journal->stream)
        fclose(journal->stream);
    free(journal->path);
}

json_t *run_line(const saved_run *run, json_t *settings)
{
    json_t *trace = json_array();
    for (const trace_step *step = run->trace; step < run->trace + run->trace_length; step++)
        json_array_append_new(trace, json_pack("[Iff]", (json_int_t)step->evaluations,
                                               step->best_value, step->seconds));
    return json_pack("{si sI sI sI sf ss so so so so}", "search", run->search + 1, "run",
                     (json_int_t)run->number, "evaluations", (json_int_t)run->evaluations,
                     "invalid_evaluations", (json_int_t)run->invalid_evaluations, "seconds",
                     run->seconds, "stop_reason", throng_stop_name(run->stop), "trace", trace,
                     "solution", numbers_json(run->solution, run->solution_length), "settings",
                     settings, "violation", number_json(run->violation));
}

bool parse_run_line(json_t *line, saved_run *run, json_t **settings)
{
    *run = (saved_run){.best_value = NAN};
    const char *stop = NULL;
    json_t *trace = NULL;
    json_t *solution = NULL;
    if (json_unpack(line, "{si sF sF sF sF ss so so so}", "search", &run->search, "run",
                    &run->number, "evaluations", &run->evaluations, "invalid_evaluations",
                    &run->invalid_evaluations, "seconds", &run->seconds, "stop_reason", &stop,
                    "trace", &trace, "solution", &solution, "settings", settings) != 0)
        return false;
    run->search--;
    const json_t *violation = json_object_get(line, "violation");
    run->violation = json_is_null(violation) ? NAN : json_number_value(violation);
    run->stop = stop_named(stop);
    run->trace_length = (int)json_array_size(trace);
    run->trace = allocate((size_t)run->trace_length, sizeof *run->trace);
    bool whole = run->stop != THRONG_STOP_NONE;
    for (int i = 0; i < run->trace_length; i++) {
        trace_step *step = &run->trace[i];
        whole &= json_unpack(json_array_get(trace, (size_t)i), "[FFF]", &step->evaluations,
                             &step->best_value, &step->seconds) == 0;
        run->best_value = step->best_value;
    }
    run->solution_length = (int)json_array_size(solution);
    run->solution = allocate((size_t)run->solution_length, sizeof *run->solution);
    for (int d = 0; d < run->solution_length; d++)
        run->solution[d] = json_number_value(json_array_get(solution, (size_t)d));
    if (!whole)
        free_saved_run(run);
    return whole;
}
