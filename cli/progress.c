#include "progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_TO_END "\033[K"

static const double seconds_between_updates = 0.2;

static int terminal_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static int draw(const throng_result *summary, void *user)
{
    (void)user;
    char line[128] = "";
    if (summary->stop == THRONG_STOP_NONE)
        snprintf(line, sizeof line, "%3.0f%%  best %-13.7g  %.3g evaluations  %.1f s  %s",
                 100 * summary->progress, summary->best_value, (double)summary->evaluations,
                 summary->seconds, summary->backend);
    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "\r%.*s" CLEAR_TO_END, terminal_width() - 1, line);
    return 0;
}

exit_status show_progress(throng_solver *solver)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return DONE;
    return from_library(throng_solver_set_progress(solver, draw, NULL, seconds_between_updates));
}
