/* OpenMP's threads would outlive the call, and a later search would inherit them from before its
 * program had prepared for threads, or had forked. */
#include <throng/support/spans.h>

#include <pthread.h>
#include <stdatomic.h>

#include <throng/support/placement.h>

enum { MOST_THREADS = 16 }; /* memory is the limit by then */

typedef struct shared_spans {
    throng_span_work *work;
    void *subject;
    int span;
    atomic_int_fast64_t next;
    atomic_int end; /* falls to the earliest item that any work stopped at */
} shared_spans;

static void *take_spans(void *argument)
{
    shared_spans *all = argument;
    for (;;) {
        const int64_t first = atomic_fetch_add(&all->next, all->span);
        int end = all->end;
        if (first >= end)
            return NULL;
        const int own_end = end - first < all->span ? end : (int)first + all->span;
        const int reached = all->work(all->subject, (int)first, own_end);
        while (reached < own_end && reached < end &&
               !atomic_compare_exchange_weak(&all->end, &end, reached))
            continue;
    }
}

int throng_share_spans(int first, int end, int span, throng_span_work *work, void *subject)
{
    shared_spans all = {work, subject, span, first, end};
    pthread_t helpers[MOST_THREADS - 1];
    int started = 0;
    while (started + 1 < MOST_THREADS && started + 1 < (end - first) / span &&
           started + 1 < throng_default_threads() &&
           pthread_create(&helpers[started], NULL, take_spans, &all) == 0)
        started++;
    take_spans(&all);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    return all.end;
}
