/* A fit's columns and groups, from a table in a file. */
#include <search.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

#include "handle.h"
#include "names.h"

static throng_status name_column(throng_fit *fit, const char *name, column_origin origin, int place)
{
    TRY(throng_fit_set_column(fit, name, NULL, 0));
    fit_column *column = &fit->request.columns[find_exact_column(&fit->request, name)];
    column->origin = origin;
    column->place = place;
    return THRONG_OK;
}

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
            TRY(name_column(fit, throng_table_cell(table, -1, c), COLUMN_BY_HEADER, c));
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
        return fail(THRONG_ERROR_INPUT, "--column names '%s' twice", name);
    int place = 0;
    TRY(locate(&fit->request, column, &place));
    return name_column(fit, name, COLUMN_BY_NAME, place);
}

/* ---- Values ---- */

static throng_status read_column(const throng_table *table, fit_column *column)
{
    if (column->origin == COLUMN_BY_HEADER) /* this refuses one that two columns have */
        TRY(throng_table_locate(table, column->name, &column->place));
    double *values = calloc((size_t)table->rows, sizeof *values);
    throng_status status = values ? THRONG_OK : fail_memory();
    for (int row = 0; status == THRONG_OK && row < table->rows; row++)
        status = throng_table_number_or_nan(table, row, column->place, &values[row]);
    if (status != THRONG_OK) {
        free(values);
        return status;
    }
    column->values = values;
    column->rows = table->rows;
    return THRONG_OK;
}

throng_status read_model_and_columns(fit_request *request, fit_model **model)
{
    if (request->table && request->column_count == 0)
        return fail(THRONG_ERROR_INPUT,
                    "%s has no header; name its columns, as in --column x=1 --column y=2",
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
        if (status == THRONG_OK && (*model)->is_used[c] && !column->values)
            TRY(read_column(request->table, column));
    }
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
        if (row > 0 && strcmp(labels[count], labels[groups[row - 1]]) == 0) {
            groups[row] = groups[row - 1];
            continue;
        }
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
