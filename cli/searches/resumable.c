#include "resumable.h"

#include <dirent.h>
#include <math.h>
#include <strings.h>
#include <unistd.h>

#include "../base/files.h"
#include "../base/solver.h"
#include "../base/text.h"
#include "../folders/result_format.h"
#include "../folders/result_reader.h"
#include "../folders/stored_command.h"

exit_status plan_checkpoints(const arguments *args, const char *folder, double *interval)
{
    const char *text = given(args, FLAG_CHECKPOINT);
    if (text && !folder)
        return refuse("--checkpoint needs a folder to write them in: give --out DIR");
    *interval = !folder || (text && strcasecmp(text, "none") == 0) ? NO_CHECKPOINTS : 0;
    if (*interval == NO_CHECKPOINTS)
        return DONE;
    if (text && !(throng_parse_number(text, interval) && *interval > 0 && isfinite(*interval)))
        return refuse("--checkpoint takes a number of seconds above 0, or 'none'; not '%s'", text);
    return args->resumed_by ? DONE : store_command(folder, args);
}

exit_status set_up_checkpoints(const arguments *args, const char *folder, throng_solver *solver)
{
    double interval = 0;
    TRY(plan_checkpoints(args, folder, &interval));
    if (interval == NO_CHECKPOINTS)
        return DONE;
    /* A search that was killed before its first checkpoint has none, and just begins again. */
    const arguments *resume = args->resumed_by;
    if (resume && exists_in(folder, MANIFEST_FILE) && !exists_in(folder, CHECKPOINT_FILE))
        return refuse("'%s' has results, but its checkpoint is gone", folder);
    TRY(from_library(
        throng_solver_set_checkpoint(solver, path_in(folder, CHECKPOINT_FILE), interval)));
    for (int id = 0; resume && id < FLAG_COUNT; id++)
        if (flags[id].option && given(resume, id))
            TRY(set_solver_option(args, solver, flags[id].option, given(resume, id)));
    return DONE;
}

bool has_caught_up(const char *folder, const throng_result *summary)
{
    if (summary->stop != THRONG_STOP_REQUESTED && summary->stop != THRONG_STOP_TIME &&
        summary->stop != THRONG_STOP_FAILED)
        return true;
    saved_folder saved = {0};
    double evaluations = 0;
    if (exists_in(folder, MANIFEST_FILE) && read_result_folder(folder, &saved) == DONE)
        for (int i = 0; i < saved.run_count; i++)
            evaluations += saved.runs[i].evaluations;
    if ((double)summary->evaluations >= evaluations)
        return true;
    complain("%s keeps its results, which are from more evaluations than this search came to",
             folder);
    return false;
}

/* Of a search on ranks. */
static void discard_parts(const char *folder)
{
    char *path = path_in(folder, CHECKPOINT_FILE ".parts");
    DIR *parts = opendir(path);
    for (const struct dirent *entry; parts && (entry = readdir(parts));)
        unlinkat(dirfd(parts), entry->d_name, 0);
    if (parts)
        closedir(parts);
    rmdir(path);
}

void discard_checkpoints(const arguments *args, const char *folder)
{
    static const char *const files[] = {CHECKPOINT_FILE ".journal", CHECKPOINT_FILE, COMMAND_FILE};
    if (!folder || args->resumed_by)
        return;
    discard_parts(folder);
    for (int i = 0; i < COUNT_OF(files); i++)
        remove_in(folder, files[i]);
}
