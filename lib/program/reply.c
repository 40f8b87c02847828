#include "reply.h"

#include <stdlib.h>
#include <string.h>

#include <throng/detail/sizes.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#define BLANKS " \t\r\n"

static throng_status parse_word(const char *text, size_t length, double *number)
{
    enum { LONGEST = 400, MOST_QUOTED = 40 }; /* %f can print over 300 digits */
    char word[LONGEST + 1];
    snprintf(word, sizeof word, "%.*s", (int)(length < LONGEST ? length : LONGEST), text);
    char *exponent = strpbrk(word, "dD"); /* Fortran's */
    if (exponent && !strpbrk(word, "xX"))
        *exponent = 'e';
    if (length <= LONGEST && throng_parse_number(word, number))
        return THRONG_OK;
    for (size_t i = 0; i < length && i < MOST_QUOTED; i++)
        word[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    return fail(THRONG_ERROR_INPUT, "printed '%.*s', which is not a number", MOST_QUOTED, word);
}

throng_status parse_reply(const char *text, size_t size, program_reply *reply)
{
    if (strlen(text) < size)
        return fail(THRONG_ERROR_INPUT, "printed bytes that are not text");
    double numbers[1 + THRONG_MAX_CONSTRAINTS];
    int count = 0;
    for (size_t length = 0; *(text += length + strspn(text + length, BLANKS));) {
        if (count > THRONG_MAX_CONSTRAINTS)
            return fail(THRONG_ERROR_INPUT, "printed more than %d constraints",
                        THRONG_MAX_CONSTRAINTS);
        length = strcspn(text, BLANKS);
        TRY(parse_word(text, length, &numbers[count++]));
    }
    if (count == 0)
        return fail(THRONG_ERROR_INPUT, "printed no value on its standard output");
    double *copy = malloc((size_t)count * sizeof *copy);
    if (!copy)
        return fail_memory();
    *reply = (program_reply){true, count, memcpy(copy, numbers, (size_t)count * sizeof *copy)};
    return THRONG_OK;
}

void clear_reply(program_reply *reply)
{
    free(reply->numbers);
    *reply = (program_reply){0};
}

char *spell_numbers(const double *numbers, int count)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    for (int i = 0; i < count; i++)
        fprintf(text.stream, "%s%s", i ? " " : "", throng_spell(numbers[i]).text);
    return throng_close_text(&text);
}
