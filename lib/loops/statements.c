/* The walk through statements. A loop's body is walked once, for any iteration. */
#include <math.h>

#include <throng/support/error.h>

#include "walk.h"

/* ---- Loops ---- */

/* An outer loop whose length cannot be worked out most likely runs over the data or the point. */
static double likely_trips(const walker *walk, const loop_region *loop)
{
    double longest = fmax(walk->dim, 16);
    for (int i = 0; i < walk->objective->data_count; i++)
        longest =
            fmax(longest, fmax(walk->objective->data[i].rows, walk->objective->data[i].columns));
    for (const loop_region *outer = loop->parent; outer; outer = outer->parent)
        if (is_loop(outer))
            return 16;
    return loop->header.counter ? longest : 16;
}

static double trips_over(const loop_header *header, double distance)
{
    const double ahead = (header->step > 0 ? distance : -distance) + header->includes_bound;
    return ahead <= 0 ? 0 : ceil(ahead / fabs((double)header->step));
}

/* Returns the counter's value in the body. */
static abstract_value count_trips(walker *walk, loop_region *loop, abstract_value start)
{
    symbol_table *symbols = &walk->study->symbols;
    const loop_header *header = &loop->header;
    const abstract_value bound = evaluate(walk, header->bound);
    const affine distance = affine_sum(symbols, bound.number, -1, start.number);
    const interval range = range_of(symbols, distance);
    const double most = trips_over(header, header->step > 0 ? range.high : range.low);
    const bool is_signed = header->bound->type.kind > CXType_UInt128;
    if (is_constant(distance) && (is_signed || range_of(symbols, start.number).low >= 0))
        loop->exact_trips = (int64_t)most;
    const double guess =
        is_constant(distance) ? most : trips_over(header, bound.guess - start.guess);
    loop->trips = fmax(1, isfinite(guess) ? guess : fmin(most, likely_trips(walk, loop)));

    affine iteration;
    if (!new_ranged_symbol(symbols, fmax(most - 1, 0), &iteration))
        give_up(walk->study, fail_memory());
    loop->iteration = iteration.terms[0].symbol;
    loop->start = start.number;
    return (abstract_value){affine_sum(symbols, start.number, header->step, iteration), NULL,
                            start.guess + (double)header->step * floor(loop->trips / 2)};
}

static void walk_loop(walker *walk, const syntax_node *node)
{
    const syntax_tree *tree = walk->study->tree;
    const loop_parts parts = parts_of(tree, node);
    loop_header header = header_of(tree, node);
    if (parts.init)
        walk_statement(walk, parts.init);
    memory_object *counter = header.counter && is_tracked(walk, header.counter)
                                 ? walk->declarations[header.counter->index].object
                                 : NULL;
    header.counter = counter ? header.counter : NULL;
    const abstract_value start = counter ? counter->value : constant_value(0);

    loop_region *loop = open_region(walk, node, NULL);
    loop->header = header;
    loop->counter = counter;
    loop->own_work = 1;
    for (const syntax_node *part = parts.init ? parts.init->next : node->first; part;
         part = part->next)
        forget(walk, part);
    if (counter) {
        counter->value = count_trips(walk, loop, start);
    } else {
        loop->trips = likely_trips(walk, loop);
        if (parts.condition && node->kind != CXCursor_DoStmt)
            evaluate(walk, parts.condition);
    }
    loop->end_header_access = walk->study->access_count;
    walk_statement(walk, parts.body);
    forget(walk, parts.body); /* for the paths by `continue` */
    if (!counter && (parts.increment || node->kind == CXCursor_DoStmt))
        evaluate(walk, parts.increment ? parts.increment : parts.condition);
    if (counter) /* which an outer loop must see change */
        note_access(walk, assigned_by(bare(parts.increment)),
                    (location){counter, affine_constant(0), counter->size}, true);
    close_region(walk);
    for (const syntax_node *part = parts.init ? parts.init->next : node->first; part;
         part = part->next)
        forget(walk, part);
}

/* ---- Jumps ---- */

static void note_exit(walker *walk, const char *statement)
{
    for (loop_region *loop = walk->region; is_loop(loop); loop = loop->parent)
        loop->exit = statement;
}

