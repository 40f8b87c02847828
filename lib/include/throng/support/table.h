/* The one reader of tables. It chooses the separator, the header row and the decimal mark by the
 * rules in docs/formats.md. Cells stay text until asked for, so unused columns may hold anything.
 * Rows and columns count from 0 here; messages count them as a spreadsheet would. */
#ifndef THRONG_SUPPORT_TABLE_H
#define THRONG_SUPPORT_TABLE_H

#include <throng/support/labels.h>
#include <throng/support/words.h>

/* Only the library makes one, so it may gain members. */
typedef struct throng_table {
    int rows, columns; /* at least one each, without titles, header and empty rows */
    char *path;
    bool has_header, has_row_labels;
    char separator, decimal_mark;

    /* The columns that hold the coordinates of points, after throng_table_choose. The caller may
     * choose again, up to `columns` of them. */
    int *axes;
    int dim;
    bool axes_are_named;

    /* The reader's own. */
    struct throng_grid *cells;
    int first_row, first_column;
    bool lacks_corner; /* the header starts above the row labels */

    int summary_rows; /* such as a Total, which were left out */
} throng_table;

/* Call throng_table_free whatever the outcome. */
THRONG_API throng_status throng_table_read(const char *path, size_t limit, throng_table **table);
THRONG_API throng_status throng_table_parse(const throng_file *file, throng_table **table);
/* For a table that a program wrote for itself: every row below the header is data. */
THRONG_API throng_status throng_table_read_own(const char *path, size_t limit,
                                               throng_table **table);
/* For a process that resumes a search of format version 1, whose checkpoint is of its tables as
 * they were then read: with every row as data, and columns such as `index` as coordinates. It
 * lasts. */
THRONG_API void throng_table_read_as_version1(void);
/* A table of words, where the cells that `is_data` knows play the part of numbers. */
typedef bool throng_cell_test(const char *cell, const void *subject);
THRONG_API throng_status throng_table_parse_words(const throng_file *file,
                                                  throng_cell_test *is_data, const void *subject,
                                                  throng_table **table);
THRONG_API void throng_table_free(throng_table *table);

/* Row -1 is the header, which is empty if the table has none. */
THRONG_API const char *throng_table_cell(const throng_table *table, int row, int column);
/* As a spreadsheet would show it. */
THRONG_API int throng_table_row_number(const throng_table *table, int row);
/* Fails with "FILE, row R, column C: 'CELL' PREDICATE". */
THRONG_API throng_status throng_table_refuse(const throng_table *table, int row, int column,
                                             const char *predicate);

/* The column with the first of these names that any has, as in "deadline|due"; or -1. Case does not
 * matter. */
THRONG_API int throng_table_find(const throng_table *table, const char *names);
/* Whether a column's name has one of these words in it, as store_lat and sampleID have. */
THRONG_API bool throng_table_has_word(const throng_table *table, int column, const char *words);
/* The one that a user means by a name or a number from 1, or a refusal that lists them. */
THRONG_API throng_status throng_table_locate(const throng_table *table, const char *name,
                                             int *column);
/* A new string, or NULL without memory: the column's name, or else its number. */
THRONG_API char *throng_table_title(const throng_table *table, int column);

/* A finite number, or a refusal that names the cell. */
THRONG_API throng_status throng_table_number(const throng_table *table, int row, int column,
                                             double *value);
/* The same, but NaN for a cell that is blank or says so, as NA does. */
THRONG_API throng_status throng_table_number_or_nan(const throng_table *table, int row, int column,
                                                    double *value);
/* The numbers of `count` columns, or with NULL of all, row after row. The caller frees `*values`
 * whatever the outcome. */
THRONG_API throng_status throng_table_numbers(const throng_table *table, const int *columns,
                                              int count, double **values);

/* Reads a column of dates as days since 1970, or one of times as seconds since 0:00, with NaN for
 * what is missing. If its first cell is neither, the kind says so and the values mean nothing. */
