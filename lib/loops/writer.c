#include "writer.h"

#include <stdarg.h>
#include <string.h>

#include "dependence.h"
#include "idioms.h"
#include "pragmas.h"

#define AS_WRITTEN "throng_as_written_"

/* ---- Words ---- */

void put(const loop_writer *writer, const loop_region *loop, const char *format, ...)
{
    char numbered[400];
    char *end = numbered;
    for (const char *at = format; *at; at++)
        if (*at == '@')
            end += sprintf(end, "_%d", loop->serial);
        else
            *end++ = *at;
    *end = '\0';
    va_list arguments;
    va_start(arguments, format);
    vfprintf(writer->printer.out, numbered, arguments);
    va_end(arguments);
}

void put_node(loop_writer *writer, const syntax_node *node)
{
    print_node(&writer->printer, node);
}

void put_children(loop_writer *writer, const syntax_node *node)
{
    print_part(&writer->printer, node, node->start, node->end);
}

static bool lacks_semicolon(const syntax_node *statement)
{
    switch (statement->kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_DeclStmt:
    case CXCursor_NullStmt:
        return false;
    case CXCursor_IfStmt:
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
        return lacks_semicolon(last_child(statement));
    default:
        return true;
    }
}

void put_statement(loop_writer *writer, const syntax_node *statement)
{
    print_line_marker(&writer->printer, statement->start);
    put_node(writer, statement);
    put(writer, NULL, "%s", lacks_semicolon(statement) ? ";" : "");
}

void open_block(const loop_writer *writer, const syntax_node *statement)
{
    put(writer, NULL, "%s{ ", lacks_semicolon(statement) ? "do " : "");
}

void close_block(const loop_writer *writer, const syntax_node *statement)
{
    put(writer, NULL, " }%s", lacks_semicolon(statement) ? " while (0)" : "");
    print_line_marker(&writer->printer, statement->end);
}

/* ---- Reductions ---- */

const char *name_in(const loop_writer *writer, const loop_region *loop,
                    const loop_reduction *reduction, const char *role)
{
    return study_text(writer->study, "throng_%s_%d_%d", role, loop->serial,
                      reduction->place->node->index);
}

const char *type_of(const loop_reduction *reduction)
{
    return arithmetic_name(reduction->place->node->type);
}

static void put_identity(const loop_writer *writer, const loop_reduction *reduction)
{
    const CXType type = reduction->place->node->type;
    const bool raises = reduction->kind == REDUCE_MAX;
    const int unused_bits = 64 - 8 * (int)clang.Type_getSizeOf(type);
    put(writer, NULL, "(%s)", type_of(reduction));
    if (reduction->kind == REDUCE_SUM || reduction->kind == REDUCE_PRODUCT)
        put(writer, NULL, "%d", reduction->kind == REDUCE_PRODUCT);
    else if (is_floating_type(type))
        put(writer, NULL, "%s__builtin_huge_val()", raises ? "-" : "");
    else if (type.kind <= CXType_UInt128)
        put(writer, NULL, "%s", raises ? "0" : "-1");
    else
        put(writer, NULL, "%s(-1ULL >> %d)", raises ? "~" : "", unused_bits + 1);
}

void declare_reductions(const loop_writer *writer, const loop_region *loop, const char *role)
{
    EACH_REDUCTION (one, loop) {
        put(writer, NULL, "%s %s = ", type_of(one), name_in(writer, loop, one, role));
        put_identity(writer, one);
        put(writer, NULL, "; ");
    }
}

void put_combined(const loop_writer *writer, const loop_reduction *reduction, const char *a,
                  const char *b)
{
    if (reduction->kind == REDUCE_SUM || reduction->kind == REDUCE_PRODUCT)
        put(writer, NULL, "%s %c %s", a, reduction->kind == REDUCE_SUM ? '+' : '*', b);
    else
        put(writer, NULL, "%s %c %s ? %s : %s", b, reduction->kind == REDUCE_MAX ? '>' : '<', a, b,
            a);
}

/* The loop might never have touched the variable, whose address may then be none. `fmax` drops a
 * NaN that was there before, and a comparison keeps it. */
