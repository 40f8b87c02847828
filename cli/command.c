#include "command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/guard.h"
#include "base/json.h"
#include "base/ranks.h"
#include "subcommand.h"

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
         "  throng solve --expr 'x1*x2' --constraint 'x1+x2 = 1' --lower -5 --upper 5\n"
         "  throng bench bbob --algorithm pso,aco-ps,cfo --dim 10 --out runs\n"
         "  throng cluster points.csv --output labelled.csv\n"
         "  throng fit data.csv --model 'y = a*exp(-k*x)' --param a=0:100 --param k=0:5\n\n"
         "'throng SUBCOMMAND --help' lists the flags; 'throng --version' gives the version.\n"
         "Exit status: 0 done, 1 failed, 2 bad usage or input, 130 or 143 after a signal.");
}

static exit_status dispatch(int argc, char **argv)
{
    TRY(check_same_subcommand(argc < 2 ? "" : argv[1]));
    if (argc < 2)
        return refuse("a subcommand is needed; see 'throng --help'");
    const subcommand *command = find_subcommand(argv[1]);
    if (command) {
        arguments args;
        TRY(parse_subcommand(command, argc - 1, argv + 1, &args));
        return run_subcommand(command, &args);
    }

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

int run_command(int argc, char **argv, throng_ranks *ranks)
{
    json_set_alloc_funcs(allocate_json, free); /* so that no document silently lacks a part */
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is a write error like any other */
    signal(SIGCHLD, SIG_DFL); /* were it inherited as ignored, a program's status would be lost */
    join_ranks(ranks);
    const exit_status status = dispatch(argc, argv);
    release_pool();
    stop_guard();
    const exit_status written = close_written(stdout, "standard output");
    return (int)leave_ranks(status != DONE ? status : written);
}
