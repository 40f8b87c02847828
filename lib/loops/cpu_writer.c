/* Shared loops on the CPU: chunks for OpenMP's threads, and `omp simd` loops over lanes. */

#include "dependence.h"
#include "idioms.h"
#include "lanes.h"
#include "library.h"
#include "writer.h"

static const loop_region *vectorised_around(const loop_region *region)
{
    while (region && !region->plan.is_vectorised)
        region = region->parent;
    return region;
}

/* The loop whose lanes have copies of the variables that are being written, or NULL. */
static const loop_region *jamming(const loop_writer *writer)
{
    const loop_region *loop = writer->scope ? writer->scope->loop : NULL;
    return loop && loop->plan.has_strips ? loop : NULL;
}

static const char *lane_type(const loop_region *loop)
{
    return clang.Type_getSizeOf(loop->header.counter->type) > (long long)sizeof(int) ? "long"
                                                                                     : "int";
}

/* ---- Variables of each lane ---- */

static void declare_lanes(loop_writer *writer, const loop_region *loop, const syntax_node *variable)
{
    const lane_layout layout = layout_of(loop, variable);
    CXType element = variable->type;
    while (element.kind == CXType_ConstantArray)
        element = clang.getArrayElementType(element);
    const bool is_pointer = element.kind == CXType_Pointer;
    const CXType named = is_pointer ? clang.getPointeeType(element) : element;
    const CXString spelling = clang.getTypeSpelling(named);
    put(writer, NULL, "%s %s%s",
        is_pointer || !arithmetic_name(named) ? clang.getCString(spelling) : arithmetic_name(named),
        is_pointer ? "*" : "", private_name(writer, loop, variable));
    clang.disposeString(spelling);
    if (layout == LANES_FIRST)
        put(writer, NULL, "[%d]", STRIP_LANES);
    for (CXType type = variable->type; type.kind == CXType_ConstantArray;
         type = clang.getArrayElementType(type))
        put(writer, NULL, "[%lld]", clang.getArraySize(type));
    if (layout == LANES_LAST)
        put(writer, NULL, "[%d]", STRIP_LANES);
    const bool is_cleared =
        is_array_variable(variable) && initialiser_of(variable) && !is_private_in(variable, loop);
    put(writer, NULL, " __attribute__((aligned(64)))%s; ", is_cleared ? " = {0}" : "");
}

static bool has_lanes(const loop_region *loop, const syntax_node *statement)
{
    return statement->kind == CXCursor_DeclStmt &&
           layout_of(loop, last_child(statement)) != LANES_NONE;
}

static void initialise_lane(loop_writer *writer, const loop_region *loop,
                            const syntax_node *variable)
{
    const syntax_node *initialiser = initialiser_of(variable);
    if (!initialiser || is_array_variable(variable))
        return;
    const char *name = private_name(writer, loop, variable);
    print_line_marker(&writer->printer, initialiser->start);
    put(writer, loop, "%s[throng_lane@] = ", name);
    if (initialiser->kind == CXCursor_InitListExpr)
        put(writer, NULL, "(__typeof__(*%s))", name);
    put_node(writer, initialiser);
    put(writer, NULL, "; ");
}

static bool put_lane_of(loop_writer *writer, const syntax_node *node)
{
    const loop_region *loop = jamming(writer);
    const syntax_node *variable = !loop                                ? NULL
                                  : node->kind == CXCursor_DeclRefExpr ? variable_in(node)
                                                                       : array_under(node);
    const lane_layout layout = variable ? layout_of(loop, variable) : LANES_NONE;
    if (node->kind == CXCursor_DeclRefExpr && layout != LANES_NONE)
        put(writer, NULL, "%s", private_name(writer, loop, variable));
    else if (layout == LANES_LAST)
        put_children(writer, node);
    else
        return false;
    if ((node->kind == CXCursor_DeclRefExpr) == (layout == LANES_FIRST))
        put(writer, loop, "[throng_lane@]");
    return true;
}

/* ---- Loops over lanes ---- */

static bool is_used(const loop_writer *writer, const loop_reduction *reduction,
                    const syntax_node *first, const syntax_node *end)
{
    for (const syntax_node *statement = first; statement != end; statement = statement->next)
        EACH_WITHIN (node, statement)
            if (same_lvalue(writer->printer.tree, node, reduction->place->node))
                return true;
    return false;
}

