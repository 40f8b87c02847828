#include "dependence.h"

#include <limits.h>
#include <math.h>

#include "idioms.h"
#include "pragmas.h"

/* ---- Addresses ---- */

/* The bytes that an offset reaches, without the terms of `known`. */
static interval bytes_of(loop_study *study, const memory_access *access, affine known)
{
    const affine rest = affine_sum(&study->symbols, access->offset, -1, known);
    const interval range = range_of(&study->symbols, rest);
    return access->size > 0 ? (interval){range.low, range.high + (double)access->size}
                            : (interval){-INFINITY, INFINITY};
}

static bool are_apart(interval a, interval b)
{
    return a.high <= b.low || b.high <= a.low;
}

static affine fixed_part(const memory_access *access, const loop_region *loop)
{
    return affine_part(access->offset, 0, loop->first_symbol);
}

/* In any iterations, the same or not. */
static bool may_overlap(loop_study *study, const loop_region *loop, const memory_access *a,
                        const memory_access *b)
{
    if (!b->object)
        return a->object->escapes;
    if (a->object != b->object)
        return false;
    const affine common = same_affine(fixed_part(a, loop), fixed_part(b, loop))
                              ? fixed_part(a, loop)
                              : affine_constant(0);
    return !are_apart(bytes_of(study, a, common), bytes_of(study, b, common));
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? (a < 0 ? -a : a) : common_divisor(b, a % b);
}

/* Of the steps that an offset takes within one iteration. */
static int64_t inner_step(const memory_access *access, const loop_region *loop, int64_t step)
{
    const affine inner = affine_part(access->offset, loop->first_symbol, INT_MAX);
    for (int i = 0; i < inner.count; i++)
        if (inner.terms[i].symbol != loop->iteration)
            step = common_divisor(step, inner.terms[i].factor);
    return step;
}

/* Whether each iteration has a row of its own, or a column. */
static bool keep_to_their_iteration(loop_study *study, const loop_region *loop,
                                    const memory_access *a, const memory_access *b)
{
    const int64_t stride = factor_of(a->offset, loop->iteration);
    if (!b->object || stride == 0 || stride != factor_of(b->offset, loop->iteration) ||
        !same_affine(fixed_part(a, loop), fixed_part(b, loop)) || a->size <= 0 || b->size <= 0)
        return false;
    const affine iteration = affine_part(a->offset, loop->iteration, loop->iteration + 1);
    const affine own = affine_sum(&study->symbols, fixed_part(a, loop), 1, iteration);
    const interval in_a = bytes_of(study, a, own);
    const interval in_b = bytes_of(study, b, own);
    const double room = fabs((double)stride);
    if (fmax(in_a.high, in_b.high) - fmin(in_a.low, in_b.low) <= room)
        return true;

    const int64_t row = inner_step(a, loop, inner_step(b, loop, 0));
    const interval columns = range_of(&study->symbols, iteration);
    return row > 0 && (a->offset.constant - b->offset.constant) % row == 0 &&
           (double)a->size <= room && (double)b->size <= room &&
           columns.high - columns.low + room <= (double)row;
}

/* ---- Reductions and private variables ---- */

static bool is_local_variable(const memory_object *object, const loop_region *loop)
{
    return object->kind == OBJECT_LOCAL && object->declaration &&
           object->owner->frame == loop->frame;
}

/* Whether its words mean the same place before the loop as in every iteration. */
static bool is_invariant(const memory_access *access, const loop_region *loop)
{
    if (access->region->frame != loop->frame ||
        affine_part(access->offset, loop->first_symbol, INT_MAX).count > 0)
        return false;
    EACH_WITHIN (name, access->node) {
        const syntax_node *variable = name->kind == CXCursor_DeclRefExpr ? name->declaration : NULL;
        if (variable && (is_within(variable, loop->header.body) ||
                         (name != access->node && assigns(loop->node, variable))))
            return false;
    }
    return true;
}

static bool is_only_updated(loop_study *study, const loop_region *loop, const memory_access *write)
{
    if (!write->update || !is_invariant(write, loop))
        return false;
    EACH_ACCESS (other, study, loop)
        if (may_overlap(study, loop, write, other) &&
            !(other->update && other->update->kind == write->update->kind &&
              other->region->frame == loop->frame &&
              same_lvalue(study->tree, other->node, write->node)))
            return false;
    return true;
}

const loop_reduction *reduction_of(const syntax_tree *tree, const loop_region *loop,
                                   const syntax_node *lvalue)
{
    const loop_reduction *reduction = loop->reductions;
    while (reduction && !same_lvalue(tree, lvalue, reduction->place->node))
        reduction = reduction->next;
    return reduction;
}

bool is_real_product(const loop_reduction *reduction)
{
    return reduction->kind == REDUCE_PRODUCT && is_floating_type(reduction->place->node->type);
}

bool has_real_product(const loop_region *loop)
{
    const loop_reduction *reduction = loop->reductions;
    while (reduction && !is_real_product(reduction))
        reduction = reduction->next;
    return reduction != NULL;
}

bool is_private_in(const syntax_node *variable, const loop_region *loop)
{
    const loop_private *own = loop->privates;
    while (own && own->variable->declaration != variable)
        own = own->next;
    return own != NULL;
}

