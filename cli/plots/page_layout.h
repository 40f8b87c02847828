/* Where the panels of a picture go, and the legend below them. */
#ifndef CLI_PAGE_LAYOUT_H
#define CLI_PAGE_LAYOUT_H

#include "../suites/comparison.h"
#include "gnuplot.h"

/* Seven colours, in four kinds of line or point. */
enum { MAX_PANELS = 64, MAX_LABELS = 4 * COLOUR_COUNT };

/* In points. */
typedef struct page_layout {
    int width, height;
    int columns, panel_width, panel_height;
    int frame_width, frame_height; /* within a panel's axes */

    const comparison *compared; /* for the legend's labels */
    const char *footnote;       /* or NULL */
    int legend_top, legend_columns, legend_column_width;
} page_layout;

page_layout lay_out_panels(int count, int panel_width, int panel_height);
void add_legend(page_layout *layout, const comparison *compared, const char *footnote);

/* Puts the next plot in a panel, where it takes this share of the frame's width and height. */
void write_margins(FILE *script, const page_layout *layout, int panel, double share);
/* Ends a `set label TEXT`, so that it stands above a panel. */
void write_title_place(FILE *script, const page_layout *layout, int panel);
/* For the next plot to draw, with samples of points or else of lines. */
void write_legend(FILE *script, const page_layout *layout, bool shows_points);

#endif
