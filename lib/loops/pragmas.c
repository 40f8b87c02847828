#include "pragmas.h"

#include <string.h>

token_span directives_before(const syntax_tree *tree, const syntax_node *statement)
{
    const int end = token_from(tree, statement->start);
    int first = end;
    while (first > 0 && tree->tokens[first - 1].is_directive)
        first--;
    return (token_span){first, end};
}

/* The line that begins at a token, if that is a `#pragma` whose first word is `word`, or any word
 * if NULL. Otherwise it is empty. */
static token_span pragma_at(const syntax_tree *tree, int token, const char *word)
{
    token_span line = {token, token};
    if (!token_is(tree, token, "#") || !token_is(tree, token + 1, "pragma") ||
        (word && !token_is(tree, token + 2, word)))
        return line;
    do
        line.end++;
    while (tree->tokens[line.end].is_directive && !token_is(tree, line.end, "#"));
    return line;
}

static bool has_word(const syntax_tree *tree, token_span line, const char *word)
{
    for (int token = line.first; token < line.end; token++)
        if (token_is(tree, token, word))
            return true;
    return false;
}

bool has_openmp_word(const syntax_tree *tree, token_span tokens, const char *const *words)
{
    for (int token = tokens.first; token < tokens.end; token++)
        for (const char *const *word = words; *word; word++)
            if (has_word(tree, pragma_at(tree, token, "omp"), *word))
                return true;
    return false;
}

void blank_pragmas(const syntax_tree *tree, token_span tokens, const char *word, char *text)
{
    for (int token = tokens.first; token < tokens.end; token++) {
        const token_span line = pragma_at(tree, token, word);
        if (line.end > line.first)
            memset(text + tree->tokens[line.first].start, ' ',
                   (size_t)(tree->tokens[line.end - 1].end - tree->tokens[line.first].start));
    }
}

bool allows_threads(const syntax_tree *tree, token_span voucher)
{
    return has_word(tree, voucher, "parallel") && has_word(tree, voucher, "for");
}

token_span voucher_of(const syntax_tree *tree, const syntax_node *loop)
{
    static const char *const orderings[] = {"ordered", "safelen", "lastprivate", "firstprivate",
                                            "linear",  "inscan",  NULL};
    const token_span before = directives_before(tree, loop);
    for (int token = before.first; token < before.end; token++) {
        const token_span line = pragma_at(tree, token, "omp");
        if ((has_word(tree, line, "simd") || allows_threads(tree, line)) &&
            !has_openmp_word(tree, (token_span){token, token_from(tree, loop->end)}, orderings))
            return line;
    }
    return (token_span){0, 0};
}

/* The first token within the parentheses of a clause that lists a name, or -1. */
static int clause_naming(const syntax_tree *tree, token_span voucher, const char *clause,
                         const char *name)
{
    for (int token = voucher.first; token < voucher.end; token++) {
        if (!token_is(tree, token, clause))
            continue;
        for (int item = token + 2; item < voucher.end && !token_is(tree, item, ")"); item++)
            if (token_is(tree, item, name) && !token_is(tree, item + 1, ":"))
                return token + 2;
    }
    return -1;
}

bool is_named_private(const syntax_tree *tree, token_span voucher, const char *name)
{
    return clause_naming(tree, voucher, "private", name) >= 0;
}

bool is_reduced(const syntax_tree *tree, token_span voucher, const char *name)
{
    return clause_naming(tree, voucher, "reduction", name) >= 0;
}

bool is_named_reduction(const syntax_tree *tree, token_span voucher, const char *name,
                        reduction_kind *kind)
{
    static const struct {
        const char *word;
        reduction_kind kind;
    } operators[] = {{"+", REDUCE_SUM},
                     {"-", REDUCE_SUM},
                     {"*", REDUCE_PRODUCT},
                     {"min", REDUCE_MIN},
                     {"max", REDUCE_MAX}};
    const int token = clause_naming(tree, voucher, "reduction", name);
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
        *kind = operators[i].kind;
        if (token_is(tree, token, operators[i].word))
            return true;
    }
    return false;
}
