#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "folders/result_format.h"
#include "folders/result_reader.h"
#include "plots/fit_plot.h"
#include "plots/front_chart.h"
#include "plots/page_script.h"
#include "plots/panel_script.h"
#include "subcommand.h"

enum { MAX_MAPS = 36, PANELS_THAT_FILL_A_PAGE = 12 };

/* In the order of the choices of --kind. */
enum { CONVERGENCE, TARGETS, FRONT };
static const char *const kind_names[] = {"convergence", "targets", "front", NULL};

typedef struct plot_inputs {
    folder_list folders;
    point_map maps[MAX_MAPS];
    int map_count;
    comparison compared;
    int against;
} plot_inputs;

/* ---- Reading ---- */

static bool is_file(const char *path)
{
    return access(path, F_OK) == 0 && !is_folder(path);
}

static exit_status check_room_for_a_map(const plot_inputs *inputs)
{
    return inputs->map_count < MAX_MAPS ? DONE
                                        : refuse("one picture holds at most %d maps", MAX_MAPS);
}

static exit_status add_route(plot_inputs *inputs, const char *folder)
{
    TRY(check_room_for_a_map(inputs));
    point_map *map = &inputs->maps[inputs->map_count];
    TRY(read_route_map(path_in(folder, ROUTE_FILE), folder, map));
    inputs->map_count += map->is_route;
    return DONE;
}

static exit_status add_map(plot_inputs *inputs, const arguments *args, const char *path,
                           const char *name)
{
    TRY(check_room_for_a_map(inputs));
    return read_cluster_map(path, name, given(args, FLAG_COLUMNS),
                            &inputs->maps[inputs->map_count++]);
}

static exit_status add_input(plot_inputs *inputs, const arguments *args, const char *path)
{
    if (is_file(path) && throng_has_ending(path, ".tsp|.tour"))
        return refuse("a tour is drawn by 'throng plot PROBLEM --solution FILE'");
    if (is_file(path))
        return add_map(inputs, args, path, path);
    saved_folder *folder = &inputs->folders.items[inputs->folders.count++];
    TRY(read_result_folder(path, folder));
    mention_if_unfinished(folder);
    if (inputs->against == AGAINST_SECONDS && isnan(folder->runs->seconds))
        return refuse("%s has no times, so it can only be drawn against evaluations", path);
    if (exists_in(path, ROUTE_FILE) && !given(args, FLAG_KIND) && !given(args, FLAG_TERMINAL))
        return add_route(inputs, path);
    return folder->searches[0].fitness ? add_map(inputs, args, path_in(path, POINTS_FILE), path)
                                       : DONE;
}

static bool has_a_feasible_point(const comparison *compared)
{
    for (const run_set *set = compared->sets; set < compared->sets + compared->set_count; set++)
        for (int i = 0; i < set->run_count; i++)
            if (set->runs[i]->trace_length > 0)
                return true;
    return false;
}

static exit_status read_operands(throng_context *context, const arguments *args,
                                 plot_inputs *inputs)
{
    if (given(args, FLAG_SOLUTION))
        return map_given_tour(context, args, &inputs->maps[inputs->map_count++]);
    if (given(args, FLAG_METRIC) || given(args, FLAG_OPEN))
        return refuse("--metric and --open are for drawing a --solution");
    for (int i = 0; i < args->operands.count; i++)
        TRY(add_input(inputs, args, args->operands.items[i]));
    if (given(args, FLAG_COLUMNS) && (inputs->map_count == 0 || inputs->maps->is_route))
        return refuse("--columns is for drawing clusters, and there are none");
    return DONE;
}

static exit_status read_inputs(throng_context *context, const arguments *args, plot_inputs *inputs)
{
    TRY(given_choice(args, FLAG_AGAINST, budget_names, &inputs->against));
    TRY(read_operands(context, args, inputs));
    inputs->compared = compare_folders(&inputs->folders);
    TRY(narrow_comparison(args, &inputs->compared));
    TRY(check_comparison(&inputs->folders, &inputs->compared));
    if (inputs->folders.count > 0 && !has_a_feasible_point(&inputs->compared))
        return refuse("there is nothing to draw: no run found a valid, feasible point");
    return inputs->compared.label_count <= MAX_LABELS
               ? DONE
               : refuse("one picture tells at most %d kinds of curve apart", MAX_LABELS);
}

