#include "convergence_script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

/* In points. */
enum { LEFT = 88, RIGHT = 24, TOP = 34, BOTTOM = 60 }; /* around a panel's frame */
enum { LEGEND_ROW = 18, LEGEND_SAMPLE = 28, LEGEND_GAP = 8 };

enum { MAX_TICKS = 8 };

typedef struct page {
    const convergence *chart;
    const cluster_map *maps; /* they come before the chart's panels */
    int map_count;
    picture_format format;
    int width, height;
    int columns, panel_width, panel_height;
    int legend_top, legend_columns, legend_column_width;
} page;

/* ---- Axes ---- */

/* While a quarter of the runs lack a valid point, the band ends at the median. */
static double drawn_height(const curve_sample *sample, int quartile)
{
    return sample->quartiles[isfinite(sample->quartiles[quartile]) ? quartile : MEDIAN];
}

/* A logarithmic axis is drawn as a linear one of exponents, which leaves room at the bottom for a
 * level that stands for zero. */
typedef struct axes {
    double first_evaluation, last_evaluation;
    double low, high;
    bool logarithmic;
    int tick; /* in decades */
    double zero_level;
} axes;

static void use_exponents(axes *frame, double least_positive)
{
    const bool has_zero = frame->low == 0;
    frame->logarithmic = true;
    frame->low = log10(least_positive);
    frame->high = log10(frame->high);
    if (frame->high - frame->low < 2) { /* widen it to show two ticks */
        frame->low = floor(frame->low);
        frame->high = fmax(ceil(frame->high), frame->low + 1);
    }
    static const int ticks[] = {1, 2, 5, 10, 20, 50, 100};
    for (int i = 0; i < COUNT_OF(ticks) && frame->high - frame->low > MAX_TICKS * frame->tick; i++)
        frame->tick = ticks[i];
    frame->zero_level = frame->low - (has_zero ? (frame->high - frame->low) / MAX_TICKS : 0);
}

static axes choose_axes(const convergence *chart, int panel)
{
    axes frame = {.first_evaluation = INFINITY, .low = INFINITY, .high = -INFINITY};
    double least_positive = INFINITY;
    for (const curve *line = chart->curves; line < chart->curves + chart->curve_count; line++)
        for (int at = 0; at < CURVE_SAMPLES && line->panel == panel; at++) {
            const curve_sample *sample = &line->samples[at];
            if (!isfinite(sample->quartiles[MEDIAN]))
                continue;
            frame.first_evaluation = fmin(frame.first_evaluation, sample->evaluations);
            frame.last_evaluation = fmax(frame.last_evaluation, sample->evaluations);
            for (int q = 0; q < QUARTILE_COUNT; q++) {
                const double height = drawn_height(sample, q);
                frame.low = fmin(frame.low, height);
                frame.high = fmax(frame.high, height);
                least_positive = height > 0 ? fmin(least_positive, height) : least_positive;
            }
        }
    if (frame.low > frame.high) /* nothing was valid */
        return (axes){.first_evaluation = 1};
    const bool is_error = !isnan(chart->panels[panel]->optimum);
    if (frame.low >= 0 && frame.high > (is_error ? 0 : 100 * least_positive))
        use_exponents(&frame, least_positive);
    return frame;
}

static void write_evaluation_axis(FILE *script, const axes *frame)
{
    const double first = floor(log10(frame->first_evaluation));
    const double decades = fmax(log10(frame->last_evaluation) - first, 1);
    fprintf(script, "set xrange [%g:%g]\nset xtics %g,%g\n", pow(10, first),
            pow(10, first + 1.02 * decades), pow(10, first), pow(10, ceil(decades / MAX_TICKS)));
}

static void write_height_axis(FILE *script, const axes *frame)
{
    const double bottom = frame->logarithmic ? frame->zero_level : frame->low;
    double margin = 0.03 * frame->high - 0.03 * bottom;
    if (margin <= 1e-12 * fabs(frame->high)) /* a flat line */
        margin = frame->high == 0 ? 1 : 0.1 * fabs(frame->high);
    fprintf(script, "set yrange [%.17g:%.17g]\n", bottom - margin, frame->high + margin);
    if (!frame->logarithmic) {
        fputs("set ytics autofreq\n", script);
        return;
    }
    fputs("set ytics (", script);
    if (frame->zero_level < frame->low)
        fprintf(script, "'0' %.17g, ", frame->zero_level);
    const int first = (int)ceil(frame->low / frame->tick) * frame->tick;
    for (int exponent = first; exponent <= frame->high; exponent += frame->tick)
        fprintf(script, "%s'10^{%d}' %d", exponent == first ? "" : ", ", exponent, exponent);
    fputs(")\n", script);
}

