/* TSPLIB's format of instances. */
#include <math.h>
#include <stdlib.h>

#include "tour.h"

enum { MOST_BYTES = 512 << 20 };

typedef throng_word_reader reader;

typedef struct instance {
    int size;
    char metric[16]; /* or empty */
    const struct layout *layout;
    int columns;  /* of the coordinates */
    double *rows; /* coordinates */
    double *matrix, *map;
} instance;

static bool word_is(const reader *file, const char *word)
{
    return throng_same_name(file->word, word);
}

static throng_status allocate(const reader *file, size_t count, double **numbers)
{
    if (*numbers)
        return throng_words_reject(file, "comes twice");
    return (*numbers = calloc(count, sizeof **numbers)) ? THRONG_OK : fail_memory();
}

/* ---- The specification ---- */

/* Which entries of each row a format lists. By columns, a triangle is the other one by rows. */
typedef struct layout {
    const char *name;
    bool lower, diagonal, upper;
} layout;

static const layout layouts[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},     {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true}, {0}};

enum { TYPE, DIMENSION, METRIC, FORMAT, COORDINATES, KEY_COUNT };

static const struct {
    const char *name, *refusal;
} keys[KEY_COUNT] = {
    [TYPE] = {"TYPE", "should be the TYPE TSP or ATSP; no other is supported"},
    [DIMENSION] = {"DIMENSION", "should be a number of cities from 1 to 200,000"},
    [METRIC] = {"EDGE_WEIGHT_TYPE", "should be a supported EDGE_WEIGHT_TYPE, such as EUC_2D"},
    [FORMAT] = {"EDGE_WEIGHT_FORMAT", "should be an EDGE_WEIGHT_FORMAT, such as FULL_MATRIX"},
    [COORDINATES] = {"NODE_COORD_TYPE", "should be TWOD_COORDS, THREED_COORDS or NO_COORDS"}};

/* False if the latest word is no value of that key. */
static bool take_value(const reader *file, int key, instance *found)
{
    if (throng_has_ending(file->word, "3D|XRAY1|XRAY2|THREED_COORDS"))
        found->columns = 3;
    switch (key) {
    case TYPE:
        return throng_is_among(file->word, "TSP|ATSP");
    case DIMENSION:
        return (found->size = throng_parse_position(file->word, MAX_CITIES) + 1) > 0;
    case METRIC:
        snprintf(found->metric, sizeof found->metric, "%.15s", file->word);
        return throng_is_among(
            file->word,
            "EXPLICIT|EUC_2D|EUC_3D|MAX_2D|MAX_3D|MAN_2D|MAN_3D|CEIL_2D|GEO|ATT|XRAY1|XRAY2");
    case FORMAT:
        for (const layout *own = layouts; own->name; own++)
            if (word_is(file, own->name))
                found->layout = own;
        return found->layout || word_is(file, "FUNCTION");
    default:
        return throng_is_among(file->word, "TWOD_COORDS|THREED_COORDS|NO_COORDS");
    }
}

static throng_status read_key(reader *file, instance *found, unsigned *seen)
{
    int key = 0;
    while (key < KEY_COUNT && !word_is(file, keys[key].name))
        key++;
    if (key < KEY_COUNT) {
        if (*seen >> key & 1 || found->rows || found->matrix || found->map)
            return throng_words_reject(file, "should come once, before the sections");
        *seen |= 1U << key;
        throng_words_take(file, THRONG_BLANKS ":", THRONG_SPACES);
        if (!take_value(file, key, found))
            return throng_words_reject(file, keys[key].refusal);
    } else if (!throng_is_among(file->word, "NAME|COMMENT|DISPLAY_DATA_TYPE")) {
        return throng_words_reject(
            file, throng_words_number(file, &(double){0})
                      ? "is a number where a keyword should be; is the DIMENSION right?"
                      : "is not a keyword that a tour can honour");
    }
    throng_words_skip_line(file);
    return THRONG_OK;
}

/* ---- The sections ---- */

static bool is_explicit(const instance *found)
{
    return throng_same_name(found->metric, "EXPLICIT");
}

