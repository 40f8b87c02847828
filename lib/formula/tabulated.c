/* The C is a loop around a switch. Each case is a block of statements that takes its numbers and
 * its variables' indices from two tables, and a third table lists the cases in the order of the
 * formulas. A block is a whole formula, which serves all of that shape. Once those have filled a
 * budget, the other formulas go a piece at a time, since pieces come in few kinds. Factors, if
 * there are any, come first and fill the array y. */
#include "tabulated.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/text.h>

#include "../hash.h"

enum { MOST_PLAIN_STEPS = 1000, LONGEST_UNROLLED = 32 };

/* The budgets, in bytes of text. NVRTC is much the slower compiler. */
enum { CPU_BUDGET = 16000, GPU_BUDGET = 8000 };

bool repays_tabulating(const throng_formula_list *constraints)
{
    int64_t steps = 0;
    for (int i = 0; i < constraints->count; i++)
        steps += constraints->items[i].count + 1;
    return steps > MOST_PLAIN_STEPS;
}

typedef struct block {
    char *text;
    uint64_t hash;
    int uses; /* as a whole formula */
    bool is_case;
} block;

typedef struct tabulation {
    throng_text numbers, indices, order; /* the tables' entries */
    block *blocks;
    int block_count;
    size_t budget;
    int stack_size, factor_count;
    char array; /* of the variables, in the formula being written */
} tabulation;

/* ---- Pieces: an operation with the loads before it, or a run of linear terms. Each is a line.
 * ---- */

typedef struct linear_term {
    double coefficient;
    int variable;
} linear_term;

static const throng_formula_step *take_signs(const throng_formula_step *step,
                                             const throng_formula_step *end, double *coefficient)
{
    for (; step < end && step->operation == THRONG_STEP_NEGATE; step++)
        *coefficient = -*coefficient;
    return step;
}

/* Reads steps that add a multiple of a variable to the top of the stack, or subtract it. Signs move
 * into the coefficient, which is exact. Returns the step after them, or NULL if they do something
 * else.
 */
static const throng_formula_step *take_term(const throng_formula_step *step,
                                            const throng_formula_step *end, linear_term *term)
{
    *term = (linear_term){1, -1};
    bool has_number = false;
    while (step < end) {
        if (step->operation == THRONG_STEP_VARIABLE && term->variable < 0) {
            term->variable = step->index;
        } else if (step->operation == THRONG_STEP_NUMBER && !has_number) {
            term->coefficient *= step->number;
            has_number = true;
        } else {
            break;
        }
        step = take_signs(step + 1, end, &term->coefficient);
    }
    if (term->variable < 0 || step == end ||
        (has_number && step->operation != THRONG_STEP_MULTIPLY))
        return NULL;
    if (has_number)
        step = take_signs(step + 1, end, &term->coefficient);
    if (step == end ||
        (step->operation != THRONG_STEP_ADD && step->operation != THRONG_STEP_SUBTRACT))
        return NULL;
    if (step->operation == THRONG_STEP_SUBTRACT)
        term->coefficient = -term->coefficient;
    return step + 1;
}

static int count_terms(const throng_formula_step *step, const throng_formula_step *end)
{
    int count = 0;
    for (linear_term term; (step = take_term(step, end, &term));)
        count++;
    return count;
}

/* With a point or an exponent, so that a negative zero stays one. */
static void put_number(tabulation *own, double number)
{
    const throng_spelling spelt = throng_spell(number);
    fprintf(own->numbers.stream, "%s%s,", spelt.text, strpbrk(spelt.text, ".e") ? "" : ".");
}

static bool are_consecutive(const throng_formula_step *step, const throng_formula_step *end,
                            int count)
{
    int first = 0;
    for (int i = 0; i < count; i++) {
        linear_term term;
        step = take_term(step, end, &term);
        first = i == 0 ? term.variable : first;
        if (term.variable != first + i)
            return false;
    }
    return true;
}

