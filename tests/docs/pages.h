/* The manual's Markdown pages, divided into prose and code blocks. Nothing here asserts, so that
 * add_tests() can read the pages to learn which tests there are. */
#ifndef THRONG_TESTS_PAGES_H
#define THRONG_TESTS_PAGES_H

#include <stdbool.h>

typedef struct code_block {
    int line;             /* of its opening, from 1 */
    const char *language; /* the fence's tag: "" without one, and for an indented block */
    const char *code;
} code_block;

typedef struct page {
    const char *path;
    const char *prose; /* all but the blocks */
    code_block *blocks;
    int block_count;
    bool ends_in_a_block;
} page;

/* Both last until the process ends. */
page read_page(const char *path);
const page *manual_pages(int *count);

/* Whether a line matches an extended regular expression. */
bool has_line(const char *lines, const char *pattern);

#endif
