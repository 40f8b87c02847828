/* Each step of a formula becomes a constant v0, v1 and so on. Slopes are by reverse
 * differentiation: dN is the slope of a response by vN, and passes to the operands of vN from the
 * last step back. */
#include <stdlib.h>

#include "model.h"

typedef struct tape_entry {
    const throng_formula_step *step;
    int operands[2];
    bool varies; /* with a parameter */
    bool is_reached;
} tape_entry;

/* Of one C function. */
typedef struct tape {
    FILE *out;
    const fit_model *model;
    tape_entry *entries;
    int count;
    int *stack;
    int height;
    int definitions[MAX_STATEMENTS]; /* the entries that hold them, or NONE */
    bool has_time;                   /* as the argument t, in place of the row's */
} tape;

static void begin_function(tape *own, const char *head, bool has_time)
{
    fprintf(own->out, "THRONG_FUNCTION void %s\n{\n", head);
    own->count = 0;
    own->has_time = has_time;
    for (int i = 0; i < MAX_STATEMENTS; i++)
        own->definitions[i] = NONE;
}

/* ---- Values ---- */

static void write_variable(const tape *own, int variable)
{
    const fit_model *model = own->model;
    if (kind_of(variable) != NAME_COLUMN) {
        fprintf(own->out, "%c[%d]", kind_of(variable) == NAME_STATE ? 'y' : 'p',
                place_of(variable));
    } else if (own->has_time && variable == model->time_column) {
        fputc('t', own->out);
    } else {
        int input = 0;
        while (model->inputs[input] != variable)
            input++;
        fprintf(own->out, "x[%d]", input);
    }
}

static int write_step(tape *own, const throng_formula_step *step, const int *operands)
{
    const int place = own->count++;
    tape_entry *entry = &own->entries[place];
    *entry = (tape_entry){.step = step};
    for (int i = 0; i < throng_operand_count(step) && i < 2; i++) {
        entry->operands[i] = operands[i];
        entry->varies |= own->entries[operands[i]].varies;
    }
    if (step->operation == THRONG_STEP_EXTERNAL) {
        fprintf(own->out, "    const double a%d[] = {", place);
        for (int i = 0; i < step->index; i++)
            fprintf(own->out, "v%d, ", operands[i]);
        fprintf(own->out, "}, v%d = fit_source_model(a%d, p);\n", place, place);
        return place;
    }
    fprintf(own->out, "    const double v%d = ", place);
    if (step->operation == THRONG_STEP_VARIABLE) {
        entry->varies = kind_of(step->index) == NAME_PARAMETER;
        write_variable(own, step->index);
    } else {
        throng_write_step(own->out, step, 'v', entry->operands[0], entry->operands[1]);
    }
    fputs(";\n", own->out);
    return place;
}

static int write_formula(tape *own, int place);

/* Returns the entry that holds its value. `variables` is NULL, or has the entries of those. */
static int write_steps(tape *own, const throng_formula *of, const int *variables)
{
    for (const throng_formula_step *step = of->steps; step < of->steps + of->count; step++) {
        int entry = NONE;
        if (step->operation == THRONG_STEP_VARIABLE && variables) {
            entry = variables[step->index];
        } else if (step->operation == THRONG_STEP_VARIABLE &&
                   kind_of(step->index) == NAME_DEFINITION) {
            const int definition = place_of(step->index);
            if (own->definitions[definition] == NONE)
                own->definitions[definition] =
                    write_formula(own, own->model->definitions[definition].value);
            entry = own->definitions[definition];
        } else {
            own->height -= throng_operand_count(step);
            entry = write_step(own, step, own->stack + own->height);
        }
        own->stack[own->height++] = entry;
    }
    return own->stack[--own->height];
}

static int write_formula(tape *own, int place)
{
    return write_steps(own, &own->model->formulas.items[place], NULL);
}

static int write_result(tape *own, const char *array, int index, int place)
{
    const int entry = write_formula(own, place);
    fprintf(own->out, "    %s[%d] = v%d;\n", array, index, entry);
    return entry;
}

/* ---- Slopes ---- */

static void pass_to_operand(const tape *own, int place, int side)
{
    const tape_entry *entry = &own->entries[place];
    const throng_operation operation = entry->step->operation;
    const int operand = entry->operands[side];
    const char *slope = throng_step_slope(entry->step, side);
    if (!own->entries[operand].is_reached) /* adding to -0 is free, unlike adding to 0 */
        fprintf(own->out, "    double d%d = -0.0;\n", operand);
    own->entries[operand].is_reached = true;
    if (slope)
        fprintf(own->out,
                "    { const double a = v%d, b = v%d, v = v%d; d%d += fit_chain(d%d, %s); }\n",
                entry->operands[0], entry->operands[throng_operand_count(entry->step) - 1], place,
                operand, place, slope);
    else
        fprintf(own->out, "    d%d %c= d%d;\n", operand,
                operation == THRONG_STEP_NEGATE || (operation == THRONG_STEP_SUBTRACT && side)
                    ? '-'
                    : '+',
                place);
}

