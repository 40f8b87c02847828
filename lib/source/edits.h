/* Changes to a parsed text, token by token, for rules that must not know of each other. No line
 * break or directive ever moves, so the lines keep their numbers. */
#ifndef THRONG_LIB_SOURCE_EDITS_H
#define THRONG_LIB_SOURCE_EDITS_H

#include "../syntax/syntax.h"

/* From the first to the last, inclusive. */
typedef struct token_range {
    int first, last;
} token_range;

typedef struct edited_text {
    const syntax_tree *tree;
    struct token_edit *edits;
    struct kept_block *kept;
    bool lacks_memory;
} edited_text;

/* close_edits undoes it if it succeeds. */
bool open_edits(edited_text *text, const syntax_tree *tree);
/* Returns the whole text with its changes, to be freed; NULL if memory ran out at any point. */
char *close_edits(edited_text *text);

/* These last until close_edits. Without memory they are NULL and "". */
void *kept_memory(edited_text *text, size_t bytes);   /* zeroed */
const char *kept_text(edited_text *text, char *made); /* takes it over, or NULL */
const char *words(edited_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

token_range tokens_of(const syntax_tree *tree, const syntax_node *node);
/* These pass over directives. Past either end they give a number for which token_is is false. */
int token_after(const syntax_tree *tree, int token);
int token_before(const syntax_tree *tree, int token);
int closing_bracket(const syntax_tree *tree, int opening);
/* The token that names a declaration or a reference, even in a macro's argument; -1 in a header. */
int name_token(const syntax_tree *tree, CXCursor cursor);
const char *original_token(edited_text *text, int token);

/* The strings must last. A later wrap goes around an earlier one. */
void respell(edited_text *text, int token, const char *word);
void wrap(edited_text *text, token_range range, const char *before, const char *after);
void replace(edited_text *text, token_range range, const char *replacement);
/* Puts a declaration before the one that begins at a token, after those put there earlier. */
void put_ahead(edited_text *text, int token, const char *declaration);

/* As changed so far, on one line. */
const char *text_of(edited_text *text, token_range range);

#endif
