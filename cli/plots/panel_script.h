/* One panel of a chart as gnuplot's commands, in a picture or in characters. */
#ifndef CLI_PANEL_SCRIPT_H
#define CLI_PANEL_SCRIPT_H

#include "chart.h"

/* What all panels of a chart have. */
void write_budget_axis(FILE *script, const curve_chart *chart);

/* A label has the same pen in every panel and picture. */
void write_pen(FILE *script, const comparison *compared, int label);
/* Its colour for one of many lines, and for points. */
void write_faint_pen(FILE *script, const comparison *compared, int label);
void write_marker(FILE *script, const comparison *compared, int label, double size);

/* `width` is that of the frame, in points. */
void write_panel(FILE *script, const comparison *compared, const chart_panel *panel, int width);

/* A whole script, for a terminal: the panels one below the other, with medians only. The subject is
 * a curve_chart. */
void write_character_script(FILE *script, const void *subject);

#endif
