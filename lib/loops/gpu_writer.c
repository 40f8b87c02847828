/* Shared loops on a GPU, in terms of the functions of gpu/kernels/spread.cuh. */
#include <string.h>

#include "dependence.h"
#include "idioms.h"
#include "library.h"
#include "team_memory.h"
#include "writer.h"

/* Of the threads that run what is being written together. */
static int width_at(const loop_writer *writer)
{
    const loop_region *region = writer->region;
    const bool is_in_body = writer->scope && writer->scope->loop == region;
    return is_in_body ? region->plan.body_width : region->plan.width;
}

/* ---- Divided loops ---- */

static bool has_results(const loop_writer *writer, const loop_region *loop)
{
    EACH_ACCESS (access, writer->study, loop)
        if (is_result_of(access, loop, writer->study->tree))
            return true;
    return false;
}

/* Leaves each reduction's outcome in its `part`. The team's parts take iterations in turn, so that
 * neighbouring threads read neighbouring data. */
static void put_turns(loop_writer *writer, const loop_region *loop, const char *chunk)
{
    const loop_plan *plan = &loop->plan;
    const int ways = plan->width / plan->body_width;
    declare_reductions(writer, loop, "part");
    put(writer, loop, "for (long throng_turn@ = %s * %d + throng_way(%d, %d); ", chunk, ways,
        plan->width, plan->body_width);
    put(writer, loop, "throng_turn@ < throng_count@; throng_turn@ += %d) { ",
        ways * (plan->chunks ? plan->chunks : 1));
    put_turn(writer, loop);
    put(writer, NULL, " } ");
    EACH_REDUCTION (one, loop) {
        const char *part = name_in(writer, loop, one, "part");
        put(writer, NULL, "%s = throng_combine(%d, %d, %d, %s); ", part, plan->width,
            plan->body_width, one->kind, part);
    }
}

static void put_whole(loop_writer *writer, const loop_region *loop)
{
    const bool meets = has_results(writer, loop);
    if (meets)
        put(writer, NULL, "throng_meet_team(%d); ", loop->plan.width);
    put_turns(writer, loop, "0");
    if (meets)
        put(writer, NULL, "throng_meet_team(%d); ", loop->plan.width);
}

static void put_chunks(loop_writer *writer, const loop_region *loop)
{
    put(writer, loop, "for (int throng_chunk@ = throng_block_of_point(); throng_chunk@ < %d; ",
        loop->plan.chunks);
    put(writer, loop, "throng_chunk@ += throng_blocks_of_point()) { ");
    put_turns(writer, loop, study_text(writer->study, "throng_chunk_%d", loop->serial));
    int slot = 0;
    EACH_REDUCTION (one, loop)
        put(writer, loop, "throng_post(%d, throng_chunk@, %s); ", slot++,
            name_in(writer, loop, one, "part"));
    put(writer, NULL, "} throng_meet_blocks(); ");
    slot = 0;
    EACH_REDUCTION (one, loop) {
        const char *total = name_in(writer, loop, one, "total");
        put(writer, NULL, "%s = throng_gather_chunks(%d, %d, %d, %s); ", total, slot++,
            loop->plan.chunks, one->kind, total);
    }
}

/* ---- The team's memory ---- */

static void open_guard(const loop_writer *writer)
{
    put(writer, NULL, "throng_meet_team(%d); if (throng_way(%d, 1) == 0) { ", width_at(writer),
        width_at(writer));
}

static void close_guard(const loop_writer *writer)
{
    put(writer, NULL, "; } throng_meet_team(%d); ", width_at(writer));
}

/* The object that a declaration, or a call of malloc, makes in this frame, if it is the team's. */
static const memory_object *team_object(const loop_writer *writer, const syntax_node *declaration)
{
    const memory_object *object = declaration ? writer->study->objects : NULL;
    while (object && !(object->team_offset >= 0 && object->declaration == declaration &&
                       object->owner->frame == writer->frame))
        object = object->next;
    return object;
}

