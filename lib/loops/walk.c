/* The walk's records, and its beginning. */
#include "walk.h"

#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>

enum { MOST_REGIONS = 4000, MOST_ACCESSES = 200000 };

abstract_value unknown_value(walker *walk)
{
    return (abstract_value){new_symbol(&walk->study->symbols), NULL, NAN};
}

abstract_value constant_value(int64_t number)
{
    return (abstract_value){affine_constant(number), NULL, (double)number};
}

void lose(abstract_value value)
{
    if (value.target)
        value.target->escapes = true;
}

int64_t stride_of(CXType pointer)
{
    return is_address_type(pointer) ? clang.Type_getSizeOf(target_of(pointer)) : 0;
}

/* ---- Variables ---- */

memory_object *new_object(walker *walk, object_kind kind, const syntax_node *declaration)
{
    loop_study *study = walk->study;
    memory_object *object = study_allocate(study, sizeof *object);
    *object = (memory_object){.kind = kind,
                              .serial = walk->object_count++,
                              .declaration = declaration,
                              .owner = walk->region,
                              .size = -1,
                              .escapes = kind == OBJECT_STATIC,
                              .value = unknown_value(walk),
                              .team_offset = -1,
                              .next = study->objects};
    return study->objects = object;
}

bool is_tracked(const walker *walk, const syntax_node *variable)
{
    return !walk->declarations[variable->index].is_addressed && !has_static_storage(variable) &&
           !is_array_variable(variable) && variable->type.kind != CXType_Record;
}

void declare(walker *walk, const syntax_node *variable)
{
    declared *own = &walk->declarations[variable->index];
    own->object = new_object(walk, OBJECT_LOCAL, variable);
    if (variable->type.kind != CXType_VariableArray)
        own->object->size = clang.Type_getSizeOf(variable->type);
}

void initialise(walker *walk, const syntax_node *variable, abstract_value value)
{
    declared *own = &walk->declarations[variable->index];
    own->guess = value.guess;
    if (is_tracked(walk, variable))
        own->object->value = value;
    else
        lose(value);
}

/* A pointer that only steps stays within its object. */
void forget(walker *walk, const syntax_node *node)
{
    EACH_WITHIN (inner, node) {
        const syntax_node *variable = variable_in(assigned_by(inner));
        memory_object *object = variable ? walk->declarations[variable->index].object : NULL;
        if (!object)
            continue;
        object->value.number = new_symbol(&walk->study->symbols);
        if (is_operation(inner, "=")) {
            lose(object->value);
            object->value.target = NULL;
        }
    }
}

/* ---- Regions ---- */

static _Noreturn void give_up_on_size(const walker *walk)
{
    give_up(walk->study,
            fail(THRONG_ERROR_UNAVAILABLE,
                 "with its calls written out it has more than %d loops and calls, or %d reads "
                 "and writes",
                 MOST_REGIONS, MOST_ACCESSES));
}

void note_access(walker *walk, const syntax_node *node, location place, bool writes)
{
    loop_study *study = walk->study;
    if (study->access_count == MOST_ACCESSES)
        give_up_on_size(walk);
    if (study->access_count == walk->access_room) {
        walk->access_room = 2 * walk->access_room + 256;
        memory_access *larger =
            reallocarray(study->accesses, (size_t)walk->access_room, sizeof *larger);
        if (!larger)
            give_up(study, fail_memory());
        study->accesses = larger;
    }
    const update *own = walk->update;
    const bool is_target =
        own && (own->targets[0] == node || own->targets[1] == node || own->targets[2] == node);
    study->accesses[study->access_count++] = (memory_access){
        place.object, place.offset, place.size, writes, node, walk->region, is_target ? own : NULL};
}

void note_effect(walker *walk, const char *effect)
{
    for (loop_region *region = walk->region; region && !region->effect; region = region->parent)
        region->effect = effect;
}

