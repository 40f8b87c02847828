#ifndef THRONG_LIB_PROBLEM_H
#define THRONG_LIB_PROBLEM_H

#include <stdatomic.h>

#include <throng/backend.h>

enum { MAX_DIM = 1000000, MAX_SOURCE_BYTES = 16 << 20 };

typedef enum problem_kind {
    KIND_REAL,
    KIND_PERMUTATION,
    KIND_ASSIGNMENT,
    KIND_POINTS
} problem_kind;

struct throng_problem {
    atomic_int references; /* the caller's, and one per solver */
    throng_context *context;
    problem_kind kind;
    int dim;
    double *lower, *upper;
    bool maximize;
    double optimum;
    double *milestones;
    int milestone_count;
    throng_objective objective; /* owns its text and arrays */
    struct point_set *points;   /* of that kind */
};

static inline bool permutes(const throng_problem *problem)
{
    return problem->kind == KIND_PERMUTATION || problem->kind == KIND_ASSIGNMENT;
}

/* The kind of method that can search it. */
const char *searched_kind(const throng_problem *problem);

void retain_problem(throng_problem *problem);
throng_status check_changeable(const throng_problem *problem);

/* Takes over the text of `objective`, and keeps the problem's data and scratch size. */
throng_status set_objective(throng_problem *problem, throng_objective objective, unsigned flags);
/* The same, even for a kind whose objective is its family's. */
throng_status replace_objective(throng_problem *problem, throng_objective objective,
                                unsigned flags);

/* Whether a row of doubles holds each whole number from 0 to dim - 1 once. */
throng_status check_permutation(const double *row, int dim);

throng_status set_problem_source(throng_problem *problem, const throng_source *source,
                                 const char *entry);
void set_problem_optimum(throng_problem *problem, double value);

#endif
