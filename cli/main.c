/* Finds the subcommand, and does what all of them need before and after. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "help.h"
#include "json.h"

static const subcommand *const subcommands[] = {&solve_subcommand,   &eval_subcommand,
                                                &cluster_subcommand, &bench_subcommand,
                                                &summary_subcommand, &export_subcommand,
                                                &plot_subcommand,    &list_subcommand,
                                                &info_subcommand,    NULL};

static void print_overview(void)
{
    puts("Usage: throng SUBCOMMAND [ARGUMENT]..\n\n"
         "Minimises a function with a population of candidates, on CPU cores or an NVIDIA\n"
         "GPU.\n\n"
         "Subcommands:");
    for (int i = 0; subcommands[i]; i++)
        printf("  %-9s%s\n", subcommands[i]->name, subcommands[i]->summary);
    puts("\nExamples:\n"
         "  throng solve rastrigin --dim 10\n"
         "  throng solve my.c --dim 30 --lower -5 --upper 5 --time 10 --out first\n"
         "  throng plot first\n"
         "  throng bench bbob --algorithm pso,aco-ps,cfo --dim 10 --out runs\n"
         "  throng cluster points.csv --output labelled.csv\n\n"
         "'throng SUBCOMMAND --help' lists the flags; 'throng --version' gives the version.\n"
         "Exit status: 0 done, 1 failed, 2 bad usage or input, 130 or 143 after a signal.");
}

static exit_status check_operands(const subcommand *command, const word_list *operands)
{
    if (operands->count < command->min_operands)
        return refuse("%s needs %s; see 'throng %s --help'", command->name, command->operands,
                      command->name);
    if (operands->count > command->max_operands)
        return refuse("unexpected argument '%s'; see 'throng %s --help'",
                      operands->items[command->max_operands], command->name);
    return DONE;
}

static exit_status run_in_context(const subcommand *command, throng_context *context,
                                  const arguments *args)
{
    const word_list *plugins = &args->values[FLAG_PLUGIN];
    for (int i = 0; i < plugins->count; i++)
        TRY(from_library(throng_context_load_plugin(context, plugins->items[i])));
    if (given(args, FLAG_HELP)) {
        print_subcommand_help(command, context, args);
        return DONE;
    }
    TRY(check_operands(command, &args->operands));
    return command->run(context, args);
}

static exit_status run_subcommand(const subcommand *command, int argc, char **argv)
{
    bool accepted[FLAG_COUNT] = {[FLAG_HELP] = true};
    for (const flag_group *group = command->groups; group->title; group++)
        for (const flag_id *id = group->members; *id != END_OF_FLAGS; id++)
            accepted[*id] = true;

    arguments args;
    throng_context *context = NULL;
    exit_status status = parse_arguments(argc, argv, accepted, &args);
    if (status == DONE)
        status = from_library(throng_context_create(&context));
    if (status == DONE)
        status = run_in_context(command, context, &args);
    throng_context_free(context);
    free_arguments(&args);
    return status;
}

static exit_status dispatch(int argc, char **argv)
{
    if (argc < 2)
        return refuse("a subcommand is needed; see 'throng --help'");
    for (int i = 0; subcommands[i]; i++)
        if (strcmp(argv[1], subcommands[i]->name) == 0)
            return run_subcommand(subcommands[i], argc - 1, argv + 1);

    const bool version = strcmp(argv[1], "--version") == 0;
    if (!version && strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0)
        return refuse("'%s' is not a subcommand; see 'throng --help'", argv[1]);
    if (argc > 2)
        return refuse("unexpected argument '%s'; see 'throng --help'", argv[2]);
    if (version)
        printf("throng %s\n", throng_version());
    else
        print_overview();
    return DONE;
}

static void *allocate_json(size_t size)
{
    return allocated(malloc(size));
}

int main(int argc, char **argv)
{
    json_set_alloc_funcs(allocate_json, free); /* so that no document silently lacks a part */
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is a write error like any other */
    const exit_status status = dispatch(argc, argv);
    const exit_status written = close_written(stdout, "standard output");
    return (int)(status != DONE ? status : written);
}
