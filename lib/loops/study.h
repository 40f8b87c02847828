/* What an objective does with memory, loop by loop, for one dimension and one shape of data.
 *
 * The study follows the entry through every call, so a helper is seen once for each place that
 * calls it, with the arrays and the lengths that it gets there. It runs no loop: a counter is a
 * symbol, and an address is an object and a sum of multiples of symbols. */
#ifndef THRONG_LIB_LOOPS_STUDY_H
#define THRONG_LIB_LOOPS_STUDY_H

#include <setjmp.h>

#include <throng/backend.h>

#include "../syntax/syntax.h"
#include "affine.h"

typedef struct loop_region loop_region;

typedef enum object_kind {
    OBJECT_LOCAL,
    OBJECT_HEAP,
    OBJECT_STATIC,
    OBJECT_INPUT,  /* the point, or the values of data arrays */
    OBJECT_OUTPUT, /* constraints, or a gradient */
    OBJECT_TABLE,  /* the throng_data */
    OBJECT_SCRATCH
} object_kind;

typedef struct memory_object memory_object;

/* A whole number, or a pointer as its offset in bytes. */
typedef struct abstract_value {
    affine number;
    memory_object *target; /* NULL if it is no pointer, or might point anywhere */
    double guess;          /* of a number, for estimates only; or NaN */
} abstract_value;

struct memory_object {
    object_kind kind;
    int serial;                     /* in the order of their creation */
    const syntax_node *declaration; /* or the call that allocates it; or NULL */
    loop_region *owner;             /* where it is created */
    int64_t size;                   /* in bytes; or -1 */
    bool escapes;                   /* a pointer that the study has lost may lead to it */
    abstract_value value;           /* of a variable that no pointer reaches */
    int64_t team_offset;            /* of its place in a GPU team's memory; else -1 */
    memory_object *next;
};

typedef enum reduction_kind { REDUCE_SUM, REDUCE_PRODUCT, REDUCE_MIN, REDUCE_MAX } reduction_kind;

/* A statement such as `s += e` or `s = fmax(s, e)`. */
typedef struct update {
    reduction_kind kind;
    const syntax_node *targets[3]; /* each mention of `s`, the assigned one first; up to a NULL */
} update;

typedef struct memory_access {
    memory_object *object; /* NULL if unknown */
    affine offset;
    int64_t size;
    bool writes;
    const syntax_node *node; /* the lvalue, or the library call */
    loop_region *region;
    const update *update; /* whose target it is, or NULL */
} memory_access;

/* `for (i = a; i < b; i += step)`, and its like. */
typedef struct loop_header {
    const syntax_node *init, *condition, *bound, *body;
    const syntax_node *counter; /* its declaration; NULL in any other kind of loop */
    int64_t step;
    bool includes_bound;
} loop_header;

typedef struct loop_reduction {
    reduction_kind kind;
    const memory_access *place;
    struct loop_reduction *next;
} loop_reduction;

typedef struct loop_private {
    const memory_object *variable; /* declared outside the loop, but each iteration's own */
    struct loop_private *next;
} loop_private;

/* How a loop runs: see cpu_plan.c and gpu_plan.c. All zero, it runs as written. */
typedef struct loop_plan {
    bool is_copied; /* a call leads to a copy of its function, in which the plans are carried out */
    bool is_vectorised;
    bool has_strips;             /* it goes a strip of lanes at a time: see lanes.h */
    bool is_jammed, is_unrolled; /* within a vectorised loop: around its lanes, or within one */
    int chunks;                  /* for threads or blocks to take */
    int width;                   /* GPU threads that reach the loop together */
    int body_width;        /* of those, that make one iteration together; 0 if it is not divided */
    const char *hindrance; /* why this back end cannot share an independent loop; or NULL */
} loop_plan;

/* A loop or a call, at one place in the tree of calls. */
struct loop_region {
    const syntax_node *node;
    const syntax_node *function; /* that is called; NULL for a loop */
    loop_region *frame;          /* the call that it lies in; itself if it is one */
    loop_region *parent, *first, *last, *next;
    int serial;

