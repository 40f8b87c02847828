/* Several files as one text, for the GPU and for analysis across them. Files share what their
 * headers declare, and may each use one name for different things.
 *
 * A file's own names are those of its static functions and variables, types and enumerators. At
 * first, equal names are taken to mean the same. Those whose definitions then differ are told apart
 * by a suffix, which makes whatever uses them differ in turn, and so on until nothing changes. A
 * declaration that still repeats an earlier file's is left out. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/toolchain.h"
#include "../hash.h"
#include "passes.h"

/* One at file scope, as a range of tokens. */
typedef struct declaration {
    int first, end;
    bool has_state; /* it defines a static variable, which no other file may share */
    uint64_t hash;  /* of its tokens, as renamed so far */
} declaration;

typedef struct name {
    const char *text;
    int length;
    bool is_tag;
    const declaration *definition; /* NULL if the name has external linkage */
    int suffix;                    /* 0 for none */
} name;

typedef struct file {
    syntax_tree tree;
    declaration *declarations;
    int declaration_count;
    name *names; /* sorted */
    int name_count;
    const name **meanings; /* of each token: one of the file's own names, or NULL */
} file;

/* ---- Reading a file ---- */

static int compare_names(const void *one, const void *other)
{
    const name *a = one;
    const name *b = other;
    if (a->is_tag != b->is_tag || a->length != b->length)
        return a->is_tag != b->is_tag ? a->is_tag - b->is_tag : a->length - b->length;
    return memcmp(a->text, b->text, (size_t)a->length);
}

/* A name's definition comes first. */
static int order_names(const void *one, const void *other)
{
    const int order = compare_names(one, other);
    return order ? order : !((const name *)one)->definition - !((const name *)other)->definition;
}

static name *find_name(const file *in, const name *wanted)
{
    return bsearch(wanted, in->names, (size_t)in->name_count, sizeof *wanted, compare_names);
}

static bool is_object_or_function(const syntax_node *node)
{
    return node->kind == CXCursor_VarDecl || node->kind == CXCursor_FunctionDecl;
}

static void read_names(file *own, const syntax_node *top, declaration *whole)
{
    const syntax_node *body = body_of(top);
    EACH_WITHIN (node, top) {
        if (!node->name || !*node->name)
            continue;
        const bool is_static = is_object_or_function(node) &&
                               (clang.getCursorLinkage(node->cursor) == CXLinkage_Internal ||
                                clang.Cursor_getStorageClass(node->cursor) == CX_SC_Static);
        const bool is_external = is_object_or_function(node)
                                     ? clang.getCursorLinkage(node->cursor) == CXLinkage_External
                                     : node->kind == CXCursor_DeclRefExpr && !node->declaration;
        const bool is_own =
            !(body && node->start >= body->start) &&
            ((is_static && (node->kind == CXCursor_VarDecl || body_of(node))) ||
             node->kind == CXCursor_TypedefDecl || node->kind == CXCursor_EnumConstantDecl ||
             (is_tag(node) && clang.isCursorDefinition(node->cursor)));
        whole->has_state |= is_static && node->kind == CXCursor_VarDecl;
        if (is_own || is_external)
            own->names[own->name_count++] =
                (name){node->name, (int)strlen(node->name), is_tag(node), is_own ? whole : NULL, 0};
    }
}

/* Nodes overlap where they share a type, and leave out attributes and the final semicolon. */
static void read_declarations(file *own)
{
    const syntax_tree *tree = &own->tree;
    declaration *last = NULL;
    EACH_CHILD (top, tree->root) {
        int end = token_from(tree, top->end);
        if (!last || end > last->end) {
            while (!body_of(top) && end < tree->token_count && !token_is(tree, end++, ";"))
                continue;
            const int first = last ? last->end : 0;
            if (!last || token_from(tree, top->start) >= first)
                *(last = &own->declarations[own->declaration_count++]) =
                    (declaration){.first = first};
            last->end = end;
        }
        read_names(own, top, last);
    }
    qsort(own->names, (size_t)own->name_count, sizeof *own->names, order_names);
    int kept = 0;
    for (int i = 0; i < own->name_count; i++)
        if (kept == 0 || compare_names(&own->names[kept - 1], &own->names[i]) != 0)
            own->names[kept++] = own->names[i];
    own->name_count = kept;
}

/* By spelling, since the tree lacks the uses within pragmas, attributes and the team's macros. A
 * local variable of the same name is thus renamed too, which does no harm; a member is not. */
static void read_meanings(file *own)
{
    const syntax_tree *tree = &own->tree;
    bool is_pragma = false;
    for (int i = 0, before = -1; i < tree->token_count; i++) {
        const syntax_token token = tree->tokens[i];
        if (token_is(tree, i, "#"))
            is_pragma = token_is(tree, i + 1, "pragma");
        if (token.is_directive && !is_pragma)
            continue;
        const name *found = find_name(own, &(name){.text = tree->text + token.start,
                                                   .length = token.end - token.start,
                                                   .is_tag = is_tag_keyword(tree, before)});
        if (found && found->definition && !token_is(tree, before, ".") &&
            !token_is(tree, before, "->"))
            own->meanings[i] = found;
        before = i;
    }
    EACH_WITHIN (node, tree->root) {
        const bool is_member = node->kind == CXCursor_FieldDecl || node->kind == CXCursor_MemberRef;
        const bool is_in_prototype = node->kind == CXCursor_ParmDecl && !body_of(node->parent);
        if ((is_member || is_in_prototype) &&
            token_is(tree, name_token(tree, node->cursor), node->name))
            own->meanings[name_token(tree, node->cursor)] = NULL;
    }
}

