/* A file to which finished work is added a line at a time, so that it is not done again after an
 * interruption. A line outlives the process once it is appended, and the machine once it is synced.
 * For one thread at a time. */
#ifndef THRONG_SUPPORT_JOURNAL_H
#define THRONG_SUPPORT_JOURNAL_H

#include <throng/throng.h>

typedef struct throng_journal throng_journal;

/* Gets a line without its end, which it may overwrite. A crash can leave a line cut short, so it
 * must pass over one that it cannot read. */
typedef throng_status throng_line_taker(void *subject, char *line);

/* Creates the file if need be, and gives each of its lines to `take`, until that fails. No other
 * process can open the journal until this one closes it or ends. */
THRONG_API throng_status throng_journal_open(const char *path, throng_line_taker *take,
                                             void *subject, throng_journal **journal);
THRONG_API void throng_journal_close(throng_journal *journal);

/* These do nothing for a NULL journal. A line must hold no line end. */
THRONG_API throng_status throng_journal_append(throng_journal *journal, const char *line);
THRONG_API throng_status throng_journal_sync(throng_journal *journal);
/* Drops all lines, and begins anew with this one. */
THRONG_API throng_status throng_journal_restart(throng_journal *journal, const char *line);

#endif
