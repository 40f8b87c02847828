/* An order of cities: in a list, a table or TSPLIB's .tour format. */
#include <stdlib.h>

#include "tour.h"

/* The visits so far. Of those past the number of cities, `order` has no trace. */
typedef struct visit_list {
    const throng_labels *cities;
    const char *origin;
    double *order;
    int *counts; /* by city */
    int count, latest;
} visit_list;

static void add_visit(visit_list *visits, int city)
{
    if (visits->count < visits->cities->count)
        visits->order[visits->count] = city;
    visits->count++;
    visits->counts[city]++;
    visits->latest = city;
}

/* ---- Lists and tables ---- */

typedef enum city_spelling { BY_EITHER, BY_NUMBER, BY_NAME } city_spelling;

/* The list is of numbers if it can be, so that a printed best point reads back. */
static throng_status take_cities(const throng_list *words, city_spelling spelling,
                                 visit_list *visits)
{
    const throng_labels *cities = visits->cities;
    bool numbered = spelling != BY_NAME;
    bool named = spelling == BY_EITHER && cities->renumbers;
    for (int i = 0; i < words->count; i++)
        numbered &= throng_parse_position(words->items[i], cities->count) >= 0;
    for (int i = 0; numbered && named && i < words->count; i++)
        named = throng_labels_find(cities, words->items[i]) >= 0;
    if (numbered && named)
        return fail_input("%s: are these the cities' own numbers, or their rows? Give a --solution "
                          "with a column 'id' for the first, or 'value' for the second",
                          visits->origin);
    for (int i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const int city = numbered ? throng_parse_position(word, cities->count)
                                  : throng_labels_resolve(cities, word);
        if (city < 0)
            return throng_labels_refuse(cities, visits->origin, "city", word);
        add_visit(visits, city);
    }
    return THRONG_OK;
}

static throng_status take_list(const char *list, visit_list *visits)
{
    throng_list words;
    TRY(throng_split_list(list, &words));
    const throng_status status = take_cities(&words, BY_EITHER, visits);
    free(words.items);
    return status;
}

static throng_status take_table(const throng_table *source, visit_list *visits)
{
    int column = throng_table_find(source, "value|city|id|name");
    if (visits->cities->renumbers && throng_table_find(source, "value|id|name") >= 0)
        column = throng_table_find(source, "value|id|name"); /* these leave no doubt */
    const char *heading = column < 0 ? "" : throng_table_cell(source, -1, column);
    const city_spelling spelling = throng_same_name(heading, "value")    ? BY_NUMBER
                                   : throng_is_among(heading, "id|name") ? BY_NAME
                                                                         : BY_EITHER;
    column = source->columns == 1 ? 0 : column;
    if (column < 0 && source->rows > 1)
        return fail_input(
            "%s is no tour: that is one row or column of cities, or a column named 'city'",
            source->path);
    TRY(throng_table_check_order(source));
    throng_list words;
    TRY(throng_table_line(source, column, &words));
    const throng_status status = take_cities(&words, spelling, visits);
    free(words.items);
    return status;
}

static bool names_a_city(const char *cell, const void *subject)
{
    const throng_labels *cities = subject;
    return throng_parse_number(cell, &(double){0}) ||
           (cities->own && throng_labels_find(cities, cell) >= 0);
}

static throng_status read_from_table(const throng_file *file, visit_list *visits)
{
    throng_table *source = NULL;
    throng_status status = throng_table_parse_words(file, names_a_city, visits->cities, &source);
    if (status == THRONG_OK)
        status = take_table(source, visits);
    throng_table_free(source);
    return status;
}

/* ---- TSPLIB's format ---- */

/* Ends at the first city. A bare list of numbers has no header. */
static throng_status read_header(throng_word_reader *file, int cities)
{
    double number = 0;
    while (throng_words_next(file, THRONG_SPACES ":,") && !throng_words_number(file, &number)) {
        if (throng_same_name(file->word, "TOUR_SECTION"))
            continue;
        if (throng_same_name(file->word, "DIMENSION")) {
            throng_words_next(file, THRONG_SPACES ":");
            if (!throng_words_number(file, &number) || number != cities)
                return fail_input("%s is a tour of %.40s cities, but the problem has %d",
                                  file->path, file->word, cities);
        } else if (throng_same_name(file->word, "TYPE")) {
            throng_words_next(file, THRONG_SPACES ":");
            if (!throng_same_name(file->word, "TOUR"))
                return throng_words_reject(file, "should be the TYPE TOUR");
        } else if (!throng_is_among(file->word, "NAME|COMMENT")) {
            return throng_words_reject(file, "is not a keyword of a tour");
        }
        throng_words_skip_line(file);
    }
    return THRONG_OK;
}