static throng_status read_file(const throng_objective *objective, bool f32, const char *text,
                               file *own)
{
    TRY(parse_source(objective, f32, text, &own->tree));
    own->declarations = calloc((size_t)own->tree.node_count, sizeof *own->declarations);
    own->names = calloc((size_t)own->tree.node_count, sizeof *own->names);
    own->meanings = calloc((size_t)own->tree.token_count + 1, sizeof(name *));
    if (!own->declarations || !own->names || !own->meanings)
        return fail_memory();
    read_declarations(own);
    read_meanings(own);
    return THRONG_OK;
}

/* ---- Telling names apart ---- */

static int suffix_at(const file *own, int token)
{
    return own->meanings[token] ? own->meanings[token]->suffix : 0;
}

static void hash_declarations(file *own, int index)
{
    const syntax_tree *tree = &own->tree;
    for (declaration *at = own->declarations; at < own->declarations + own->declaration_count;
         at++) {
        at->hash = hash_bytes(&index, at->has_state ? sizeof index : 0);
        for (int i = at->first; i < at->end; i++) {
            const syntax_token token = tree->tokens[i];
            const int suffix = suffix_at(own, i);
            if (!token.is_directive)
                at->hash = hash_more(hash_more(at->hash, tree->text + token.start,
                                               (size_t)(token.end - token.start)),
                                     &suffix, sizeof suffix);
        }
    }
}

/* The number of the first file that means the same by it; 0 for the one that keeps the name. */
static int choose_suffix(const file *files, int count, const name *own)
{
    int first_alike = -1;
    bool is_taken = false;
    for (int i = 0; i < count; i++) {
        const name *other = find_name(&files[i], own);
        if (!other)
            continue;
        if (other->definition && other->definition->hash == own->definition->hash)
            first_alike = first_alike < 0 ? i : first_alike;
        else
            is_taken |= !other->definition || first_alike < 0;
    }
    return is_taken ? first_alike + 1 : 0;
}

static void tell_names_apart(file *files, int count)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < count; i++)
            hash_declarations(&files[i], i);
        for (int i = 0; i < count; i++)
            for (name *own = files[i].names; own < files[i].names + files[i].name_count; own++) {
                const int suffix = own->definition ? choose_suffix(files, count, own) : 0;
                has_changed |= suffix != own->suffix;
                own->suffix = suffix;
            }
    }
}

/* ---- Writing ---- */

static int compare_hashes(const void *one, const void *other)
{
    const uint64_t a = ((const declaration *)one)->hash;
    const uint64_t b = ((const declaration *)other)->hash;
    return (a > b) - (a < b);
}

/* Directives and line ends stay, even within a repeated declaration. */
static void write_file(FILE *out, const file *own, void *const *earlier)
{
    const syntax_tree *tree = &own->tree;
    int written = 0;
    for (const declaration *at = own->declarations; at < own->declarations + own->declaration_count;
         at++) {
        const bool is_repeated = tfind(at, earlier, compare_hashes) != NULL;
        bool is_in_omp = false;
        for (int i = at->first; i < at->end; i++) {
            const syntax_token token = tree->tokens[i];
            if (token_is(tree, i, "#")) /* it would lack its loop */
                is_in_omp = token_is(tree, i + 2, "omp") || token_is(tree, i + 2, "unroll") ||
                            token_is(tree, i + 3, "unroll") || token_is(tree, i + 3, "ivdep");
            const bool stays = !is_repeated || (token.is_directive && !is_in_omp);
            fwrite(tree->text + written, 1, (size_t)((stays ? token.end : token.start) - written),
                   out);
            written = token.end;
            if (stays && suffix_at(own, i))
                fprintf(out, "_in_file_%d", suffix_at(own, i));
        }
    }
    /* The next file has not asked for <complex.h>, and may use its short names. */
    fprintf(out, "%s\n#undef I\n#undef complex\n", tree->text + written);
}

static void keep_declaration(void *kept)
{
    (void)kept;
}

static throng_status write_files(const file *files, int count, char **text)
{
    throng_text merged;
    if (!throng_open_text(&merged))
        return fail_memory();
    void *earlier = NULL;
    bool has_memory = true;
    for (const file *own = files; own < files + count; own++) {
        write_file(merged.stream, own, &earlier);
        for (int i = 0; i < own->declaration_count; i++)
            has_memory &= tsearch(&own->declarations[i], &earlier, compare_hashes) != NULL;
    }
    tdestroy(earlier, keep_declaration);
    *text = throng_close_text(&merged);
    return *text && has_memory ? THRONG_OK : fail_memory();
}

throng_status merge_sources(const throng_objective *objective, bool f32, const flat_source *flats,
                            char **text)
{
    const int count = source_count(objective);
    file *files = calloc((size_t)count, sizeof *files);
    if (!files)
        return fail_memory();
    throng_status status = THRONG_OK;
    file *next = files;
    /* Files without <tgmath.h> come first, where it cannot change what their calls mean. */
    for (int type_generic = 0; type_generic < 2; type_generic++)
        for (int i = 0; status == THRONG_OK && i < count; i++)
            if (flats[i].type_generic == type_generic)
                status = read_file(objective, f32, flats[i].text, next++);
    if (status == THRONG_OK) {
        tell_names_apart(files, count);
        status = write_files(files, count, text);
    }
    for (file *own = files; own < next; own++) {
        free_syntax(&own->tree);
        free(own->declarations);
        free(own->names);
        free(own->meanings);
    }
    free(files);
    return status;
}
