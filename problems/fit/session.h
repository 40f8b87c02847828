/* A fit's arrays in its compute queue, and the launches that take its groups through their tasks.
 */
#ifndef THRONG_FIT_SESSION_H
#define THRONG_FIT_SESSION_H

#include "handle.h"

#define ALL_PARAMETERS (~(uint64_t)0)

typedef struct fit_session {
    fit_program *program;
    throng_queue *queue;
    row_layout *layout; /* whose groups are the host's copy */
    throng_fit *fit;    /* NULL for a prediction */
    fit_work work;
    size_t descent_room, sum_room; /* of the largest wave so far */
    int *pending; /* groups, on the host: those of several chunks first, from the longest */
    int pending_count;
    bool *goes_on;
    fit_progress progress;
    int descents;                  /* of each group, in this stage */
    int most_groups, batch_groups; /* in a launch */

    /* What the latest refit found, by place among the pending. */
    fit_refit *refits;
    double *slopes;
} fit_session;

/* The layout is the program's, or one with groups of the same lengths. A failure is left in the
 * queue, which outlasts the session. */
fit_session begin_session(fit_program *program, row_layout *layout, throng_fit *fit);
void end_session(fit_session *own);

bool is_stopped(const fit_session *own);

/* Puts the pending groups in their order. */
void order_pending(fit_session *own);
void begin_stage(fit_session *own, fit_stage stage);

/* Makes the descents of the next pending groups, and returns how many groups those are. Then judge
 * them if they are a round of a search, and end the batch, which waits for it. */
int descend(fit_session *own, int first);
void judge(fit_session *own, int count);
void end_batch(fit_session *own, int count, double began);

/* Takes every pending group through a stage, even after a stop. */
void visit_pending(fit_session *own, fit_stage stage);

/* `points` go by place among the pending, and become where the descents end. */
void refit(fit_session *own, double *points, bool wants_slopes);

/* The pending groups' values, as columns of the layout. `parameters` go by group. */
void predict(fit_session *own, const double *parameters, double *fitted);

/* Sends so many of the layout's columns to the queue, at least for the pending groups. */
void send_columns(fit_session *own, int first, int count, const double *columns);

/* ---- The same tasks on this thread, for a work whose arrays are the host's ---- */

void descend_here(const fit_work *work, int first_item, int count);
void judge_here(const fit_work *work);
/* Gives group 0 its errors, from J'J and perhaps a square root of that. */
void assess_here(const fit_work *work, const double *sums, const double *root);

/* ---- rounds.c ---- */

/* Call it first. */
void allocate_search(fit_session *own);
/* Leaves those groups pending that a stop has cut short. Only a first search is checkpointed. */
void search(fit_session *own, int most_rounds, bool is_first);

/* FIT_KEPT for each group, or NULL after a failure. */
double *export_kept_points(fit_session *own);

/* These exchange the layout's groups and their best points, which go by group. For the pending
 * ones, `begins_anew` forgets all that a search has found but that point. */
void fetch_groups(fit_session *own, double *points);
void send_groups(fit_session *own, const double *points, bool begins_anew);

/* ---- samples.c ---- */

/* Takes those groups off the pending whose search samples of their rows have settled. */
void search_samples(fit_session *own);

#endif
