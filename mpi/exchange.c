/* Carries tasks from rank 0 to the slots of all ranks, and their answers back. */
#include <limits.h>
#include <stdlib.h>

#include <throng/support/clock.h>

#include "ranks.h"
#include "slots.h"
#include "waiting.h"

/* The tag of a task or an answer is SLOT_TAGS plus the slot's number on its rank. */
enum { CANCEL_TAG, SHUTDOWN_TAG, SLOT_TAGS };

/* No send blocks: two ranks that each sent the other a large message would never go on. */
typedef struct posting {
    MPI_Request request;
    char *bytes;
    struct posting *next;
} posting;

typedef struct exchange {
    throng_service service;
    slot_threads *threads;
    int at_work; /* of this rank's slots */
    bool is_cancelled;
    posting *postings;
    double last_news;

    /* On rank 0, for each slot of the job. */
    int *ranks, *numbers;
    bool *is_busy;
} exchange;

/* ---- Messages ---- */

static void post(const mpi_ranks *ranks, int to, int tag, throng_message message)
{
    posting *added = required(malloc(sizeof *added));
    *added = (posting){.bytes = message.bytes, .next = ranks->exchange->postings};
    ranks->exchange->postings = added;
    MPI_Isend(message.bytes, message.size <= INT_MAX ? (int)message.size : 0, MPI_BYTE, to, tag,
              ranks->communicator, &added->request);
}

static void drop_delivered(exchange *own, bool waits)
{
    for (posting **link = &own->postings; *link;) {
        posting *at = *link;
        int is_delivered = 0;
        if (waits)
            await(&at->request);
        MPI_Test(&at->request, &is_delivered, MPI_STATUS_IGNORE);
        if (!is_delivered) {
            link = &at->next;
            continue;
        }
        *link = at->next;
        free(at->bytes);
        free(at);
    }
}

static bool receive(const mpi_ranks *ranks, MPI_Status *about, throng_message *message)
{
    int has_come = 0;
    /* A probe that finds nothing may only then fetch what has arrived. */
    for (int probe = 0; probe < 2 && !has_come; probe++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, ranks->communicator, &has_come, about);
    if (!has_come)
        return false;
    int size = 0;
    MPI_Get_count(about, MPI_BYTE, &size);
    *message = (throng_message){size ? required(malloc((size_t)size)) : NULL, (size_t)size};
    MPI_Recv(message->bytes, size, MPI_BYTE, about->MPI_SOURCE, about->MPI_TAG, ranks->communicator,
             MPI_STATUS_IGNORE);
    ranks->exchange->last_news = throng_seconds();
    return true;
}

/* ---- This rank's slots ---- */

static void begin_task(exchange *own, int slot, throng_message task)
{
    own->at_work++;
    own->service.tend(own->service.user, own->is_cancelled);
    give_task(own->threads, slot, task);
}

/* Sleeps until one answers, or it is time to look for messages. Returns the slot, or -1. */
static int tend_slots(exchange *own, bool sleeps, throng_message *answer)
{
    drop_delivered(own, false);
    if (own->at_work > 0)
        own->service.tend(own->service.user, own->is_cancelled);
    const struct timespec until = next_look(own->last_news);
    const int slot = take_answer(own->threads, sleeps ? &until : NULL, answer);
    if (slot >= 0) {
        own->at_work--;
        own->last_news = throng_seconds();
    }
    return slot;
}

static void close_exchange(mpi_ranks *ranks)
{
    exchange *own = ranks->exchange;
    drop_delivered(own, true);
    end_slots(own->threads);
    free(own->ranks);
    free(own->numbers);
    free(own->is_busy);
    free(own);
    ranks->exchange = NULL;
}

static void follow(mpi_ranks *ranks)
{
    exchange *own = ranks->exchange;
    for (;;) {
        MPI_Status about;
        throng_message message;
        const bool has_news = receive(ranks, &about, &message);
        if (has_news && about.MPI_TAG >= SLOT_TAGS)
            begin_task(own, about.MPI_TAG - SLOT_TAGS, message);
        else if (has_news)
            free(message.bytes);
        if (has_news && about.MPI_TAG == SHUTDOWN_TAG)
            break;
        own->is_cancelled |= has_news && about.MPI_TAG == CANCEL_TAG;
        const int slot = tend_slots(own, !has_news, &message);
        if (slot >= 0)
            post(ranks, 0, SLOT_TAGS + slot, message);
    }
    close_exchange(ranks);
}