/* ---- Drawing ---- */

static char *default_output(const arguments *args, const plot_inputs *inputs, int kind)
{
    const char *first = args->operands.items[0];
    if (is_file(first))
        return format_text("%s.png",
                           given(args, FLAG_SOLUTION) ? given(args, FLAG_SOLUTION) : first);
    const bool has_route = inputs->map_count > 0 && inputs->maps->is_route;
    char *name = format_text("%s%s.png",
                             has_route                                      ? "tour"
                             : inputs->folders.items[0].searches[0].fitness ? "clusters"
                                                                            : kind_names[kind],
                             inputs->against == AGAINST_SECONDS ? "-seconds" : "");
    return path_in(first, name);
}

/* A chart that is too large for one picture is divided between dimensions, where that suits. */
static int panels_on_page(const curve_chart *chart, int first)
{
    const chart_panel *panels = chart->panels + first;
    int count = 0;
    while (first + count < chart->panel_count && count < MAX_PANELS &&
           (chart->panel_count <= MAX_PANELS || count < PANELS_THAT_FILL_A_PAGE ||
            panels[count].dim == panels[count - 1].dim || panels[count - 1].dim != panels[0].dim))
        count++;
    return count;
}

static exit_status draw_pages(const plot_inputs *inputs, const curve_chart *chart, const char *path)
{
    const char *ending = strrchr(path, '.');
    for (int first = 0, number = 1; number == 1 || first < chart->panel_count; number++) {
        const curve_chart page = {chart->compared, chart->against, chart->panels + first,
                                  panels_on_page(chart, first)};
        const char *name =
            page.panel_count == chart->panel_count
                ? path
                : format_text("%.*s-%d%s", (int)(ending - path), path, number, ending);
        TRY(draw_page(&page, inputs->maps, number == 1 ? inputs->map_count : 0, name));
        puts(name);
        first += page.panel_count;
    }
    return DONE;
}

static exit_status draw_front_page(const arguments *args, const plot_inputs *inputs)
{
    for (int i = 0; i < inputs->folders.count; i++)
        TRY(read_fronts(&inputs->folders.items[i]));
    const front_chart chart = chart_fronts(&inputs->compared);
    const char *chosen = given(args, FLAG_OUTPUT);
    const char *path = chosen ? chosen : default_output(args, inputs, FRONT);
    TRY(draw_fronts(&chart, path));
    puts(path);
    return DONE;
}

static exit_status draw(const arguments *args, const plot_inputs *inputs, int kind)
{
    if (kind == FRONT)
        return draw_front_page(args, inputs);
    if (kind == CONVERGENCE)
        mention_unlike_scales(&inputs->compared);
    curve_chart chart = (kind == TARGETS ? chart_targets : chart_convergence)(
        &inputs->compared, (budget_axis)inputs->against);
    if (given(args, FLAG_TERMINAL))
        return draw_in_terminal(write_character_script, &chart);
    const char *chosen = given(args, FLAG_OUTPUT);
    return draw_pages(inputs, &chart, chosen ? chosen : default_output(args, inputs, kind));
}

/* Without --kind. Each is drawn even without gnuplot, for the sake of its script and data. */
static exit_status draw_usual_kinds(const arguments *args, const plot_inputs *inputs)
{
    bool shows_front = false;
    for (int i = 0; i < inputs->compared.problem_count; i++)
        shows_front |= inputs->compared.problems[i]->objective_count > 0;
    shows_front &=
        inputs->map_count == 0 && !given(args, FLAG_AGAINST) && !given(args, FLAG_TERMINAL);
    if (given(args, FLAG_OUTPUT))
        return draw(args, inputs, shows_front ? FRONT : CONVERGENCE);
    const bool shows_targets = inputs->map_count == 0 && have_same_targets(&inputs->folders);
    const exit_status first = shows_front ? draw(args, inputs, FRONT) : DONE;
    const exit_status second = draw(args, inputs, CONVERGENCE);
    const exit_status third = shows_targets ? draw(args, inputs, TARGETS) : DONE;
    return first != DONE ? first : second != DONE ? second : third;
}