/* A short run over consecutive variables needs only the first one's index, and can be unrolled. */
static const throng_formula_step *write_terms(tabulation *own, FILE *out,
                                              const throng_formula_step *step,
                                              const throng_formula_step *end, int count, int top)
{
    const bool is_dense = count <= LONGEST_UNROLLED && are_consecutive(step, end, count);
    if (is_dense) {
        fprintf(out, "for (int i = 0, first = *v++; i < %d; i++) s%d += *c++ * %c[first + i];\n",
                count, top, own->array);
    } else {
        fprintf(own->indices.stream, "%d,", count);
        fprintf(out, "for (int left = *v++; left > 0; left--) s%d += *c++ * %c[*v++];\n", top,
                own->array);
    }
    for (int i = 0; i < count; i++) {
        linear_term term;
        step = take_term(step, end, &term);
        put_number(own, term.coefficient);
        if (i == 0 || !is_dense)
            fprintf(own->indices.stream, "%d,", term.variable);
    }
    return step;
}

static const throng_formula_step *write_step(tabulation *own, FILE *out,
                                             const throng_formula_step *step,
                                             const throng_formula_step *end, int place)
{
    const throng_formula_step *next = step + 1;
    fprintf(out, "s%d = ", place);
    if (step->operation == THRONG_STEP_NUMBER) {
        double number = step->number;
        next = take_signs(next, end, &number);
        put_number(own, number);
        fputs("*c++", out);
    } else if (step->operation == THRONG_STEP_VARIABLE) {
        fprintf(own->indices.stream, "%d,", step->index);
        fprintf(out, "%c[*v++]", own->array);
    } else {
        throng_write_step(out, step, 's', place, place + 1);
    }
    fputs(throng_operand_count(step) > 0 ? ";\n" : "; ", out);
    return next;
}

/* Enters its operands in the tables, and returns its pieces; or NULL without memory. */
static char *write_pieces(tabulation *own, const throng_formula *of, bool is_factor,
                          double tolerance)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    own->array = is_factor || own->factor_count == 0 ? 'x' : 'y';
    const throng_formula_step *end = of->steps + of->count;
    int height = 0;
    for (const throng_formula_step *step = of->steps; step < end;) {
        const int terms = count_terms(step, end);
        if (terms > 1) {
            step = write_terms(own, text.stream, step, end, terms, height - 1);
            continue;
        }
        height -= throng_operand_count(step);
        step = write_step(own, text.stream, step, end, height++);
        own->stack_size = height > own->stack_size ? height : own->stack_size;
    }
    if (is_factor)
        fputs("y[factors++] = s0;\n", text.stream);
    else
        fprintf(text.stream, "violation += throng_excess(s0, %d, %s);\n", of->is_equality,
                throng_spell(tolerance).text);
    fputc('\n', own->numbers.stream);
    fputc('\n', own->indices.stream);
    return throng_close_text(&text);
}

/* ---- Blocks ---- */

/* The index of the block with that text, which is added if need be; -1 without memory. */
static int find_block(tabulation *own, const char *text, size_t length)
{
    const uint64_t hash = hash_bytes(text, length);
    for (int i = own->block_count - 1; i >= 0; i--)
        if (own->blocks[i].hash == hash && strncmp(own->blocks[i].text, text, length) == 0 &&
            !own->blocks[i].text[length])
            return i;
    block *blocks = reallocarray(own->blocks, (size_t)own->block_count + 1, sizeof *blocks);
    own->blocks = blocks ? blocks : own->blocks;
    char *copy = blocks ? strndup(text, length) : NULL;
    if (!copy)
        return -1;
    blocks[own->block_count] = (block){.text = copy, .hash = hash};
    return own->block_count++;
}

static int compare_uses(const void *one, const void *other)
{
    const block *a = *(block *const *)one;
    const block *b = *(block *const *)other;
    return a->uses != b->uses ? b->uses - a->uses : (a > b) - (a < b);
}

/* The commonest shapes come first. */
static bool choose_whole_formulas(tabulation *own)
{
    block **by_uses = calloc((size_t)own->block_count + 1, sizeof(block *));
    if (!by_uses)
        return false;
    for (int i = 0; i < own->block_count; i++)
        by_uses[i] = &own->blocks[i];
    qsort((void *)by_uses, (size_t)own->block_count, sizeof(block *), compare_uses);
    size_t left = own->budget;
    for (int i = 0; i < own->block_count; i++) {
        const size_t bytes = strlen(by_uses[i]->text);
        by_uses[i]->is_case = bytes <= left;
        left -= by_uses[i]->is_case ? bytes : 0;
    }
    free((void *)by_uses);
    return true;
}

