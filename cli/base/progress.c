#include "progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_TO_END "\033[K"

const double seconds_between_updates = 0.2;

int terminal_width(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool can_show_progress(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* A line that wrapped could not be drawn over. */
void draw_progress_line(const char *line)
{
    if (can_show_progress())
        fprintf(stderr, "\r%.*s" CLEAR_TO_END, terminal_width(STDERR_FILENO) - 1, line);
}

static int draw(const throng_result *summary, void *user)
{
    (void)user;
    char line[128] = "";
    const bool is_infeasible = summary->violation > 0;
    if (summary->stop == THRONG_STOP_NONE)
        snprintf(line, sizeof line, "%3.0f%%  %s %-13.7g  %.3g evaluations  %.1f s  %s",
                 100 * summary->progress,
                 is_infeasible                  ? "violation"
                 : summary->objective_count > 1 ? "hypervolume"
                                                : "best",
                 is_infeasible ? summary->violation : summary->best_value,
                 (double)summary->evaluations, summary->seconds, summary->backend);
    draw_progress_line(line);
    return 0;
}

exit_status show_progress(throng_solver *solver)
{
    return can_show_progress() ? from_library(throng_solver_set_progress(solver, draw, NULL,
                                                                         seconds_between_updates))
                               : DONE;
}

void draw_progress_bar(double share, int done, int total, const char *things, double seconds_left)
{
    enum { BAR = 24, HOUR = 3600 };
    char bar[BAR + 1] = "";
    for (int i = 0; i < BAR; i++)
        bar[i] = i < share * BAR - 0.5 ? '#' : '.';
    const long left = isfinite(seconds_left) ? lround(ceil(fmin(seconds_left, 1e9))) : 0;
    char time[64] = "?";
    if (left >= HOUR)
        snprintf(time, sizeof time, "%ld:%02ld:%02ld", left / HOUR, left / 60 % 60, left % 60);
    else if (isfinite(seconds_left))
        snprintf(time, sizeof time, "%ld:%02ld", left / 60, left % 60);
    char line[192];
    snprintf(line, sizeof line, "[%s] %3.0f%%  %d of %d %s  %s left", bar, 100 * share, done, total,
             things, time);
    draw_progress_line(line);
}
