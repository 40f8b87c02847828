/* What a formula's steps mean: as a value, and as C that does the same arithmetic. */
#include "formula.h"

#include <math.h>
#include <stdlib.h>

#include <throng/support/text.h>

/* clang-format off */
#define ONE(name, c_name, slope) {#name, #c_name, c_name, NULL, {slope, NULL}}
#define TWO(name, c_name, by_a, by_b) {#name, #c_name, NULL, c_name, {by_a, by_b}}
const formula_function formula_functions[] = {
    TWO(pow, pow, "(a == 0 && b == 1 ? 1 : b * v / a)", "v * log(a)"),
    ONE(sqrt, sqrt, "0.5 / v"), ONE(cbrt, cbrt, "1 / (3 * v * v)"), ONE(exp, exp, "v"),
    ONE(log, log, "1 / a"), ONE(ln, log, "1 / a"),
    ONE(log10, log10, "M_LOG10E / a"), ONE(log2, log2, "M_LOG2E / a"),
    ONE(sin, sin, "cos(a)"), ONE(cos, cos, "-sin(a)"), ONE(tan, tan, "1 + v * v"),
    ONE(asin, asin, "1 / sqrt(1 - a * a)"), ONE(acos, acos, "-1 / sqrt(1 - a * a)"),
    ONE(atan, atan, "1 / (1 + a * a)"),
    TWO(atan2, atan2, "b / (a * a + b * b)", "-a / (a * a + b * b)"),
    ONE(sinh, sinh, "cosh(a)"), ONE(cosh, cosh, "sinh(a)"), ONE(tanh, tanh, "1 - v * v"),
    ONE(erf, erf, "M_2_SQRTPI * exp(-a * a)"), ONE(abs, fabs, "(a < 0 ? -1.0 : 1.0)"),
    ONE(floor, floor, "0.0"), ONE(ceil, ceil, "0.0"), ONE(round, round, "0.0"),
    TWO(min, fmin, "(a <= b ? 1.0 : 0.0)", "(a <= b ? 0.0 : 1.0)"),
    TWO(max, fmax, "(a >= b ? 1.0 : 0.0)", "(a >= b ? 0.0 : 1.0)"),
    TWO(hypot, hypot, "a / v", "b / v"), TWO(mod, fmod, "1.0", "(v - a) / b"),
    {NULL, NULL, NULL, NULL, {NULL, NULL}}};
/* clang-format on */

/* A level of nesting leaves at most a sum, a product and a base or an argument waiting. */
enum { STACK_SIZE = 4 * MAX_FORMULA_DEPTH + 4 };

void throng_free_formulas(throng_formula_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i].steps);
    free(list->items);
    *list = (throng_formula_list){0};
}

int throng_operand_count(const throng_formula_step *step)
{
    if (step->operation == THRONG_STEP_EXTERNAL)
        return step->index;
    if (step->operation == THRONG_STEP_NUMBER || step->operation == THRONG_STEP_VARIABLE)
        return 0;
    if (step->operation == THRONG_STEP_CALL)
        return formula_functions[step->index].of_one ? 1 : 2;
    return step->operation == THRONG_STEP_NEGATE || step->operation == THRONG_STEP_WHOLE_POWER ? 1
                                                                                               : 2;
}

static double whole_power(double base, int exponent)
{
    double product = base;
    while (--exponent > 0)
        product *= base;
    return product;
}

static double apply(const throng_formula_step *step, const double *operands, const double *x)
{
    switch (step->operation) {
    case THRONG_STEP_NUMBER:
        return step->number;
    case THRONG_STEP_VARIABLE:
        return x[step->index];
    case THRONG_STEP_NEGATE:
        return -operands[0];
    case THRONG_STEP_WHOLE_POWER:
        return whole_power(operands[0], step->index);
    case THRONG_STEP_ADD:
        return operands[0] + operands[1];
    case THRONG_STEP_SUBTRACT:
        return operands[0] - operands[1];
    case THRONG_STEP_MULTIPLY:
        return operands[0] * operands[1];
    case THRONG_STEP_DIVIDE:
        return operands[0] / operands[1];
    default:
        if (throng_operand_count(step) == 1)
            return formula_functions[step->index].of_one(operands[0]);
        return isnan(operands[0]) || isnan(operands[1]) /* which fmin and pow could swallow */
                   ? NAN
                   : formula_functions[step->index].of_two(operands[0], operands[1]);
    }
}

