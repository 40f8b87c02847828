/* Changes to a parsed text, token by token, for rules that must not know of each other. No line
 * break or directive ever moves, so the lines keep their numbers. */
#ifndef THRONG_LIB_SOURCE_EDITS_H
#define THRONG_LIB_SOURCE_EDITS_H

#include "../syntax/syntax.h"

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

int closing_bracket(const syntax_tree *tree, int opening);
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
