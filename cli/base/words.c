#include "words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "text.h"

exit_status open_words(const char *path, const file_content *content, word_reader *reader)
{
    *reader = (word_reader){.path = path};
    TRY(text_of(content, path, &reader->text));
    reader->at = reader->text;
    return DONE;
}

static bool separates(char letter, const char *separators)
{
    return isspace((unsigned char)letter) || strchr(separators, letter);
}

bool next_word(word_reader *reader, const char *separators)
{
    const char *start = reader->at;
    while (*start && separates(*start, separators))
        start++;
    const char *end = start;
    while (*end && !separates(*end, separators))
        end++;
    const size_t length = (size_t)(end - start) < sizeof reader->word ? (size_t)(end - start) : 40;
    memcpy(reader->word, start, length);
    strcpy(reader->word + length, start + length < end ? "..." : ""); /* NOLINT(*.strcpy) */
    reader->at = *start ? end : reader->at;
    return *start;
}

void skip_line(word_reader *reader)
{
    reader->at += strcspn(reader->at, "\r\n");
}

int line_of(const word_reader *reader)
{
    int line = 1;
    for (const char *at = reader->text; at < reader->at; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

bool word_as_number(const word_reader *reader, double *number)
{
    return throng_parse_number(reader->word, number) && isfinite(*number);
}

word_list split_at_commas(const char *list)
{
    const size_t size = strlen(list) + 1;
    word_list words = {.items = allocate(size, sizeof *words.items + 1)};
    for (char *rest = memcpy(words.items + size, list, size); rest;)
        words.items[words.count++] = strsep(&rest, ",");
    return words;
}
