#include "fit_plot.h"

#include <math.h>

#include "../base/text.h"
#include "fit_panels.h"
#include "gnuplot.h"

/* In points. */
enum { LEFT = 88, RIGHT = 24, TOP = 34, GAP = 14, BOTTOM = 56, KEY_ROW = 18, KEY_SAMPLE = 56 };
enum { MOST_DRAWN = 20000 };

typedef struct fit_page {
    const panel_list *panels;
    const char *path;
    int columns, panel_width, panel_height, width, height;
} fit_page;

typedef struct span {
    double low, high;
} span;

/* ---- Axes ---- */

static span with_value(span so_far, double value)
{
    return isfinite(value) ? (span){fmin(so_far.low, value), fmax(so_far.high, value)} : so_far;
}

static span span_of(const point_list *points, int field, span so_far)
{
    for (int i = 0; i < points->count; i++)
        so_far = with_value(so_far, points->items[i].fields[field]);
    return so_far;
}

static const span nothing = {INFINITY, -INFINITY};

static span widened(span own, double share)
{
    if (own.low > own.high)
        return (span){0, 1};
    double margin = share * own.high - share * own.low;
    if (margin <= 1e-12 * fabs(own.high))
        margin = own.high == 0 ? 1 : 0.1 * fabs(own.high);
    return (span){own.low - margin, own.high + margin};
}

