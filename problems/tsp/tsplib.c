#include "tsplib.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BLANKS " \t\v\f"
#define SPACES BLANKS "\r\n"

enum { MOST_BYTES = 512 << 20, MOST_MATRIX_CITIES = 4096, WORD_BYTES = 400 };

typedef struct reader {
    const throng_host *host;
    const char *path;
    const char *text, *at;
    char word[WORD_BYTES]; /* the latest; empty at the end of the file */
} reader;

typedef struct instance {
    int size;
    const char *metric;
    const struct layout *layout;
    int columns;  /* of the coordinates */
    double *rows; /* coordinates */
    double *matrix, *map;
} instance;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const throng_status outcome = (call);                                                      \
        if (outcome != THRONG_OK)                                                                  \
            return outcome;                                                                        \
    } while (0)

/* ---- Words ---- */

/* Keywords are ASCII, whatever the locale, and a message may quote the word. */
static void take_word(reader *file, const char *skipped, const char *ends)
{
    const char *start = file->at + strspn(file->at, skipped);
    const size_t length = strcspn(start, ends);
    size_t i = 0;
    for (; i < length && i < WORD_BYTES - 1; i++) {
        const char letter = (unsigned char)start[i] < ' ' ? '?' : start[i];
        file->word[i] = (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    }
    file->word[i] = '\0';
    file->at = *start ? start + length : file->at;
}

static bool word_is(const reader *file, const char *word)
{
    return strcmp(file->word, word) == 0;
}

static throng_status refuse(const reader *file, const char *predicate)
{
    long line = 1;
    for (const char *at = file->text; at < file->at; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (!*file->word)
        return file->host->fail(THRONG_ERROR_INPUT, "%s, line %ld: something is missing, which %s",
                                file->path, line, predicate);
    return file->host->fail(THRONG_ERROR_INPUT, "%s, line %ld: '%.40s' %s", file->path, line,
                            file->word, predicate);
}

static bool word_is_number(const reader *file, double *number)
{
    return strlen(file->word) < WORD_BYTES - 1 && file->host->parse_number(file->word, number) &&
           isfinite(*number);
}

static bool word_is_count(const reader *file, int most, int *count)
{
    double number = 0;
    if (!word_is_number(file, &number) || number < 1 || number > most || number != floor(number))
        return false;
    *count = (int)number;
    return true;
}

static throng_status allocate(const reader *file, size_t count, double **numbers)
{
    if (*numbers)
        return refuse(file, "comes twice");
    *numbers = calloc(count, sizeof **numbers);
    if (*numbers)
        return THRONG_OK;
    file->host->fail(THRONG_ERROR_MEMORY, "no memory to read %s", file->path);
    return THRONG_ERROR_MEMORY;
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

static throng_status take_type(reader *file, instance *found)
{
    (void)found;
    return word_is(file, "TSP") || word_is(file, "ATSP")
               ? THRONG_OK
               : refuse(file, "should be the TYPE TSP or ATSP; no other is supported");
}

static throng_status take_dimension(reader *file, instance *found)
{
    return word_is_count(file, MAX_CITIES, &found->size)
               ? THRONG_OK
               : refuse(file, "should be a number of cities from 1 to 200,000");
}

static throng_status take_metric(reader *file, instance *found)
{
    static const char *const metrics[] = {"EXPLICIT", "EUC_2D", "EUC_3D",  "MAX_2D", "MAX_3D",
                                          "MAN_2D",   "MAN_3D", "CEIL_2D", "GEO",    "ATT",
                                          "XRAY1",    "XRAY2",  NULL};
    for (const char *const *metric = metrics; *metric; metric++)
        if (word_is(file, *metric))
            found->metric = *metric;
    if (strstr(file->word, "3D") || strstr(file->word, "XRAY"))
        found->columns = 3;
    return found->metric ? THRONG_OK
                         : refuse(file, "should be a supported EDGE_WEIGHT_TYPE, such as EUC_2D");
}

static throng_status take_format(reader *file, instance *found)
{
    for (const layout *own = layouts; own->name; own++)
        if (word_is(file, own->name))
            found->layout = own;
    return found->layout || word_is(file, "FUNCTION")
               ? THRONG_OK
               : refuse(file, "should be an EDGE_WEIGHT_FORMAT, such as FULL_MATRIX");
}

static throng_status take_coordinate_type(reader *file, instance *found)
{
    if (word_is(file, "THREED_COORDS"))
        found->columns = 3;
    else if (!word_is(file, "TWOD_COORDS") && !word_is(file, "NO_COORDS"))
        return refuse(file, "should be TWOD_COORDS, THREED_COORDS or NO_COORDS");
    return THRONG_OK;
}

static const struct {
    const char *name;
    throng_status (*take)(reader *file, instance *found); /* NULL: it changes no distance */
} keys[] = {{"NAME", NULL},
            {"COMMENT", NULL},
            {"DISPLAY_DATA_TYPE", NULL},
            {"TYPE", take_type},
            {"DIMENSION", take_dimension},
            {"EDGE_WEIGHT_TYPE", take_metric},
            {"EDGE_WEIGHT_FORMAT", take_format},
            {"NODE_COORD_TYPE", take_coordinate_type},
            {0}};

static throng_status read_key(reader *file, instance *found, unsigned *seen)
{
    int key = 0;
    while (keys[key].name && !word_is(file, keys[key].name))
        key++;
    double number = 0;
    if (!keys[key].name)
        return refuse(file, word_is_number(file, &number)
                                ? "is a number where a keyword should be; is the DIMENSION right?"
                                : "is not a keyword that a tour can honour");
    if (keys[key].take) {
        if (*seen >> key & 1 || found->rows || found->matrix || found->map)
            return refuse(file, "should come once, before the sections");
        *seen |= 1U << key;
        take_word(file, BLANKS ":", SPACES);
        TRY(keys[key].take(file, found));
    }
    file->at += strcspn(file->at, "\r\n");
    return THRONG_OK;
}

/* ---- The sections ---- */

static bool is_explicit(const instance *found)
{
    return strcmp(found->metric, "EXPLICIT") == 0;
}

/* A line per city, in any order. */
static throng_status read_coordinates(reader *file, int size, int columns, double **rows)
{
    TRY(allocate(file, (size_t)size * (size_t)columns, rows));
    for (int i = 0; i < size * columns; i++)
        (*rows)[i] = NAN;
    for (int count = 0; count < size; count++) {
        int city = 1;
        take_word(file, SPACES ":", SPACES);
        if (!word_is_count(file, size, &city))
            return refuse(file, "should be the number of one more city, from 1 to the DIMENSION");
        double *row = *rows + (city - 1) * columns;
        if (!isnan(*row))
            return refuse(file, "is the number of an earlier city");
        for (int axis = 0; axis <= columns; axis++) {
            take_word(file, BLANKS, SPACES);
            if (axis < columns && !word_is_number(file, &row[axis]))
                return refuse(file, "should be a coordinate");
        }
        if (*file->word)
            return refuse(file, "is one coordinate too many");
    }
    return THRONG_OK;
}

static throng_status read_matrix(reader *file, instance *found)
{
    const int n = found->size;
    const layout *own = found->layout;
    if (!is_explicit(found) || !own)
        return refuse(file, "needs the EDGE_WEIGHT_TYPE EXPLICIT, and an EDGE_WEIGHT_FORMAT");
    if (n > MOST_MATRIX_CITIES)
        return refuse(file, "may have at most 4,096 cities");
    TRY(allocate(file, (size_t)n * (size_t)n, &found->matrix));
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) {
            if (!(column < row ? own->lower : column > row ? own->upper : own->diagonal))
                continue;
            double *entry = &found->matrix[row * n + column];
            take_word(file, SPACES ":", SPACES);
            if (!word_is_number(file, entry) || (*entry < 0 && row != column))
                return refuse(file, "should be one more distance, of 0 or more");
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
        return refuse(file, "is a section that a tour cannot honour");
    if (!found->size || !found->metric)
        return refuse(file, "needs the DIMENSION and the EDGE_WEIGHT_TYPE before it");
    if (is_matrix)
        return read_matrix(file, found);
    return is_map ? read_coordinates(file, found->size, 2, &found->map)
                  : read_coordinates(file, found->size, found->columns, &found->rows);
}

/* ---- The file ---- */

static throng_status read_instance(reader *file, instance *found)
{
    unsigned seen = 0;
    for (take_word(file, SPACES, SPACES ":"); *file->word || *file->at == ':';
         take_word(file, SPACES, SPACES ":")) {
        if (word_is(file, "EOF"))
            break;
        TRY(strstr(file->word, "_SECTION") ? read_section(file, found)
                                           : read_key(file, found, &seen));
    }
    if (found->metric && (is_explicit(found) ? found->matrix : found->rows))
        return THRONG_OK;
    return file->host->fail(THRONG_ERROR_INPUT, "%s has no %s", file->path,
                            found->metric && is_explicit(found) ? "EDGE_WEIGHT_SECTION"
                                                                : "NODE_COORD_SECTION");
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

static throng_status read_text(const throng_host *host, const char *path, char **text)
{
    FILE *stream = fopen(path, "re");
    struct stat about;
    size_t room = 0;
    ssize_t length = -1;
    if (stream && fstat(fileno(stream), &about) == 0 && about.st_size > MOST_BYTES)
        errno = EFBIG;
    else if (stream)
        length = getdelim(text, &room, '\0', stream);
    const bool is_empty = length < 0 && stream && feof(stream);
    char buffer[128];
    const char *reason = is_empty     ? "it is empty"
                         : length < 0 ? strerror_r(errno, buffer, sizeof buffer)
                                      : "it is not plain text; save it as UTF-8";
    if (stream)
        fclose(stream);
    if (length > 0 && (*text)[length - 1])
        return THRONG_OK;
    host->fail(THRONG_ERROR_INPUT, "cannot read '%s': %s", path, reason);
    return THRONG_ERROR_INPUT;
}

throng_status read_tsplib(const throng_host *host, throng_context *context, const char *path,
                          throng_problem **problem)
{
    char *text = NULL;
    throng_status status = read_text(host, path, &text);
    instance found = {.columns = 2};
    reader file = {.host = host, .path = path, .text = text, .at = text};
    if (status == THRONG_OK) {
        file.at += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        status = read_instance(&file, &found);
    }
    if (status == THRONG_OK)
        status = create(context, &found, problem);
    free(text);
    free(found.rows);
    free(found.matrix);
    free(found.map);
    return status;
}