/* A line per city, in any order. */
static throng_status read_coordinates(reader *file, int size, int columns, double **rows)
{
    TRY(allocate(file, (size_t)size * (size_t)columns, rows));
    for (int i = 0; i < size * columns; i++)
        (*rows)[i] = NAN;
    for (int count = 0; count < size; count++) {
        throng_words_take(file, THRONG_SPACES ":", THRONG_SPACES);
        const int city = throng_parse_position(file->word, size);
        if (city < 0)
            return throng_words_reject(
                file, "should be the number of one more city, from 1 to the DIMENSION");
        double *row = *rows + city * columns;
        if (!isnan(*row))
            return throng_words_reject(file, "is the number of an earlier city");
        for (int axis = 0; axis <= columns; axis++) {
            throng_words_take(file, THRONG_BLANKS, THRONG_SPACES);
            if (axis < columns && !throng_words_number(file, &row[axis]))
                return throng_words_reject(file, "should be a coordinate");
        }
        if (*file->word)
            return throng_words_reject(file, "is one coordinate too many");
    }
    return THRONG_OK;
}

static throng_status read_matrix(reader *file, instance *found)
{
    const int n = found->size;
    const layout *own = found->layout;
    if (!is_explicit(found) || !own)
        return throng_words_reject(
            file, "needs the EDGE_WEIGHT_TYPE EXPLICIT, and an EDGE_WEIGHT_FORMAT");
    if (n > MAX_MATRIX_CITIES)
        return throng_words_reject(file, "may have at most 4,096 cities");
    TRY(allocate(file, (size_t)n * (size_t)n, &found->matrix));
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) {
            if (!(column < row ? own->lower : column > row ? own->upper : own->diagonal))
                continue;
            double *entry = &found->matrix[row * n + column];
            throng_words_take(file, THRONG_SPACES ":", THRONG_SPACES);
            if (!throng_words_number(file, entry) || (*entry < 0 && row != column))
                return throng_words_reject(file, "should be one more distance, of 0 or more");
            if (!own->lower || !own->upper)
                found->matrix[column * n + row] = *entry;
        }
    return THRONG_OK;
}

static throng_status read_section(reader *file, instance *found)
{
    const bool is_matrix = word_is(file, "EDGE_WEIGHT_SECTION");
    const bool is_map = word_is(file, "DISPLAY_DATA_SECTION");
    if (!is_matrix && !is_map && !word_is(file, "NODE_COORD_SECTION"))
        return throng_words_reject(file, "is a section that a tour cannot honour");
    if (!found->size || !*found->metric)
        return throng_words_reject(file, "needs the DIMENSION and the EDGE_WEIGHT_TYPE before it");
    if (is_matrix)
        return read_matrix(file, found);
    return is_map ? read_coordinates(file, found->size, 2, &found->map)
                  : read_coordinates(file, found->size, found->columns, &found->rows);
}

/* ---- The file ---- */

static throng_status read_instance(reader *file, instance *found)
{
    unsigned seen = 0;
    for (throng_words_take(file, THRONG_SPACES, THRONG_SPACES ":"); *file->word || *file->at == ':';
         throng_words_take(file, THRONG_SPACES, THRONG_SPACES ":")) {
        if (word_is(file, "EOF"))
            break;
        TRY(throng_has_ending(file->word, "_SECTION") ? read_section(file, found)
                                                      : read_key(file, found, &seen));
    }
    if (is_explicit(found) ? found->matrix : found->rows)
        return THRONG_OK;
    return fail_input("%s has no %s", file->path,
                      is_explicit(found) ? "EDGE_WEIGHT_SECTION" : "NODE_COORD_SECTION");
}

static throng_status create(throng_context *context, instance *found, throng_problem **problem)
{
    const int n = found->size;
    if (!found->matrix)
        return create_mapped_tour(context, n, found->rows, found->columns, found->metric,
                                  found->map, problem);
    for (int i = 0; found->rows && i < 2 * n; i++) /* beside a matrix, they only draw it */
        found->rows[i] = found->rows[i / 2 * found->columns + i % 2];
    return create_mapped_tour(context, n, found->matrix, n, "matrix",
                              found->map ? found->map : found->rows, problem);
}

throng_status read_tsplib(const throng_input *input, throng_problem **problem)
{
    throng_file content;
    TRY(throng_file_read(input->path, MOST_BYTES, &content));
    reader file;
    instance found = {.columns = 2};
    throng_status status = content.size ? throng_words_open(&content, &file)
                                        : fail_input("cannot read '%s': it is empty", input->path);
    if (status == THRONG_OK)
        status = read_instance(&file, &found);
    if (status == THRONG_OK)
        status = create(input->context, &found, problem);
    free(content.bytes);
    free(found.rows);
    free(found.matrix);
    free(found.map);
    return status;
}
