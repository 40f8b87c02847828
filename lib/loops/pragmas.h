/* OpenMP's `parallel for` and `simd`, as the user's word that a loop may be shared. */
#ifndef THRONG_LIB_LOOPS_PRAGMAS_H
#define THRONG_LIB_LOOPS_PRAGMAS_H

#include "study.h"

/* Tokens, from `first` up to `end`. */
typedef struct token_span {
    int first, end;
} token_span;

/* The directives that stand right before a statement. */
token_span directives_before(const syntax_tree *tree, const syntax_node *statement);
/* Whether an OpenMP pragma among the tokens has any of the words, which end with a NULL. */
bool has_openmp_word(const syntax_tree *tree, token_span tokens, const char *const *words);
/* Those whose first word is `word`, or all if that is NULL, in a copy of the tree's text. */
void blank_pragmas(const syntax_tree *tree, token_span tokens, const char *word, char *text);

/* The pragma that vouches for a loop; empty if none does, or it has a clause that orders the
 * iterations. */
token_span voucher_of(const syntax_tree *tree, const syntax_node *loop);
/* `simd` alone lets an iteration read what a later one overwrites. */
bool allows_threads(const syntax_tree *tree, token_span voucher);
bool is_named_private(const syntax_tree *tree, token_span voucher, const char *name);
/* In a `reduction` of any kind. */
bool is_reduced(const syntax_tree *tree, token_span voucher, const char *name);
/* In one of the kinds that we have. */
bool is_named_reduction(const syntax_tree *tree, token_span voucher, const char *name,
                        reduction_kind *kind);

#endif