static void write_slopes(const tape *own, int response, int result)
{
    const int first = response * own->model->request->parameter_count;
    for (int j = 0; j < own->model->request->parameter_count; j++)
        fprintf(own->out, "    slopes[%d] = -0.0;\n", first + j);
    for (int place = 0; place <= result; place++)
        own->entries[place].is_reached = place == result;
    fprintf(own->out, "    {\n    const double d%d = 1;\n", result);
    for (int place = result; place >= 0; place--) {
        const tape_entry *entry = &own->entries[place];
        if (!entry->is_reached || !entry->varies)
            continue;
        if (entry->step->operation == THRONG_STEP_VARIABLE)
            fprintf(own->out, "    slopes[%d] += d%d;\n", first + place_of(entry->step->index),
                    place);
        for (int side = 0; side < throng_operand_count(entry->step); side++)
            if (own->entries[entry->operands[side]].varies)
                pass_to_operand(own, place, side);
    }
    fputs("    }\n", own->out);
}

/* ---- Functions ---- */

static void write_responses(tape *own, const char *head, bool with_slopes)
{
    begin_function(own, head, false);
    for (int r = 0; r < own->model->response_count; r++) {
        const int result = write_result(own, "values", r, own->model->responses[r].right);
        if (with_slopes)
            write_slopes(own, r, result);
    }
    fputs("}\n", own->out);
}

static void write_system(tape *own)
{
    const fit_model *model = own->model;
    begin_function(own, "fit_initial_values(const double *p, const double *x, double t, double *y)",
                   true);
    for (int i = 0; i < model->state_count; i++)
        write_result(own, "y", i, model->states[i].initial);
    fputs("}\n", own->out);

    begin_function(
        own, "fit_rates(const double *p, const double *x, const double *y, double t, double *dydt)",
        true);
    for (int i = 0; i < model->state_count && !model->has_source_rates; i++)
        write_result(own, "dydt", i, model->states[i].rate);
    fputs(model->has_source_rates ? "    fit_source_rates(t, y, p, dydt);\n}\n" : "}\n", own->out);
}

/* All go by the states before any of them. */
static void write_events(tape *own)
{
    const model_state *states = own->model->states;
    int amounts[MAX_STATES] = {0};
    begin_function(own, "fit_add_events(const double *p, const double *x, double *y)", false);
    for (int i = 0; i < own->model->state_count; i++)
        amounts[i] = states[i].event != NONE ? write_formula(own, states[i].event) : NONE;
    for (int i = 0; i < own->model->state_count; i++)
        if (amounts[i] != NONE)
            fprintf(own->out, "    y[%d] += x[%d] == x[%d] ? v%d : 0;\n", i, states[i].trigger,
                    states[i].trigger, amounts[i]);
    fputs("}\n", own->out);
}

/* Their formulas count the parameters first, and then the earlier quantities. */
static void write_derived(tape *own)
{
    const int n = own->model->request->parameter_count;
    throng_formula_step parameters[FIT_MAX_PARAMETERS];
    int entries[FIT_MAX_PARAMETERS + MAX_DERIVED] = {0};
    begin_function(own, "fit_derived_and_slopes(const double *p, double *values, double *slopes)",
                   false);
    for (int j = 0; j < n && profiled_quantities(own->model) > 0; j++) {
        parameters[j] = (throng_formula_step){.operation = THRONG_STEP_VARIABLE,
                                              .index = variable_of(NAME_PARAMETER, j)};
        entries[j] = write_step(own, &parameters[j], NULL);
    }
    for (int k = 0; k < profiled_quantities(own->model); k++) {
        entries[n + k] = write_steps(own, &own->model->derived.items[k], entries);
        fprintf(own->out, "    values[%d] = v%d;\n", k, entries[n + k]);
        write_slopes(own, k, entries[n + k]);
    }
    fputs("}\n", own->out);
}

bool write_model_code(FILE *out, const fit_model *model)
{
    size_t steps = FIT_MAX_PARAMETERS;
    for (int k = 0; k < model->derived.count; k++)
        steps += (size_t)model->derived.items[k].count;
    for (int i = 0; i < model->formulas.count; i++)
        steps += (size_t)model->formulas.items[i].count;
    tape own = {out, model, calloc(steps, sizeof *own.entries),
                .stack = calloc(steps, sizeof *own.stack)};
    const bool has_memory = own.entries && own.stack;
    if (has_memory)
        write_responses(
            &own, "fit_values(const double *p, const double *x, const double *y, double *values)",
            false);
    if (has_memory && has_exact_slopes(model))
        write_responses(&own,
                        "fit_values_and_slopes(const double *p, const double *x, double *values, "
                        "double *slopes)",
                        true);
    if (has_memory)
        write_derived(&own);
    if (has_memory && model->state_count > 0) {
        write_system(&own);
        write_events(&own);
    }
    free(own.entries);
    free(own.stack);
    return has_memory;
}
