/* A formula, as the steps of a stack machine. Only these steps, never the user's text, become C. */
#ifndef THRONG_LIB_FORMULA_H
#define THRONG_LIB_FORMULA_H

#include <stdbool.h>
#include <stdio.h>

#include <throng/throng.h>

enum { MAX_FORMULA_BYTES = 1 << 16, MAX_FORMULA_DEPTH = 200 };

typedef enum formula_operation {
    FORMULA_NUMBER,
    FORMULA_VARIABLE,
    FORMULA_NEGATE,
    FORMULA_WHOLE_POWER, /* by multiplying */
    FORMULA_CALL,
    FORMULA_SOURCE, /* a fit's model(..), of `index` arguments */
    FORMULA_ADD = '+',
    FORMULA_SUBTRACT = '-',
    FORMULA_MULTIPLY = '*',
    FORMULA_DIVIDE = '/'
} formula_operation;

typedef struct formula_step {
    formula_operation operation;
    int index; /* of the variable or the function; or the power */
    double number;
} formula_step;

/* As a constraint, it holds where its value is at most 0 or, for an equality, is 0. */
typedef struct formula {
    formula_step *steps;
    int count;
    bool is_equality;
} formula;

typedef struct formula_list {
    formula *items;
    int count;
} formula_list;

typedef struct formula_function {
    const char *name, *c_name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    const char *slopes[2]; /* by its arguments a and b, as C in those and in its value v */
} formula_function;

/* Ends with an empty one. */
extern const formula_function formula_functions[];

/* Gives a formula's names their meanings. */
typedef struct formula_scope {
    /* A variable's index, or -1. */
    int (*find)(const struct formula_scope *scope, const char *name);
    /* Sets the error message for a name that it did not find. */
    void (*explain)(const struct formula_scope *scope, const char *name);
    bool has_source;
} formula_scope;

/* x1 to xN and their names, unless there is a scope. */
typedef struct formula_variables {
    int count;
    char *const *names; /* NULL, or with NULL for those that have none */
    const formula_scope *scope;
} formula_variables;

/* Each appends to a list, or else leaves it as it was. a <= b <= c makes two constraints. */
throng_status parse_expression(const char *text, formula_variables variables, formula_list *list);
throng_status parse_constraint(const char *text, formula_variables variables, formula_list *list);
/* One side of an equation in `text`, which starts at `from`. A left one ends at '='. */
throng_status parse_side(const char *text, const char *from, bool is_left,
                         const formula_scope *scope, formula_list *list);
void free_formulas(formula_list *list);

int operand_count(const formula_step *step);
/* Not for a formula that calls a source. */
double formula_value(const formula *of, const double *x);

/* A step as a C expression, whose operands are a letter and a number each, such as s0 and s1. Not
 * for a source's call. */
void write_operation(FILE *out, const formula_step *step, char letter, int first, int second);

/* New strings, or NULL without memory: the body of a C function of the array `x`, which returns the
 * formula's value, or the constraints' violation. The second needs <throng/detail/constraints.h>.
 */
char *value_in_c(const formula *of);
char *violation_in_c(const formula_list *constraints, double tolerance);

#endif
