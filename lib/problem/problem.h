#ifndef THRONG_LIB_PROBLEM_H
#define THRONG_LIB_PROBLEM_H

#include <pthread.h>
#include <stdatomic.h>

#include <throng/backend.h>

#include "../formula/formula.h"
#include "../source/prepare.h"

enum { MAX_DIM = 1000000, MAX_ITEMS = 4096, MAX_SOURCE_BYTES = 16 << 20 };

typedef enum problem_kind {
    KIND_REAL,
    KIND_PERMUTATION,
    KIND_ASSIGNMENT,
    KIND_POINTS,
    KIND_TOUR,
    KIND_DEADLINES
} problem_kind;

typedef enum entry_knowledge { ENTRIES_UNKNOWN, ENTRIES_GUESSED, ENTRIES_FOUND } entry_knowledge;

struct throng_problem {
    atomic_int references; /* the caller's, and one per solver */
    throng_context *context;
    problem_kind kind;
    int dim;
    double *lower, *upper;
    bool maximize;
    bool has_atoms;
    double optimum;
    double *milestones;
    int milestone_count;
    throng_objective objective; /* owns its text and arrays */
    struct point_set *points;   /* of that kind */
    double *map;                /* of a route, if it has one */
    char **names;               /* per variable, once any has one */
    unsigned char *flags;       /* likewise */
    bool counts_constraints;    /* the user has said how many the objective gives, if only 0 */
    formula_list formulas;      /* constraints */
    char **words;               /* of an external program */
    entry_knowledge entries;    /* of a user's source */
    pthread_mutex_t entries_lock;
};

static inline bool is_route(const throng_problem *problem)
{
    return problem->kind == KIND_TOUR || problem->kind == KIND_DEADLINES;
}

static inline bool permutes(const throng_problem *problem)
{
    return problem->kind != KIND_REAL && problem->kind != KIND_POINTS;
}

/* The kind of method that is made for it. */
const char *searched_kind(const throng_problem *problem);
/* Such as "permutations", for messages. */
const char *kind_in_words(const throng_problem *problem);

/* One that can be called: the objective's own constraints leave it no place. */
bool has_own_gradient(const throng_problem *problem);
/* What a search by gradients needs and lacks here, or NULL. */
const char *obstacle_to_gradient(const throng_problem *problem);

void retain_problem(throng_problem *problem);
throng_status check_changeable(const throng_problem *problem);
/* `what` is what other kinds have none of. */
throng_status check_real_and_changeable(const throng_problem *problem, const char *what);

/* Takes over the text of `objective`, and keeps the problem's data, scratch size and constraints.
 */
throng_status set_objective(throng_problem *problem, throng_objective objective, unsigned flags);
/* The same, even for a kind whose objective is its family's. */
throng_status replace_objective(throng_problem *problem, throng_objective objective,
                                unsigned flags);
void free_objective(const throng_objective *objective);

/* A permutation of any length, without an objective. */
throng_status create_ordering(throng_context *context, int n, throng_problem **problem);
/* Makes one that has its data arrays a problem of that kind, whose family supplies the objective.
 */
throng_status define_by_family(throng_problem *problem, problem_kind kind);
/* Passes `status` on, and leaves no problem behind if it is a failure. */
throng_status keep_if(throng_status status, throng_problem **problem);
const char *kind_name(problem_kind kind);

/* Whether a row of doubles holds each whole number from 0 to dim - 1 once, and a route's has the
 * right ends. */
throng_status check_permutation(const throng_problem *problem, const double *row);

throng_status set_problem_source(throng_problem *problem, const throng_source *source,
                                 const char *entry);
void free_project(const throng_project *project);

/* For a new solver, which has retained the problem: finds the entry points of a user's source,
 * afresh unless another solver goes by them. If the thread's limit comes first, they are guessed.
 * The second function then makes sure of them, and fails if the guess was wrong. */
throng_status learn_entries(throng_problem *problem, source_memo *memo);
throng_status confirm_entries(throng_problem *problem, source_memo *memo);

void set_problem_optimum(throng_problem *problem, double value);

void free_words(char **words);

/* With its quoted includes pasted in. The caller frees the text whatever the outcome. */
throng_status read_source_file(const char *path, char **text);

/* Such as "variable 2 (width)", for messages. */
typedef struct variable_label {
    char text[96];
} variable_label;
variable_label label_variable(const throng_problem *problem, int index);

typedef struct point_outcome {
    double value, violation;
} point_outcome;

/* From the `count` numbers that the objective gave at x, which are none if it failed. */
point_outcome assess_point(const throng_problem *problem, double tolerance, const double *x,
                           const double *numbers, int count);

#endif
