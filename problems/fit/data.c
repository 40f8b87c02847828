/* A fit's columns and groups: from arrays, or from a table in a file. */
#include <math.h>
#include <search.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

#include "handle.h"

static throng_status copy_rows(const void *values, int rows, size_t size, void **copy)
{
    *copy = NULL;
    if (!values)
        return THRONG_OK;
    if (rows < 1 || rows > MAX_ROWS)
        return fail_input("a fit takes 1 to %d rows, not %d", MAX_ROWS, rows);
    if (!(*copy = malloc((size_t)rows * size)))
        return fail_memory();
    memcpy(*copy, values, (size_t)rows * size);
    return THRONG_OK;
}

/* In place of any other of that name. It takes over the values, even if it fails. */
static throng_status put_column(throng_fit *fit, const char *name, fit_column column)
{
    fit_request *request = &fit->request;
    int at = find_exact_column(request, name);
    if (at == NONE) {
        const bool is_full = request->column_count == MAX_COLUMNS;
        fit_column *all =
            reallocarray(request->columns, (size_t)request->column_count + 1, sizeof *all);
        request->columns = all ? all : request->columns;
        char *copy = all && !is_full ? strdup(name) : NULL;
        if (!copy) {
            free(column.values);
            return is_full ? fail_input("a fit has at most %d columns", MAX_COLUMNS)
                           : fail_memory();
        }
        all[at = request->column_count++] = (fit_column){.name = copy};
    }
    column.name = request->columns[at].name;
    free(request->columns[at].values);
    changed(fit)->columns[at] = column;
    return THRONG_OK;
}

throng_status throng_fit_set_column(throng_fit *fit, const char *name, const double *values,
                                    int rows)
{
    if (!fit || !name)
        return fail_null();
    void *copy = NULL;
    TRY(copy_rows(values, rows, sizeof *values, &copy));
    return put_column(fit, name, (fit_column){.values = copy, .rows = rows});
}

throng_status throng_fit_set_groups(throng_fit *fit, const int *groups, int rows)
{
    if (!fit)
        return fail_null();
    int count = 0;
    for (int row = 0; groups && row < rows && rows <= MAX_ROWS; row++) {
        if (groups[row] < 0 || groups[row] >= rows)
            return fail_input("row %d: a group must be from 0 to %d, not %d", row + 1, rows - 1,
                              groups[row]);
        count = groups[row] < count ? count : groups[row] + 1;
    }
    void *copy = NULL;
    TRY(copy_rows(groups, rows, sizeof *groups, &copy));
    fit_request *request = changed(fit);
    free(request->groups);
    free(request->grouped_by);
    free(request->labels);
    request->grouped_by = NULL;
    request->labels = NULL;
    request->groups = copy;
    request->grouped_rows = rows;
    request->group_count = count;
    return THRONG_OK;
}

void drop_data(throng_fit *fit)
{
    throng_fit_set_groups(fit, NULL, 0);
    fit_request *request = &fit->request;
    for (int c = 0; c < request->column_count; c++) {
        free(request->columns[c].name);
        free(request->columns[c].values);
    }
    request->column_count = 0;
    throng_table_free(request->table);
    request->table = NULL;
}

/* ---- Tables ---- */

throng_status throng_fit_load_table(throng_fit *fit, const char *path)
{
    if (!fit || !path)
        return fail_null();
    throng_table *table = NULL;
    const throng_status status = throng_table_read(path, THRONG_FILE_LIMIT, &table);
    if (status != THRONG_OK) {
        throng_table_free(table);
        return status;
    }
    drop_data(fit);
    fit->request.table = table;
    for (int c = 0; c < table->columns; c++)
        if (*throng_table_cell(table, -1, c))
            TRY(put_column(fit, throng_table_cell(table, -1, c),
                           (fit_column){.origin = COLUMN_BY_HEADER, .place = c}));
    return THRONG_OK;
}

static throng_status locate(const fit_request *request, const char *column, int *place)
{
    return request->table ? throng_table_locate(request->table, column, place)
                          : fail(THRONG_ERROR_ORDER, "load a table before naming its columns");
}

/* NULL unless the caller gave a column of the table this name. */
static const fit_column *find_named(const fit_request *request, const char *name)
{
    const int found = find_exact_column(request, name);
    return found != NONE && request->columns[found].origin == COLUMN_BY_NAME
               ? &request->columns[found]
               : NULL;
}

throng_status throng_fit_name_column(throng_fit *fit, const char *name, const char *column)
{
    if (!fit || !name || !column)
        return fail_null();
    if (find_named(&fit->request, name))
        return fail_input("--column names '%s' twice", name);
    int place = 0;
    TRY(locate(&fit->request, column, &place));
    return put_column(fit, name, (fit_column){.origin = COLUMN_BY_NAME, .place = place});
}

