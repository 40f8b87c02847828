/* A permutation in the user's terms: a list of places, a table of items and places, or a .sln file,
 * which has the size, a cost and each item's place. */
#include <math.h>
#include <stdlib.h>

#include "solution.h"

enum { UNPLACED = -1 };

/* ---- A place for each item in turn ---- */

/* The list is of numbers if it can be, so that a printed best point always reads back. */
static throng_status take_places(const throng_problem *problem, const char *origin,
                                 const throng_list *words, double *places)
{
    const int n = problem->space.dim;
    if (words->count != n)
        return fail_input("%s gives %d place%s, but there are %d items", origin, words->count,
                          words->count == 1 ? "" : "s", n);
    bool numbered = true;
    for (int item = 0; item < n; item++)
        numbered &= throng_parse_position(words->items[item], n) >= 0;
    for (int item = 0; item < n; item++) {
        const char *word = words->items[item];
        places[item] = numbered ? throng_parse_position(word, n)
                                : throng_labels_resolve(&problem->places, word);
        if (places[item] < 0) {
            throng_set_error(THRONG_ERROR_INPUT, "%s, item %s", origin, problem->items.texts[item]);
            return throng_labels_refuse(&problem->places, throng_last_error(), "place", word);
        }
    }
    return THRONG_OK;
}

/* One column, or the only row if `column` is negative. */
static throng_status take_cells(const throng_problem *problem, const throng_table *source,
                                int column, double *places)
{
    throng_list words;
    TRY(throng_table_line(source, column, &words));
    const throng_status status = take_places(problem, source->path, &words, places);
    free(words.items);
    return status;
}

/* ---- Items beside their places ---- */

static throng_status take_pairs(const throng_problem *problem, const throng_table *source,
                                int item_column, int place_column, double *places)
{
    for (int item = 0; item < problem->space.dim; item++)
        places[item] = UNPLACED;
    for (int row = 0; row < source->rows; row++) {
        const int item =
            throng_labels_resolve(&problem->items, throng_table_cell(source, row, item_column));
        const int place =
            throng_labels_resolve(&problem->places, throng_table_cell(source, row, place_column));
        if (item < 0)
            return throng_table_refuse(source, row, item_column, "is not one of the items");
        if (place < 0)
            return throng_table_refuse(source, row, place_column, "is not one of the places");
        if (places[item] != UNPLACED)
            return throng_table_refuse(source, row, item_column, "has a place already");
        places[item] = place;
    }
    return THRONG_OK;
}

static int count_labels(const throng_table *source, int column, const throng_labels *labels)
{
    int count = 0;
    for (int row = 0; labels->own && row < source->rows; row++)
        count += throng_labels_find(labels, throng_table_cell(source, row, column)) >= 0;
    return count;
}

static bool has_items_second(const throng_problem *problem, const throng_table *source)
{
    return count_labels(source, 1, &problem->items) + count_labels(source, 0, &problem->places) >
           count_labels(source, 0, &problem->items) + count_labels(source, 1, &problem->places);
}

static throng_status take_table(const throng_problem *problem, const throng_table *source,
                                double *point)
{
    const int items = throng_table_find(source, "item");
    const int places = throng_table_find(source, "place");
    const int values = throng_table_find(source, "value");
    if (items >= 0 && places >= 0)
        return take_pairs(problem, source, items, places, point);
    if (values >= 0 && items < 0) {
        TRY(throng_table_check_order(source));
        return take_cells(problem, source, values, point);
    }
    if (source->columns == 2 && (source->rows > 1 || problem->space.dim != 2)) {
        const int chosen = items >= 0    ? items
                           : places >= 0 ? 1 - places
                                         : has_items_second(problem, source);
        return take_pairs(problem, source, chosen, 1 - chosen, point);
    }
    if (items < 0 && (source->rows == 1 || source->columns == 1))
        return take_cells(problem, source, source->columns == 1 ? 0 : -1, point);
    return fail_input("%s is no layout: that is one row or column of places, or columns named "
                      "'item' and 'place'",
                      source->path);
}

