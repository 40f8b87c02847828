#include "ranks.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>

#include "waiting.h"

/* ---- Collectives ---- */

static void broadcast(const mpi_ranks *ranks, int root, void *bytes, int size)
{
    MPI_Request request;
    MPI_Ibcast(bytes, size, MPI_BYTE, root, ranks->communicator, &request);
    await(&request);
}

static void share_from(const mpi_ranks *ranks, int root, throng_message *message)
{
    int size = message->size <= INT_MAX ? (int)message->size : 0;
    broadcast(ranks, root, &size, sizeof size);
    if (ranks->table.rank != root || size == 0) {
        free(message->bytes);
        *message = (throng_message){size ? required(malloc((size_t)size)) : NULL, (size_t)size};
    }
    if (size > 0)
        broadcast(ranks, root, message->bytes, size);
}

static void share(throng_ranks *table, throng_message *message)
{
    share_from((mpi_ranks *)table, 0, message);
}

static int agree(throng_ranks *table, int *status, throng_message *text)
{
    const mpi_ranks *ranks = (mpi_ranks *)table;
    const int own = *status ? table->rank : table->count;
    int first = 0;
    MPI_Request request;
    MPI_Iallreduce(&own, &first, 1, MPI_INT, MPI_MIN, ranks->communicator, &request);
    await(&request);
    if (first == table->count)
        return -1;
    broadcast(ranks, first, status, sizeof *status);
    share_from(ranks, first, text);
    return first;
}

/* ---- A rank's part of its machine ---- */

/* Ranks take the devices in turn. A scheduler that gives each rank its own shows each just one. */
static int device(const throng_ranks *table, throng_context *context, const char *backend)
{
    const int place = ((const mpi_ranks *)table)->local_rank;
    char name[256];
    int count = 0;
    while (count <= place &&
           throng_context_describe(context, backend, count, name, sizeof name) == THRONG_OK)
        count++;
    return count > 0 ? place % count : 0;
}

/* Ranks that are bound to a socket, or not at all, would otherwise each take all of it. */
static int share_of_processors(MPI_Comm machine)
{
    int neighbours = 0;
    MPI_Comm_size(machine, &neighbours);
    cpu_set_t own;
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        CPU_ZERO(&own);
    cpu_set_t *all = required(calloc((size_t)neighbours, sizeof *all));
    MPI_Request request;
    MPI_Iallgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, machine, &request);
    await(&request);
    int rivals = 0;
    for (int i = 0; i < neighbours; i++) {
        CPU_AND(&all[i], &all[i], &own);
        rivals += CPU_COUNT(&all[i]) > 0;
    }
    free(all);
    return CPU_COUNT(&own) > rivals && rivals > 0 ? CPU_COUNT(&own) / rivals : 1;
}

/* ---- Opening ---- */

static const char *obstacle_in(MPI_Comm communicator)
{
    int has_begun = 0;
    int has_ended = 0;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended)
        return "a search on ranks must come between MPI_Init and MPI_Finalize";
    if (communicator == MPI_COMM_NULL)
        return "the communicator is MPI_COMM_NULL";
    int joins_two = 0;
    MPI_Comm_test_inter(communicator, &joins_two);
    return joins_two ? "an intercommunicator cannot run a search" : NULL;
}

void open_ranks(MPI_Comm communicator, mpi_ranks *ranks)
{
    *ranks = (mpi_ranks){.table = {.version = THRONG_VERSION,
                                   .obstacle = obstacle_in(communicator),
                                   .device = device,
                                   .share = share,
                                   .agree = agree}};
    if (ranks->table.obstacle)
        return;
    offer_exchange(&ranks->table);
    /* A copy keeps our messages apart from the caller's. A lost one could only end in a hang. */
    MPI_Request request;
    MPI_Comm_idup(communicator, &ranks->communicator, &request);
    await(&request);
    MPI_Comm_set_errhandler(ranks->communicator, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(ranks->communicator, &ranks->table.rank);
    MPI_Comm_size(ranks->communicator, &ranks->table.count);

    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(ranks->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks->local_rank);
    ranks->table.threads = share_of_processors(machine);
    MPI_Comm_free(&machine);
}

void close_ranks(mpi_ranks *ranks)
{
    if (!ranks->table.obstacle)
        MPI_Comm_free(&ranks->communicator);
}