static double position(const axes *frame, double height)
{
    if (!frame->logarithmic)
        return height;
    return height > 0 ? log10(height) : frame->zero_level;
}

/* ---- Panels ---- */

static void write_pen(FILE *script, int label)
{
    fprintf(script, " linecolor rgb '%s' dashtype %d linewidth 1.6", colours[label % COLOUR_COUNT],
            1 + label / COLOUR_COUNT);
}

static void write_samples(FILE *script, const axes *frame, const curve *line, int index)
{
    fprintf(script, "$curve%d << END\n", index);
    for (const curve_sample *at = line->samples; at < line->samples + CURVE_SAMPLES; at++)
        if (isfinite(at->quartiles[MEDIAN]))
            fprintf(script, "%.17g %.17g %.17g %.17g\n", at->evaluations,
                    position(frame, drawn_height(at, LOWER_QUARTILE)),
                    position(frame, drawn_height(at, MEDIAN)),
                    position(frame, drawn_height(at, UPPER_QUARTILE)));
    fputs("END\n", script);
}

static bool is_visible(const curve *line, int panel)
{
    return line->panel == panel && isfinite(line->samples[CURVE_SAMPLES - 1].quartiles[MEDIAN]);
}

/* Bands go under all the lines. A dot ends each line, so that even a run of one point shows. */
static void write_curves(FILE *script, const convergence *chart, int panel, const axes *frame)
{
    for (int i = 0; i < chart->curve_count; i++)
        if (is_visible(&chart->curves[i], panel))
            write_samples(script, frame, &chart->curves[i], i);
    fputs("plot NaN", script);
    for (int i = 0; i < chart->curve_count; i++)
        if (is_visible(&chart->curves[i], panel) && chart->curves[i].runs > 1) {
            fprintf(script, ", $curve%d using 1:2:4 with filledcurves", i);
            write_pen(script, chart->curves[i].label);
        }
    for (int i = 0; i < chart->curve_count; i++)
        if (is_visible(&chart->curves[i], panel)) {
            fprintf(script, ", $curve%d using 1:3 with lines", i);
            write_pen(script, chart->curves[i].label);
            fprintf(script, ", $curve%d every ::|$curve%d|-1 using 1:3 with points", i, i);
            fputs(" pointtype 7 pointsize 0.5", script);
            write_pen(script, chart->curves[i].label);
        }
    fputc('\n', script);
}

static void write_margins(FILE *script, const page *layout, int place)
{
    const int left = place % layout->columns * layout->panel_width;
    const int top = place / layout->columns * layout->panel_height;
    fprintf(script,
            "set margins at screen x(%d), at screen x(%d), at screen y(%d), at screen y(%d)\n",
            left + LEFT, left + layout->panel_width - RIGHT, top + layout->panel_height - BOTTOM,
            top + TOP);
}

static void write_panel(FILE *script, const page *layout, int panel)
{
    write_margins(script, layout, layout->map_count + panel);
    const saved_search *search = layout->chart->panels[panel];
    const axes frame = choose_axes(layout->chart, panel);
    char *title = format_text("%s, %d%s%s", search->problem, search->dim,
                              search->is_permutation ? " items" : "-D",
                              frame.last_evaluation > 0 ? "" : ": no valid point");
    fputs("set title ", script);
    write_fitted(script, title, layout->panel_width - LEFT - RIGHT);
    fputs(" noenhanced offset 0,-0.6\n", script);
    free(title);
    char *height = search->fitness
                       ? format_text("fitness (%s)", search->fitness)
                       : format_text("%s", isnan(search->optimum) ? "best value" : "error");
    fputs("set ylabel ", script);
    write_quoted(script, height);
    fputs(" noenhanced\n", script);
    free(height);
    write_evaluation_axis(script, &frame);
    write_height_axis(script, &frame);
    write_curves(script, layout->chart, panel, &frame);
}

/* ---- Page ---- */

/* The number of runs behind every curve, or 0 if they differ. */
static int common_run_count(const convergence *chart)
{
    for (int i = 1; i < chart->curve_count; i++)
        if (chart->curves[i].runs != chart->curves[0].runs)
            return 0;
    return chart->curves[0].runs;
}

