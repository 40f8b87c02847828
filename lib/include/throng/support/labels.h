/* What the user calls the items or the places of a permutation: labels, or numbers from 1. */
#ifndef THRONG_SUPPORT_LABELS_H
#define THRONG_SUPPORT_LABELS_H

#include <stdbool.h>
#include <stdio.h>

#include <throng/throng.h>

typedef struct throng_labels {
    char **texts;
    int count;
    bool own;       /* the user's, and not just the numbers */
    bool renumbers; /* some label is another one's number, so numbers mean labels only */
} throng_labels;

/* The numbers from 1. Call throng_labels_free whatever the outcome. */
THRONG_API throng_status throng_labels_create(int count, throng_labels *labels);
THRONG_API throng_status throng_labels_set(throng_labels *labels, int index, const char *text);
THRONG_API void throng_labels_free(throng_labels *labels);

/* An index from 0, or -1. It takes labels as people type them, in either case, and as
 * throng_write_label spells them. */
THRONG_API int throng_labels_find(const throng_labels *labels, const char *text);
/* The same, for a label or a number from 1. */
THRONG_API int throng_labels_resolve(const throng_labels *labels, const char *text);
/* Fails with "ORIGIN: there is no NOUN 'TEXT'", and says what there is. */
THRONG_API throng_status throng_labels_refuse(const throng_labels *labels, const char *origin,
                                              const char *noun, const char *text);

/* Those of a permutation, which are numbers until they are set. Other problems have a count of 0.
 */
THRONG_API const throng_labels *throng_problem_items(const throng_problem *problem);
THRONG_API const throng_labels *throng_problem_places(const throng_problem *problem);
/* Copies the lists, of which either may be NULL. */
THRONG_API throng_status throng_problem_set_labels(throng_problem *problem,
                                                   const throng_labels *items,
                                                   const throng_labels *places);

/* As a CSV cell that a spreadsheet will not take for a formula. */
THRONG_API void throng_write_label(FILE *stream, const char *label);

#endif
