/* Counts the restarts that end at the best point. They are told apart by place and not by value, so
 * a plateau confirms nothing, and the values' scale and offset do not matter. */
#ifndef AUTO_CONFIRMATIONS_H
#define AUTO_CONFIRMATIONS_H

#include <throng/plugin.h>

typedef struct confirmations {
    int64_t confirmable_budget; /* they end the run unless this has been raised; 0 if they do not */
    int restarts, count;
    double point[]; /* that they confirmed */
} confirmations;

bool is_same_place(const throng_host_search *search, const double *a, const double *b);

/* For each restart, with where it ended, or NULL if that was nowhere feasible. */
void note_restart(confirmations *own, const throng_host_search *search, const double *end,
                  const double *best);
/* Of the best point, which may be a new one. */
int count_confirmations(const confirmations *own, const throng_host_search *search,
                        const double *best);

/* Whether the restarts agree so far, so that more of them may settle the matter. */
bool do_restarts_agree(const confirmations *own, int count);
/* With that share of the budget spent. */
bool is_confirmed(const confirmations *own, int count, double share);

#endif
