/* Draws fronts: in the plane of two objectives, in the space of three, or on parallel axes. */
#include <math.h>

#include "../base/text.h"
#include "chart.h"
#include "front_chart.h"
#include "page_layout.h"
#include "panel_script.h"

enum { MOST_POINTS = 20000, MOST_LINES = 2000 }; /* of a panel */
enum { PARALLEL_SPACING = 90 };                  /* in points */

typedef enum front_view { IN_PLANE, IN_SPACE, ON_PARALLEL_AXES } front_view;

typedef struct front_panel {
    const front_group *group;
    front_view view;
    int objectives[3]; /* along x, y and z */
} front_panel;

typedef struct front_page {
    const front_chart *chart;
    front_panel *panels;
    int panel_count;
    const char *path;
    page_layout layout;
} front_page;

/* ---- Axes ---- */

typedef struct value_range {
    double low, high;
} value_range;

/* Never a single value, which gnuplot cannot scale. */
static value_range range_of(const front_group *group, int objective)
{
    value_range range = {INFINITY, -INFINITY};
    for (int i = 0; i < group->count; i++) {
        const saved_front *front = &group->fronts[i].run->front;
        for (int row = 0; row < front->size; row++) {
            range.low = fmin(range.low, front_row(front, row)[objective]);
            range.high = fmax(range.high, front_row(front, row)[objective]);
        }
    }
    if (range.high - range.low > 1e-9 * fabs(range.high))
        return range;
    const double room = range.high == 0 ? 1 : fabs(range.high) / 10;
    return (value_range){range.low - room, range.high + room};
}

static const char *axis_name(const front_group *group, int objective)
{
    const json_t *own = json_array_get(group->problem->objectives, (size_t)objective);
    return format_text("%s%s", text_at(own, "name"),
                       json_is_true(json_object_get(own, "maximize")) ? " (max)" : "");
}

