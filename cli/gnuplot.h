/* Turns a gnuplot script into a picture. */
#ifndef CLI_GNUPLOT_H
#define CLI_GNUPLOT_H

#include "files.h"

typedef enum picture_format { PICTURE_PNG, PICTURE_SVG, PICTURE_PDF } picture_format;

enum { LETTER_WIDTH = 8 /* in points */, COLOUR_COUNT = 7 };
extern const char *const colours[COLOUR_COUNT];

exit_status picture_format_of(const char *path, picture_format *format);

/* Begins a script. Sizes are in points, and lettering is 12 points high in every format. */
void write_terminal(FILE *script, picture_format format, int width, int height);

/* A string that gnuplot takes literally, where the script also says `noenhanced`. */
void write_quoted(FILE *script, const char *text);
/* The same, but text that is wider than `points` loses its middle. */
void write_fitted(FILE *script, const char *text, int points);

/* Touches `path` only once gnuplot has succeeded. */
exit_status draw_picture(const char *path, file_writer *write_script, const void *subject);

#endif