static bool names_item_or_place(const char *cell, const void *subject)
{
    const throng_problem *problem = subject;
    if (throng_is_among(cell, "item|place"))
        return false; /* a header, even if these are labels too */
    return throng_parse_number(cell, &(double){0}) ||
           throng_labels_find(&problem->items, cell) >= 0 ||
           throng_labels_find(&problem->places, cell) >= 0;
}

/* ---- .sln files ---- */

/* What is wrong with the latest word, which is number `index` of the file; or NULL. */
static const char *take_number(const throng_word_reader *file, int index, int n, double *places,
                               double *cost)
{
    double number = 0;
    if (!throng_words_number(file, &number))
        return "is not a number";
    if (index == 0)
        return number == n ? NULL : "is not the problem's number of items";
    if (index - 2 == n)
        return "follows the last item's place";
    *(index == 1 ? cost : &places[index - 2]) = number;
    return index == 1 || (number == floor(number) && number >= 0 && number <= n) ? NULL
                                                                                 : "is not a place";
}

static throng_status read_sln(const throng_file *content, int n, double *places, double *cost)
{
    throng_word_reader file;
    TRY(throng_words_open(content, &file));
    int count = 0;
    for (const char *fault; throng_words_next(&file, THRONG_SPACES ",;"); count++)
        if ((fault = take_number(&file, count, n, places, cost)))
            return throng_words_refuse(
                &file, "'%.40s' %s; expected are n = %d, a cost and n places", file.word, fault, n);
    if (count < n + 2)
        return throng_words_refuse(
            &file, "the file ends after %d numbers; expected are n = %d, a cost and n places",
            count, n);

    bool has_zero = false; /* some published files count from 0 */
    bool has_last = false;
    for (int item = 0; item < n; item++) {
        has_zero |= places[item] == 0;
        has_last |= places[item] == n;
    }
    if (has_zero && has_last)
        return fail_input("%s has both place 0 and place %d: places count from 1, or all from 0",
                          file.path, n);
    for (int item = 0; !has_zero && item < n; item++)
        places[item]--;
    return THRONG_OK;
}

/* ---- The whole ---- */

static throng_status check_layout(const throng_problem *problem, const char *origin,
                                  const double *places)
{
    char *const *items = problem->items.texts;
    for (int item = 0; item < problem->space.dim; item++) {
        if (places[item] == UNPLACED)
            return fail_input("%s gives no place for item %s", origin, items[item]);
        for (int other = 0; other < item; other++)
            if (places[other] == places[item])
                return fail_input("%s puts both item %s and item %s at place %s", origin,
                                  items[other], items[item],
                                  problem->places.texts[(int)places[item]]);
    }
    return THRONG_OK;
}

throng_status parse_layout(const throng_problem *problem, const char *list, double *places)
{
    throng_list words;
    TRY(throng_split_list(list, &words));
    const throng_status status = take_places(problem, THRONG_THE_LIST, &words, places);
    free(words.items);
    TRY(status);
    return check_layout(problem, THRONG_THE_LIST, places);
}

throng_status read_layout(const throng_problem *problem, const throng_file *file, double *places,
                          double *stated_value)
{
    throng_table *source = NULL;
    throng_status status =
        throng_has_ending(file->path, ".sln")
            ? read_sln(file, problem->space.dim, places, stated_value)
            : throng_table_parse_words(file, names_item_or_place, problem, &source);
    if (status == THRONG_OK && source)
        status = take_table(problem, source, places);
    throng_table_free(source);
    TRY(status);
    return check_layout(problem, file->path, places);
}

void write_layout(const throng_problem *problem, const char *path, const double *places,
                  double value, FILE *out)
{
    const int n = problem->space.dim;
    if (throng_has_ending(path, ".sln")) {
        fprintf(out, "%d %s\n", n, throng_spell(value).text);
        for (int item = 0; item < n; item++)
            fprintf(out, "%d%c", (int)places[item] + 1, item + 1 < n ? ' ' : '\n');
        return;
    }
    fputs("item,place\n", out);
    for (int item = 0; item < n; item++) {
        throng_write_label(out, problem->items.texts[item]);
        fputc(',', out);
        throng_write_label(out, problem->places.texts[(int)places[item]]);
        fputc('\n', out);
    }
}