/* Of 1, 2 or 5 times a power of ten. gnuplot's own would crowd a small panel. */
static double tick_step(value_range range, int most)
{
    const double least = (range.high - range.low) / most;
    const double decade = pow(10, floor(log10(least)));
    return decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

static void write_axis(FILE *script, const front_page *page, const front_panel *panel, int axis)
{
    const bool is_plane = panel->view == IN_PLANE;
    const int length = axis == 0 && is_plane ? page->layout.frame_width : page->layout.frame_height;
    const value_range range = range_of(panel->group, panel->objectives[axis]);
    const double margin = 0.03 * (range.high - range.low);
    const char letter = "xyz"[axis];
    fprintf(script, "set %crange [%.17g:%.17g]\nset %ctics %g\nset %clabel ", letter,
            range.low - margin, range.high + margin, letter,
            tick_step(range, is_plane ? length / (axis == 0 ? 60 : 35) : 4), letter);
    write_fitted(script, axis_name(panel->group, panel->objectives[axis]), length);
    const char *turn = is_plane ? (axis == 0 ? "norotate" : "rotate by 90")
                                : (axis < 2 ? "rotate parallel" : "rotate by 90");
    fprintf(script, " noenhanced %s\n", turn);
}

/* Each has its name below it, and the values of its two ends. The ticks are put out of sight, since
 * to unset them would lose their style. */
static void write_parallel_axes(FILE *script, const front_page *page, const front_group *group,
                                const value_range *ranges)
{
    const int count = group->problem->objective_count;
    fprintf(script,
            "unset border\nset xtics ('' -1)\nset ytics ('' -1)\nunset xlabel\nunset ylabel\n"
            "set xrange [-0.1:%d.3]\nset yrange [0:1.08]\n",
            count - 1);
    for (int m = 0; m < count; m++) {
        fprintf(script,
                "set arrow from %d,0 to %d,1 nohead front linecolor rgb '#555555'\n"
                "set label '%.4g' at %d,1 center offset 0,0.7 noenhanced\n"
                "set label '%.4g' at %d,0 center offset 0,-0.7 noenhanced\nset label ",
                m, m, ranges[m].high, m, ranges[m].low, m);
        write_fitted(script, axis_name(group, m), page->layout.frame_width / count);
        fprintf(script, " at %d,0 center offset 0,-1.9 noenhanced\n", m);
    }
}

/* ---- Panels ---- */

static void write_member(FILE *script, const front_panel *panel, const value_range *ranges,
                         const double *values)
{
    if (panel->view == ON_PARALLEL_AXES)
        for (int m = 0; m < panel->group->problem->objective_count; m++)
            fprintf(script, "%d %.4f\n", m,
                    (values[m] - ranges[m].low) / (ranges[m].high - ranges[m].low));
    else
        for (int axis = 0; axis < (panel->view == IN_SPACE ? 3 : 2); axis++)
            fprintf(script, "%s%.17g", axis ? " " : "", values[panel->objectives[axis]]);
    fputc('\n', script);
}

/* Returns the number of points that are drawn. */
static int write_members(FILE *script, const front_panel *panel, const value_range *ranges)
{
    const front_group *group = panel->group;
    int total = 0;
    for (int i = 0; i < group->count; i++)
        total += group->fronts[i].run->front.size;
    const int stride =
        1 + (total - 1) / (panel->view == ON_PARALLEL_AXES ? MOST_LINES : MOST_POINTS);
    for (int i = 0; i < group->count; i++) {
        const saved_front *front = &group->fronts[i].run->front;
        fprintf(script, "$front%d << END\n", i);
        for (int row = 0; row < front->size; row += stride)
            write_member(script, panel, ranges, front_row(front, row));
        fputs("END\n", script);
        if (!group->fronts[i].knee)
            continue;
        fprintf(script, "$knee%d << END\n", i);
        write_member(script, panel, ranges, group->fronts[i].knee);
        fputs("END\n", script);
    }
    return total / stride;
}

/* The knees go over all the fronts. */
static void write_plot(FILE *script, const comparison *legend, const front_panel *panel, int drawn)
{
    const front_group *group = panel->group;
    const bool has_lines = panel->view == ON_PARALLEL_AXES;
    for (int i = 0; i < group->count; i++) {
        fprintf(script, "%s $front%d with %s",
                i                         ? ","
                : panel->view == IN_SPACE ? "splot"
                                          : "plot",
                i, has_lines ? "lines" : "points");
        if (has_lines)
            write_faint_pen(script, legend, group->fronts[i].label);
        else
            write_marker(script, legend, group->fronts[i].label,
                         fmin(0.6, fmax(0.15, 15 / sqrt(drawn))));
    }
    for (int i = 0; i < group->count; i++)
        if (group->fronts[i].knee)
            fprintf(
                script,
                ", $knee%d with %s pointtype 6 pointsize 1.6 linewidth 1.6 linecolor rgb 'black'",
                i, has_lines ? "linespoints" : "points");
    fputc('\n', script);
}

static void write_front_panel(FILE *script, const front_page *page, const front_panel *panel)
{
    const front_group *group = panel->group;
    const int count = group->problem->objective_count;
    value_range *ranges = allocate((size_t)count, sizeof *ranges);
    for (int m = 0; m < count; m++)
        ranges[m] = range_of(group, m);
    fputs("set label ", script); /* a title would sit lower above a view of space */
    write_fitted(script, problem_title(group->problem), page->layout.frame_width);
    write_title_place(script, &page->layout, (int)(panel - page->panels));
    if (panel->view == ON_PARALLEL_AXES) {
        write_parallel_axes(script, page, group, ranges);
    } else {
        fprintf(script, "set border %d\n", panel->view == IN_SPACE ? 31 : 3);
        for (int axis = 0; axis < (panel->view == IN_SPACE ? 3 : 2); axis++)
            write_axis(script, page, panel, axis);
    }
    write_plot(script, &page->chart->legend, panel, write_members(script, panel, ranges));
    fputs("unset label\nunset arrow\n", script);
}

/* ---- The page ---- */

static void write_script(FILE *script, const void *subject)
{
    const front_page *page = subject;
    write_page_start(script, page->path, page->layout.width, page->layout.height);
    fputs("set view 62,120\nset xyplane 0\nset grid xtics ytics ztics\n", script);
    write_legend(script, &page->layout, page->panels->view != ON_PARALLEL_AXES);
    for (int i = 0; i < page->panel_count; i++) {
        /* A turned box is wider than its sides. */
        write_margins(script, &page->layout, i, page->panels[i].view == IN_SPACE ? 0.68 : 1);
        write_front_panel(script, page, &page->panels[i]);
    }
    fputs("unset multiplot\n", script);
}

/* A lone problem of three objectives has room for their pairs too. */
static void choose_panels(front_page *page)
{
    const front_chart *chart = page->chart;
    static const int pairs[][2] = {{0, 1}, {0, 2}, {1, 2}};
    page->panels = allocate((size_t)chart->group_count + COUNT_OF(pairs), sizeof *page->panels);
    for (int i = 0; i < chart->group_count; i++) {
        const int count = chart->groups[i].problem->objective_count;
        const front_view view = count == 2 ? IN_PLANE : count == 3 ? IN_SPACE : ON_PARALLEL_AXES;
        page->panels[page->panel_count++] = (front_panel){&chart->groups[i], view, {0, 1, 2}};
    }
    for (int i = 0;
         chart->group_count == 1 && page->panels->view == IN_SPACE && i < COUNT_OF(pairs); i++)
        page->panels[page->panel_count++] =
            (front_panel){chart->groups, IN_PLANE, {pairs[i][0], pairs[i][1]}};
}

static const char *footnote_of(const front_page *page)
{
    const front_chart *chart = page->chart;
    if (chart->has_medians)
        return chart->has_knee ? "a suite's median runs; rings mark a search's knee"
                               : "the median run of each, by hypervolume";
    if (!chart->has_knee)
        return NULL;
    return page->panels->view == ON_PARALLEL_AXES ? "rings mark a search's knee"
                                                  : "a ring marks a search's knee";
}

exit_status draw_fronts(const front_chart *chart, const char *path)
{
    if (chart->group_count == 0)
        return refuse(
            "there is no front to draw: that takes several objectives, and a feasible point");
    if (chart->group_count > MAX_PANELS)
        return refuse("one picture holds the fronts of at most %d problems; choose some with "
                      "--problems or --dim",
                      MAX_PANELS);
    front_page page = {.chart = chart, .path = path};
    choose_panels(&page);
    const bool is_single = page.panel_count == 1;
    int width = is_single ? 640 : 440;
    for (int i = 0; i < chart->group_count; i++)
        width =
            (int)fmax(width, (chart->groups[i].problem->objective_count + 2) * PARALLEL_SPACING);
    page.layout = lay_out_panels(page.panel_count, width, is_single ? 400 : 350);
    add_legend(&page.layout, &chart->legend, footnote_of(&page));
    TRY(write_file(format_text("%s.csv", path), write_front_data, chart));
    return draw_picture(path, write_script, &page);
}
