/* Finds a subcommand, and does what all of them need before and after. */
#include "subcommand.h"

#include <string.h>

#include "base/ranks.h"
#include "help.h"

const subcommand *const subcommands[] = {&solve_subcommand,   &resume_subcommand, &eval_subcommand,
                                         &cluster_subcommand, &fit_subcommand,    &bench_subcommand,
                                         &summary_subcommand, &export_subcommand, &plot_subcommand,
                                         &list_subcommand,    &info_subcommand,   NULL};

const subcommand *find_subcommand(const char *name)
{
    const subcommand *const *at = subcommands;
    while (*at && strcmp((*at)->name, name) != 0)
        at++;
    return *at;
}

exit_status parse_subcommand(const subcommand *command, int argc, char **argv, arguments *args)
{
    bool accepted[FLAG_COUNT] = {[FLAG_HELP] = true};
    for (const flag_group *group = command->groups; group->title; group++)
        for (const flag_id *id = group->members; *id != END_OF_FLAGS; id++)
            accepted[*id] = true;
    return parse_arguments(argc, argv, accepted, args);
}

static exit_status check_operands(const subcommand *command, const throng_list *operands)
{
    if (operands->count < command->min_operands)
        return refuse("%s needs %s; see 'throng %s --help'", command->name, command->operands,
                      command->name);
    if (operands->count > command->max_operands)
        return refuse("unexpected argument '%s'; see 'throng %s --help'",
                      operands->items[command->max_operands], command->name);
    return DONE;
}

static void release_context(void *context)
{
    throng_context_free(context);
}

exit_status run_subcommand(const subcommand *command, const arguments *args)
{
    if (is_follower() && !command->uses_ranks)
        return DONE;
    throng_context *context = NULL;
    TRY(from_library(throng_context_create(&context)));
    keep_with(release_context, context);
    const throng_list *plugins = &args->values[FLAG_PLUGIN];
    for (int i = 0; i < plugins->count; i++)
        TRY(from_library(throng_context_load_plugin(context, plugins->items[i])));
    if (given(args, FLAG_HELP)) {
        print_subcommand_help(command, context, args);
        return DONE;
    }
    TRY(check_operands(command, &args->operands));
    return command->run(context, args);
}