/* ---- Values ---- */

static throng_status read_column(const throng_table *table, fit_column *column)
{
    if (column->origin == COLUMN_BY_HEADER) /* this refuses one that two columns have */
        TRY(throng_table_locate(table, column->name, &column->place));
    double *values = NULL;
    const throng_status status =
        throng_table_column(table, column->place, &values, &column->date_kind);
    if (status != THRONG_OK) {
        free(values);
        return status;
    }
    column->values = values;
    column->rows = table->rows;
    return THRONG_OK;
}

static void shift_dates(const fit_column *column, double days)
{
    for (int row = 0; column->date_kind == THRONG_DATES && column->values && row < column->rows;
         row++)
        column->values[row] += days;
}

static void count_from_first_day(fit_request *request, const fit_model *model)
{
    double earliest = INFINITY;
    for (int c = 0; c < request->column_count; c++) {
        const fit_column *column = &request->columns[c];
        for (int row = 0;
             model->is_used[c] && column->date_kind == THRONG_DATES && row < column->rows; row++)
            earliest = fmin(earliest, floor(column->values[row]));
    }
    for (int c = 0; earliest < INFINITY && c < request->column_count; c++)
        shift_dates(&request->columns[c], -earliest);
    request->first_day += earliest < INFINITY ? earliest : 0;
}

throng_status read_model_and_columns(fit_request *request, fit_model **model)
{
    if (request->table && request->column_count == 0)
        return fail_input("%s has no header; name its columns, as in --column x=1 --column y=2",
                          request->table->path);
    const throng_status status = read_model(request, model);
    for (int c = 0; request->table && c < request->column_count; c++) {
        fit_column *column = &request->columns[c];
        if (column->origin == COLUMN_GIVEN)
            continue;
        if (status != THRONG_OK &&
            throng_token_at(column->name).length != (int)strlen(column->name))
            return fail(status,
                        "%s\na header with spaces or signs needs a name in the model: --column "
                        "NAME='HEADER'",
                        throng_last_error());
        if (status == THRONG_OK && (*model)->is_used[c] && !column->values) {
            TRY(read_column(request->table, column));
            shift_dates(column, -request->first_day);
        }
    }
    if (status == THRONG_OK)
        count_from_first_day(request, *model);
    return status;
}

/* ---- Groups ---- */

static int compare_labels(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void leave_label(void *label)
{
    (void)label;
}

/* In the order of their first rows. `tree` holds the places of the labels so far. */
static throng_status number_groups(const throng_table *table, int column, void **tree,
                                   const char **labels, int *groups)
{
    for (int row = 0, count = 0; row < table->rows; row++) {
        labels[count] = throng_table_cell(table, row, column);
        if (!*labels[count])
            return throng_table_refuse(table, row, column,
                                       "is empty, but each row needs its group");
        /* Most tables have a group's rows together, or else the groups in turn. */
        const int last = row > 0 ? groups[row - 1] : 0;
        groups[row] = last + (strcmp(labels[count], labels[last]) != 0);
        if (groups[row] < count &&
            (groups[row] == last || strcmp(labels[count], labels[last + 1]) == 0))
            continue;
        const char **const *found = tsearch(&labels[count], tree, compare_labels);
        if (!found)
            return fail_memory();
        groups[row] = (int)(*found - labels);
        count += groups[row] == count;
    }
    return THRONG_OK;
}

throng_status throng_fit_group_by(throng_fit *fit, const char *column)
{
    if (!fit || !column)
        return fail_null();
    fit_request *request = &fit->request;
    const throng_table *table = request->table;
    const fit_column *named = find_named(request, column);
    int place = named ? named->place : 0;
    TRY(named ? THRONG_OK : locate(request, column, &place));
    const char *header = throng_table_cell(table, -1, place);
    char *title = strdup(named || !*header ? column : header);
    const char **labels = calloc((size_t)table->rows, sizeof *labels);
    int *groups = calloc((size_t)table->rows, sizeof *groups);
    void *tree = NULL;
    throng_status status = title && labels && groups
                               ? number_groups(table, place, &tree, labels, groups)
                               : fail_memory();
    tdestroy(tree, leave_label);
    if (status == THRONG_OK)
        status = throng_fit_set_groups(fit, groups, table->rows);
    free(groups);
    if (status != THRONG_OK) {
        free(title);
        free(labels);
        return status;
    }
    request->grouped_by = title;
    request->labels = labels;
    return THRONG_OK;
}
