#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "folders/result_format.h"
#include "folders/stored_command.h"
#include "subcommand.h"

static exit_status check_folder(const char *path)
{
    if (!is_folder(path))
        return refuse("'%s' is not a folder", path);
    if (!exists_in(path, COMMAND_FILE))
        return refuse("'%s' has nothing to resume: it has no " COMMAND_FILE
                      ". A finished fit has none, nor has a search with --checkpoint none",
                      path);
    return DONE;
}

/* These replace the first command's. The limits, which may only grow, are set with the checkpoint.
 */
static exit_status amend(const subcommand *command, const arguments *own, const char *folder,
                         arguments *first)
{
    const bool is_suite = command == &bench_subcommand;
    const bool is_fit = command == &fit_subcommand;
    static const flag_id ids[] = {FLAG_EVALS,   FLAG_TIME,   FLAG_WORKERS, FLAG_TIMEOUT,
                                  FLAG_RETRIES, FLAG_DEVICE, FLAG_THREADS};
    for (int i = 0; (is_suite || is_fit) && i < COUNT_OF(ids); i++) {
        if (!given(own, ids[i]))
            continue;
        if (ids[i] != FLAG_THREADS && !(is_fit && ids[i] == FLAG_DEVICE))
            return refuse("a %s goes on as it began, without --%s", is_fit ? "fit" : "suite",
                          flags[ids[i]].name);
        replace_flag(first, ids[i], given(own, ids[i]));
    }
    replace_flag(first, FLAG_OUT, folder);
    replace_flag(first, FLAG_JSON, given(own, FLAG_JSON));
    first->resumed_by = own;
    return DONE;
}

/* A search goes on with the defaults that it began with. */
static void migrate(const subcommand *command, const stored_command *stored, arguments *first)
{
    if (stored->defaults >= 1)
        return;
    throng_table_read_as_version1();
    if (command != &cluster_subcommand)
        return;
    replace_flag(first, FLAG_FITNESS,
                 given(first, FLAG_FITNESS) ? given(first, FLAG_FITNESS) : "density");
    replace_flag(first, FLAG_METRIC, "euclidean");
}

static exit_status run_again(const arguments *own, const stored_command *stored, const char *folder)
{
    const subcommand *command = find_subcommand(stored->words.items[0]);
    if (command != &solve_subcommand && command != &cluster_subcommand &&
        command != &bench_subcommand && command != &fit_subcommand)
        return refuse("%s/" COMMAND_FILE " does not hold a search", folder);
    if (chdir(stored->directory) != 0)
        complain("the search began in '%s' (%s), so its files are sought here", stored->directory,
                 strerror(errno));
    arguments first;
    TRY(parse_subcommand(command, stored->words.count, (char **)stored->words.items, &first));
    migrate(command, stored, &first);
    TRY(amend(command, own, folder, &first));
    return run_subcommand(command, &first);
}

static exit_status run(throng_context *context, const arguments *args)
{
    (void)context;
    const char *path = args->operands.items[0];
    TRY(check_folder(path));
    stored_command stored;
    TRY(read_stored_command(path, &stored));
    return run_again(args, &stored, keep(allocated(realpath(path, NULL))));
}

const subcommand resume_subcommand = {
    .name = "resume",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "continue a search, a suite or a fit that was stopped, or take it further",
    .description =
        "Continues what --out DIR began, from its last checkpoint, and saves the results\n"
        "there. It ends as an unbroken search would. The first command is run again, in\n"
        "its directory, so resume only folders that you trust. Its files must be as\n"
        "they were.",
    .groups = {{"Going further", {FLAG_EVALS, FLAG_TIME, FLAG_TIMEOUT}},
               {"Hardware", {FLAG_THREADS, FLAG_DEVICE}},
               {"External programs", {FLAG_WORKERS, FLAG_RETRIES}},
               {"Output", {FLAG_JSON}}},
    .wordings = {[FLAG_EVALS] = {"N", "a larger budget per run, counted from the first beginning"},
                 [FLAG_TIME] = {"SECONDS", "a longer time limit, counted likewise"}},
    .examples = "  throng resume first\n"
                "  throng resume first --evals 1e7",
    .uses_ranks = true,
    .run = run,
};
