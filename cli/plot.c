#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "convergence_script.h"
#include "result_format.h"
#include "subcommand.h"
#include "text.h"

enum { MAX_MAPS = 36 };

typedef struct plot_inputs {
    saved_folder *folders;
    int folder_count;
    cluster_map maps[MAX_MAPS];
    int map_count;
} plot_inputs;

static bool is_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && !S_ISDIR(about.st_mode);
}

static exit_status add_map(plot_inputs *inputs, const arguments *args, const char *path,
                           const char *name)
{
    if (inputs->map_count == MAX_MAPS)
        return refuse("one picture holds at most %d clusterings", MAX_MAPS);
    return read_cluster_map(path, name, given(args, FLAG_COLUMNS),
                            &inputs->maps[inputs->map_count++]);
}

static exit_status add_input(plot_inputs *inputs, const arguments *args, const char *path)
{
    if (is_file(path))
        return add_map(inputs, args, path, path);
    saved_folder *folder = &inputs->folders[inputs->folder_count++];
    TRY(read_result_folder(path, folder));
    if (!folder->searches[0].fitness)
        return DONE;
    char *points = format_text("%s/" POINTS_FILE, path);
    const exit_status status = add_map(inputs, args, points, path);
    free(points);
    return status;
}

static char *default_output(const char *first, const plot_inputs *inputs)
{
    if (is_file(first))
        return format_text("%s.png", first);
    return format_text("%s%s%s.png", first, ends_with(first, "/") ? "" : "/",
                       inputs->folders[0].searches[0].fitness ? "clusters" : "convergence");
}

static exit_status plot(const arguments *args, plot_inputs *inputs)
{
    const char *chosen = given(args, FLAG_OUTPUT);
    picture_format format = PICTURE_PNG;
    TRY(chosen ? picture_format_of(chosen, &format) : DONE);
    for (int i = 0; i < args->operands.count; i++)
        TRY(add_input(inputs, args, args->operands.items[i]));
    if (given(args, FLAG_COLUMNS) && inputs->map_count == 0)
        return refuse("--columns is for drawing clusters, and there are none");

    char *output =
        chosen ? format_text("%s", chosen) : default_output(args->operands.items[0], inputs);
    convergence chart;
    exit_status status = chart_convergence(inputs->folders, inputs->folder_count, &chart);
    if (status == DONE)
        status = draw_page(&chart, inputs->maps, inputs->map_count, format, output);
    if (status == DONE)
        puts(output);
    free_convergence(&chart);
    free(output);
    return status;
}

static exit_status run(throng_context *context, const arguments *args)
{
    (void)context;
    plot_inputs inputs = {.folders = allocate((size_t)args->operands.count, sizeof(saved_folder))};
    const exit_status status = plot(args, &inputs);
    for (int i = 0; i < inputs.folder_count; i++)
        free_saved_folder(&inputs.folders[i]);
    for (int i = 0; i < inputs.map_count; i++)
        free_cluster_map(&inputs.maps[i]);
    free(inputs.folders);
    return status;
}

const subcommand plot_subcommand = {
    .name = "plot",
    .operands = "DIR..",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "draw the convergence of saved searches, and their clusters",
    .description =
        "Draws the convergence of searches saved with --out DIR, and prints the picture's\n"
        "name. Each problem gets a panel and each search a curve: the error where the\n"
        "optimum is known, else the best value. Several runs show as their median and\n"
        "quartiles. A clustering also gets a map of its first two columns, and so does a\n"
        "file from 'throng cluster --output' in place of a DIR. Needs gnuplot.\n\n"
        "--output takes a .png, .svg or .pdf file. By default it is convergence.png or\n"
        "clusters.png in the first DIR.",
    .groups = {{"Flags", {FLAG_OUTPUT, FLAG_COLUMNS}}},
    .examples = "  throng solve ackley --runs 25 --set topology=ring --out ring\n"
                "  throng solve ackley --runs 25 --set topology=global --out global\n"
                "  throng plot ring global --output topologies.pdf\n"
                "  throng plot labelled.csv --columns age,income",
    .run = run,
};