void put_update(loop_writer *writer, const loop_region *loop, const loop_reduction *reduction)
{
    const syntax_node *lvalue = reduction->place->node;
    const char *total = name_in(writer, loop, reduction, "total");
    const char *before = name_in(writer, loop, reduction, "before");
    const update *form = reduction->place->update;
    const char *strays =
        is_real_product(reduction) ? name_in(writer, loop, reduction, "strays") : "0";
    put(writer, NULL, "if (%s || %s != ", strays, total);
    put_identity(writer, reduction);
    put(writer, NULL, ") { const %s %s = ", type_of(reduction), before);
    put_node(writer, lvalue);
    put(writer, NULL, "; ");
    put_node(writer, lvalue);
    put(writer, NULL, " = %s ? %s : ", strays, total);
    if (form && form->targets[1] && user_of(form->targets[1])->kind == CXCursor_CallExpr)
        put(writer, NULL, "%s != %s ? %s : ", before, before, total);
    put_combined(writer, reduction, before, total);
    put(writer, NULL, "; } ");
}

/* ---- Loops ---- */

const char *counter_type(const loop_region *loop)
{
    return arithmetic_name(loop->header.counter->type);
}

const char *private_name(const loop_writer *writer, const loop_region *loop,
                         const syntax_node *variable)
{
    return study_text(writer->study, "throng_%.40s_%d_%d", variable->name, loop->serial,
                      variable->index);
}

void declare_private(loop_writer *writer, const loop_region *loop, const syntax_node *variable)
{
    put(writer, NULL, "__typeof__(%s%s) %s; ",
        variable->kind == CXCursor_ParmDecl && is_array_type(variable->type) ? "0 + " : "",
        variable->name, private_name(writer, loop, variable));
}

void put_body(loop_writer *writer, const loop_region *loop)
{
    put(writer, NULL, "{ ");
    for (const loop_private *own = loop->privates; own; own = own->next)
        declare_private(writer, loop, own->variable->declaration);
    put_statement(writer, loop->header.body);
    put(writer, NULL, " }");
}

void put_turn(loop_writer *writer, const loop_region *loop)
{
    put(writer, loop, "const %s throng_counter@ = (%s)(throng_first@ + throng_turn@ * %ld); ",
        counter_type(loop), counter_type(loop), (long)loop->header.step);
    put_body(writer, loop);
}

/* Declares throng_first_LOOP and throng_count_LOOP. The distance is taken in the type that the
 * condition compares in. */
static void put_count(loop_writer *writer, const loop_region *loop)
{
    const loop_header *header = &loop->header;
    const char *compared = arithmetic_name(header->bound->type);
    const bool rises = header->step > 0;
    if (header->init)
        put_statement(writer, header->init);
    put(writer, loop, " const %s throng_first@ = ", counter_type(loop));
    put_node(writer, bare(variable_in(bare(header->condition)->first) == header->counter
                              ? bare(header->condition)->first
                              : last_child(bare(header->condition))));
    put(writer, loop, "; const long throng_count@ = (");
    put_node(writer, header->condition);
    put(writer, loop, ") ? (long)(%s((unsigned long)(%s)(", rises ? "" : "-",
        compared ? compared : "long");
    put_node(writer, header->bound);
    put(writer, loop, ") - (unsigned long)(%s)throng_first@) - %d) / %ld + 1 : 0; ",
        compared ? compared : "long", !header->includes_bound,
        (long)(rises ? header->step : -header->step));
}

/* A product that has strayed near the ends of the range may have passed them in this order alone.
 * It is taken again as written, from the variable's own value. */
