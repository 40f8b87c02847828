/* Measures the slopes of the objective's own equalities during a search (see
 * ../constraints/equalities.h). A round that calls for that is held while the probes are evaluated,
 * so no point becomes a run's best by the scale of another place. */
#ifndef THRONG_LIB_PROBING_H
#define THRONG_LIB_PROBING_H

#include <throng/plugin.h>

#include "../batch.h"
#include "../checkpoint/file.h"

typedef struct probe_account {
    int64_t measured_at; /* the run's evaluations, as of its last anchor */
    int64_t owed;        /* probes that are not yet among those */
    int64_t invalid;     /* of those */
} probe_account;

typedef struct slope_probing {
    probe_account *accounts; /* of each run; NULL if nothing needs probing */
    int *queue, queued;      /* the runs that have a new anchor */
    int next_run, next_probe;
    int64_t most_rows;
    int *owners; /* of the rows */
    double *points;
    evaluation_batch batch;
} slope_probing;

throng_status open_probing(throng_solver *solver, int64_t most_rows);
void release_probing(slope_probing *own);

/* Whether a round is being held. */
static inline bool is_probing(const slope_probing *own)
{
    return own->queued > 0;
}

/* For the best point of a run's round of `rows`, judged by the slopes so far. */
void consider_probing(throng_solver *solver, int run, const throng_evaluation *leader,
                      int64_t rows);

/* Writes the next batch. Returns false, and ends the probing, if there are no more. */
bool write_probes(throng_solver *solver);
/* Learns from the rows that are done. Returns whether all were. */
bool take_probes(throng_solver *solver);
/* For a search that is ending. A slope that is missing only makes its tolerance smaller. */
void abandon_probing(throng_solver *solver);

/* Adds the probes to the runs' evaluations, except where the user's starts go by that count and
 * the search is not ending. */
throng_status charge_probes(throng_solver *solver, bool is_ending);

void save_probing(checkpoint_writer *writer, const throng_solver *solver);
throng_status load_probing(const checkpoint_file *file, throng_solver *solver);

#endif
