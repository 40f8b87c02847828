#include "pragmas.h"

token_span directives_before(const syntax_tree *tree, const syntax_node *statement)
{
    const int end = token_from(tree, statement->start);
    int first = end;
    while (first > 0 && tree->tokens[first - 1].is_directive)
        first--;
    return (token_span){first, end};
}

token_span pragma_at(const syntax_tree *tree, int token, const char *word)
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

static bool has_any_word(const syntax_tree *tree, token_span line, const char *const *words)
{
    while (*words && !has_word(tree, line, *words))
        words++;
    return *words != NULL;
}

token_span voucher_of(const syntax_tree *tree, const syntax_node *loop)
{
    static const char *const orderings[] = {"atomic",  "critical",    "ordered",
                                            "safelen", "lastprivate", "firstprivate",
                                            "linear",  "inscan",      NULL};
    const token_span none = {0, 0};
    token_span voucher = none;
    const token_span before = directives_before(tree, loop);
    for (int token = before.first; token < token_from(tree, loop->end); token++) {
        const token_span line = pragma_at(tree, token, "omp");
        if (has_any_word(tree, line, orderings))
            return none;
        if (token < before.end &&
            (has_word(tree, line, "simd") ||
             (has_word(tree, line, "parallel") && has_word(tree, line, "for"))))
            voucher = line;
    }
    return voucher;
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