static void put_second_try(loop_writer *writer, const loop_scope *scope)
{
    const loop_region *loop = scope->loop;
    EACH_REDUCTION (one, loop) {
        if (!is_real_product(one))
            continue;
        const char *total = name_in(writer, loop, one, "total");
        const int digits = one->place->node->type.kind == CXType_Float ? 30 : 290;
        put(writer, NULL, "const int %s = !((%s < 0 ? -%s : %s) > 1e-%d && %s - %s == 0); ",
            name_in(writer, loop, one, "strays"), total, total, total, digits, total, total);
    }
    put(writer, NULL, "if (0");
    EACH_REDUCTION (one, loop)
        if (is_real_product(one))
            put(writer, NULL, " || %s", name_in(writer, loop, one, "strays"));
    put(writer, NULL, ") { ");
    declare_reductions(writer, loop, "part");
    EACH_REDUCTION (one, loop)
        if (is_real_product(one)) {
            put(writer, NULL, "if (%s) %s = ", name_in(writer, loop, one, "strays"),
                name_in(writer, loop, one, "part"));
            put_node(writer, one->place->node);
            put(writer, NULL, "; ");
        }
    put(writer, loop,
        "for (long throng_turn@ = 0; throng_turn@ < throng_count@; throng_turn@++) { ");
    writer->scope = scope;
    put_turn(writer, loop);
    writer->scope = scope->outer;
    put(writer, NULL, " } ");
    EACH_REDUCTION (one, loop)
        if (is_real_product(one))
            put(writer, NULL, "if (%s) %s = %s; ", name_in(writer, loop, one, "strays"),
                name_in(writer, loop, one, "total"), name_in(writer, loop, one, "part"));
    put(writer, NULL, "} ");
}

static void put_loop(loop_writer *writer, const loop_region *loop)
{
    const loop_header *header = &loop->header;
    open_block(writer, loop->node);
    put_count(writer, loop);
    declare_reductions(writer, loop, "total");
    const loop_scope scope = {loop, writer->scope};
    writer->scope = &scope;
    if (loop->plan.chunks > 0) {
        writer->target->write_chunks(writer, loop);
    } else {
        writer->target->write_whole(writer, loop);
        EACH_REDUCTION (one, loop)
            put(writer, NULL, "%s = %s; ", name_in(writer, loop, one, "total"),
                name_in(writer, loop, one, "part"));
    }
    writer->scope = scope.outer;
    if (has_real_product(loop))
        put_second_try(writer, &scope);
    EACH_REDUCTION (one, loop)
        writer->target->write_update(writer, loop, one);
    if (!header->init || !is_within(header->counter, header->init)) {
        put_node(writer, assigned_by(bare(parts_of(writer->printer.tree, loop->node).increment)));
        put(writer, loop, " = (%s)(throng_first@ + throng_count@ * %ld);", counter_type(loop),
            (long)header->step);
    }
    close_block(writer, loop->node);
}

/* ---- Names ---- */

/* Returns whether a rewritten loop has a name of its own for the node. */
static bool put_own_name(loop_writer *writer, const syntax_node *node)
{
    const syntax_node *variable = node->kind == CXCursor_DeclRefExpr ? node->declaration : NULL;
    for (const loop_scope *scope = writer->scope; scope; scope = scope->outer) {
        const loop_region *loop = scope->loop;
        const loop_reduction *reduction = reduction_of(writer->printer.tree, loop, node);
        if (reduction && (variable || !is_operation(user_of(node), "&")))
            put(writer, NULL, "%s", name_in(writer, loop, reduction, "part"));
        else if (variable == loop->header.counter)
            put(writer, loop, "throng_counter@");
        else if (variable && is_private_in(variable, loop))
            put(writer, NULL, "%s", private_name(writer, loop, variable));
        else
            continue;
        return true;
    }
    return false;
}

static void put_name_of_copy(const loop_writer *writer, const loop_region *frame)
{
    if (frame->parent)
        put(writer, frame, "throng_%s@_%s", writer->study->entry->function->name,
            frame->function->name);
    else
        put(writer, NULL, "%s", frame->function->name);
}

static bool rewrite_in_copy(syntax_printer *printer, const syntax_node *node)
{
    loop_writer *writer = (loop_writer *)printer;
    const bool is_callee = node->kind == CXCursor_DeclRefExpr &&
                           user_of(node)->kind == CXCursor_CallExpr &&
                           bare(user_of(node)->first) == node;
    const loop_region *region = is_callee || is_loop_statement(node)
                                    ? region_of(writer->frame, is_callee ? user_of(node) : node)
                                    : NULL;
    if (region && region->plan.is_copied) {
        put_name_of_copy(writer, region);
        return true;
    }
    if (region && is_loop(region)) {
        const loop_region *outer = writer->region;
        writer->region = region;
        if (is_shared(region))
            put_loop(writer, region);
        else if (!writer->target->rewrite(writer, node))
            put_children(writer, node);
        writer->region = outer;
        return true;
    }
    return writer->target->rewrite(writer, node) || put_own_name(writer, node);
}