loop_region *open_region(walker *walk, const syntax_node *node, const syntax_node *function)
{
    loop_study *study = walk->study;
    if (study->region_count == MOST_REGIONS)
        give_up_on_size(walk);
    loop_region *parent = walk->region;
    loop_region *region = study_allocate(study, sizeof *region);
    *region = (loop_region){.node = node,
                            .function = function,
                            .frame = function ? region : parent->frame,
                            .parent = parent,
                            .serial = study->region_count++,
                            .trips = 1,
                            .first_access = study->access_count,
                            .first_object = walk->object_count,
                            .first_symbol = study->symbols.count,
                            .exact_trips = -1};
    if (parent)
        parent->last = *(parent->last ? &parent->last->next : &parent->first) = region;
    return walk->region = region;
}

void close_region(walker *walk)
{
    loop_region *region = walk->region;
    region->end_access = walk->study->access_count;
    region->work = region->own_work;
    EACH_REGION (inner, region)
        region->work += inner->work;
    region->work *= region->trips;
    walk->region = region->parent;
}

/* ---- Beginning ---- */

static void mark_addressed(walker *walk, const syntax_node *node)
{
    EACH_WITHIN (inner, node)
        if (inner->kind == CXCursor_DeclRefExpr && inner->declaration)
            walk->declarations[inner->declaration->index].is_addressed = true;
}

static bool is_plain_lvalue(const syntax_node *node)
{
    return node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_ArraySubscriptExpr ||
           node->kind == CXCursor_MemberRefExpr || node->kind == CXCursor_CompoundLiteralExpr ||
           is_operation(node, "*");
}

static void survey_names(walker *walk)
{
    EACH_WITHIN (node, walk->study->tree->root) {
        walk->declarations[node->index].guess = NAN;
        const bool takes_address = node->kind == CXCursor_UnaryOperator && is_operation(node, "&");
        const syntax_node *lvalue = takes_address ? bare(node->first) : assigned_by(node);
        if (node->kind == CXCursor_GCCAsmStmt || is_function_pointer(node))
            mark_addressed(walk, node);
        else if (lvalue && (!is_plain_lvalue(lvalue) || (takes_address && variable_in(lvalue))))
            mark_addressed(walk, lvalue);
        else if (variable_in(lvalue))
            walk->declarations[variable_in(lvalue)->index].is_assigned = true;
    }
}

static abstract_value pointer_to(memory_object *object)
{
    return (abstract_value){affine_constant(0), object, NAN};
}

void study_function(loop_study *study, const syntax_node *entry, const throng_objective *objective,
                    int dim)
{
    const size_t nodes = (size_t)study->tree->node_count;
    walker walk = {.study = study,
                   .objective = objective,
                   .dim = dim,
                   .declarations = study_allocate(study, nodes * sizeof(declared))};
    study->exact_lengths = study_allocate(study, nodes * sizeof *study->exact_lengths);
    survey_names(&walk);
    walk.values = new_object(&walk, OBJECT_INPUT, NULL);
    study->scratch = new_object(&walk, OBJECT_SCRATCH, NULL);
    memory_object *table = new_object(&walk, OBJECT_TABLE, NULL);

    enum { MOST_PARAMETERS = 5 };
    abstract_value arguments[MOST_PARAMETERS] = {pointer_to(new_object(&walk, OBJECT_INPUT, NULL)),
                                                 constant_value(dim)};
    for (int i = 2; i < MOST_PARAMETERS; i++) {
        const CXType type = clang.getCanonicalType(clang.getArgType(entry->type, (unsigned)i));
        arguments[i] = pointer_to(clang.getPointeeType(type).kind == CXType_Record
                                      ? table
                                      : new_object(&walk, OBJECT_OUTPUT, NULL));
    }
    enter_function(&walk, entry, entry, arguments, MOST_PARAMETERS);
    study->scratch->escapes |= table->escapes;
}
