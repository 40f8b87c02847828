/* Counts the restarts that end at the best point. They are told apart by place, so a plateau
 * confirms nothing, and the values' scale does not matter. */
#ifndef AUTO_CONFIRMATIONS_H
#define AUTO_CONFIRMATIONS_H

#include <throng/plugin.h>

typedef struct scored_point {
    const double *point; /* NULL for none */
    double cost;
} scored_point;

typedef struct confirmations {
    int64_t confirmable_budget; /* they end the run unless this has been raised; 0 if they do not */
    int restarts, count;
    int scanned, leads, has_lead;
    double inner_cost;
    double cost, point[]; /* that they confirmed; and after that point, the lead */
} confirmations;

size_t confirmations_bytes(int dim);

bool is_same_minimum(const throng_host_search *search, scored_point a, scored_point b);

/* For each restart, with where it ended. */
void note_restart(confirmations *own, const throng_host_search *search, scored_point end,
                  scored_point best);
/* Of the best point, which may be a new one. */
int count_confirmations(const confirmations *own, const throng_host_search *search,
                        scored_point best);

/* Whether the restarts agree so far, so that more of them may settle the matter. */
bool do_restarts_agree(const confirmations *own, int count);
/* With that share of the budget spent. */
bool is_confirmed(const confirmations *own, int count, double share);

/* The last look before a run ends: writes its next pairs of points, and returns how many rows. */
int scan_box(confirmations *own, throng_host_search *search, double *rows);
void note_scanned(confirmations *own, int dim, int row, const double *coordinates,
                  const throng_evaluation *evaluation);
/* A scanned point that is worth a descent, or NULL. */
const double *take_lead(confirmations *own, int dim);

#endif