/* ---- Functions ---- */

/* Callees come first. A copy that is not the entry is inlined, as SIMD needs. */
static void put_copies(loop_writer *writer, const loop_region *region)
{
    EACH_REGION (inner, region)
        put_copies(writer, inner);
    if (!region->plan.is_copied)
        return;
    const syntax_tree *tree = writer->printer.tree;
    const syntax_node *function = region->function;
    const int name = name_token(tree, function->cursor);
    print_line_marker(&writer->printer, function->start);
    put(writer, NULL, "%s", region->parent ? "THRONG_FUNCTION " : "");
    for (int token = token_from(tree, function->start); token < name; token++) {
        const syntax_token word = tree->tokens[token];
        static const char *const dropped[] = {"static",     "extern",          "inline", "__inline",
                                              "__inline__", "THRONG_FUNCTION", NULL};
        const bool is_kept =
            !word.is_directive && !(region->parent && token_among(tree, token, dropped));
        if (is_kept && !token_is(tree, token, "noinline") && !token_is(tree, token, "__noinline__"))
            put(writer, NULL, "%.*s ", word.end - word.start, tree->text + word.start);
    }
    put_name_of_copy(writer, region);
    writer->frame = writer->region = region;
    print_line_marker(&writer->printer, tree->tokens[name].end);
    print_part(&writer->printer, function, tree->tokens[name].end, function->end);
}

/* ---- The source as written ---- */

typedef struct renamer {
    syntax_printer printer;
    const loop_study *studies;
    int count;
    bool drops_unused;
} renamer;

static bool rename_entries(syntax_printer *printer, const syntax_node *node)
{
    const renamer *own = (const renamer *)printer;
    bool is_entry = false;
    for (int i = 0; i < own->count; i++)
        is_entry |= own->studies[i].entry->plan.is_copied &&
                    node->declaration == own->studies[i].entry->function;
    if (!is_entry)
        return false;
    if (own->drops_unused && node == node->declaration && !mentions(printer->tree->root, node)) {
        print_line_marker(printer, node->end);
        return true;
    }
    const int name = node->kind == CXCursor_DeclRefExpr
                         ? node->start
                         : printer->tree->tokens[name_token(printer->tree, node->cursor)].start;
    print_part(printer, node, node->start, name);
    fputs(AS_WRITTEN, printer->out);
    print_part(printer, node, name, node->end);
    return true;
}

/* The plans stand in for OpenMP's pragmas, and those of a rewritten loop would lose their loop. */
static char *without_pragmas(loop_study *studies, int count)
{
    const syntax_tree *tree = studies->tree;
    const size_t size = strlen(tree->text) + 1;
    char *text = memcpy(study_allocate(studies, size), tree->text, size);
    blank_pragmas(tree, (token_span){0, tree->token_count}, "omp", text);
    for (const loop_study *study = studies; study < studies + count; study++)
        EACH_REGION_WITHIN (loop, study->entry)
            if (is_loop(loop) && (is_shared(loop) || loop->plan.is_unrolled))
                blank_pragmas(tree, directives_before(tree, loop->node), NULL, text);
    return text;
}

void write_shared_source(FILE *out, loop_study *studies, int count, const writer_target *target)
{
    const bool on_gpu = target == &gpu_target;
    syntax_tree tree = *studies->tree;
    tree.text = without_pragmas(studies, count);
    renamer as_written = {{&tree, out, rename_entries}, studies, count, on_gpu};
    print_node(&as_written.printer, tree.root);
    fputs("\n#include <throng/detail/shared_loops.h>\n", out);
    /* The functions as written draw the warnings, so their copies pass for a system header. */
    fputs(on_gpu ? "" : "# 1 \"shared loops\" 3\n", out);
    for (loop_study *study = studies; study < studies + count; study++) {
        loop_writer writer = {{&tree, out, rewrite_in_copy}, target, .study = study};
        put_copies(&writer, study->entry);
    }
    fputs(on_gpu ? "\n" : "\n# 1 \"shared loops\"\n\n", out);
}