static exit_status plot(throng_context *context, const arguments *args, plot_inputs *inputs)
{
    const char *output = given(args, FLAG_OUTPUT);
    int kind = CONVERGENCE;
    TRY(given_choice(args, FLAG_KIND, kind_names, &kind));
    if (output && given(args, FLAG_TERMINAL))
        return refuse("--terminal draws on standard output, so there is no file for --output");
    if (kind == FRONT && (given(args, FLAG_TERMINAL) || given(args, FLAG_AGAINST)))
        return refuse("--terminal and --against are for curves over a budget, and a front is none");
    TRY(output ? check_picture_name(output) : DONE);
    TRY(read_inputs(context, args, inputs));
    if (inputs->map_count > 0 && (kind != CONVERGENCE || given(args, FLAG_TERMINAL)))
        return refuse("a %s has no %s, and its map needs a picture",
                      inputs->maps->is_route ? "tour" : "clustering",
                      kind == FRONT ? "front" : "targets");
    TRY(kind == TARGETS ? check_same_targets(&inputs->folders) : DONE);
    return given(args, FLAG_KIND) ? draw(args, inputs, kind) : draw_usual_kinds(args, inputs);
}

static exit_status run(throng_context *context, const arguments *args)
{
    if (exists_in(args->operands.items[0], PARAMETERS_FILE))
        return plot_fits(args);
    if (given(args, FLAG_GROUPS))
        return refuse("--groups is for drawing a fit, and '%s' is none", args->operands.items[0]);
    plot_inputs inputs = {.folders.items =
                              allocate((size_t)args->operands.count, sizeof(saved_folder))};
    return plot(context, args, &inputs);
}

const subcommand plot_subcommand = {
    .name = "plot",
    .operands = "DIR..",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "draw saved searches and suites, fronts, tours, clusters and fits",
    .description =
        "Draws what was saved with --out DIR, through gnuplot, and prints the pictures'\n"
        "names. Beside each it keeps the script (.gp) and the numbers (.csv).\n\n"
        "In convergence.png each problem has a panel, and each algorithm a curve: the\n"
        "median and quartiles of the error where the optimum is known, else of the best\n"
        "value. A suite also gets targets.png: the share of its targets reached. A\n"
        "clustering gets a map of its points in clusters.png, and so does a\n"
        "file from 'throng cluster --output' in place of a DIR. A fit gets fit.png: its\n"
        "data, curves and residuals. A tour with coordinates gets tour.png; to draw one\n"
        "from a file, give its problem in place of a DIR, and --solution.\n\n"
        "Several objectives also get front.png, which is the default for --output. Their\n"
        "convergence is that of the hypervolume, where higher is better.",
    .groups = {{"What to draw",
                {FLAG_KIND, FLAG_AGAINST, FLAG_PROBLEMS, FLAG_DIM, FLAG_COLUMNS, FLAG_GROUPS}},
               {"A tour from a file", {FLAG_SOLUTION, FLAG_METRIC, FLAG_OPEN}},
               {"Where", {FLAG_OUTPUT, FLAG_TERMINAL}}},
    .wordings = {[FLAG_SOLUTION] = {"FILE", "a .tour file, or a table of the cities in order"},
                 [FLAG_DIM] = {"N,N..", "only these dimensions"},
                 [FLAG_OUTPUT] = {"FILE", "one picture, as .png, .svg or .pdf; by default they go "
                                          "into the first DIR"}},
    .examples = "  throng plot runs\n"
                "  throng plot runs mine --kind targets --against seconds --output targets.pdf\n"
                "  throng plot runs --problems 15 --terminal\n"
                "  throng plot pr1002.tsp --solution pr1002.opt.tour\n"
                "  throng plot labelled.csv --columns age,income",
    .run = run,
};
