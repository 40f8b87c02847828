/* What a formula's steps mean: as a value, and as C that does the same arithmetic. */
#include "formula.h"

#include <math.h>
#include <stdlib.h>

#include "../text.h"

/* clang-format off */
#define ONE(name, c_name) {#name, #c_name, c_name, NULL}
#define TWO(name, c_name) {#name, #c_name, NULL, c_name}
const formula_function formula_functions[] = {
    TWO(pow, pow), ONE(sqrt, sqrt), ONE(cbrt, cbrt), ONE(exp, exp), ONE(log, log), ONE(ln, log),
    ONE(log10, log10), ONE(log2, log2), ONE(sin, sin), ONE(cos, cos), ONE(tan, tan),
    ONE(asin, asin), ONE(acos, acos), ONE(atan, atan), TWO(atan2, atan2), ONE(sinh, sinh),
    ONE(cosh, cosh), ONE(tanh, tanh), ONE(erf, erf), ONE(abs, fabs), ONE(floor, floor),
    ONE(ceil, ceil), ONE(round, round), TWO(min, fmin), TWO(max, fmax), TWO(hypot, hypot),
    TWO(mod, fmod), {NULL, NULL, NULL, NULL}};
/* clang-format on */

/* A level of nesting leaves at most a sum, a product and a base or an argument waiting. */
enum { STACK_SIZE = 4 * MAX_FORMULA_DEPTH + 4 };

void free_formulas(formula_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i].steps);
    free(list->items);
    *list = (formula_list){0};
}

static int operand_count(const formula_step *step)
{
    if (step->operation == FORMULA_NUMBER || step->operation == FORMULA_VARIABLE)
        return 0;
    if (step->operation == FORMULA_CALL)
        return formula_functions[step->index].of_one ? 1 : 2;
    return step->operation == FORMULA_NEGATE || step->operation == FORMULA_WHOLE_POWER ? 1 : 2;
}

static double whole_power(double base, int exponent)
{
    double product = base;
    while (--exponent > 0)
        product *= base;
    return product;
}

static double apply(const formula_step *step, const double *operands, const double *x)
{
    switch (step->operation) {
    case FORMULA_NUMBER:
        return step->number;
    case FORMULA_VARIABLE:
        return x[step->index];
    case FORMULA_NEGATE:
        return -operands[0];
    case FORMULA_WHOLE_POWER:
        return whole_power(operands[0], step->index);
    case FORMULA_ADD:
        return operands[0] + operands[1];
    case FORMULA_SUBTRACT:
        return operands[0] - operands[1];
    case FORMULA_MULTIPLY:
        return operands[0] * operands[1];
    case FORMULA_DIVIDE:
        return operands[0] / operands[1];
    default:
        if (operand_count(step) == 1)
            return formula_functions[step->index].of_one(operands[0]);
        return isnan(operands[0]) || isnan(operands[1]) /* which fmin and pow could swallow */
                   ? NAN
                   : formula_functions[step->index].of_two(operands[0], operands[1]);
    }
}

double formula_value(const formula *of, const double *x)
{
    double stack[STACK_SIZE];
    double last = 0;
    int height = 0;
    for (const formula_step *step = of->steps; step < of->steps + of->count; step++) {
        height -= operand_count(step);
        last = stack[height] = apply(step, stack + height, x);
        height++;
    }
    return last;
}

/* The stack's places are the variables s0, s1 and so on. `at` is that of the first operand. */
static void write_step(FILE *out, const formula_step *step, int at)
{
    fprintf(out, "s%d = ", at);
    if (step->operation == FORMULA_NUMBER) {
        fputs(spell_number(step->number).text, out);
    } else if (step->operation == FORMULA_VARIABLE) {
        fprintf(out, "x[%d]", step->index);
    } else if (step->operation == FORMULA_NEGATE) {
        fprintf(out, "-s%d", at);
    } else if (step->operation == FORMULA_WHOLE_POWER) {
        for (int i = 0; i < step->index; i++)
            fprintf(out, "%ss%d", i ? " * " : "", at);
    } else if (step->operation != FORMULA_CALL) {
        fprintf(out, "s%d %c s%d", at, step->operation, at + 1);
    } else if (operand_count(step) == 1) {
        fprintf(out, "%s(s%d)", formula_functions[step->index].c_name, at);
    } else {
        fprintf(out, "isnan(s%d) || isnan(s%d) ? NAN : %s(s%d, s%d)", at, at + 1,
                formula_functions[step->index].c_name, at, at + 1);
    }
    fputs(";\n", out);
}

/* Leaves the value in s0. `declared` counts the places that earlier formulas have used. */
static void write_steps(FILE *out, const formula *of, int *declared)
{
    int height = 0;
    for (const formula_step *step = of->steps; step < of->steps + of->count; step++) {
        height -= operand_count(step);
        fputs(height == *declared ? "    double " : "    ", out);
        *declared += height == *declared;
        write_step(out, step, height++);
    }
}

char *value_in_c(const formula *of)
{
    text_stream text;
    if (!open_text(&text))
        return NULL;
    write_steps(text.stream, of, &(int){0});
    fputs("    return s0;\n", text.stream);
    return close_text(&text);
}

char *violation_in_c(const formula_list *constraints, double tolerance)
{
    text_stream text;
    if (!open_text(&text))
        return NULL;
    fputs("    double violation = 0;\n", text.stream);
    int declared = 0;
    for (int i = 0; i < constraints->count; i++) {
        write_steps(text.stream, &constraints->items[i], &declared);
        fprintf(text.stream, "    violation += throng_excess(s0, %d, %s);\n",
                constraints->items[i].is_equality, spell_number(tolerance).text);
    }
    fputs("    return violation;\n", text.stream);
    return close_text(&text);
}
