#include "page_script.h"

#include <math.h>
#include <string.h>

#include "../base/text.h"
#include "panel_script.h"

/* In points. */
enum { LEFT = 88, RIGHT = 24, TOP = 34, BOTTOM = 60 }; /* around a panel's frame */
enum { LEGEND_ROW = 18, LEGEND_SAMPLE = 28, LEGEND_GAP = 8 };

typedef struct page {
    const curve_chart *chart;
    char *footnote;        /* or NULL */
    const point_map *maps; /* they come before the chart's panels */
    int map_count;
    const char *path;
    int width, height;
    int columns, panel_width, panel_height;
    int legend_top, legend_columns, legend_column_width;
} page;

static void write_margins(FILE *script, const page *layout, int place)
{
    const int left = place % layout->columns * layout->panel_width;
    const int top = place / layout->columns * layout->panel_height;
    fprintf(script,
            "set margins at screen x(%d), at screen x(%d), at screen y(%d), at screen y(%d)\n",
            left + LEFT, left + layout->panel_width - RIGHT, top + layout->panel_height - BOTTOM,
            top + TOP);
}

/* The number of runs behind every curve, or 0 if they differ. */
static int common_run_count(const curve_chart *chart)
{
    const int runs = chart->panels->curves->runs;
    for (const chart_panel *panel = chart->panels; panel < chart->panels + chart->panel_count;
         panel++)
        for (int i = 0; i < panel->curve_count; i++)
            if (panel->curves[i].runs != runs)
                return 0;
    return runs;
}

/* Or NULL. */
static char *footnote_of(const curve_chart *chart)
{
    const saved_folder *folder = chart->compared->sets->folder;
    if (chart->panels->height == HEIGHT_SHARE)
        return format_text("%d targets from %g to %g%s", folder->target_count, folder->targets[0],
                           folder->targets[folder->target_count - 1],
                           folder->searches->is_relative ? " of the best known value above it"
                                                         : " above the optimum");
    const int runs = common_run_count(chart);
    return runs == 1 ? NULL
                     : format_text("median and quartiles of %s runs",
                                   runs ? throng_spell(runs).text : "the");
}

/* Drawn by hand, since gnuplot's key belongs to one panel. */
static void write_legend(FILE *script, const page *layout)
{
    const comparison *compared = layout->chart->compared;
    const int left = (layout->width - layout->legend_columns * layout->legend_column_width) / 2;
    int y = 0;
    for (int i = 0; i < compared->label_count; i++) {
        const int x = left + i % layout->legend_columns * layout->legend_column_width + RIGHT;
        y = layout->legend_top + i / layout->legend_columns * LEGEND_ROW + LEGEND_ROW / 2;
        fprintf(script, "set arrow from screen x(%d), y(%d) to screen x(%d), y(%d) nohead", x, y,
                x + LEGEND_SAMPLE, y);
        write_pen(script, compared, i);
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

static void write_script(FILE *script, const void *subject)
{
    const page *layout = subject;
    write_page_start(script, layout->path, layout->width, layout->height);
    for (int i = 0; i < layout->map_count; i++) {
        write_margins(script, layout, i);
        write_map(script, &layout->maps[i], layout->panel_width - LEFT - RIGHT,
                  layout->panel_height - TOP - BOTTOM);
    }
    write_budget_axis(script, layout->chart);
    for (int panel = 0; panel < layout->chart->panel_count; panel++) {
        if (panel == layout->chart->panel_count - 1) /* each plot would draw it again */
            write_legend(script, layout);
        write_margins(script, layout, layout->map_count + panel);
        write_panel(script, layout->chart->compared, &layout->chart->panels[panel],
                    layout->panel_width - LEFT - RIGHT);
    }
    fputs("unset multiplot\n", script);
}

static page lay_out(const curve_chart *chart, const point_map *maps, int map_count,
                    const char *path)
{
    const comparison *compared = chart->compared;
    const int places = map_count + chart->panel_count;
    const bool single = places == 1;
    page layout = {.chart = chart,
                   .maps = maps,
                   .map_count = map_count,
                   .path = path,
                   .columns = places == 3    ? 3
                              : places == 24 ? 4
                                             : (int)ceil(sqrt(places)),
                   .panel_width = single      ? 640
                                  : map_count ? 500
                                              : 400,
                   .panel_height = map_count ? 420
                                   : single  ? 400
                                             : 290};
    layout.width = layout.columns * layout.panel_width;
    layout.legend_top = ((places - 1) / layout.columns + 1) * layout.panel_height;
    layout.height = layout.legend_top;
    if (chart->panel_count == 0)
        return layout;

    double letters = 0;
    for (int i = 0; i < compared->label_count; i++)
        letters = fmax(letters, (double)strlen(compared->labels[i]));
    layout.legend_column_width =
        (int)fmin(RIGHT + LEGEND_SAMPLE + LEGEND_GAP + letters * LETTER_WIDTH, layout.width);
    const int fitting = layout.width / layout.legend_column_width;
    const int rows = (compared->label_count - 1) / fitting + 1;
    layout.legend_columns = (compared->label_count - 1) / rows + 1;
    layout.footnote = footnote_of(chart);
    layout.height += (rows + (layout.footnote != NULL)) * LEGEND_ROW + LEGEND_GAP;
    return layout;
}

exit_status draw_page(const curve_chart *chart, const point_map *maps, int map_count,
                      const char *path)
{
    if (chart->panel_count > 0)
        TRY(write_file(format_text("%s.csv", path), write_chart_data, chart));
    const page layout = lay_out(chart, maps, map_count, path);
    return draw_picture(path, write_script, &layout);
}
