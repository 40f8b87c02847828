#include "edits.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/text.h>

/* In the order in which they are printed. NULL changes nothing. */
typedef struct token_edit {
    const char *ahead, *before, *word, *after;
} token_edit;

typedef struct kept_block {
    struct kept_block *next;
    max_align_t bytes[];
} kept_block;

bool open_edits(edited_text *text, const syntax_tree *tree)
{
    *text = (edited_text){.tree = tree,
                          .edits = calloc((size_t)tree->token_count + 1, sizeof(token_edit))};
    return text->edits != NULL;
}

void *kept_memory(edited_text *text, size_t bytes)
{
    kept_block *block = calloc(1, sizeof *block + bytes);
    text->lacks_memory |= !block;
    if (!block)
        return NULL;
    block->next = text->kept;
    text->kept = block;
    return block->bytes;
}

const char *kept_text(edited_text *text, char *made)
{
    const size_t size = made ? strlen(made) + 1 : 0;
    char *kept = made ? kept_memory(text, size) : NULL;
    if (kept)
        memcpy(kept, made, size);
    text->lacks_memory |= !kept;
    free(made);
    return kept ? kept : "";
}

const char *words(edited_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *made = throng_format_list(format, arguments);
    va_end(arguments);
    return kept_text(text, made);
}

/* ---- Tokens ---- */

int closing_bracket(const syntax_tree *tree, int opening)
{
    int token = opening;
    for (int depth = 0; token < tree->token_count; token = token_after(tree, token)) {
        const char first = tree->text[tree->tokens[token].start];
        depth += (strchr("([{", first) != NULL) - (strchr(")]}", first) != NULL);
        if (depth == 0)
            break;
    }
    return token;
}

const char *original_token(edited_text *text, int token)
{
    const syntax_token own = text->tree->tokens[token];
    return words(text, "%.*s", own.end - own.start, text->tree->text + own.start);
}

/* ---- Changing them ---- */

static const char *joined(edited_text *text, const char *first, const char *second)
{
    return first && second ? words(text, "%s%s", first, second) : first ? first : second;
}

void respell(edited_text *text, int token, const char *word)
{
    text->edits[token].word = word;
}

void wrap(edited_text *text, token_range range, const char *before, const char *after)
{
    text->edits[range.first].before = joined(text, before, text->edits[range.first].before);
    text->edits[range.last].after = joined(text, text->edits[range.last].after, after);
}

void replace(edited_text *text, token_range range, const char *replacement)
{
    const char *ahead = text->edits[range.first].ahead;
    for (int token = range.first; token <= range.last; token = token_after(text->tree, token))
        text->edits[token] = (token_edit){.word = ""};
    text->edits[range.first] = (token_edit){.ahead = ahead, .word = replacement};
}

void put_ahead(edited_text *text, int token, const char *declaration)
{
    text->edits[token].ahead = joined(text, text->edits[token].ahead, declaration);
}

/* ---- Printing ---- */

/* Spaces keep new words apart from their neighbours. */
static void print_addition(FILE *out, const char *addition)
{
    if (addition && *addition)
        fprintf(out, " %s ", addition);
}

static void print_token(const edited_text *text, int token, FILE *out)
{
    const syntax_token own = text->tree->tokens[token];
    const token_edit *edit = &text->edits[token];
    print_addition(out, edit->before);
    if (edit->word)
        print_addition(out, edit->word);
    else
        fwrite(text->tree->text + own.start, 1, (size_t)(own.end - own.start), out);
    print_addition(out, edit->after);
}

const char *text_of(edited_text *text, token_range range)
{
    throng_text line;
    char *made = NULL;
    if (throng_open_text(&line)) {
        for (int token = range.first; token <= range.last; token = token_after(text->tree, token)) {
            if (token > range.first) {
                if (text->tree->tokens[token].start > text->tree->tokens[token - 1].end)
                    fputc(' ', line.stream);
                print_addition(line.stream, text->edits[token].ahead);
            }
            print_token(text, token, line.stream);
        }
        made = throng_close_text(&line);
    }
    return kept_text(text, made);
}

static char *print_whole(const edited_text *text)
{
    const syntax_tree *tree = text->tree;
    throng_text whole;
    if (!throng_open_text(&whole))
        return NULL;
    int place = 0;
    for (int token = 0; token < tree->token_count; token++) {
        fwrite(tree->text + place, 1, (size_t)(tree->tokens[token].start - place), whole.stream);
        print_addition(whole.stream, text->edits[token].ahead);
        print_token(text, token, whole.stream);
        place = tree->tokens[token].end;
    }
    fputs(tree->text + place, whole.stream);
    print_addition(whole.stream, text->edits[tree->token_count].ahead);
    return throng_close_text(&whole);
}

char *close_edits(edited_text *text)
{
    char *whole = text->lacks_memory ? NULL : print_whole(text);
    for (kept_block *block = text->kept, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    free(text->edits);
    return whole;
}