/* Of the statements from `first` up to `end`, for throng_lanes_LOOP iterations from
 * throng_base_LOOP. It leaves a block open. */
static void open_lanes(loop_writer *writer, const loop_region *loop, const syntax_node *first,
                       const syntax_node *end)
{
    static const char *const operators[] = {
        [REDUCE_SUM] = "+", [REDUCE_PRODUCT] = "*", [REDUCE_MIN] = "min", [REDUCE_MAX] = "max"};
    if (loop->plan.is_vectorised) {
        put(writer, NULL, "_Pragma(\"omp simd");
        EACH_REDUCTION (one, loop)
            if (is_used(writer, one, first, end))
                put(writer, NULL, " reduction(%s:%s)", operators[one->kind],
                    name_in(writer, loop, one, "part"));
        put(writer, NULL, "\") ");
    }
    put(writer, loop, "for (%s throng_lane@ = 0; throng_lane@ < throng_lanes@; throng_lane@++) { ",
        lane_type(loop));
    put(writer, loop, "const %s throng_counter@ = throng_base@ + throng_lane@ * %ld; ",
        counter_type(loop), (long)loop->header.step);
}

static void put_segment(loop_writer *writer, const loop_region *loop, const syntax_node *first,
                        const syntax_node *end)
{
    for (const syntax_node *statement = first; statement != end; statement = statement->next)
        if (has_lanes(loop, statement))
            EACH_CHILD (variable, statement)
                declare_lanes(writer, loop, variable);
    open_lanes(writer, loop, first, end);
    for (const syntax_node *statement = first; statement != end; statement = statement->next) {
        if (!has_lanes(loop, statement)) {
            put_statement(writer, statement);
            continue;
        }
        EACH_CHILD (variable, statement)
            initialise_lane(writer, loop, variable);
    }
    put(writer, NULL, " } ");
}

static void put_jammed(loop_writer *writer, const loop_region *loop, const syntax_node *statement)
{
    if (!is_between_segments(loop, statement)) {
        put_segment(writer, loop, statement, statement->next);
    } else if (statement->kind == CXCursor_DeclStmt) {
        put_statement(writer, statement);
    } else if (statement->kind == CXCursor_ForStmt) {
        print_line_marker(&writer->printer, statement->start);
        print_part(&writer->printer, statement, statement->start, last_child(statement)->start);
        put(writer, NULL, "{ ");
        put_jammed(writer, loop, last_child(statement));
        put(writer, NULL, " } ");
    } else {
        put(writer, NULL, "{ ");
        for (const syntax_node *first = statement->first, *end = NULL; first; first = end) {
            for (end = first; end && !is_between_segments(loop, end);)
                end = end->next;
            if (end != first) {
                put_segment(writer, loop, first, end);
            } else {
                put_jammed(writer, loop, first);
                end = first->next;
            }
        }
        put(writer, NULL, " } ");
    }
}

/* Declares the base and the lanes of the iterations from one number up to another. */
static void put_range(const loop_writer *writer, const loop_region *loop, const char *from,
                      const char *to)
{
    put(writer, loop, "const %s throng_base@ = throng_first@ + %s@ * %ld; ", counter_type(loop),
        from, (long)loop->header.step);
    put(writer, loop, "const %s throng_lanes@ = %s@ - %s@; ", lane_type(loop), to, from);
}

/* Of those from throng_from_LOOP up to throng_to_LOOP. */
static void put_iterations(loop_writer *writer, const loop_region *loop)
{
    const syntax_node *body = loop->header.body;
    if (!jamming(writer)) {
        put_range(writer, loop, "throng_from", "throng_to");
        open_lanes(writer, loop, body, body->next);
        put_body(writer, loop);
        put(writer, NULL, " } ");
        return;
    }
    put(writer, loop, "for (long throng_strip@ = throng_from@; throng_strip@ < throng_to@; ");
    put(writer, loop, "throng_strip@ += %d) { ", STRIP_LANES);
    put(writer, loop, "const long throng_end@ = throng_earlier(throng_strip@ + %d, throng_to@); ",
        STRIP_LANES);
    put_range(writer, loop, "throng_strip", "throng_end");
    for (const loop_private *own = loop->privates; own; own = own->next)
        (layout_of(loop, own->variable->declaration) == LANES_NONE
             ? declare_private
             : declare_lanes)(writer, loop, own->variable->declaration);
    put_jammed(writer, loop, body);
    put(writer, NULL, " } ");
}

