#include "panel_script.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "../base/progress.h"
#include "../base/text.h"
#include "gnuplot.h"

enum { MAX_TICKS = 8 };

/* ---- Axes ---- */

/* While a quarter of the runs lack a valid point, the band ends at the median. */
static double drawn_height(const curve_sample *sample, int quartile)
{
    return sample->quartiles[isfinite(sample->quartiles[quartile]) ? quartile : MEDIAN];
}

/* A logarithmic axis is drawn as a linear one of exponents, which leaves room at the bottom for a
 * level that stands for zero. */
typedef struct axes {
    double first_budget, last_budget;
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

static axes choose_axes(const chart_panel *panel)
{
    axes frame = {.first_budget = INFINITY, .low = INFINITY, .high = -INFINITY};
    double least_positive = INFINITY;
    for (int i = 0; i < panel->curve_count; i++) { /* without any, `curves` is NULL */
        const chart_curve *curve = &panel->curves[i];
        for (const curve_sample *sample = curve->samples; sample < curve->samples + curve->length;
             sample++) {
            frame.first_budget = fmin(frame.first_budget, sample->budget);
            frame.last_budget = fmax(frame.last_budget, sample->budget);
            for (int q = 0; q < QUARTILE_COUNT; q++) {
                const double height = drawn_height(sample, q);
                frame.low = fmin(frame.low, height);
                frame.high = fmax(frame.high, height);
                least_positive = height > 0 ? fmin(least_positive, height) : least_positive;
            }
        }
    }
    if (frame.low > frame.high) /* nothing was valid */
        return (axes){.first_budget = 1};
    if (panel->height == HEIGHT_SHARE || (panel->height != HEIGHT_VALUE && frame.high == 0))
        return (axes){frame.first_budget, frame.last_budget, .high = 1};
    if (panel->height != HEIGHT_VOLUME && frame.low >= 0 &&
        frame.high > (panel->height == HEIGHT_ERROR ? 0 : 100 * least_positive))
        use_exponents(&frame, least_positive);
    return frame;
}

static void write_budget_range(FILE *script, const axes *frame)
{
    const double first = floor(log10(frame->first_budget));
    const double decades = fmax(log10(frame->last_budget) - first, 1);
    fprintf(script, "set xrange [%g:%g]\nset xtics %g,%g\n", pow(10, first),
            pow(10, first + 1.02 * decades), pow(10, first), pow(10, ceil(decades / MAX_TICKS)));
}

static void write_height_axis(FILE *script, const axes *frame, bool in_characters)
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
        fprintf(script, in_characters ? "%s'1e%d' %d" : "%s'10^{%d}' %d",
                exponent == first ? "" : ", ", exponent, exponent);
    for (int exponent = first; frame->high - frame->low < 3 && exponent <= frame->high; exponent++)
        fprintf(script,
                in_characters ? ", '3e%d' %g"
                              : ", '3\xC3\x97"
                                "10^{%d}' %g",
                exponent, exponent + log10(3));
    fputs(")\n", script);
}

static double position(const axes *frame, double height)
{
    if (!frame->logarithmic)
        return height;
    return height > 0 ? log10(height) : frame->zero_level;
}

/* ---- Panels ---- */

void write_budget_axis(FILE *script, const curve_chart *chart)
{
    fprintf(script, "set logscale x\nset format x '10^{%%T}'\nunset mxtics\nset xlabel '%s'\n",
            budget_names[chart->against]);
}

/* The first choices of pen, so that these look the same in every picture that has them. */
static const char *const pen_owners[COLOUR_COUNT] = {"pso", "aco-ps", "cfo", "cmaes",
                                                     "de",  "aco",    "auto"};

static int owned_pen(const char *label)
{
    for (int pen = 0; pen < COLOUR_COUNT; pen++)
        if (strcmp(label, pen_owners[pen]) == 0)
            return pen;
    return -1;
}

static bool is_pen_owned(const comparison *compared, int pen)
{
    for (int label = 0; label < compared->label_count; label++)
        if (owned_pen(compared->labels[label]) == pen)
            return true;
    return false;
}

/* The other labels take the pens that are left, in alphabetical order. */
static int pen_of(const comparison *compared, int label)
{
    int pen = owned_pen(compared->labels[label]);
    if (pen >= 0)
        return pen;
    int place = 0;
    for (int other = 0; other < compared->label_count; other++)
        place += owned_pen(compared->labels[other]) < 0 &&
                 strcmp(compared->labels[other], compared->labels[label]) <= 0;
    while (place > 0)
        place -= !is_pen_owned(compared, ++pen);
    return pen;
}

void write_pen(FILE *script, const comparison *compared, int label)
{
    const int pen = pen_of(compared, label);
    fprintf(script, " linecolor rgb '%s' dashtype %d linewidth 1.6", colours[pen % COLOUR_COUNT],
            1 + pen / COLOUR_COUNT);
}

