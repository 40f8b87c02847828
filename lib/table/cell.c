#include "cell.h"

#include <ctype.h>
#include <string.h>

#include <throng/support/table.h>
#include <throng/support/text.h>

#define DIGITS "0123456789"
#define EN_DASH "\xE2\x80\x93"
#define EM_DASH "\xE2\x80\x94"
#define MINUS_SIGN "\xE2\x88\x92"

enum { MAX_NUMBER_LENGTH = 400 };

const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

bool parse_cell(const char *cell, char decimal_mark, double *value)
{
    if (!*cell || (*cell >= 'A' && *cell <= 'z' && !strchr("iInN", *cell))) /* as in inf and nan */
        return false;
    if (decimal_mark == '.' && *cell != *MINUS_SIGN)
        return strnlen(cell, MAX_NUMBER_LENGTH + 1) <= MAX_NUMBER_LENGTH &&
               throng_parse_number(cell, value);
    const char *rest = after_prefix(cell, MINUS_SIGN);
    if (strlen(cell) > MAX_NUMBER_LENGTH || strchr(cell, other_mark(decimal_mark)))
        return false;
    char plain[MAX_NUMBER_LENGTH + 1] = "-";
    stpcpy(plain + (rest != cell), rest);
    char *comma = strchr(plain, ',');
    if (comma && isdigit((unsigned char)comma[1]))
        *comma = '.';
    return throng_parse_number(plain, value);
}

bool is_number(const char *cell)
{
    double value = 0;
    return parse_cell(cell, '.', &value) || parse_cell(cell, ',', &value);
}

bool is_blank_cell(const char *cell)
{
    return !*cell || strcmp(cell, "-") == 0 || strcmp(cell, EN_DASH) == 0 ||
           strcmp(cell, EM_DASH) == 0;
}

bool may_be_grouped(const char *cell)
{
    cell = after_prefix(cell + strspn(cell, "+-"), MINUS_SIGN);
    const size_t leading = strspn(cell, DIGITS);
    return leading >= 1 && leading <= 3 && *cell != '0' && strlen(cell) == leading + 4 &&
           strchr(".,", cell[leading]) && strspn(cell + leading + 1, DIGITS) == 3;
}

bool marks_missing_value(const char *cell)
{
    if (!strchr("Nn#-?", *cell))
        return false;
    const bool is_error = *cell == '#' && cell[1] >= 'A' && cell[1] <= 'Z' &&
                          throng_has_ending(cell, "?|!"); /* a spreadsheet's #DIV/0! or #NAME? */
    return is_error || throng_is_among(cell, "NA|N/A|#N/A|null|None|-|?");
}

bool resembles_value(const char *cell)
{
    const char *rest = after_prefix(cell, MINUS_SIGN);
    return isdigit((unsigned char)rest[strspn(rest, "+-.,<>($' ")]) || marks_missing_value(cell);
}

throng_cell_kind throng_classify_cell(const char *cell)
{
    return is_blank_cell(cell)     ? THRONG_CELL_BLANK
           : is_number(cell)       ? THRONG_CELL_NUMBER
           : resembles_value(cell) ? THRONG_CELL_LIKE_NUMBER
                                   : THRONG_CELL_WORD;
}

const char *fault_of_number(const char *cell)
{
    if (!*cell)
        return "is empty, but a number is needed";
    if (may_be_grouped(cell))
        return "is ambiguous: its mark could be decimal or group thousands; save the file with "
               "commas between cells, decimal points and no grouping";
    if (is_number(cell))
        return "has another decimal mark than the numbers before it";
    cell += strspn(cell, "+-");
    if (!cell[strspn(cell, DIGITS ".,' " NO_BREAK_SPACE)] && strpbrk(cell, DIGITS))
        return "is not a plain number: one decimal mark, and no grouping of thousands";
    return "is not a number";
}