bool is_result_of(const memory_access *access, const loop_region *loop, const syntax_tree *tree)
{
    const memory_object *object = access->object;
    return access->writes && !is_created_in(object, loop) && object != loop->counter &&
           !(object && is_local_variable(object, loop) &&
             is_private_in(object->declaration, loop)) &&
           !(access->region->frame == loop->frame && reduction_of(tree, loop, access->node));
}

static void add_reduction(loop_study *study, loop_region *loop, reduction_kind kind,
                          const memory_access *place)
{
    loop_reduction **end = &loop->reductions;
    while (*end)
        end = &(*end)->next;
    *end = study_allocate(study, sizeof **end);
    **end = (loop_reduction){kind, place, NULL};
}

static void add_private(loop_study *study, loop_region *loop, const memory_object *variable)
{
    loop_private *added = study_allocate(study, sizeof *added);
    *added = (loop_private){variable, loop->privates};
    loop->privates = added;
}

/* ---- The decision ---- */

static const char *name_of(loop_study *study, const memory_access *access)
{
    const memory_object *object = access->object;
    if (object->declaration && object->declaration->name)
        return object->declaration->name;
    if (object->kind == OBJECT_SCRATCH)
        return "data->scratch";
    const syntax_node *node = access->node;
    return study_text(study, "%.*s", node->end - node->start < 40 ? node->end - node->start : 40,
                      study->tree->text + node->start);
}

static bool is_array(const memory_object *object)
{
    return !object->declaration || object->kind == OBJECT_HEAP ||
           is_array_variable(object->declaration);
}

static const char *explain_conflict(loop_study *study, const loop_region *loop,
                                    const memory_access *write, const memory_access *other)
{
    const char *name = name_of(study, write);
    if (!other->object)
        return study_text(study, "it writes `%s`, and uses a pointer that may lead there", name);
    if (other < study->accesses + loop->end_header_access)
        return study_text(study, "its condition reads `%s`, which it changes", name);
    if (is_array(write->object))
        return study_text(study, "an element of `%s` that one iteration writes, another may use",
                          name);
    return study_text(
        study, "`%s` carries a value from one iteration to the next, or out of the last", name);
}

/* Whether its place follows from more than the counters of the loops within. */
static bool may_move_with_iteration(const loop_region *loop, const memory_access *access)
{
    const affine inner = affine_part(access->offset, loop->first_symbol, INT_MAX);
    for (int i = 0; i < inner.count; i++) {
        bool is_inner_counter = false;
        for (const loop_region *around = access->region; around != loop; around = around->parent)
            is_inner_counter |=
                around->header.counter && around->iteration == inner.terms[i].symbol;
        if (!is_inner_counter)
            return true;
    }
    return false;
}

static const char *take_the_word(const syntax_tree *tree, loop_region *loop, token_span voucher)
{
    loop->needs_lockstep |= !allows_threads(tree, voucher);
    return NULL;
}

/* Returns why it keeps the loop from being shared, or NULL. */
static const char *judge_write(loop_study *study, loop_region *loop, token_span voucher,
                               const memory_access *write)
{
    const syntax_tree *tree = study->tree;
    const memory_object *object = write->object;
    if (!object)
        return loop->is_vouched_for ? take_the_word(tree, loop, voucher)
                                    : "it writes through a pointer that may lead anywhere";
    const char *name = name_of(study, write);
    const bool is_named = variable_in(write->node) && is_invariant(write, loop);
    reduction_kind kind = write->update ? write->update->kind : REDUCE_SUM;
    if (is_only_updated(study, loop, write) ||
        (is_named && is_named_reduction(tree, voucher, name, &kind) &&
         is_wide_number(write->node->type))) {
        add_reduction(study, loop, kind, write);
        return NULL;
    }
    if (is_local_variable(object, loop) &&
        (is_named_private(tree, voucher, name) || is_temporary(study, loop, object))) {
        add_private(study, loop, object);
        return NULL;
    }
    const bool is_covered =
        loop->is_vouched_for && is_array(object) && !is_reduced(tree, voucher, name) &&
        !is_named_private(tree, voucher, name) && may_move_with_iteration(loop, write);
    EACH_ACCESS (other, study, loop)
        if (may_overlap(study, loop, write, other) &&
            !keep_to_their_iteration(study, loop, write, other))
            return is_covered ? take_the_word(tree, loop, voucher)
                              : explain_conflict(study, loop, write, other);
    return NULL;
}

static const char *obstacle_to(loop_study *study, loop_region *loop)
{
    if (!loop->header.counter)
        return "it does not count an integer to a fixed bound in equal steps";
    if (loop->exit)
        return study_text(study, "it has %s", loop->exit);
    const token_span voucher = voucher_of(study->tree, loop->node);
    loop->is_vouched_for = voucher.end > voucher.first;
    if (loop->effect && !loop->is_vouched_for)
        return study_text(study, "it %s", loop->effect);
    const char *obstacle = NULL;
    EACH_ACCESS (access, study, loop)
        if (!obstacle && is_result_of(access, loop, study->tree))
            obstacle = judge_write(study, loop, voucher, access);
    EACH_ACCESS (access, study, loop) /* it could not be run a second time */
        if (!obstacle && has_real_product(loop) && is_result_of(access, loop, study->tree))
            obstacle = "it both takes a product and fills an array";
    return obstacle;
}

void judge_loops(loop_study *study)
{
    EACH_REGION_WITHIN (region, study->entry)
        if (is_loop(region))
            region->obstacle = obstacle_to(study, region);
}