/* ---- Chunks ---- */

static void put_whole(loop_writer *writer, const loop_region *loop)
{
    put(writer, loop, "const long throng_from@ = 0, throng_to@ = throng_count@; ");
    declare_reductions(writer, loop, "part");
    put_iterations(writer, loop);
}

/* One thread goes through the same chunks as many would. */
static void put_chunks(loop_writer *writer, const loop_region *loop)
{
    const int chunks = loop->plan.chunks;
    EACH_REDUCTION (one, loop)
        put(writer, NULL, "%s %s[%d]; ", type_of(one), name_in(writer, loop, one, "parts"), chunks);
    put(writer, loop, "const long throng_size@ = throng_chunk_size(throng_count@, %d, %d); ",
        chunks, loop->plan.is_vectorised ? 8 : 1);
    put(writer, loop, "THRONG_EACH_CHUNK_ON_THREADS(throng_chunk@, %d) { ", chunks);
    put(writer, loop, "const long throng_from@ = ");
    put(writer, loop, "throng_earlier(throng_chunk@ * throng_size@, throng_count@); ");
    put(writer, loop, "const long throng_to@ = ");
    put(writer, loop, "throng_earlier(throng_from@ + throng_size@, throng_count@); ");
    declare_reductions(writer, loop, "part");
    put_iterations(writer, loop);
    EACH_REDUCTION (one, loop)
        put(writer, loop, "%s[throng_chunk@] = %s; ", name_in(writer, loop, one, "parts"),
            name_in(writer, loop, one, "part"));
    put(writer, NULL, "} ");
    EACH_REDUCTION (one, loop) {
        const char *total = name_in(writer, loop, one, "total");
        put(writer, NULL, "for (int throng_k = 0; throng_k < %d; throng_k++) %s = ", chunks, total);
        put_combined(
            writer, one, total,
            study_text(writer->study, "%s[throng_k]", name_in(writer, loop, one, "parts")));
        put(writer, NULL, "; ");
    }
}

/* ---- Within SIMD code ---- */

static bool put_vector_call(loop_writer *writer, const syntax_node *call)
{
    const library_function *called = library_function_of(call);
    if (!called || called->simd != SIMD_BY_OURS)
        return false;
    for (const syntax_node *argument = call->first->next; argument; argument = argument->next)
        if (!arithmetic_name(argument->type) || !arithmetic_name(bare(argument)->type))
            return false;
    put(writer, NULL, "THRONG_IN_SIMD(%s, %s", called->name, bare(call->first)->name);
    for (const syntax_node *argument = call->first->next; argument; argument = argument->next) {
        put(writer, NULL, ", (");
        put_node(writer, argument);
        put(writer, NULL, ")");
    }
    put(writer, NULL, ")");
    return true;
}

/* With its length in sight, a compiler writes it out. */
static void put_unrolled(loop_writer *writer, const loop_region *loop)
{
    const loop_parts parts = parts_of(writer->printer.tree, loop->node);
    const loop_region *stripped = jamming(writer);
    const syntax_node *counter = loop->header.counter;
    open_block(writer, loop->node);
    if (stripped && is_private_in(counter, stripped) && layout_of(stripped, counter) == LANES_NONE)
        declare_private(writer, stripped, counter); /* the strip's own is for all lanes */
    if (parts.init)
        put_statement(writer, parts.init);
    put(writer, loop, " _Pragma(\"GCC unroll %ld\") for (int throng_turn@ = 0; ",
        (long)loop->exact_trips + 1);
    put(writer, loop, "throng_turn@ < %ld; throng_turn@++, ", (long)loop->exact_trips);
    put_node(writer, parts.increment);
    put(writer, NULL, ") ");
    put_statement(writer, parts.body);
    close_block(writer, loop->node);
}

/* ---- The target ---- */

static bool rewrite(loop_writer *writer, const syntax_node *node)
{
    if (node == writer->region->node && writer->region->plan.is_unrolled) {
        put_unrolled(writer, writer->region);
        return true;
    }
    if (node->kind == CXCursor_CallExpr)
        return vectorised_around(writer->region) && put_vector_call(writer, node);
    return put_lane_of(writer, node);
}

const writer_target cpu_target = {put_whole, put_chunks, put_update, rewrite};
