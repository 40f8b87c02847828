#include <limits.h>
#include <stdlib.h>

#include "convergence_script.h"
#include "subcommand.h"
#include "text.h"

static exit_status plot(const word_list *paths, saved_folder *folders, const char *output)
{
    picture_format format = PICTURE_PNG;
    TRY(picture_format_of(output, &format));
    for (int i = 0; i < paths->count; i++)
        TRY(read_result_folder(paths->items[i], &folders[i]));
    convergence chart;
    exit_status status = chart_convergence(folders, paths->count, &chart);
    if (status == DONE)
        status = draw_convergence(&chart, format, output);
    free_convergence(&chart);
    return status;
}

static exit_status run(throng_context *context, const arguments *args)
{
    (void)context;
    const word_list *paths = &args->operands;
    char *default_output = format_text("%s%sconvergence.png", paths->items[0],
                                       ends_with(paths->items[0], "/") ? "" : "/");
    const char *output = given(args, FLAG_OUTPUT) ? given(args, FLAG_OUTPUT) : default_output;
    saved_folder *folders = allocate((size_t)paths->count, sizeof *folders);
    const exit_status status = plot(paths, folders, output);
    if (status == DONE)
        puts(output);
    for (int i = 0; i < paths->count; i++)
        free_saved_folder(&folders[i]);
    free(folders);
    free(default_output);
    return status;
}

const subcommand plot_subcommand = {
    .name = "plot",
    .operands = "DIR..",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "draw the convergence of saved searches",
    .description =
        "Draws the convergence of searches saved by 'throng solve --out DIR', and prints\n"
        "the picture's name. Each problem gets a panel and each search a curve: the error\n"
        "where the optimum is known, else the best value. Several runs show as their\n"
        "median and quartiles. Needs gnuplot.",
    .groups = {{"Output", {FLAG_OUTPUT}}},
    .examples = "  throng solve ackley --runs 25 --set topology=ring --out ring\n"
                "  throng solve ackley --runs 25 --set topology=global --out global\n"
                "  throng plot ring global --output topologies.pdf",
    .run = run,
};