/* ---- Rank 0 ---- */

/* In turns, so that a few tasks go to as many ranks. */
static void number_slots(mpi_ranks *ranks, const int *counts)
{
    throng_ranks *table = &ranks->table;
    exchange *own = ranks->exchange;
    size_t total = (size_t)counts[0];
    for (int rank = 1; rank < table->count; rank++)
        total += (size_t)counts[rank];
    table->slot_ranks = own->ranks = required(calloc(total, sizeof *own->ranks));
    own->numbers = required(calloc(total, sizeof *own->numbers));
    own->is_busy = required(calloc(total, sizeof *own->is_busy));
    table->slot_count = table->busy_count = 0;
    for (int number = 0; (size_t)table->slot_count < total; number++)
        for (int rank = 0; rank < table->count; rank++)
            if (number < counts[rank]) {
                own->ranks[table->slot_count] = rank;
                own->numbers[table->slot_count++] = number;
            }
}

static void serve(throng_ranks *table, const throng_service *service)
{
    mpi_ranks *ranks = (mpi_ranks *)table;
    ranks->exchange = required(malloc(sizeof *ranks->exchange));
    *ranks->exchange = (exchange){*service, start_slots(service), .last_news = throng_seconds()};
    int *counts = required(calloc((size_t)table->count, sizeof *counts));
    MPI_Request request;
    MPI_Igather(&service->slots, 1, MPI_INT, counts, 1, MPI_INT, 0, ranks->communicator, &request);
    await(&request);
    if (table->rank == 0)
        number_slots(ranks, counts);
    else
        follow(ranks);
    free(counts);
}

static int idle_slot(const throng_ranks *table)
{
    const exchange *own = ((const mpi_ranks *)table)->exchange;
    for (int slot = 0; table->busy_count < table->slot_count && slot < table->slot_count; slot++)
        if (!own->is_busy[slot])
            return slot;
    return -1;
}

static void assign(throng_ranks *table, int slot, throng_message task)
{
    const mpi_ranks *ranks = (mpi_ranks *)table;
    exchange *own = ranks->exchange;
    own->is_busy[slot] = true;
    table->busy_count++;
    own->last_news = throng_seconds();
    if (own->ranks[slot] == 0)
        begin_task(own, own->numbers[slot], task);
    else
        post(ranks, own->ranks[slot], SLOT_TAGS + own->numbers[slot], task);
}

static int free_slot(mpi_ranks *ranks, int rank, int number)
{
    exchange *own = ranks->exchange;
    int slot = rank;
    while (own->ranks[slot] != rank || own->numbers[slot] != number)
        slot++;
    own->is_busy[slot] = false;
    ranks->table.busy_count--;
    return slot;
}

static int collect(throng_ranks *table, throng_message *answer)
{
    const double longest_wait = 0.01;
    mpi_ranks *ranks = (mpi_ranks *)table;
    const double began = throng_seconds();
    for (bool sleeps = false; throng_seconds() - began < longest_wait; sleeps = true) {
        const int number = tend_slots(ranks->exchange, sleeps, answer);
        if (number >= 0)
            return free_slot(ranks, 0, number);
        MPI_Status about;
        if (receive(ranks, &about, answer))
            return free_slot(ranks, about.MPI_SOURCE, about.MPI_TAG - SLOT_TAGS);
    }
    return -1;
}

static void tell_the_others(const mpi_ranks *ranks, int tag)
{
    for (int rank = 1; rank < ranks->table.count; rank++)
        post(ranks, rank, tag, (throng_message){0});
}

static void cancel(throng_ranks *table)
{
    const mpi_ranks *ranks = (mpi_ranks *)table;
    if (!ranks->exchange->is_cancelled)
        tell_the_others(ranks, CANCEL_TAG);
    ranks->exchange->is_cancelled = true;
}

static void shut_down(throng_ranks *table)
{
    tell_the_others((mpi_ranks *)table, SHUTDOWN_TAG);
    close_exchange((mpi_ranks *)table);
}

void offer_exchange(throng_ranks *table)
{
    table->serve = serve;
    table->idle_slot = idle_slot;
    table->assign = assign;
    table->collect = collect;
    table->cancel = cancel;
    table->shut_down = shut_down;
}