static const syntax_node *switch_or_loop_around(const syntax_node *node)
{
    while (node->kind != CXCursor_SwitchStmt && !is_loop_statement(node))
        node = node->parent;
    return node;
}

/* A label of a switch that begins outside a loop is a way into it. */
static void walk_label(walker *walk, const syntax_node *node)
{
    const syntax_node *scope = node;
    while (scope->kind != CXCursor_FunctionDecl &&
           (node->kind == CXCursor_LabelStmt || scope->kind != CXCursor_SwitchStmt))
        scope = scope->parent;
    for (loop_region *loop = walk->region; is_loop(loop) && is_within(loop->node, scope);
         loop = loop->parent)
        loop->exit = "a label";
    forget(walk, scope);
    walk_statement(walk, last_child(node));
}

/* ---- The rest ---- */

static void walk_lengths(walker *walk, const syntax_node *variable)
{
    const syntax_node *initialiser = initialiser_of(variable);
    memory_object *object = walk->declarations[variable->index].object;
    CXType element = variable->type;
    while (is_array_type(element))
        element = clang.getArrayElementType(element);
    double size = (double)clang.Type_getSizeOf(element);
    EACH_CHILD (length, variable) {
        if (length == initialiser || !clang.isExpression(length->kind) ||
            (length->next && length->next->start == length->start))
            continue;
        const affine number = evaluate(walk, length).number;
        const bool is_exact = is_constant(number) && number.constant > 0 &&
                              is_integer_type(length->type) && !may_have_effects(length);
        size *= is_exact ? (double)number.constant : NAN;
        int64_t *stored = &walk->study->exact_lengths[length->index];
        if (variable->type.kind == CXType_VariableArray)
            *stored =
                is_exact && (*stored == 0 || *stored == number.constant) ? number.constant : -1;
    }
    if (variable->type.kind == CXType_VariableArray && size > 0 && size < 0x1p40)
        object->size = (int64_t)size;
}

static void walk_declaration(walker *walk, const syntax_node *variable)
{
    if (variable->kind != CXCursor_VarDecl || has_static_storage(variable))
        return;
    declare(walk, variable);
    walk_lengths(walk, variable);
    if (initialiser_of(variable))
        initialise(walk, variable, evaluate(walk, initialiser_of(variable)));
}

static void walk_parts(walker *walk, const syntax_node *node)
{
    EACH_CHILD (part, node) {
        walk_statement(walk, part);
        if (node->kind != CXCursor_CompoundStmt && part != node->first)
            forget(walk, part);
    }
}

static void walk_any(walker *walk, const syntax_node *node)
{
    switch (node->kind) {
    case CXCursor_DeclStmt:
        EACH_CHILD (variable, node)
            walk_declaration(walk, variable);
        break;
    case CXCursor_BreakStmt:
        if (is_loop_statement(switch_or_loop_around(node)))
            walk->region->exit = "`break`";
        break;
    case CXCursor_ContinueStmt:
        walk->region->continues = true;
        break;
    case CXCursor_ReturnStmt:
        walk->returned = node->first ? evaluate(walk, node->first) : unknown_value(walk);
        lose(walk->returned);
        note_exit(walk, "`return`");
        break;
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        note_exit(walk, "`goto`");
        break;
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        walk_label(walk, node);
        break;
    case CXCursor_GCCAsmStmt:
        note_effect(walk, "has assembly code");
        break;
    default:
        walk->region->is_scalar |= node->kind == CXCursor_SwitchStmt;
        if (is_loop_statement(node))
            walk_loop(walk, node);
        else if (clang.isExpression(node->kind) && is_statement(node))
            evaluate(walk, node);
        else if (clang.isExpression(node->kind))
            lose(evaluate(walk, node));
        else
            walk_parts(walk, node);
    }
}

void walk_statement(walker *walk, const syntax_node *node)
{
    const update *outer = walk->update;
    update found;
    if (is_update(walk->study->tree, node, &found) &&
        !(outer && outer->targets[0] == found.targets[0])) {
        update *kept = study_allocate(walk->study, sizeof *kept);
        *kept = found;
        walk->update = kept;
    }
    walk_any(walk, node);
    walk->update = outer;
}