void write_faint_pen(FILE *script, const comparison *compared, int label)
{
    const int pen = pen_of(compared, label);
    fprintf(script, " linecolor rgb '#90%s' dashtype %d linewidth 0.8",
            colours[pen % COLOUR_COUNT] + 1, 1 + pen / COLOUR_COUNT);
}

/* Among others they are hollow, so that points in the same place all show. */
void write_marker(FILE *script, const comparison *compared, int label, double size)
{
    static const int hollow[] = {6, 4, 8, 12};
    const int pen = pen_of(compared, label);
    fprintf(script, " pointtype %d pointsize %.2f linecolor rgb '%s'",
            hollow[pen % COUNT_OF(hollow)] + (compared->label_count == 1), size,
            colours[pen % COLOUR_COUNT]);
}

static void write_samples(FILE *script, const axes *frame, const chart_curve *curve, int index)
{
    fprintf(script, "$curve%d << END\n", index);
    for (const curve_sample *at = curve->samples; at < curve->samples + curve->length; at++) {
        fprintf(script, "%.7g", at->budget);
        for (int q = 0; q < QUARTILE_COUNT; q++)
            fprintf(script, " %.*g", frame->logarithmic ? 6 : 17,
                    position(frame, drawn_height(at, q)));
        fputc('\n', script);
    }
    fputs("END\n", script);
}

/* All but the plot command. */
static void write_frame(FILE *script, const chart_panel *panel, int width, bool in_characters)
{
    const axes frame = choose_axes(panel);
    char *title = format_text(
        "%s%s", panel->title,
        frame.last_budget > 0 || panel->height == HEIGHT_SHARE ? "" : ": no valid point");
    fputs("set title ", script);
    write_fitted(script, title, width);
    fprintf(script, " noenhanced%s\nset ylabel ", in_characters ? "" : " offset 0,-0.6");
    write_quoted(script, in_characters ? "" : panel->height_name);
    fputs(" noenhanced\n", script);
    write_budget_range(script, &frame);
    write_height_axis(script, &frame, in_characters);
    for (int i = 0; i < panel->curve_count; i++)
        write_samples(script, &frame, &panel->curves[i], i);
}

/* Bands go under all the lines. A dot ends each line, so that even a run of one point shows. */
void write_panel(FILE *script, const comparison *compared, const chart_panel *panel, int width)
{
    write_frame(script, panel, width, false);
    fputs("plot NaN", script);
    for (int i = 0; i < panel->curve_count; i++)
        if (panel->curves[i].length && panel->curves[i].runs > 1 && panel->height != HEIGHT_SHARE) {
            fprintf(script, ", $curve%d using 1:2:4 with filledcurves", i);
            write_pen(script, compared, panel->curves[i].label);
        }
    for (int i = 0; i < panel->curve_count; i++)
        if (panel->curves[i].length) {
            fprintf(script, ", $curve%d using 1:3 with lines", i);
            write_pen(script, compared, panel->curves[i].label);
            fprintf(script, ", $curve%d every ::|$curve%d|-1 using 1:3 with points", i, i);
            fputs(" pointtype 7 pointsize 0.5", script);
            write_pen(script, compared, panel->curves[i].label);
        }
    fputc('\n', script);
}

/* ---- In characters ---- */

static char mark_of(int label)
{
    static const char marks[] = "*ox#%&=ABCDEFGHJKLMNPQRSTUVW";
    return marks[label % (COUNT_OF(marks) - 1)];
}

void write_character_script(FILE *script, const void *subject)
{
    enum { WIDEST = 120, ROWS = 24 };
    const curve_chart *chart = subject;
    const int columns = (int)fmin(terminal_width(STDOUT_FILENO) - 1, WIDEST);
    fprintf(script,
            "set terminal dumb nofeed size %d,%d noenhanced\nset border 3\n"
            "set tics out nomirror scale 0\nunset key\n",
            columns, ROWS);
    write_budget_axis(script, chart);
    fputs("set format x '1e%T'\nset print '-'\n", script);
    for (const chart_panel *panel = chart->panels; panel < chart->panels + chart->panel_count;
         panel++) {
        chart_panel titled = *panel;
        titled.title = format_text("%s: %s", panel->title, panel->height_name);
        write_frame(script, &titled, columns * LETTER_WIDTH, true);
        fputs("plot NaN", script);
        for (int i = 0; i < panel->curve_count; i++)
            if (panel->curves[i].length)
                fprintf(script, ", $curve%d using 1:3 with points pointtype '%c'", i,
                        mark_of(panel->curves[i].label));
        fputs("\nprint ''", script);
        for (int i = 0; i < panel->curve_count; i++) {
            const int label = panel->curves[i].label;
            fprintf(script, "\nprint '    %c  '.", mark_of(label));
            write_quoted(script, chart->compared->labels[label]);
        }
        fputc('\n', script);
    }
}