/* 1, 2 or 5 times a power of ten, for at most so many intervals. */
static double tick_for(span shown, int most)
{
    const double least = shown.high / most - shown.low / most;
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* Where 0 is drawn on a logarithmic axis, or 0 for a plain axis. The first suits a series of
 * dilutions, most of which would lie in the first twentieth of the second. */
static double place_of_zero(const point_list *data)
{
    const span places = span_of(data, FIT_PLACE, nothing);
    double least = INFINITY;
    int crowded = 0;
    for (int i = 0; i < data->count; i++) {
        const double place = data->items[i].fields[FIT_PLACE];
        least = place > 0 ? fmin(least, place) : least;
        crowded += place > 0 && place < places.high / 20;
    }
    const bool suits = places.low >= 0 && places.high > 100 * least && 2 * crowded >= data->count;
    return suits ? pow(10, floor(log10(least / 3))) : 0;
}

/* Defines place(), which the plots draw by. */
static void write_places(FILE *script, const fit_panel *panel, bool has_axis,
                         const char *zero_label)
{
    const span data = span_of(&panel->data, FIT_PLACE, nothing);
    const double zero = has_axis ? place_of_zero(&panel->data) : 0;
    const span shown = zero > 0 ? (span){fmax(data.low, zero) / 1.3, data.high * 1.3}
                                : widened(span_of(&panel->curve, FIT_PLACE, data), 0.03);
    fprintf(script, "unset logscale x\nset xrange [%.17g:%.17g]\nplace(x) = x == 0 ? %.17g : x\n",
            shown.low, shown.high, zero);
    if (zero == 0) {
        fprintf(script, "set xtics %.17g\n", tick_for(shown, 5));
        return;
    }
    const int stride = (int)ceil(log10(shown.high / shown.low) / 5);
    fprintf(script, "set logscale x\nset xtics ('%s' %g", zero_label, zero);
    for (int decade = stride; zero * pow(10, decade) < shown.high; decade += stride)
        fprintf(script, ", %g", zero * pow(10, decade));
    fputs(")\n", script);
}

/* A curve may leave the frame, as at a pole between two measurements. */
static span heights_of(const fit_panel *panel)
{
    const span data =
        span_of(&panel->data, FIT_MEASURED, span_of(&panel->data, FIT_FITTED, nothing));
    const span most = widened(data, 2);
    span all = span_of(&panel->curve, FIT_FITTED, data);
    const span near = widened(data, 0.25);
    for (int i = 0; i < 2 * panel->curve.count; i++) {
        const double *fields = panel->curve.items[i / 2].fields;
        const double edge = fields[FIT_FITTED] + (i % 2 ? 1 : -1) * fields[FIT_PREDICTION];
        all = isfinite(edge) ? with_value(all, fmin(fmax(edge, near.low), near.high)) : all;
    }
    return widened((span){fmax(all.low, most.low), fmin(all.high, most.high)}, 0.05);
}

static span residuals_of(const fit_panel *panel)
{
    span sizes = nothing;
    for (int i = 0; i < panel->data.count; i++) {
        const double *fields = panel->data.items[i].fields;
        sizes = with_value(sizes, fabs(fields[FIT_MEASURED] - fields[FIT_FITTED]));
    }
    return sizes.high > 0 ? widened((span){-sizes.high, sizes.high}, 0.1) : (span){-1, 1};
}

static void write_heights(FILE *script, span shown, int ticks, const char *name, int room)
{
    fprintf(script, "set yrange [%.17g:%.17g]\nset ytics %.17g\nset ylabel ", shown.low, shown.high,
            tick_for(shown, ticks));
    write_fitted(script, name, room);
    fputs(" noenhanced\n", script);
}

/* ---- Panels ---- */

static const char *response_name(const fit_panel *panel, int response)
{
    return json_string_value(
        json_array_get(json_object_get(panel->manifest, "responses"), (size_t)response));
}

static int response_count(const fit_panel *panel)
{
    return (int)json_array_size(json_object_get(panel->manifest, "responses"));
}

/* Thinned without a stride, which could fall in step with the data. */
static void write_block(FILE *script, const char *name, const point_list *points, int response)
{
    const double share = fmin(1, (double)MOST_DRAWN / points->count);
    fprintf(script, "$%s%d << END\n", name, response);
    for (int i = 0; i < points->count; i++) {
        const double *fields = points->items[i].fields;
        if (fields[FIT_RESPONSE] != response + 1 || fmod(i * M_SQRT2, 1) >= share)
            continue;
        for (int field = FIT_PLACE; field < FIT_FIELD_COUNT; field++)
            fprintf(script, "%s%c", throng_spell(fields[field]).text,
                    field + 1 < FIT_FIELD_COUNT ? ' ' : '\n');
    }
    fputs("END\n", script);
}

static bool has_points(const point_list *points, int response, int field)
{
    for (int i = 0; i < points->count; i++)
        if (points->items[i].fields[FIT_RESPONSE] == response + 1 &&
            isfinite(points->items[i].fields[field]))
            return true;
    return false;
}

static void write_dots(FILE *script, const fit_panel *panel, int response, const char *height)
{
    fprintf(
        script,
        ", $data%d using (place($1)):%s with points pointtype %d pointsize %.2f linecolor rgb '%s'",
        response, height, 7 - 2 * (response / COLOUR_COUNT % 2),
        fmin(0.7, fmax(0.1, 8 / sqrt(panel->data.count))), colours[response % COLOUR_COUNT]);
}

/* Several responses' bands for new measurements would hide each other. */
static void write_bands(FILE *script, const fit_panel *panel, int response, const char *colour)
{
    const int widest_band = response_count(panel) == 1 ? FIT_PREDICTION : FIT_CONFIDENCE;
    for (int field = widest_band; field >= FIT_CONFIDENCE; field--)
        if (has_points(&panel->curve, response, field))
            fprintf(script,
                    ", $curve%d using (place($1)):($2 - $%d):($2 + $%d) with filledcurves "
                    "fillstyle transparent solid %g noborder linecolor rgb '%s' notitle",
                    response, field - 1, field - 1, field == FIT_CONFIDENCE ? 0.25 : 0.1, colour);
}

static void write_fit_plot(FILE *script, const fit_panel *panel)
{
    const bool is_alone = response_count(panel) == 1;
    fputs("plot NaN notitle", script);
    for (int r = 0; r < response_count(panel); r++)
        write_bands(script, panel, r, colours[is_alone ? 1 : r % COLOUR_COUNT]);
    for (int r = 0; r < response_count(panel); r++) {
        if (has_points(&panel->data, r, FIT_MEASURED)) {
            write_dots(script, panel, r, "3");
            fputs(" title ", script);
            write_fitted(script, is_alone ? "" : response_name(panel, r), 20 * LETTER_WIDTH);
        }
        const bool has_curve = has_points(&panel->curve, r, FIT_FITTED);
        if (has_curve || has_points(&panel->data, r, FIT_FITTED))
            fprintf(
                script,
                ", $%s%d using (place($1)):2 with lines linewidth 1.4 linecolor rgb '%s' notitle",
                has_curve ? "curve" : "data", r, colours[is_alone ? 1 : r % COLOUR_COUNT]);
    }
    fputc('\n', script);
}

static void write_margins(FILE *script, const fit_page *page, int place, int top, int bottom)
{
    const int x = place % page->columns * page->panel_width;
    const int y = place / page->columns * page->panel_height;
    fprintf(script,
            "set margins at screen x(%d), at screen x(%d), at screen y(%d), at screen y(%d)\n",
            x + LEFT, x + page->panel_width - RIGHT, y + bottom, y + top);
}

/* Above the frame, where it hides no data. Returns its height. */
static int write_key(FILE *script, const fit_page *page, int place)
{
    const fit_panel *panel = &page->panels->items[place];
    int letters = 0;
    for (int r = 0; r < response_count(panel); r++)
        letters = (int)fmax(letters, fmin(20, width_of(response_name(panel, r))));
    const int columns = (page->panel_width - LEFT - RIGHT) / (KEY_SAMPLE + letters * LETTER_WIDTH);
    const int rows = (response_count(panel) + columns - 1) / columns;
    if (response_count(panel) == 1 || rows > 4) {
        fputs("unset key\n", script);
        return 0;
    }
    fprintf(script,
            "set key at screen x(%d), y(%d) left top vertical maxrows %d Left reverse samplen 1 "
            "noenhanced\n",
            place % page->columns * page->panel_width + LEFT,
            place / page->columns * page->panel_height + TOP - 4, rows);
    return rows * KEY_ROW;
}

static void write_fit_panel(FILE *script, const fit_page *page, int place)
{
    const fit_panel *panel = &page->panels->items[place];
    const char *axis = text_at(panel->manifest, "x");
    const int room = page->panel_width - LEFT - RIGHT;
    const int divide = (page->panel_height - BOTTOM) * 3 / 4;
    for (int r = 0; r < response_count(panel); r++) {
        write_block(script, "data", &panel->data, r);
        write_block(script, "curve", &panel->curve, r);
    }
    write_places(script, panel, axis != NULL, "");
    write_margins(script, page, place, TOP + write_key(script, page, place), divide);
    fputs("set label 1 ", script);
    const span fitted = span_of(&panel->data, FIT_FITTED, nothing);
    char *title = format_text("%s%s", panel->title, fitted.low > fitted.high ? " (no fit)" : "");
    write_fitted(script, title, room);
    fprintf(script,
            " at graph 0.5, screen y(%d) center noenhanced\nset format x ''\nunset xlabel\n",
            place / page->columns * page->panel_height + TOP / 2);
    write_heights(script, heights_of(panel), 6,
                  response_count(panel) == 1 ? response_name(panel, 0) : "measured", divide - TOP);
    write_fit_plot(script, panel);

    write_margins(script, page, place, divide + GAP, page->panel_height - BOTTOM);
    fputs("unset label 1\nunset key\nset format x '%g'\nset xlabel ", script);
    write_fitted(script, axis ? axis : "fitted value", room);
    fputs(" noenhanced\n", script);
    write_places(script, panel, axis != NULL, "0");
    write_heights(script, residuals_of(panel), 5, "residual", room);
    fputs("plot 0 linecolor rgb '#555555'", script);
    for (int r = 0; r < response_count(panel); r++)
        if (has_points(&panel->data, r, FIT_FITTED))
            write_dots(script, panel, r, "($3 - $2)");
    fputc('\n', script);
}

static void write_script(FILE *script, const void *subject)
{
    const fit_page *page = subject;
    write_page_start(script, page->path, page->width, page->height);
    fputs("set format y '%g'\n", script);
    for (int place = 0; place < page->panels->count; place++)
        write_fit_panel(script, page, place);
    fputs("unset multiplot\n", script);
}

/* ---- The command ---- */

static exit_status draw(const arguments *args, const panel_list *panels)
{
    char *usual = path_in(args->operands.items[0], "fit.png");
    const bool single = panels->count == 1;
    fit_page page = {.panels = panels,
                     .path = given(args, FLAG_OUTPUT) ? given(args, FLAG_OUTPUT) : usual,
                     .columns = panels->count == 3 ? 3 : (int)ceil(sqrt(panels->count)),
                     .panel_width = single ? 640 : 400,
                     .panel_height = single ? 500 : 370};
    page.width = page.columns * page.panel_width;
    page.height = ((panels->count - 1) / page.columns + 1) * page.panel_height;
    TRY(draw_picture(page.path, write_script, &page));
    puts(page.path);
    return DONE;
}

exit_status plot_fits(const arguments *args)
{
    static const flag_id of_searches[] = {FLAG_KIND, FLAG_AGAINST, FLAG_PROBLEMS,
                                          FLAG_DIM,  FLAG_COLUMNS, FLAG_TERMINAL};
    for (int i = 0; i < COUNT_OF(of_searches); i++)
        if (given(args, of_searches[i]))
            return refuse("--%s is not for drawing a fit", flags[of_searches[i]].name);
    TRY(given(args, FLAG_OUTPUT) ? check_picture_name(given(args, FLAG_OUTPUT)) : DONE);
    panel_list panels = {0};
    for (int i = 0; i < args->operands.count; i++)
        TRY(read_fit_panels(args->operands.items[i], given(args, FLAG_GROUPS), &panels));
    return draw(args, &panels);
}
