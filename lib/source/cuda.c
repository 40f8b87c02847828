/* A pass that turns flat C into the CUDA C++ with the same meaning, line for line. What it cannot
 * translate becomes an #error at the source's own line. The text relies on
 * gpu/kernels/translated.cuh. */
#include <stdlib.h>

#include <throng/support/error.h>

#include "../compile/toolchain.h"
#include "cuda_rules.h"

void refuse(translation *own, const syntax_node *node, const char *reason)
{
    if (own->refusal)
        return;
    own->refusal = reason;
    own->refused_place = node->start;
}

bool is_implicit_conversion(const syntax_node *node)
{
    return node->kind == CXCursor_UnexposedExpr && bare(node) != node;
}

const syntax_node *enclosing_function(const syntax_node *node)
{
    while (node && !body_of(node))
        node = node->parent;
    return node;
}

const syntax_node *expression_at(const syntax_tree *tree, const syntax_node *node, int token)
{
    EACH_CHILD (child, node)
        if (clang.isExpression(child->kind) && child->start == tree->tokens[token].start)
            return child;
    return NULL;
}

/* The team's macros are not expanded, so what comes of them has no tokens of its own. */
static bool has_own_tokens(const syntax_tree *tree, const syntax_node *node)
{
    return node->start < node->end && !throng_has_prefix(tree->text + node->start, "THRONG_TEAM_");
}

/* In `struct s {..} a, b;` the struct is a sibling of the variables, and again a child of each. */
static bool is_repeated_tag(const syntax_node *node)
{
    if (!is_tag(node) || !clang.isDeclaration(node->parent->kind) || !node->parent->parent)
        return false;
    EACH_CHILD (sibling, node->parent->parent)
        if (is_tag(sibling) && sibling->start == node->start)
            return true;
    return false;
}

static void translate(translation *own, const syntax_node *node)
{
    static void (*const rules[])(translation *, const syntax_node *) = {
        translate_tags,        translate_initialisers, translate_variable_arrays,
        translate_expressions, translate_declarations, translate_static_functions};
    if (is_repeated_tag(node))
        return;
    EACH_CHILD (child, node)
        translate(own, child);
    own->uses_complex |= node->type.kind == CXType_Complex;
    translate_static_uses(own, node);
    if (has_own_tokens(own->tree, node))
        for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
            rules[i](own, node);
}

/* NVRTC 12.0 would let it pass. It is the one warning that libclang is asked for. */
static void refuse_missing_return(translation *own)
{
    for (unsigned i = 0; !own->refusal && i < clang.getNumDiagnostics(own->tree->unit); i++) {
        CXDiagnostic warning = clang.getDiagnostic(own->tree->unit, i);
        CXFile file = NULL;
        unsigned place = 0;
        clang.getFileLocation(clang.getDiagnosticLocation(warning), &file, NULL, NULL, &place);
        clang.disposeDiagnostic(warning);
        if (file == own->tree->file && own->tree->text[place] == '}')
            refuse(own, &(syntax_node){.start = (int)place},
                   "the function can end without returning a value");
    }
}

static void write_refusal(const translation *own, FILE *out)
{
    const source_line line = line_at(own->tree, own->refused_place);
    write_line_marker(out, line.number, line.file);
    fprintf(out, "#error %s\n", own->refusal);
}

throng_status translate_for_cuda(const source_target *target, const syntax_tree *tree,
                                 throng_prepared_source *source)
{
    edited_text text;
    if (!open_edits(&text, tree))
        return fail_memory();
    translation own = {.target = target,
                       .tree = tree,
                       .text = &text,
                       .is_clashing_tag =
                           kept_memory(&text, ((size_t)tree->token_count + 1) * sizeof(bool)),
                       .offsets = kept_memory(&text, (size_t)tree->node_count * sizeof(long long))};
    throng_text whole;
    if (text.lacks_memory || !throng_open_text(&whole)) {
        free(close_edits(&text));
        return fail_memory();
    }
    own.has_recursion = has_recursion(tree);
    refuse_missing_return(&own);
    translate_type_words(&own);
    lay_out_statics(&own);
    translate(&own, tree->root);
    add_entries_with_statics(&own);

    fprintf(whole.stream, "#define THRONG_COMPLEX %d\n#include <throng_cuda/translated.cuh>\n",
            own.uses_complex);
    if (own.refusal)
        write_refusal(&own, whole.stream);
    char *translated = close_edits(&text);
    fputs(translated && !own.refusal ? translated : "", whole.stream);
    const throng_status status = replace_text(source, throng_close_text(&whole));
    const bool is_whole = translated != NULL;
    free(translated);
    source->allocates |= own.allocates;
    source->uses_team &= own.state_bytes == 0; /* each lane would fill a part of its own copy */
    return is_whole ? status : fail_memory();
}
