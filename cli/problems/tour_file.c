#include "tour_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <throng/support/table.h>

#include "../base/text.h"

/* ---- Lists and tables ---- */

static void add_visit(number_list *order, int city)
{
    if ((order->count & (order->count - 1)) == 0)
        order->values = resize(order->values, 2 * order->count + 1, sizeof *order->values);
    order->values[order->count++] = city;
}

typedef enum city_spelling { BY_EITHER, BY_NUMBER, BY_NAME } city_spelling;

/* The list is of numbers if it can be, so that a printed best point reads back. */
static exit_status take_cities(const char *origin, const throng_list *words, city_spelling spelling,
                               problem_input *problem)
{
    const throng_labels *cities = &problem->cities;
    bool numbered = spelling != BY_NAME;
    bool named = spelling == BY_EITHER && cities->renumbers;
    for (int i = 0; i < words->count; i++)
        numbered &= throng_parse_position(words->items[i], cities->count) >= 0;
    for (int i = 0; numbered && named && i < words->count; i++)
        named = throng_labels_find(cities, words->items[i]) >= 0;
    if (numbered && named)
        return refuse(
            "%s: are these the cities' own numbers, or their rows? Give a --solution with "
            "a column 'id' for the first, or 'value' for the second",
            origin);
    for (int i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const int city = numbered ? throng_parse_position(word, cities->count)
                                  : throng_labels_resolve(cities, word);
        if (city < 0)
            return refuse("%s: there is no city '%s'; the cities run from %s to %s", origin, word,
                          cities->texts[0], cities->texts[cities->count - 1]);
        add_visit(&problem->point, city);
    }
    return DONE;
}

static exit_status take_list(const char *origin, const char *list, problem_input *problem)
{
    throng_list words;
    TRY(from_library(throng_split_list(list, &words)));
    const exit_status status = take_cities(origin, &words, BY_EITHER, problem);
    free(words.items);
    return status;
}

static exit_status take_table(const throng_table *source, problem_input *problem)
{
    static const struct {
        const char *name;
        city_spelling spelling;
    } headings[] = {{"value", BY_NUMBER}, {"city", BY_EITHER}, {"id", BY_NAME}, {"name", BY_NAME}};
    int column = -1;
    city_spelling spelling = BY_EITHER;
    for (int i = 0; i < COUNT_OF(headings); i++) {
        const int found = throng_table_find(source, headings[i].name);
        const bool settles = spelling == BY_EITHER && problem->cities.renumbers;
        if (found >= 0 && (column < 0 || settles)) {
            column = found;
            spelling = headings[i].spelling;
        }
    }
    column = source->columns == 1 ? 0 : column;
    if (column < 0 && source->rows > 1)
        return refuse(
            "%s is no tour: that is one row or column of cities, or a column named 'city'",
            source->path);
    TRY(from_library(throng_table_check_order(source)));
    throng_list words;
    TRY(from_library(throng_table_line(source, column, &words)));
    const exit_status status = take_cities(source->path, &words, spelling, problem);
    free(words.items);
    return status;
}

static bool names_a_city(const char *cell, const void *subject)
{
    const throng_labels *cities = subject;
    double number = 0;
    return throng_parse_number(cell, &number) ||
           (cities->own && throng_labels_find(cities, cell) >= 0);
}

static exit_status read_from_table(const char *path, problem_input *problem)
{
    throng_table *source;
    throng_file file;
    TRY(read_file(path, &file));
    exit_status status =
        from_library(throng_table_parse_words(&file, names_a_city, &problem->cities, &source));
    free(file.bytes);
    if (status == DONE)
        status = take_table(source, problem);
    throng_table_free(source);
    return status;
}

/* ---- TSPLIB's format ---- */

static exit_status refuse_word(const throng_word_reader *file, const char *predicate)
{
    return from_library(throng_words_refuse(file, "'%.40s' %s", file->word, predicate));
}

static bool word_is(const throng_word_reader *file, const char *word)
{
    return strcasecmp(file->word, word) == 0;
}

/* Ends at the first city. A bare list of numbers has no header. */
static exit_status read_header(throng_word_reader *file, int cities)
{
    double number = 0;
    while (throng_words_next(file, THRONG_SPACES ":,") && !throng_words_number(file, &number)) {
        if (word_is(file, "TOUR_SECTION"))
            continue;
        if (word_is(file, "DIMENSION")) {
            if (!throng_words_next(file, THRONG_SPACES ":") ||
                !throng_words_number(file, &number) || number != cities)
                return refuse("%s is a tour of %.40s cities, but the problem has %d", file->path,
                              file->word, cities);
        } else if (word_is(file, "TYPE")) {
            if (!throng_words_next(file, THRONG_SPACES ":") || !word_is(file, "TOUR"))
                return refuse_word(file, "should be the TYPE TOUR");
        } else if (!word_is(file, "NAME") && !word_is(file, "COMMENT")) {
            return refuse_word(file, "is not a keyword of a tour");
        }
        throng_words_skip_line(file);
    }
    return DONE;
}

