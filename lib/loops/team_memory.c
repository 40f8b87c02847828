#include "team_memory.h"

#include "dependence.h"
#include "idioms.h"
#include "library.h"

enum { MOST_TEAM_BYTES = 1 << 24, ALIGNMENT = 16 };
static const double share_that_matters = 0.002; /* of the work, if one thread does it */

bool can_be_guarded(const memory_access *write)
{
    const syntax_node *node = write->node;
    const bool is_call = node->kind == CXCursor_CallExpr;
    if (write->region->frame->is_fixed || !is_statement(is_call ? node : user_of(node)))
        return false;
    if (!is_call)
        return !may_have_effects(node);
    for (const syntax_node *argument = node->first->next; argument; argument = argument->next)
        if (may_have_effects(argument))
            return false;
    /* Of several results, one could be the team's and the next each thread's own. */
    return library_function_of(node)->kind != LIBRARY_WRITES;
}

/* Such a write could not be told from one to a thread's own memory. */
bool may_be_written_unseen(const loop_study *study, const memory_object *object)
{
    EACH_ACCESS (access, study, study->entry)
        if (access->writes && !access->object && object->escapes)
            return true;
    return false;
}

static bool lies_in_loop(const memory_object *object, bool is_any)
{
    for (const loop_region *around = object->owner; around; around = around->parent)
        if (is_loop(around) && (is_any || !around->obstacle))
            return true;
    return false;
}

static bool can_move(const memory_object *object, bool are_any)
{
    const syntax_node *declaration = object->declaration;
    if (object->size <= 0 || !declaration || object->owner->frame->is_fixed)
        return false;
    if (object->kind == OBJECT_HEAP)
        return !lies_in_loop(object, true);
    if (object->kind != OBJECT_LOCAL || declaration->kind != CXCursor_VarDecl ||
        declaration->parent->parent->kind != CXCursor_CompoundStmt ||
        (!is_array_variable(declaration) && declaration->type.kind != CXType_Record))
        return false;
    /* Its first value gets there only after its declaration. */
    return !(initialiser_of(declaration) && mentions(declaration->parent, declaration)) &&
           (are_any || !lies_in_loop(object, false));
}

bool carries_weight(const loop_study *study, const loop_region *region)
{
    double work = region->work;
    for (const loop_region *around = region->parent; around; around = around->parent)
        work *= around->trips;
    return work >= share_that_matters * study->entry->work;
}

static bool is_filled_by_a_loop(const loop_study *study, const memory_object *object)
{
    EACH_ACCESS (access, study, study->entry) {
        if (access->object != object)
            continue;
        for (const loop_region *loop = access->region; loop; loop = loop->parent)
            if (is_loop(loop) && !loop->obstacle && is_result_of(access, loop, study->tree) &&
                carries_weight(study, loop))
                return true;
    }
    return false;
}

int64_t place_in_team_memory(const loop_study *study, bool are_any)
{
    int64_t bytes = 0;
    for (memory_object *object = study->objects; object; object = object->next) {
        const bool moves = can_move(object, are_any) && bytes + object->size <= MOST_TEAM_BYTES &&
                           (object->kind == OBJECT_HEAP || is_filled_by_a_loop(study, object)) &&
                           !may_be_written_unseen(study, object);
        object->team_offset = moves ? bytes : -1;
        bytes += moves ? (object->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : 0;
    }
    return bytes;
}
