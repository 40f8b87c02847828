#include "page_script.h"

#include "../base/text.h"
#include "panel_script.h"

typedef struct page {
    const curve_chart *chart;
    const point_map *maps; /* they come before the chart's panels */
    int map_count;
    const char *path;
    page_layout layout;
} page;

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
        return format_text("%d targets from %.3g to %g%s", folder->target_count, folder->targets[0],
                           folder->targets[folder->target_count - 1],
                           folder->searches->objective_count ? " of the true hypervolume below it"
                           : folder->searches->is_relative   ? " of the best known value above it"
                                                             : " above the optimum");
    const int runs = common_run_count(chart);
    return runs == 1 ? NULL
                     : format_text("median and quartiles of %s runs",
                                   runs ? throng_spell(runs).text : "the");
}

static void write_script(FILE *script, const void *subject)
{
    const page *own = subject;
    const page_layout *layout = &own->layout;
    write_page_start(script, own->path, layout->width, layout->height);
    for (int i = 0; i < own->map_count; i++) {
        write_margins(script, layout, i, 1);
        write_map(script, &own->maps[i], layout->frame_width, layout->frame_height);
    }
    write_budget_axis(script, own->chart);
    for (int panel = 0; panel < own->chart->panel_count; panel++) {
        if (panel == own->chart->panel_count - 1) /* each plot would draw it again */
            write_legend(script, layout, false);
        write_margins(script, layout, own->map_count + panel, 1);
        write_panel(script, own->chart->compared, &own->chart->panels[panel], layout->frame_width);
    }
    fputs("unset multiplot\n", script);
}

exit_status draw_page(const curve_chart *chart, const point_map *maps, int map_count,
                      const char *path)
{
    const int places = map_count + chart->panel_count;
    const int width = places == 1 ? 640 : map_count ? 500 : 400;
    const int height = map_count ? 420 : places == 1 ? 400 : 290;
    page own = {chart, maps, map_count, path, lay_out_panels(places, width, height)};
    if (chart->panel_count > 0) {
        TRY(write_file(format_text("%s.csv", path), write_chart_data, chart));
        add_legend(&own.layout, chart->compared, footnote_of(chart));
    }
    return draw_picture(path, write_script, &own);
}
