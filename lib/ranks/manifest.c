#include "manifest.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <throng/support/error.h>

#include "../folder.h"
#include "../solver/identity.h"

static const section_id ranks_section = {"ranks", 1};

throng_status open_manifest(spread_search *search)
{
    throng_solver *solver = search->solver;
    const checkpointer *own = &solver->checkpoints;
    if (!own->path)
        return THRONG_OK;
    const int islands = way_of(solver) == SPREAD_ISLANDS ? search->ranks->count : 0;
    TRY(check_against_checkpoint(solver, describe_spread_search(solver, islands)));
    search->checkpoint_interval = own->interval;
    if (!(search->parts_folder = throng_format("%s.parts", own->path)))
        return fail_memory();
    if (!own->found)
        remove_folder(search->parts_folder);
    if (mkdir(search->parts_folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return fail(THRONG_ERROR_FILE, "cannot make the folder '%s': %s", search->parts_folder,
                    strerror(errno));
    return THRONG_OK;
}

throng_status read_manifest(spread_search *search, void *content, size_t size)
{
    const checkpointer *own = &search->solver->checkpoints;
    return own->found ? copy_rows(&own->file, ranks_section, 1, size, content) : THRONG_OK;
}

throng_status write_manifest(spread_search *search, const void *content, size_t size)
{
    if (!search->parts_folder)
        return THRONG_OK;
    checkpoint_writer writer;
    begin_checkpoint(search->solver, 0, &writer);
    write_section(&writer, ranks_section, content, size);
    return end_writing(&writer, THRONG_OK);
}

void discard_manifest(const spread_search *search)
{
    const checkpointer *own = &search->solver->checkpoints;
    if (!search->parts_folder || !own->path || own->found)
        return;
    unlink(own->path);
    remove_folder(search->parts_folder);
}
