#include "sln.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../base/text.h"

#define SEPARATORS " \t\r\n,;"

/* ---- Reading ---- */

static int line_at(const char *text, const char *position)
{
    int line = 1;
    for (; text < position; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

/* Takes word `index` of the file. Returns what is wrong with it, or NULL. */
static const char *take_word(const char *word, int index, problem_input *problem)
{
    double number = 0;
    if (!throng_parse_number(word, &number) || !isfinite(number))
        return "is not a number";
    if (index == 0)
        return number == problem->dim ? NULL : "is not the problem's number of items";
    if (index == 1) {
        problem->stated_cost = number;
        return NULL;
    }
    if (index - 2 == problem->dim)
        return "follows the last item's place";
    problem->point.values[index - 2] = number;
    return number == floor(number) && number >= 0 && number <= problem->dim ? NULL
                                                                            : "is not a place";
}

static exit_status take_words(const char *path, const char *text, problem_input *problem)
{
    int count = 0;
    const char *end = text;
    for (const char *start; *(start = end + strspn(end, SEPARATORS));) {
        end = start + strcspn(start, SEPARATORS);
        char *word = format_text("%.*s", (int)(end - start), start);
        const char *fault = take_word(word, count++, problem);
        if (fault)
            complain("%s, line %d: '%.40s' %s; expected are n = %d, a cost and n places", path,
                     line_at(text, start), word, fault, problem->dim);
        free(word);
        if (fault)
            return BAD_INPUT;
    }
    if (count < problem->dim + 2)
        return refuse("%s, line %d: the file ends after %d numbers; expected are n = %d, a cost "
                      "and n places",
                      path, line_at(text, end), count, problem->dim);
    return DONE;
}

/* Some published files count from 0. */
static exit_status count_from_zero(const char *path, number_list *point)
{
    double least = point->count;
    double greatest = 0;
    for (int item = 0; item < point->count; item++) {
        least = fmin(least, point->values[item]);
        greatest = fmax(greatest, point->values[item]);
    }
    if (greatest - least == point->count)
        return refuse("%s has both place 0 and place %d: places count from 1, or all from 0", path,
                      point->count);
    for (int item = 0; least > 0 && item < point->count; item++)
        point->values[item]--;
    return DONE;
}

exit_status read_sln(const char *path, problem_input *problem)
{
    throng_file content;
    const char *text = NULL;
    exit_status status = read_file(path, &content);
    if (status == DONE)
        status = from_library(throng_file_text(&content, &text));
    if (status == DONE)
        status = take_words(path, text, problem);
    free(content.bytes);
    TRY(status);
    return count_from_zero(path, &problem->point);
}

/* ---- The stated cost ---- */

static bool agree(double a, double b)
{
    return fabs(a - b) <= 1e-12 * fabs(b);
}

/* With a solver of its own, for double precision on the CPU. If that fails, the command's solver
 * will fail too, and say why. */
static bool score_both_ways(const problem_input *problem, double costs[2])
{
    const int n = problem->dim;
    double *rows = allocate(2 * (size_t)n, sizeof *rows);
    for (int item = 0; item < n; item++) {
        rows[item] = problem->point.values[item];
        rows[n + (int)rows[item]] = item;
    }
    throng_solver *solver = NULL;
    const bool scored = throng_solver_create(problem->handle, NULL, &solver) == THRONG_OK &&
                        throng_solver_evaluate(solver, rows, 2, costs) == THRONG_OK;
    throng_solver_free(solver);
    free(rows);
    return scored;
}

void check_stated_cost(const char *path, const problem_input *problem)
{
    double costs[2];
    if (isnan(problem->stated_cost) || !score_both_ways(problem, costs) ||
        agree(costs[0], problem->stated_cost))
        return;
    complain("%s states a cost of %s, but as written it costs %s%s", path,
             throng_spell(problem->stated_cost).text, throng_spell(costs[0]).text,
             agree(costs[1], problem->stated_cost)
                 ? "; the inverse permutation has the stated cost, so the file lists the item at "
                   "each place, not the place of each item"
                 : "");
}

/* ---- Writing ---- */

void write_sln(FILE *stream, const double *places, int count, double cost)
{
    fprintf(stream, "%d %s\n", count, throng_spell(cost).text);
    for (int item = 0; item < count; item++)
        fprintf(stream, "%d%c", (int)places[item] + 1, item + 1 < count ? ' ' : '\n');
}
