/* Lists of words: typed between commas, or in a line of a table. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table_parts.h"

throng_status throng_table_line(const throng_table *source, int column, throng_list *list)
{
    list->count = column < 0 ? source->columns : source->rows;
    if (!(list->items = calloc((size_t)list->count, sizeof *list->items)))
        return fail_memory();
    for (int i = 0; i < list->count; i++)
        list->items[i] = throng_table_cell(source, column < 0 ? 0 : i, column < 0 ? i : column);
    return THRONG_OK;
}

/* An empty list with room for the words of a text. Returns where their letters go. */
static char *make_list(const char *text, throng_list *list)
{
    const size_t size = strlen(text) + 1;
    *list = (throng_list){.items = calloc(size, sizeof *list->items + 1)};
    return list->items ? (char *)(list->items + size) : NULL;
}

throng_status throng_split_list(const char *text, throng_list *list)
{
    char *rest = make_list(text, list);
    if (!rest)
        return fail_memory();
    stpcpy(rest, text);
    while (rest)
        list->items[list->count++] = strsep(&rest, ",");
    return THRONG_OK;
}

throng_status throng_split_names(const char *text, throng_list *list)
{
    char *letters = make_list(text, list);
    if (!letters)
        return fail_memory();
    grid cells;
    const throng_status status = split_into_grid(text, strlen(text), ',', &cells);
    for (int i = 0; status == THRONG_OK && cells.row_count == 1 && i < cells.rows[0].written; i++) {
        list->items[list->count++] = letters;
        letters = stpcpy(letters, grid_cell(&cells, 0, i)) + 1;
    }
    free_grid(&cells);
    return status;
}

throng_status throng_parse_numbers(const char *flag, const char *text, bool may_be_infinite,
                                   double **values, int *count)
{
    throng_list list;
    throng_status status = throng_split_list(text, &list);
    *count = list.count;
    if (!(*values = calloc((size_t)list.count + 1, sizeof **values)))
        status = fail_memory();
    for (int i = 0; status == THRONG_OK && i < list.count; i++)
        if (!throng_parse_number(list.items[i], &(*values)[i]) ||
            (may_be_infinite ? isnan((*values)[i]) : !isfinite((*values)[i])))
            status = fail_input("--%s takes %snumbers between commas, but value %d is '%s'", flag,
                                may_be_infinite ? "" : "finite ", i + 1, list.items[i]);
    free(list.items);
    return status;
}
