#include "team_memory.h"

#include "dependence.h"
#include "idioms.h"
#include "library.h"

enum { MOST_TEAM_BYTES = 1 << 24, ALIGNMENT = 16 };
static const double share_that_matters = 0.002; /* of the work, if one thread does it */

const syntax_node *guarded_statement(const memory_access *write)
{
    const syntax_node *node = write->node;
    const syntax_node *statement = node->kind == CXCursor_CallExpr ? node : user_of(node);
    if (write->region->frame->is_fixed || !is_statement(statement))
        return NULL;
    if (node->kind != CXCursor_CallExpr)
        return may_have_effects(node) ? NULL : statement;
    for (const syntax_node *argument = node->first->next; argument; argument = argument->next)
        if (may_have_effects(argument))
            return NULL;
    /* Of the others, one result could be the team's and the next each thread's own. */
    return library_function_of(node)->kind == LIBRARY_WRITES ? NULL : statement;
}

bool can_be_shared(const loop_study *study, const memory_object *object)
{
    EACH_ACCESS (access, study, study->entry)
        if (access->writes &&
            (access->object ? access->object == object && !guarded_statement(access)
                            : object->escapes))
            return false;
    return true;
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

static double total_work(const loop_region *region)
{
    double work = region->work;
    for (const loop_region *around = region->parent; around; around = around->parent)
        work *= around->trips;
    return work;
}

static bool is_filled_by_a_loop(const loop_study *study, const memory_object *object)
{
    EACH_ACCESS (access, study, study->entry) {
        if (access->object != object)
            continue;
        for (const loop_region *loop = access->region; loop; loop = loop->parent)
            if (is_loop(loop) && !loop->obstacle && is_result_of(access, loop, study->tree) &&
                total_work(loop) >= share_that_matters * study->entry->work)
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
                           can_be_shared(study, object);
        object->team_offset = moves ? bytes : -1;
        bytes += moves ? (object->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : 0;
    }
    return bytes;
}

void clear_team_memory(const loop_study *study)
{
    for (memory_object *object = study->objects; object; object = object->next)
        object->team_offset = -1;
}
