#include "ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../checkpoint/identity.h"
#include "../error.h"
#include "../folder.h"

throng_status open_ledger(spread_search *search)
{
    throng_solver *solver = search->solver;
    const checkpointer *own = &solver->checkpoints;
    if (!own->path)
        return THRONG_OK;
    const int islands = way_of(solver) == SPREAD_ISLANDS ? search->ranks->count : 0;
    TRY(check_against_checkpoint(solver, describe_spread_search(solver, islands)));
    search->checkpoint_interval = own->interval;
    if (!(search->parts_folder = format_text("%s.parts", own->path)))
        return fail_memory();
    if (!own->found)
        remove_folder(search->parts_folder);
    if (mkdir(search->parts_folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return fail(THRONG_ERROR_FILE, "cannot make the folder '%s': %s", search->parts_folder,
                    strerror(errno));
    return THRONG_OK;
}

throng_status read_ledger(spread_search *search, void *content, size_t size)
{
    checkpointer *own = &search->solver->checkpoints;
    if (!own->found)
        return THRONG_OK;
    const void *stored = read_part(&own->reader, 1, size);
    if (!stored)
        return fail_as_damaged(own->path);
    memcpy(content, stored, size);
    return THRONG_OK;
}

throng_status write_ledger(spread_search *search, const void *content, size_t size)
{
    if (!search->parts_folder)
        return THRONG_OK;
    checkpoint_writer writer;
    begin_checkpoint(search->solver, 0, &writer);
    write_part(&writer, content, size);
    return end_writing(&writer, THRONG_OK);
}

void discard_ledger(const spread_search *search)
{
    const checkpointer *own = &search->solver->checkpoints;
    if (!search->parts_folder || !own->path || own->found)
        return;
    unlink(own->path);
    remove_folder(search->parts_folder);
}