static exit_status take_tour_section(const throng_file *content, problem_input *problem)
{
    throng_word_reader file;
    TRY(from_library(throng_words_open(content, &file)));
    TRY(read_header(&file, problem->dim));
    for (; *file.word && !word_is(&file, "-1") && !word_is(&file, "EOF");
         throng_words_next(&file, THRONG_SPACES ",")) {
        const int city = throng_parse_position(file.word, problem->cities.count);
        if (city < 0)
            return refuse_word(&file, "is not one of the cities, which count from 1");
        add_visit(&problem->point, city);
    }
    while (word_is(&file, "-1"))
        throng_words_next(&file, THRONG_SPACES ",");
    return *file.word && !word_is(&file, "EOF") ? refuse_word(&file, "follows the end of the tour")
                                                : DONE;
}

static exit_status read_from_tsplib(const char *path, problem_input *problem)
{
    throng_file content;
    exit_status status = read_file(path, &content);
    if (status == DONE)
        status = take_tour_section(&content, problem);
    free(content.bytes);
    return status;
}

/* ---- The whole ---- */

static exit_status check_visits(const char *origin, const problem_input *problem)
{
    int *visits = allocate((size_t)problem->dim, sizeof *visits);
    for (int i = 0; i < problem->point.count; i++)
        visits[(int)problem->point.values[i]]++;
    exit_status status = DONE;
    for (int city = 0; city < problem->dim && status == DONE; city++)
        if (visits[city] != 1)
            status = refuse("%s %s city %s%s", origin, visits[city] ? "visits" : "leaves out",
                            problem->cities.texts[city], visits[city] ? " more than once" : "");
    free(visits);
    return status;
}

/* A round trip is the same from wherever it is listed. */
static void rotate_to_first(problem_input *problem)
{
    const int n = problem->dim;
    const double first = throng_problem_lower(problem->handle)[0];
    int origin = 0;
    while (problem->point.values[origin] != first)
        origin++;
    double *rotated = allocate((size_t)n, sizeof *rotated);
    for (int i = 0; i < n; i++)
        rotated[i] = problem->point.values[(origin + i) % n];
    free(problem->point.values);
    problem->point.values = rotated;
}

exit_status read_tour(const arguments *args, problem_input *problem)
{
    const flag_id id = point_flag(args);
    const char *value = given(args, id);
    if (!value)
        return DONE;
    const char *origin = id == FLAG_SOLUTION ? value : id == FLAG_AT ? "--at" : "--start";
    TRY(id != FLAG_SOLUTION                 ? take_list(origin, value, problem)
        : throng_has_ending(value, ".tour") ? read_from_tsplib(value, problem)
                                            : read_from_table(value, problem));
    number_list *order = &problem->point;
    if (!problem->is_open && order->count == problem->dim + 1)
        order->count -= order->values[problem->dim] == order->values[0];
    TRY(check_visits(origin, problem));
    if (!problem->is_open)
        rotate_to_first(problem);
    return DONE;
}

/* ---- Writing ---- */

void write_tour(FILE *stream, const problem_input *problem, const double *order, double value)
{
    const bool is_sampled = strcmp(throng_problem_kind(problem->handle), "deadlines") == 0;
    fprintf(stream, "NAME : solution.tour\nCOMMENT : %s = %s%s\n",
            is_sampled ? "Expected cost" : "Length", throng_spell(value).text,
            problem->is_open ? ", without a way back" : "");
    fprintf(stream, "TYPE : TOUR\nDIMENSION : %d\nTOUR_SECTION\n", problem->dim);
    for (int i = 0; i < problem->dim; i++)
        fprintf(stream, "%d\n", (int)order[i] + 1);
    fputs("-1\nEOF\n", stream);
}

void write_visits(FILE *stream, const problem_input *problem, const double *order)
{
    const double *map = throng_problem_map(problem->handle);
    fprintf(stream, "city%s%s\n", problem->cities.own ? ",name" : "", map ? ",x,y" : "");
    for (int i = 0; i < problem->dim + !problem->is_open; i++) {
        const size_t city = (size_t)order[i % problem->dim];
        fprintf(stream, "%zu%s", city + 1, problem->cities.own ? "," : "");
        if (problem->cities.own)
            throng_write_label(stream, problem->cities.texts[city]);
        for (size_t axis = 0; map && axis < 2; axis++)
            fprintf(stream, ",%s", throng_spell(map[2 * city + axis]).text);
        fputc('\n', stream);
    }
}