    double trips;       /* an estimate; 1 for a call */
    double own_work;    /* of one trip without the regions within, in simple operations */
    double work;        /* of all trips, with them */
    bool is_scalar;     /* or does what no SIMD instruction does */
    bool approximates;  /* it calls a function whose vector form rounds otherwise */
    bool is_fixed;      /* a call that cannot be led to a copy of its function */
    const char *effect; /* something in it, at any depth, that the study cannot follow */
    int first_access, end_access, first_object, first_symbol;

    loop_header header;
    int end_header_access; /* those before it are the condition's */
    int iteration;         /* the symbol that counts them from 0 */
    affine start;          /* of the counter */
    const memory_object *counter;
    int64_t exact_trips; /* or -1 */
    const char *exit;    /* the statement by which it may be left early, or NULL */
    bool continues;

    bool is_vouched_for;  /* by a pragma */
    bool needs_lockstep;  /* that pragma speaks for SIMD lanes alone */
    const char *obstacle; /* to sharing it; NULL if its iterations are independent */
    loop_reduction *reductions;
    loop_private *privates;
    loop_plan plan;
};

typedef struct loop_study {
    const syntax_tree *tree;
    loop_region *entry;
    int region_count;
    memory_object *objects, *scratch;
    memory_access *accesses;
    int access_count;
    symbol_table symbols;
    int64_t *exact_lengths; /* by node: of the bound of a variable-length array; else 0 */
    struct study_block *blocks;
    jmp_buf *gives_up; /* with the thread's error message set */
} loop_study;

/* Follows `entry`. What comes after may allocate, and so jump to `gives_up`, which the caller has
 * set. free_study undoes it all. */
void study_function(loop_study *study, const syntax_node *entry, const throng_objective *objective,
                    int dim);
void free_study(loop_study *study);

/* Zeroed memory, and text, that last as long as the study. */
void *study_allocate(loop_study *study, size_t size);
const char *study_text(loop_study *study, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void give_up(const loop_study *study, throng_status status);

#define EACH_REGION(inner, region) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                \
    for (loop_region *inner = (region)->first; inner; inner = inner->next)
/* The region itself comes first. */
#define EACH_REGION_WITHIN(inner, region) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */         \
    for (loop_region *inner = (region); inner; inner = next_region(inner, region))
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared */
#define EACH_ACCESS(access, study, region)                                                         \
    for (const memory_access *access = (study)->accesses + (region)->first_access;                 \
         access < (study)->accesses + (region)->end_access; access++)
/* NOLINTEND(bugprone-macro-parentheses) */

loop_region *next_region(loop_region *inner, const loop_region *outer);
/* Of a loop or a call that lies in the frame's own function; NULL if it was not followed. */
loop_region *region_of(const loop_region *frame, const syntax_node *node);

static inline bool is_loop(const loop_region *region)
{
    return !region->function;
}

static inline bool is_shared(const loop_region *loop)
{
    return loop->plan.is_vectorised || loop->plan.chunks > 0 || loop->plan.body_width > 0;
}

/* Whether each iteration, or each call, makes the object anew. */
static inline bool is_created_in(const memory_object *object, const loop_region *region)
{
    return object && object->serial >= region->first_object &&
           (object->kind == OBJECT_LOCAL || object->kind == OBJECT_HEAP);
}

/* Which of the independent loops to share, and how widely. A plan follows from the objective, the
 * dimension and the shapes of the data alone. It fixes the order of every sum, so a point's value
 * is the same bits in any batch, on any number of threads or blocks. Each fills in the plans of the
 * regions, and its own part of `sharing`. */
void plan_for_cpu(loop_study *study, throng_sharing *sharing);
/* Returns why no loop at all can be shared, or NULL. */
const char *plan_for_gpu(loop_study *study, throng_sharing *sharing);

/* A line for each loop of the user's, in the order of the text. `obstacle`, unless NULL, is why
 * even independent ones are not shared. */
void write_report(FILE *out, const loop_study *studies, int count, const char *obstacle);
/* The same for a source that was not studied at all. */
void write_refusal(FILE *out, const syntax_tree *tree, const char *obstacle);

#endif
