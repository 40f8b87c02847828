#include "statements.h"

#include <math.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../../lib/formula/tokens.h"

static token after(token taken)
{
    return token_at(taken.start + taken.length);
}

static void copy_token(char copy[THRONG_NAME_LIMIT], token word)
{
    snprintf(copy, THRONG_NAME_LIMIT, "%.*s", word.length, word.start);
}

static bool is_differential(token word)
{
    return word.kind == TOKEN_NAME && word.length > 1 && *word.start == 'd';
}

/* What follows the bracket of y(0), up to the '='. */
static bool take_time(token next, double *time)
{
    const bool is_negative = next.kind == '-';
    const token number = is_negative ? after(next) : next;
    char digits[THRONG_NAME_LIMIT];
    copy_token(digits, number);
    if (number.kind != TOKEN_NUMBER || !throng_parse_number(digits, time) || !isfinite(*time) ||
        after(number).kind != ')')
        return false;
    *time = is_negative ? -*time : *time;
    return after(after(number)).kind == '=';
}

static statement_shape shape_of(statement *found)
{
    const token first = token_at(found->text);
    const token second = after(first);
    const token third = after(second);
    if (first.kind != TOKEN_NAME || first.length >= THRONG_NAME_LIMIT)
        return SHAPE_OTHER;
    copy_token(found->name, first);
    copy_token(found->divisor, third);
    if (second.kind == '=')
        return SHAPE_NAME;
    if (second.kind == TOKEN_PRIME && third.kind == '=')
        return SHAPE_PRIME;
    if (second.kind == TOKEN_PRIME && third.kind == '(')
        return SHAPE_PRIME_OF;
    if (second.kind == '/' && is_differential(first) && is_differential(third) &&
        after(third).kind == '=')
        return SHAPE_QUOTIENT;
    return second.kind == '(' && take_time(third, &found->time) ? SHAPE_INITIAL : SHAPE_OTHER;
}

static statement take_statement(const char *text)
{
    statement found = {.text = token_at(text).start};
    token next = token_at(text);
    for (; next.kind != '=' && next.kind != TOKEN_END; next = after(next))
        found.left_length = (int)(next.start - found.text) + next.length;
    found.right = next.kind == '=' ? next.start + next.length : NULL;
    found.shape = shape_of(&found);
    return found;
}

static void mark_ends(char *text)
{
    for (char *comment = text; (comment = strchr(comment, '#'));)
        memset(comment, ' ', strcspn(comment, "\n"));
    for (char *end = text; (end = strchr(end, '\n')); end++)
        if (end[1 + strcspn(end + 1, "=;\n")] == '=')
            *end = ';';
}

throng_status split_statements(const char *text, statement_list *list)
{
    list->count = 0;
    if (!(list->text = strdup(text)))
        return fail_memory();
    mark_ends(list->text);
    for (char *rest = list->text; rest;) {
        const char *piece = strsep(&rest, ";");
        if (token_at(piece).kind == TOKEN_END)
            continue;
        if (list->count == MAX_STATEMENTS)
            return fail(THRONG_ERROR_INPUT, "a model has at most %d equations", MAX_STATEMENTS);
        list->items[list->count++] = take_statement(piece);
    }
    return THRONG_OK;
}

bool right_side_names(const statement *said, const char *name)
{
    for (token next = token_at(said->right ? said->right : ""); next.kind != TOKEN_END;
         next = after(next))
        if ((size_t)next.length == strlen(name) && strncmp(next.start, name, strlen(name)) == 0)
            return true;
    return false;
}
