#include <limits.h>

#include "folders/result_reader.h"
#include "subcommand.h"
#include "suites/rankings.h"

static exit_status run(throng_context *context, const arguments *args)
{
    (void)context;
    folder_list folders;
    TRY(read_suite_folders(&args->operands, &folders));
    comparison compared = compare_folders(&folders);
    TRY(narrow_comparison(args, &compared));
    TRY(check_comparison(&folders, &compared));
    const rankings table = rank_algorithms(&compared);
    if (given(args, FLAG_JSON))
        write_json(stdout, rankings_json(&table));
    else
        print_rankings(&table);
    return DONE;
}

const subcommand summary_subcommand = {
    .name = "summary",
    .operands = "DIR..",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "print the table of saved suites, ranked together",
    .description = "Prints the table of 'throng bench' for the algorithms of one or more of its\n"
                   "folders, so that a new algorithm can be ranked against earlier results.",
    .groups = {{"Flags", {FLAG_PROBLEMS, FLAG_DIM, FLAG_JSON}}},
    .wordings = {[FLAG_DIM] = {"N,N..", "only these dimensions"}},
    .examples = "  throng summary runs mine\n"
                "  throng summary runs --problems 15-19 --dim 20 --json",
    .run = run,
};
