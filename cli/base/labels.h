/* What the user calls the items or the places of a permutation: labels, or numbers from 1. */
#ifndef CLI_LABELS_H
#define CLI_LABELS_H

#include <stdbool.h>
#include <stdio.h>

typedef struct label_list {
    char **texts;
    int count;
    bool own;       /* the user's, and not just the numbers */
    bool renumbers; /* some label is another one's number, so numbers mean labels only */
} label_list;

label_list numbered_labels(int count);
/* Replaces one of those numbers. */
void set_label(label_list *list, int index, const char *text);
void free_labels(label_list *list);

/* Each gives an index from 0, or -1. */
int find_position(const label_list *list, const char *text); /* of a number from 1 */
int find_exact_label(const label_list *list, const char *text);
/* As people type labels, in either case, and as write_label spells them. */
int find_label(const label_list *list, const char *text);
int find_label_or_position(const label_list *list, const char *text);
/* Whether a later one is the same. */
bool is_label_repeated(const label_list *list, int index);

/* As a CSV cell that a spreadsheet will not take for a formula. */
void write_label(FILE *stream, const char *label);

#endif
