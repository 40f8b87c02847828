#ifndef THRONG_LIB_PROBLEM_H
#define THRONG_LIB_PROBLEM_H

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include <throng/backend.h>
#include <throng/support/labels.h>

#include "../formula/formula.h"
#include "../fronts/rows.h"
#include "../source/prepare.h"
#include "../space/space.h"

enum { MAX_DIM = 1000000, MAX_ITEMS = 4096 };

typedef enum entry_knowledge { ENTRIES_UNKNOWN, ENTRIES_GUESSED, ENTRIES_FOUND } entry_knowledge;

/* As throng_problem_set_true_front was given it, but in costs. */
typedef struct true_front {
    cost_scale scale;
    int count;
    double costs[];
} true_front;

struct throng_problem {
    atomic_int references; /* the caller's, and one per solver */
    throng_context *context;
    throng_problem_type type; /* our own copy */
    const throng_problem_type *given_type;
    void *details;
    throng_problem *earlier; /* see throng_problem_set_earlier */
    variable_space space;
    throng_labels items, places;    /* of a permutation */
    struct throng_kept_file *files; /* that it was loaded from */
    unsigned maximized; /* a bit for each objective, and for those that it may yet get */
    char *objective_names[THRONG_MAX_OBJECTIVES]; /* or NULL */
    bool is_earlier;                              /* it is another's `earlier` */
    double optimum;
    true_front *true_front; /* or NULL */
    double *milestones;
    int milestone_count;
    throng_objective objective;   /* owns its text and arrays */
    bool counts_constraints;      /* the user has said how many the objective gives, if only 0 */
    bool has_published_tolerance; /* a family's equalities, whose optimum assumes an absolute one */
    throng_formula_list formulas; /* constraints */
    throng_formula_list formula;  /* the objectives, if they are such */
    char **words;                 /* of an external program */
    entry_knowledge entries;      /* of a user's source */
    pthread_mutex_t entries_lock;
};

/* The types of the plain spaces. */
extern const throng_problem_type real_type, permutation_type;

static inline bool permutes(const throng_problem *problem)
{
    return problem->space.kind == THRONG_PERMUTATIONS;
}

static inline int count_objectives(const throng_problem *problem)
{
    return 1 + problem->objective.further_values;
}

static inline bool has_front(const throng_problem *problem)
{
    return problem->objective.further_values > 0;
}

/* A cost is a value times this. */
static inline double sign_of(const throng_problem *problem, int objective)
{
    return problem->maximized >> objective & 1 ? -1 : 1;
}

/* Whether its variables are numbers that the caller may treat as such. */
static inline bool is_real(const throng_problem *problem)
{
    return !permutes(problem) && !problem->type.owns_variables;
}

/* The kind of a method that knows only its space. */
static inline const char *kind_of_space(const throng_problem *problem)
{
    return permutes(problem) ? permutation_type.name : real_type.name;
}

/* Whether the space and the type both accept a caller's point. */
throng_status check_point(const throng_problem *problem, const double *point);

/* One that can be called: the objective's own constraints leave it no place. */
bool has_own_gradient(const throng_problem *problem);
/* What a search by gradients needs and lacks here, or NULL. */
const char *obstacle_to_gradient(const throng_problem *problem);

void retain_problem(throng_problem *problem);
throng_status check_changeable(const throng_problem *problem);
/* The same for something that the type may own. `what` ends "a subset takes no". */
throng_status check_open(const throng_problem *problem, bool is_owned, const char *what);
/* The same for what only real variables have. */
throng_status check_real_and_changeable(const throng_problem *problem, const char *what);

/* Takes over the text of `objective`, and keeps the problem's data, scratch size, and counts of
 * objectives and constraints. */
throng_status set_objective(throng_problem *problem, throng_objective objective, unsigned flags);
throng_status check_objective_count(const throng_problem *problem, int count);
void free_objective(const throng_objective *objective);

void free_project(const throng_project *project);

/* For a new solver, which has retained the problem: finds the entry points of a user's source,
 * afresh unless another solver goes by them. If the thread's limit comes first, they are guessed.
 * The second function then makes sure of them, and fails if the guess was wrong. */
throng_status learn_entries(throng_problem *problem, source_memo *memo);
throng_status confirm_entries(throng_problem *problem, source_memo *memo);

throng_status set_directions(throng_problem *problem, unsigned maximized);

void set_problem_optimum(throng_problem *problem, double value);
/* And the true front, after a change that may have moved them. */
void forget_optimum(throng_problem *problem);

void free_kept_files(struct throng_kept_file *kept);
void free_words(char **words);

static inline int count_own_equalities(const throng_problem *problem)
{
    return problem->objective.constraints - problem->objective.inequalities;
}

/* Whether a program's first replies are to show how many it has. */
bool reveals_constraints(const throng_problem *problem);
int count_equalities(const throng_problem *problem);
/* That a point may have: a program can reveal more than anybody declared. */
int most_constraints(const throng_problem *problem);

/* For one of a point's `count` constraints, which are the objective's own and then the formulas. */
static inline bool is_equality(const throng_problem *problem, int count, int index)
{
    const int own = count - problem->formulas.count;
    return index < own ? index >= own - count_own_equalities(problem)
                       : problem->formulas.items[index - own].is_equality;
}

static inline double reported_value(const throng_problem *problem, double value, double violation)
{
    return problem->type.violation_counts && violation > 0 ? INFINITY : value;
}

/* From the `count` numbers that the objective gave at x, which are none if it failed. `room` is for
 * all the constraints' values, or NULL to leave them out. */
throng_evaluation assess_point(const throng_problem *problem, const throng_rules *rules,
                               const double *x, const double *numbers, int count, double *room);

#endif
