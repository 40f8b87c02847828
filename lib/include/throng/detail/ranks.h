/* The processes of one job, as libthrong-mpi offers them to libthrong and to throng-mpi, neither of
 * which knows MPI. Rank 0 hands tasks to slots, which are threads on all the ranks, its own too.
 *
 * The functions are for the thread that opened the ranks. Those that say "all ranks" wait for the
 * others to make the same call. */
#ifndef THRONG_DETAIL_RANKS_H
#define THRONG_DETAIL_RANKS_H

#include <stdbool.h>

#include <throng/throng.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Allocated with malloc, and owned by whoever it is handed to. One that could not be made, or is
 * past 2 GiB, arrives with no bytes. */
typedef struct throng_message {
    char *bytes;
    size_t size;
} throng_message;

typedef struct throng_service {
    int slots; /* of this rank: at most 1,024 */
    /* On the thread of one of them, which are counted from 0. It only borrows the task. */
    throng_message (*work)(void *user, int slot, throng_message task);
    /* On the opening thread, every few milliseconds while a slot is at work. */
    void (*tend)(void *user, bool is_cancelled);
    void *user;
} throng_service;

typedef struct throng_ranks throng_ranks;
struct throng_ranks {
    const char *version;  /* of libthrong-mpi */
    const char *obstacle; /* why nothing below can be used; or NULL */
    int rank, count;
    int threads; /* this rank's share of the processors that it may run on */

    /* The device of a back end that falls to this rank, by its place on its machine. */
    int (*device)(const throng_ranks *ranks, throng_context *context, const char *backend);

    /* All ranks. Gives the others a copy of rank 0's message. */
    void (*share)(throng_ranks *ranks, throng_message *message);
    /* All ranks. Returns the first rank whose status is not 0, or else -1. Every rank then has that
     * one's status, and its text in place of its own. */
    int (*agree)(throng_ranks *ranks, int *status, throng_message *text);

    /* All ranks. On rank 0 it returns at once, and on the others once they are shut down. */
    void (*serve)(throng_ranks *ranks, const throng_service *service);

    /* The rest is for rank 0. The first slots are those of ranks 0, 1 and so on. */
    int slot_count, busy_count;
    const int *slot_ranks;
    int (*idle_slot)(const throng_ranks *ranks); /* -1 if there is none */
    void (*assign)(throng_ranks *ranks, int slot, throng_message task);
    /* Returns the slot that has answered, or -1 after about 10 ms. */
    int (*collect)(throng_ranks *ranks, throng_message *answer);
    void (*cancel)(throng_ranks *ranks);    /* for good; every task is still answered */
    void (*shut_down)(throng_ranks *ranks); /* once no slot is busy */
};

/* All ranks. See throng_mpi_run. */
THRONG_API throng_status throng_detail_run_on_ranks(throng_solver *solver, throng_ranks *ranks);

#ifdef __cplusplus
}
#endif

#endif