static bool put_in_order(tabulation *own, int shape)
{
    if (own->blocks[shape].is_case)
        return fprintf(own->order.stream, "%d,\n", shape) > 0;
    for (const char *piece = own->blocks[shape].text; *piece;) {
        const size_t length = strcspn(piece, "\n") + 1;
        const int index = find_block(own, piece, length);
        if (index < 0)
            return false;
        own->blocks[index].is_case = true;
        fprintf(own->order.stream, "%d,", index);
        piece += length;
    }
    return fputc('\n', own->order.stream) != EOF;
}

static bool tabulate(tabulation *own, const throng_formula_list *factors,
                     const throng_formula_list *constraints, double tolerance)
{
    own->factor_count = factors->count;
    const int count = factors->count + constraints->count;
    int *shapes = calloc((size_t)count, sizeof *shapes);
    bool is_whole = shapes != NULL;
    for (int i = 0; is_whole && i < count; i++) {
        const bool is_factor = i < factors->count;
        const throng_formula *of =
            is_factor ? &factors->items[i] : &constraints->items[i - factors->count];
        char *pieces = write_pieces(own, of, is_factor, tolerance);
        is_whole = pieces && (shapes[i] = find_block(own, pieces, strlen(pieces))) >= 0;
        if (is_whole)
            own->blocks[shapes[i]].uses++;
        free(pieces);
    }
    is_whole = is_whole && choose_whole_formulas(own);
    for (int i = 0; is_whole && i < count; i++)
        is_whole = put_in_order(own, shapes[i]);
    free(shapes);
    return is_whole;
}

/* ---- The function's body ---- */

/* Closes the stream. The last entry keeps a table from being empty, and ends the order. */
static bool write_table(FILE *out, const char *declaration, throng_text *entries)
{
    char *text = entries->stream ? throng_close_text(entries) : NULL;
    if (text)
        fprintf(out, "static const %s[] = {\n%s-1};\n", declaration, text);
    free(text);
    return text != NULL;
}

static void write_loop(FILE *out, const tabulation *own)
{
    fputs("const double *c = numbers;\nconst int *v = indices;\ndouble violation = 0", out);
    for (int place = 0; place < own->stack_size; place++)
        fprintf(out, ", s%d = 0", place);
    if (own->factor_count > 0)
        fprintf(out, ", y[%d];\nint factors = 0", own->factor_count);
    fputs(";\nfor (const int *next = order; *next >= 0; next++)\nswitch (*next) {\n", out);
    for (int i = 0; i < own->block_count; i++)
        if (own->blocks[i].is_case)
            fprintf(out, "case %d:\n%sbreak;\n", i, own->blocks[i].text);
    fputs("}\nreturn violation;\n", out);
}

char *tabulated_violation_in_c(const throng_formula_list *constraints, double tolerance,
                               bool on_gpu)
{
    throng_text body;
    if (!throng_open_text(&body))
        return NULL;
    tabulation own = {.budget = on_gpu ? GPU_BUDGET : CPU_BUDGET};
    throng_formula_list factors = {0};
    throng_formula_list rewritten = {0};
    bool is_whole =
        throng_open_text(&own.numbers) && throng_open_text(&own.indices) &&
        throng_open_text(&own.order) && factor_formulas(constraints, &factors, &rewritten) &&
        tabulate(&own, &factors, factors.count > 0 ? &rewritten : constraints, tolerance);
    throng_free_formulas(&factors);
    throng_free_formulas(&rewritten);
    is_whole &= write_table(body.stream, "double numbers", &own.numbers);
    is_whole &= write_table(body.stream, "int indices", &own.indices);
    is_whole &= write_table(body.stream, "int order", &own.order);
    write_loop(body.stream, &own);
    for (int i = 0; i < own.block_count; i++)
        free(own.blocks[i].text);
    free(own.blocks);
    char *text = throng_close_text(&body);
    if (is_whole)
        return text;
    free(text);
    return NULL;
}
