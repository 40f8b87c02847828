#include "layout.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/text.h"
#include "../base/words.h"
#include "../tables/table.h"
#include "sln.h"

enum { UNPLACED = -1 };

exit_status refuse_unknown(const char *origin, const char *noun, const char *text,
                           const label_list *known)
{
    return refuse("%s: there is no %s '%s'; the %ss run from %s to %s", origin, noun, text, noun,
                  known->texts[0], known->texts[known->count - 1]);
}

static exit_status check_count(const char *origin, int count, const problem_input *problem)
{
    if (count != problem->dim)
        return refuse("%s gives %d place%s, but there are %d items", origin, count,
                      count == 1 ? "" : "s", problem->dim);
    return DONE;
}

/* ---- A place for each item in turn ---- */

/* The list is of numbers if it can be, so that a printed best point always reads back. */
static exit_status take_places(const char *origin, const word_list *words, problem_input *problem)
{
    TRY(check_count(origin, words->count, problem));
    const label_list *places = &problem->places;
    bool numbered = true;
    for (int item = 0; item < words->count; item++)
        numbered &= find_position(places, words->items[item]) >= 0;
    for (int item = 0; item < words->count; item++) {
        const char *word = words->items[item];
        const int place =
            numbered ? find_position(places, word) : find_label_or_position(places, word);
        if (place < 0) {
            char *noting_item = format_text("%s, item %s", origin, problem->items.texts[item]);
            refuse_unknown(noting_item, "place", word, places);
            free(noting_item);
            return BAD_INPUT;
        }
        problem->point.values[item] = place;
    }
    return DONE;
}

static exit_status take_list(const char *origin, const char *list, problem_input *problem)
{
    const word_list words = split_at_commas(list);
    const exit_status status = take_places(origin, &words, problem);
    free(words.items);
    return status;
}

/* One column, or the only row if `column` is negative. */
static exit_status take_cells(const table *source, int column, problem_input *problem)
{
    const word_list words = cells_in_line(source, column);
    const exit_status status = take_places(source->path, &words, problem);
    free(words.items);
    return status;
}

/* ---- Items beside their places ---- */

static exit_status take_pairs(const table *source, int item_column, int place_column,
                              problem_input *problem)
{
    for (int row = 0; row < source->rows; row++) {
        const int item =
            find_label_or_position(&problem->items, table_cell(source, row, item_column));
        const int place =
            find_label_or_position(&problem->places, table_cell(source, row, place_column));
        if (item < 0)
            return refuse_cell(source, row, item_column, "is not one of the items");
        if (place < 0)
            return refuse_cell(source, row, place_column, "is not one of the places");
        if (problem->point.values[item] != UNPLACED)
            return refuse_cell(source, row, item_column, "has a place already");
        problem->point.values[item] = place;
    }
    return DONE;
}

static int count_labels(const table *source, int column, const label_list *labels)
{
    int count = 0;
    for (int row = 0; labels->own && row < source->rows; row++)
        count += find_label(labels, table_cell(source, row, column)) >= 0;
    return count;
}

/* Which of two columns holds the items: by its name, else by the labels, else the first. */
static int choose_item_column(const table *source, const problem_input *problem)
{
    if (find_column(source, "item") >= 0)
        return find_column(source, "item");
    if (find_column(source, "place") >= 0)
        return 1 - find_column(source, "place");
    return count_labels(source, 1, &problem->items) + count_labels(source, 0, &problem->places) >
           count_labels(source, 0, &problem->items) + count_labels(source, 1, &problem->places);
}

static exit_status take_table(const table *source, problem_input *problem)
{
    const int items = find_column(source, "item");
    const int places = find_column(source, "place");
    const int values = find_column(source, "value");
    if (items >= 0 && places >= 0)
        return take_pairs(source, items, places, problem);
    if (values >= 0 && items < 0) {
        TRY(check_variable_order(source));
        return take_cells(source, values, problem);
    }
    if (source->columns == 2 && (source->rows > 1 || problem->dim != 2)) {
        const int chosen = choose_item_column(source, problem);
        return take_pairs(source, chosen, 1 - chosen, problem);
    }
    if (items < 0 && (source->rows == 1 || source->columns == 1))
        return take_cells(source, source->columns == 1 ? 0 : -1, problem);
    return refuse("%s is no layout: that is one row or column of places, or columns named 'item' "
                  "and 'place'",
                  source->path);
}

static bool names_item_or_place(const char *cell, const void *subject)
{
    const problem_input *problem = subject;
    double number = 0;
    if (strcasecmp(cell, "item") == 0 || strcasecmp(cell, "place") == 0)
        return false; /* a header, even if these are labels too */
    return throng_parse_number(cell, &number) || find_label(&problem->items, cell) >= 0 ||
           find_label(&problem->places, cell) >= 0;
}

static exit_status take_file(const char *path, problem_input *problem)
{
    if (ends_with(path, ".sln"))
        return read_sln(path, problem);
    table source;
    exit_status status = read_label_table(path, names_item_or_place, problem, &source);
    if (status == DONE)
        status = take_table(&source, problem);
    free_table(&source);
    return status;
}

/* ---- The whole ---- */

static exit_status check_permutation(const char *origin, const problem_input *problem)
{
    const double *places = problem->point.values;
    char *const *items = problem->items.texts;
    for (int item = 0; item < problem->dim; item++) {
        if (places[item] == UNPLACED)
            return refuse("%s gives no place for item %s", origin, items[item]);
        for (int other = 0; other < item; other++)
            if (places[other] == places[item])
                return refuse("%s puts both item %s and item %s at place %s", origin, items[other],
                              items[item], problem->places.texts[(int)places[item]]);
    }
    return DONE;
}

exit_status read_layout(const arguments *args, problem_input *problem)
{
    const flag_id id = point_flag(args);
    const char *value = given(args, id);
    if (!value)
        return DONE;
    free(problem->point.values);
    problem->point = (number_list){allocate((size_t)problem->dim, sizeof(double)), problem->dim};
    for (int item = 0; item < problem->dim; item++)
        problem->point.values[item] = UNPLACED;

    const char *origin = id == FLAG_SOLUTION ? value : id == FLAG_AT ? "--at" : "--start";
    TRY(id == FLAG_SOLUTION ? take_file(value, problem) : take_list(origin, value, problem));
    return check_permutation(origin, problem);
}
