/* The walk that makes a study: expressions.c, calls.c and statements.c take each other's turns. */
#ifndef THRONG_LIB_LOOPS_WALK_H
#define THRONG_LIB_LOOPS_WALK_H

#include "idioms.h"

/* What is known of a declaration. */
typedef struct declared {
    memory_object *object; /* in the call under way */
    bool is_addressed;     /* it may change by other means than its name */
    bool is_assigned;      /* anywhere in the text */
    double guess;          /* the last number stored in it, if it is a member or has no value */
} declared;

typedef struct walker {
    loop_study *study;
    const throng_objective *objective;
    int dim;
    declared *declarations; /* by node */
    memory_object *values;  /* of all data arrays */
    loop_region *region;
    const update *update; /* under way */
    abstract_value returned;
    int object_count, access_room;
} walker;

/* Where an lvalue is. */
typedef struct location {
    memory_object *object;
    affine offset;
    int64_t size;
} location;

abstract_value unknown_value(walker *walk);
abstract_value constant_value(int64_t number);
/* Says that a pointer goes where the study does not follow it. */
void lose(abstract_value value);

abstract_value evaluate(walker *walk, const syntax_node *node);
abstract_value evaluate_call(walker *walk, const syntax_node *call);
/* Returns the value that the function does. */
abstract_value enter_function(walker *walk, const syntax_node *call, const syntax_node *function,
                              const abstract_value *arguments, int count);
void walk_statement(walker *walk, const syntax_node *node);

memory_object *new_object(walker *walk, object_kind kind, const syntax_node *declaration);
void declare(walker *walk, const syntax_node *variable);
void initialise(walker *walk, const syntax_node *variable, abstract_value value);
/* Whether the study knows each change of a variable. */
bool is_tracked(const walker *walk, const syntax_node *variable);
/* Drops what is known of the variables that a node may or may not have assigned. */
void forget(walker *walk, const syntax_node *node);
void note_access(walker *walk, const syntax_node *node, location place, bool writes);
/* Something that no loop around it may be shared with, such as "calls printf". */
void note_effect(walker *walk, const char *effect);
/* The bytes that a pointer of this type steps by; 0 or less if unknown. */
int64_t stride_of(CXType pointer);

loop_region *open_region(walker *walk, const syntax_node *node, const syntax_node *function);
void close_region(walker *walk);

#endif
