#include "page_layout.h"

#include <math.h>
#include <string.h>

#include "panel_script.h"

enum { LEFT = 88, RIGHT = 24, TOP = 34, BOTTOM = 60 }; /* around a panel's frame */
enum { LEGEND_ROW = 18, LEGEND_SAMPLE = 28, LEGEND_GAP = 8 };

page_layout lay_out_panels(int count, int panel_width, int panel_height)
{
    const int columns = count == 3 ? 3 : count == 24 ? 4 : (int)ceil(sqrt(count));
    return (page_layout){.width = columns * panel_width,
                         .height = ((count - 1) / columns + 1) * panel_height,
                         .columns = columns,
                         .panel_width = panel_width,
                         .panel_height = panel_height,
                         .frame_width = panel_width - LEFT - RIGHT,
                         .frame_height = panel_height - TOP - BOTTOM};
}

void add_legend(page_layout *layout, const comparison *compared, const char *footnote)
{
    double letters = 0;
    for (int i = 0; i < compared->label_count; i++)
        letters = fmax(letters, (double)strlen(compared->labels[i]));
    layout->compared = compared;
    layout->footnote = footnote;
    layout->legend_top = layout->height;
    layout->legend_column_width =
        (int)fmin(RIGHT + LEGEND_SAMPLE + LEGEND_GAP + letters * LETTER_WIDTH, layout->width);
    const int fitting = layout->width / layout->legend_column_width;
    const int rows = (compared->label_count - 1) / fitting + 1;
    layout->legend_columns = (compared->label_count - 1) / rows + 1;
    layout->height += (rows + (footnote != NULL)) * LEGEND_ROW + LEGEND_GAP;
}

static int left_of(const page_layout *layout, int panel)
{
    return panel % layout->columns * layout->panel_width + LEFT;
}

static int top_of(const page_layout *layout, int panel)
{
    return panel / layout->columns * layout->panel_height + TOP;
}

void write_margins(FILE *script, const page_layout *layout, int panel, double share)
{
    const int width = (int)(share * layout->frame_width);
    const int height = (int)(share * layout->frame_height);
    const int left = left_of(layout, panel) + (layout->frame_width - width) / 2;
    const int top = top_of(layout, panel) + (layout->frame_height - height) / 2;
    fprintf(script,
            "set margins at screen x(%d), at screen x(%d), at screen y(%d), at screen y(%d)\n",
            left, left + width, top + height, top);
}

void write_title_place(FILE *script, const page_layout *layout, int panel)
{
    fprintf(script, " at screen x(%d), y(%d) center noenhanced\n",
            left_of(layout, panel) + layout->frame_width / 2, top_of(layout, panel) - TOP / 2);
}

/* Drawn by hand, since gnuplot's key belongs to one panel. */
void write_legend(FILE *script, const page_layout *layout, bool shows_points)
{
    const comparison *compared = layout->compared;
    const int left = (layout->width - layout->legend_columns * layout->legend_column_width) / 2;
    int y = 0;
    for (int i = 0; i < compared->label_count; i++) {
        const int x = left + i % layout->legend_columns * layout->legend_column_width + RIGHT;
        y = layout->legend_top + i / layout->legend_columns * LEGEND_ROW + LEGEND_ROW / 2;
        if (shows_points) {
            fprintf(script, "set label '' at screen x(%d), y(%d) point",
                    x + LEGEND_SAMPLE - LEGEND_GAP, y);
            write_marker(script, compared, i, 1);
        } else {
            fprintf(script, "set arrow from screen x(%d), y(%d) to screen x(%d), y(%d) nohead", x,
                    y, x + LEGEND_SAMPLE, y);
            write_pen(script, compared, i);
        }
        fputs("\nset label ", script);
        write_fitted(script, compared->labels[i],
                     layout->width - LEGEND_SAMPLE - LEGEND_GAP - RIGHT);
        fprintf(script, " at screen x(%d), y(%d) noenhanced\n", x + LEGEND_SAMPLE + LEGEND_GAP, y);
    }
    if (!layout->footnote)
        return;
    fputs("set label ", script);
    write_quoted(script, layout->footnote);
    fprintf(script, " at screen 0.5, y(%d) center textcolor rgb '#555555'\n", y + LEGEND_ROW);
}
