/* Reads a text as words, for formats whose lines wrap freely. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include "files.h"
#include "flags.h"

typedef struct word_reader {
    const char *path, *text, *at;
    char word[512]; /* the latest; empty at the end */
} word_reader;

exit_status open_words(const char *path, const file_content *content, word_reader *reader);
/* Words lie between spaces and the other `separators`. Returns whether there was one. */
bool next_word(word_reader *reader, const char *separators);
void skip_line(word_reader *reader);
/* That the latest word is on, from 1. */
int line_of(const word_reader *reader);
/* Whether the latest word is a finite number. */
bool word_as_number(const word_reader *reader, double *number);

/* Empty items count too. Freeing `items` frees the words. */
word_list split_at_commas(const char *list);

#endif