/* The declaration stays, for its type and its first value. */
static void put_moved(const loop_writer *writer, const memory_object *object)
{
    put(writer, NULL, "(*(__typeof__(%s) *)throng_team_memory(%ld))", object->declaration->name,
        (long)object->team_offset);
}

static bool is_summed_apart(const loop_writer *writer, const syntax_node *lvalue)
{
    for (const loop_scope *scope = writer->scope; scope; scope = scope->outer)
        if (reduction_of(writer->printer.tree, scope->loop, lvalue))
            return true;
    return false;
}

static const memory_access *team_store_in(const loop_writer *writer, const syntax_node *statement)
{
    const syntax_node *written =
        statement->kind == CXCursor_CallExpr ? statement : assigned_by(statement);
    if (!written || !is_statement(statement) || is_summed_apart(writer, written))
        return NULL;
    EACH_ACCESS (access, writer->study, writer->region)
        if (access->node == written && access->writes && access->region->frame == writer->frame &&
            is_in_team_memory(access->object))
            return access;
    return NULL;
}

/* The whole team works the value out, since that may have divided loops. */
static void put_team_store(loop_writer *writer, const syntax_node *statement)
{
    const syntax_node *value = statement->kind == CXCursor_CallExpr ? NULL : statement->first->next;
    const library_function *called =
        statement->kind == CXCursor_CallExpr ? library_function_of(statement) : NULL;
    open_block(writer, statement);
    if (value) {
        put(writer, NULL, "const __auto_type throng_value = ");
        put_node(writer, value);
        put(writer, NULL, "; ");
    }
    open_guard(writer);
    if (value) {
        put_node(writer, statement->first);
        put(writer, NULL, " %s throng_value", statement->operation);
    } else if (!called || called->kind != LIBRARY_FREES) {
        put_children(writer, statement);
    }
    close_guard(writer);
    close_block(writer, statement);
}

static bool put_declarations(loop_writer *writer, const syntax_node *declarations)
{
    put_children(writer, declarations);
    EACH_CHILD (variable, declarations) {
        const memory_object *object = team_object(writer, variable);
        if (!object || !initialiser_of(variable))
            continue;
        open_guard(writer);
        put(writer, NULL, "throng_copy_to_team(%ld, &%s, sizeof %s)", (long)object->team_offset,
            variable->name, variable->name);
        close_guard(writer);
    }
    return true;
}

/* ---- The target ---- */

static void write_update(loop_writer *writer, const loop_region *loop,
                         const loop_reduction *reduction)
{
    const bool is_guarded = is_in_team_memory(reduction->place->object) &&
                            !is_summed_apart(writer, reduction->place->node);
    if (is_guarded)
        open_guard(writer);
    put_update(writer, loop, reduction);
    if (is_guarded)
        close_guard(writer);
}

static bool rewrite(loop_writer *writer, const syntax_node *node)
{
    const int64_t length = writer->study->exact_lengths[node->index];
    const memory_object *object =
        team_object(writer, node->kind == CXCursor_DeclRefExpr ? node->declaration
                            : node->kind == CXCursor_CallExpr  ? node
                                                               : NULL);
    if (length > 0)
        put(writer, NULL, "%ld", (long)length);
    else if (object && object->kind == OBJECT_HEAP)
        put(writer, NULL, "throng_allocate_for_team(%ld, %ld)", (long)object->team_offset,
            strcmp(library_function_of(node)->name, "calloc") == 0 ? (long)object->size : 0);
    else if (object)
        put_moved(writer, object);
    else if (node->kind == CXCursor_DeclStmt)
        return put_declarations(writer, node);
    else if (width_at(writer) > 1 && team_store_in(writer, node))
        put_team_store(writer, node);
    else
        return false;
    return true;
}

const writer_target gpu_target = {put_whole, put_chunks, write_update, rewrite};
