/* Turns a gnuplot script into a picture. */
#ifndef CLI_GNUPLOT_H
#define CLI_GNUPLOT_H

#include "../base/files.h"

enum { LETTER_WIDTH = 8 /* in points */, COLOUR_COUNT = 7 };
extern const char *const colours[COLOUR_COUNT];

/* Its ending chooses the format. */
exit_status check_picture_name(const char *path);

/* Begins a script of several plots, in which x() and y() turn points from the top left corner into
 * screen coordinates. Sizes are in points, and lettering is 12 points high in every format. */
void write_page_start(FILE *script, const char *path, int width, int height);

/* A string that gnuplot takes literally, where the script also says `noenhanced`. */
void write_quoted(FILE *script, const char *text);
/* The same, but text that is wider than `points` loses its middle. */
void write_fitted(FILE *script, const char *text, int points);

/* Keeps the script as PATH.gp in any case, and touches `path` only once gnuplot has succeeded. */
exit_status draw_picture(const char *path, file_writer *write_script, const void *subject);
exit_status draw_in_terminal(file_writer *write_script, const void *subject);

#endif
