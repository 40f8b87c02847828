/* A formula's exact slopes, by going back over its steps (reverse-mode differentiation). */
#include <float.h>
#include <math.h>

#include "steps.h"

int most_steps(const throng_formula_list *list)
{
    int most = 0;
    for (int i = 0; i < list->count; i++)
        most = list->items[i].count > most ? list->items[i].count : most;
    return most;
}

static double slope_by(const throng_formula_step *step, int operand, double a, double b, double v)
{
    switch (step->operation) {
    case THRONG_STEP_NEGATE:
        return -1;
    case THRONG_STEP_ADD:
        return 1;
    case THRONG_STEP_SUBTRACT:
        return operand ? -1 : 1;
    case THRONG_STEP_MULTIPLY:
        return operand ? a : b;
    case THRONG_STEP_DIVIDE:
        return operand ? -v / b : 1 / b;
    case THRONG_STEP_WHOLE_POWER:
        return step->index == 1 ? 1 : step->index * whole_power(a, step->index - 1);
    default:
        return formula_functions[step->index].slope(operand, a, b, v);
    }
}

/* A step's last operand is the step before it, and a first of two ends where that one begins. */
static void record_steps(const throng_formula *of, const double *x, formula_tape *tape)
{
    for (int i = 0; i < of->count; i++) {
        const int count = operand_count(&of->steps[i]);
        const int first = count == 2 ? tape[i - 1].begin - 1 : count == 1 ? i - 1 : i;
        const double operands[] = {count > 0 ? tape[first].value : 0,
                                   count > 1 ? tape[i - 1].value : 0};
        tape[i] = (formula_tape){apply_step(&of->steps[i], operands, x), 0,
                                 count > 0 ? tape[first].begin : i};
    }
}

formula_value differentiate_formula(const throng_formula *of, const double *x, formula_tape *tape,
                                    double *slopes)
{
    record_steps(of, x, tape);
    formula_value made = {tape[of->count - 1].value, 0};
    tape[of->count - 1].slope = 1;
    for (int i = of->count - 1; i >= 0; i--) {
        const throng_formula_step *step = &of->steps[i];
        const double slope = isfinite(tape[i].slope) ? tape[i].slope : 0;
        const int count = operand_count(step);
        const double effect = fabs(slope * tape[i].value);
        made.rounding += effect < INFINITY ? DBL_EPSILON * effect : 0;
        if (step->operation == THRONG_STEP_VARIABLE)
            slopes[step->index] += slope;
        if (count == 0)
            continue;
        formula_tape *a = &tape[count == 2 ? tape[i - 1].begin - 1 : i - 1];
        formula_tape *b = &tape[i - 1];
        a->slope = slope * slope_by(step, 0, a->value, b->value, tape[i].value);
        if (count == 2)
            b->slope = slope * slope_by(step, 1, a->value, b->value, tape[i].value);
    }
    return made;
}