double throng_formula_value(const throng_formula *formula, const double *variables)
{
    double stack[STACK_SIZE];
    double last = 0;
    int height = 0;
    for (const throng_formula_step *step = formula->steps; step < formula->steps + formula->count;
         step++) {
        height -= throng_operand_count(step);
        last = stack[height] = apply(step, stack + height, variables);
        height++;
    }
    return last;
}

void throng_write_step(FILE *out, const throng_formula_step *step, char letter, int first,
                       int second)
{
    char a[16];
    char b[16];
    snprintf(a, sizeof a, "%c%d", letter, first);
    snprintf(b, sizeof b, "%c%d", letter, second);
    if (step->operation == THRONG_STEP_NUMBER) {
        fputs(throng_spell(step->number).text, out);
    } else if (step->operation == THRONG_STEP_VARIABLE) {
        fprintf(out, "x[%d]", step->index);
    } else if (step->operation == THRONG_STEP_NEGATE) {
        fprintf(out, "-%s", a);
    } else if (step->operation == THRONG_STEP_WHOLE_POWER) {
        for (int i = 0; i < step->index; i++)
            fprintf(out, "%s%s", i ? " * " : "", a);
    } else if (step->operation != THRONG_STEP_CALL) {
        fprintf(out, "%s %c %s", a, step->operation, b);
    } else if (throng_operand_count(step) == 1) {
        fprintf(out, "%s(%s)", formula_functions[step->index].c_name, a);
    } else { /* without a branch around the call, so that a loop of these can be vectorised */
        fprintf(out, "%s(%s, %s) * ((%s != %s) | (%s != %s) ? NAN : 1.0)",
                formula_functions[step->index].c_name, a, b, a, a, b, b);
    }
}

const char *throng_step_slope(const throng_formula_step *step, int operand)
{
    static const char *const of_powers[] = {"1.0", "2 * a", "3 * (a * a)", "4 * (a * a * a)"};
    switch (step->operation) {
    case THRONG_STEP_CALL:
        return formula_functions[step->index].slopes[operand];
    case THRONG_STEP_WHOLE_POWER:
        return of_powers[step->index - 1];
    case THRONG_STEP_MULTIPLY:
        return operand ? "a" : "b";
    case THRONG_STEP_DIVIDE:
        return operand ? "-v * (1 / b)" : "1 / b";
    default:
        return NULL;
    }
}

/* The stack's places are the variables s0, s1 and so on, and the value ends up in s0. `declared`
 * counts the places that earlier formulas have used. */
static void write_steps(FILE *out, const throng_formula *of, int *declared)
{
    int height = 0;
    for (const throng_formula_step *step = of->steps; step < of->steps + of->count; step++) {
        height -= throng_operand_count(step);
        fputs(height == *declared ? "    double " : "    ", out);
        *declared += height == *declared;
        fprintf(out, "s%d = ", height);
        throng_write_step(out, step, 's', height, height + 1);
        fputs(";\n", out);
        height++;
    }
}

char *value_in_c(const throng_formula *of)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    write_steps(text.stream, of, &(int){0});
    fputs("    return s0;\n", text.stream);
    return throng_close_text(&text);
}

char *violation_in_c(const throng_formula_list *constraints, double tolerance)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    fputs("    double violation = 0;\n", text.stream);
    int declared = 0;
    for (int i = 0; i < constraints->count; i++) {
        write_steps(text.stream, &constraints->items[i], &declared);
        fprintf(text.stream, "    violation += throng_excess(s0, %d, %s);\n",
                constraints->items[i].is_equality, throng_spell(tolerance).text);
    }
    fputs("    return violation;\n", text.stream);
    return throng_close_text(&text);
}
