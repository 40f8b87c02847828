#include "layout.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <throng/support/table.h>

#include "../base/text.h"
#include "sln.h"

enum { UNPLACED = -1 };

static exit_status check_count(const char *origin, int count, const problem_input *problem)
{
    if (count != problem->dim)
        return refuse("%s gives %d place%s, but there are %d items", origin, count,
                      count == 1 ? "" : "s", problem->dim);
    return DONE;
}

/* ---- A place for each item in turn ---- */

/* The list is of numbers if it can be, so that a printed best point always reads back. */
static exit_status take_places(const char *origin, const throng_list *words, problem_input *problem)
{
    TRY(check_count(origin, words->count, problem));
    const throng_labels *places = &problem->places;
    bool numbered = true;
    for (int item = 0; item < words->count; item++)
        numbered &= throng_parse_position(words->items[item], places->count) >= 0;
    for (int item = 0; item < words->count; item++) {
        const char *word = words->items[item];
        const int place = numbered ? throng_parse_position(word, places->count)
                                   : throng_labels_resolve(places, word);
        if (place < 0) {
            char *noting_item = format_text("%s, item %s", origin, problem->items.texts[item]);
            from_library(throng_labels_refuse(places, noting_item, "place", word));
            free(noting_item);
            return BAD_INPUT;
        }
        problem->point.values[item] = place;
    }
    return DONE;
}

static exit_status take_list(const char *origin, const char *list, problem_input *problem)
{
    throng_list words;
    TRY(from_library(throng_split_list(list, &words)));
    const exit_status status = take_places(origin, &words, problem);
    free(words.items);
    return status;
}

/* One column, or the only row if `column` is negative. */
static exit_status take_cells(const throng_table *source, int column, problem_input *problem)
{
    throng_list words;
    TRY(from_library(throng_table_line(source, column, &words)));
    const exit_status status = take_places(source->path, &words, problem);
    free(words.items);
    return status;
}

/* ---- Items beside their places ---- */

static exit_status take_pairs(const throng_table *source, int item_column, int place_column,
                              problem_input *problem)
{
    for (int row = 0; row < source->rows; row++) {
        const int item =
            throng_labels_resolve(&problem->items, throng_table_cell(source, row, item_column));
        const int place =
            throng_labels_resolve(&problem->places, throng_table_cell(source, row, place_column));
        if (item < 0)
            return from_library(
                throng_table_refuse(source, row, item_column, "is not one of the items"));
        if (place < 0)
            return from_library(
                throng_table_refuse(source, row, place_column, "is not one of the places"));
        if (problem->point.values[item] != UNPLACED)
            return from_library(
                throng_table_refuse(source, row, item_column, "has a place already"));
        problem->point.values[item] = place;
    }
    return DONE;
}

static int count_labels(const throng_table *source, int column, const throng_labels *labels)
{
    int count = 0;
    for (int row = 0; labels->own && row < source->rows; row++)
        count += throng_labels_find(labels, throng_table_cell(source, row, column)) >= 0;
    return count;
}

/* Which of two columns holds the items: by its name, else by the labels, else the first. */
static int choose_item_column(const throng_table *source, const problem_input *problem)
{
    if (throng_table_find(source, "item") >= 0)
        return throng_table_find(source, "item");
    if (throng_table_find(source, "place") >= 0)
        return 1 - throng_table_find(source, "place");
    return count_labels(source, 1, &problem->items) + count_labels(source, 0, &problem->places) >
           count_labels(source, 0, &problem->items) + count_labels(source, 1, &problem->places);
}

static exit_status take_table(const throng_table *source, problem_input *problem)
{
    const int items = throng_table_find(source, "item");
    const int places = throng_table_find(source, "place");
    const int values = throng_table_find(source, "value");
    if (items >= 0 && places >= 0)
        return take_pairs(source, items, places, problem);
    if (values >= 0 && items < 0) {
        TRY(from_library(throng_table_check_order(source)));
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
    return throng_parse_number(cell, &number) || throng_labels_find(&problem->items, cell) >= 0 ||
           throng_labels_find(&problem->places, cell) >= 0;
}

static exit_status take_file(const char *path, problem_input *problem)
{
    if (throng_has_ending(path, ".sln"))
        return read_sln(path, problem);
    throng_table *source;
    throng_file file;
    TRY(read_file(path, &file));
    exit_status status =
        from_library(throng_table_parse_words(&file, names_item_or_place, problem, &source));
    free(file.bytes);
    if (status == DONE)
        status = take_table(source, problem);
    throng_table_free(source);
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