typedef enum throng_date_kind { THRONG_NO_DATES, THRONG_DATES, THRONG_TIMES } throng_date_kind;
THRONG_API throng_status throng_table_dates(const throng_table *table, int column, double *values,
                                            throng_date_kind *kind);
/* A column of numbers, dates or times, with NaN for what is missing. The caller frees `*values`
 * whatever the outcome. */
THRONG_API throng_status throng_table_column(const throng_table *table, int column, double **values,
                                             throng_date_kind *kind);

/* Chooses the axes: a list of names between commas, or with NULL all the columns but those that
 * name or class the rows. */
THRONG_API throng_status throng_table_choose(throng_table *table, const char *names);
/* The same, but without names it also leaves out columns that are mostly text or empty, and one
 * named membership. */
THRONG_API throng_status throng_table_choose_measures(throng_table *table, const char *names);
/* As throng_table_numbers, for the axes. */
THRONG_API throng_status throng_table_points(const throng_table *table, double **values);
/* The same, with NaN for what is missing. */
THRONG_API throng_status throng_table_points_or_nan(const throng_table *table, double **values);

/* A single point: a column named `value`, one row, one column, or rows of `width` numbers. The
 * caller frees `*values` whatever the outcome. */
THRONG_API throng_status throng_table_point(const throng_table *table, int width, double **values,
                                            int *count);

/* Refuses a column named `variable` that does not count up from 1. */
THRONG_API throng_status throng_table_check_order(const throng_table *table);

/* ---- Cells ---- */

typedef enum throng_cell_kind {
    THRONG_CELL_WORD,
    THRONG_CELL_BLANK,      /* empty, or just a dash */
    THRONG_CELL_NUMBER,     /* with either decimal mark */
    THRONG_CELL_LIKE_NUMBER /* a missing or mistyped one, such as NA or 12kg */
} throng_cell_kind;
THRONG_API throng_cell_kind throng_classify_cell(const char *cell);

/* Writes a cell and a separator. Numbers stay as they were typed, and no other text can turn into a
 * spreadsheet's formula. */
THRONG_API void throng_write_cell(FILE *stream, const char *cell, char separator);

/* Words that may point into the list's own block: freeing `items` frees those too. */
typedef struct throng_list {
    const char **items;
    int count;
} throng_list;

/* A message of a problem type's `parse_solution` may begin with this, and the command puts its flag
 * there. */
#define THRONG_THE_LIST "the list"

/* The cells of a column, or of the first row if `column` is negative. */
THRONG_API throng_status throng_table_line(const throng_table *table, int column,
                                           throng_list *list);
/* Empty items count too. */
THRONG_API throng_status throng_split_list(const char *text, throng_list *list);
/* As a row of a table, so that a name may be in quotes. It is empty unless the text is one row. */
THRONG_API throng_status throng_split_names(const char *text, throng_list *list);

/* Numbers between commas, as the value of a flag. The caller frees `*values` whatever the
 * outcome. */
THRONG_API throng_status throng_parse_numbers(const char *flag, const char *text,
                                              bool may_be_infinite, double **values, int *count);

/* ---- Square tables ---- */

typedef struct throng_matrix {
    int size;
    double *values; /* row-major, with the columns in the order of the rows */
    throng_labels labels;
    bool is_triangular; /* one side of the diagonal was empty, and the other was not */
} throng_matrix;

/* What an empty cell off the diagonal stands for. */
typedef enum throng_empty_cell {
    THRONG_EMPTY_IS_ZERO,
    THRONG_EMPTY_IS_MIRRORED, /* in a triangle; it is refused elsewhere */
    THRONG_EMPTY_IS_INFINITE  /* unless it can be mirrored. Cells may then also be inf, or NA */
} throng_empty_cell;

/* As many rows as columns, apart from labels above them, beside them or both. Call
 * throng_matrix_free whatever the outcome. */
THRONG_API throng_status throng_matrix_parse(const throng_file *file, throng_empty_cell empty,
                                             throng_matrix *matrix);
THRONG_API void throng_matrix_free(throng_matrix *matrix);

#endif