/* Drawn by hand, since gnuplot's key belongs to one panel. */
static void write_legend(FILE *script, const page *layout)
{
    const convergence *chart = layout->chart;
    const int left = (layout->width - layout->legend_columns * layout->legend_column_width) / 2;
    int y = 0;
    for (int i = 0; i < chart->label_count; i++) {
        const int x = left + i % layout->legend_columns * layout->legend_column_width + RIGHT;
        y = layout->legend_top + i / layout->legend_columns * LEGEND_ROW + LEGEND_ROW / 2;
        fprintf(script, "set arrow from screen x(%d), y(%d) to screen x(%d), y(%d) nohead", x, y,
                x + LEGEND_SAMPLE, y);
        write_pen(script, i);
        fputs("\nset label ", script);
        write_fitted(script, chart->labels[i], layout->width - LEGEND_SAMPLE - LEGEND_GAP - RIGHT);
        fprintf(script, " at screen x(%d), y(%d) noenhanced\n", x + LEGEND_SAMPLE + LEGEND_GAP, y);
    }
    const int runs = common_run_count(chart);
    if (runs == 1)
        return;
    fprintf(script, "set label 'median and quartiles of %s runs'",
            runs ? spell_number(runs).text : "the");
    fprintf(script, " at screen 0.5, y(%d) center textcolor rgb '#555555'\n", y + LEGEND_ROW);
}

static void write_script(FILE *script, const void *subject)
{
    const page *layout = subject;
    write_terminal(script, layout->format, layout->width, layout->height);
    fprintf(script, "x(points) = points / %d.0\ny(points) = 1 - points / %d.0\n", layout->width,
            layout->height);
    fputs("set multiplot\n"
          "unset key\n"
          "set border 3 linecolor rgb '#555555'\n"
          "set tics out nomirror textcolor rgb 'black'\n"
          "set grid linetype 1 linewidth 0.5 linecolor rgb '#dddddd'\n"
          "set style fill transparent solid 0.18 noborder\n",
          script);
    for (int i = 0; i < layout->map_count; i++) {
        write_margins(script, layout, i);
        write_cluster_map(script, &layout->maps[i], layout->panel_width - LEFT - RIGHT,
                          layout->panel_height - TOP - BOTTOM);
    }
    fputs("set logscale x\n"
          "set format x '10^{%T}'\n"
          "unset mxtics\n"
          "set xlabel 'evaluations'\n",
          script);
    for (int panel = 0; panel < layout->chart->panel_count; panel++) {
        if (panel == layout->chart->panel_count - 1) /* each plot would draw it again */
            write_legend(script, layout);
        write_panel(script, layout, panel);
    }
    fputs("unset multiplot\n", script);
}

static page lay_out(const convergence *chart, const cluster_map *maps, int map_count,
                    picture_format format)
{
    const int places = map_count + chart->panel_count;
    const bool single = places == 1;
    page layout = {.chart = chart,
                   .maps = maps,
                   .map_count = map_count,
                   .format = format,
                   .columns = places == 3 ? 3 : (int)ceil(sqrt(places)),
                   .panel_width = single      ? 640
                                  : map_count ? 500
                                              : 400,
                   .panel_height = map_count ? 420
                                   : single  ? 400
                                             : 290};
    layout.width = layout.columns * layout.panel_width;
    layout.legend_top = ((places - 1) / layout.columns + 1) * layout.panel_height;
    layout.height = layout.legend_top;
    if (chart->label_count == 0)
        return layout;

    double letters = 0;
    for (int i = 0; i < chart->label_count; i++)
        letters = fmax(letters, (double)strlen(chart->labels[i]));
    layout.legend_column_width =
        (int)fmin(RIGHT + LEGEND_SAMPLE + LEGEND_GAP + letters * LETTER_WIDTH, layout.width);
    const int fitting = layout.width / layout.legend_column_width;
    const int rows = (chart->label_count - 1) / fitting + 1;
    layout.legend_columns = (chart->label_count - 1) / rows + 1;
    const bool has_footnote = common_run_count(chart) != 1;
    layout.height += (rows + has_footnote) * LEGEND_ROW + LEGEND_GAP;
    return layout;
}

exit_status draw_page(const convergence *chart, const cluster_map *maps, int map_count,
                      picture_format format, const char *path)
{
    const page layout = lay_out(chart, maps, map_count, format);
    return draw_picture(path, write_script, &layout);
}