static throng_status read_from_tsplib(const throng_file *content, visit_list *visits)
{
    throng_word_reader file;
    TRY(throng_words_open(content, &file));
    TRY(read_header(&file, visits->cities->count));
    for (; *file.word && !throng_is_among(file.word, "-1|EOF");
         throng_words_next(&file, THRONG_SPACES ",")) {
        const int city = throng_parse_position(file.word, visits->cities->count);
        if (city < 0)
            return throng_words_reject(&file, "is not one of the cities, which count from 1");
        add_visit(visits, city);
    }
    while (throng_same_name(file.word, "-1"))
        throng_words_next(&file, THRONG_SPACES ",");
    return *file.word && !throng_same_name(file.word, "EOF")
               ? throng_words_reject(&file, "follows the end of the tour")
               : THRONG_OK;
}

/* ---- The whole ---- */

/* A round trip may repeat its first city, and is the same from wherever it is listed. */
static throng_status complete(const throng_problem *tour, visit_list *visits)
{
    const int n = visits->cities->count;
    const bool returns = !((const tour_details *)throng_problem_details(tour))->is_open;
    if (returns && visits->count == n + 1 && visits->latest == visits->order[0])
        visits->counts[visits->latest]--;
    for (int city = 0; city < n; city++)
        if (visits->counts[city] != 1)
            return fail_input(
                "%s %s city %s%s", visits->origin, visits->counts[city] ? "visits" : "leaves out",
                visits->cities->texts[city], visits->counts[city] ? " more than once" : "");
    int *positions = visits->counts; /* which have served */
    for (int i = 0; i < n; i++)
        positions[(int)visits->order[i]] = i;
    const int origin = returns ? positions[(int)throng_problem_lower(tour)[0]] : 0;
    for (int city = 0; city < n; city++)
        visits->order[(positions[city] - origin + n) % n] = city;
    return THRONG_OK;
}

/* From the list if there is no file. */
static throng_status take_tour(const throng_problem *tour, const throng_file *file,
                               const char *list, double *order)
{
    visit_list visits = {.cities = throng_problem_places(tour),
                         .origin = file ? file->path : THRONG_THE_LIST,
                         .counts = calloc((size_t)throng_problem_dim(tour), sizeof(int))};
    visits.order = order;
    throng_status status = !visits.counts ? fail_memory()
                           : !file        ? take_list(list, &visits)
                           : throng_has_ending(file->path, ".tour")
                               ? read_from_tsplib(file, &visits)
                               : read_from_table(file, &visits);
    if (status == THRONG_OK)
        status = complete(tour, &visits);
    free(visits.counts);
    return status;
}

throng_status parse_tour(const throng_problem *tour, const char *list, double *order)
{
    return take_tour(tour, NULL, list, order);
}

throng_status read_tour(const throng_problem *tour, const throng_file *file, double *order)
{
    return take_tour(tour, file, NULL, order);
}

/* ---- Writing ---- */

/* A row per visit, the return included, with the city's number, name and place on the map. */
static void write_visits(const throng_labels *cities, const tour_details *details,
                         const double *order, FILE *out)
{
    fprintf(out, "city%s%s\n", cities->own ? ",name" : "", details->has_map ? ",x,y" : "");
    for (int i = 0; i < cities->count + !details->is_open; i++) {
        const size_t city = (size_t)order[i % cities->count];
        fprintf(out, "%zu%s", city + 1, cities->own ? "," : "");
        if (cities->own)
            throng_write_label(out, cities->texts[city]);
        for (size_t axis = 0; details->has_map && axis < 2; axis++)
            fprintf(out, ",%s", throng_spell(details->map[2 * city + axis]).text);
        fputc('\n', out);
    }
}

throng_status write_tour(const throng_problem *tour, const char *path, const double *order,
                         double value, FILE *out)
{
    const tour_details *details = throng_problem_details(tour);
    if (!throng_has_ending(path, ".tour")) {
        write_visits(throng_problem_places(tour), details, order, out);
        return THRONG_OK;
    }
    fprintf(out, "NAME : solution.tour\nCOMMENT : %s = %s%s\n",
            throng_problem_has_type(tour, throng_tour_type()) ? "Length" : "Expected cost",
            throng_spell(value).text, details->is_open ? ", without a way back" : "");
    fprintf(out, "TYPE : TOUR\nDIMENSION : %d\nTOUR_SECTION\n", throng_problem_dim(tour));
    for (int i = 0; i < throng_problem_dim(tour); i++)
        fprintf(out, "%d\n", (int)order[i] + 1);
    fputs("-1\nEOF\n", out);
    return THRONG_OK;
}
