/* Tables that are long enough for threads to share, against what was written into them. */
#include <math.h>
#include <stdlib.h>

#include <throng/support/spans.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

#include "harness.h"

enum { ROWS = 60000 };

/* A cell as it is written, and as it is read. */
static const char *const notes[][2] = {{"a", "a"},
                                       {"\"b, \"\"c\"\"\"", "b, \"c\""},
                                       {"5\"", "5\""},
                                       {"\"\n\n1,2\r\n\n\"", "\n\n1,2\r\n\n"}};

static const struct {
    const char *separator, *ending;
    int plain_rows; /* before any has line feeds within quotes */
} forms[] = {{",", "\n", ROWS},   {";", "\r\n", ROWS}, {"\t", "\r", ROWS},
             {"   ", "\n", ROWS}, {",", "\n", 0},      {",", "\r\n", ROWS / 2}};

typedef struct written_row {
    int number, note;
    double x;
} written_row;

static throng_table *parsed(throng_text *content)
{
    throng_table *table = NULL;
    char *bytes = throng_close_text(content);
    assert_ok(throng_table_read(write_scratch("t.csv", bytes), THRONG_FILE_LIMIT, &table));
    free(bytes);
    return table;
}

START_TEST(every_cell_is_in_its_place)
{
    unsigned short state[3] = {(unsigned short)_i};
    const char *gap = forms[_i].separator;
    const char *ending = forms[_i].ending;
    written_row *rows = lasting(ROWS, sizeof *rows);
    throng_text content;
    ck_assert(throng_open_text(&content));
    fprintf(content.stream, "i%sx%snote", gap, gap);
    for (int row = 0, number = 2; row < ROWS; row++, number++) {
        for (; erand48(state) < 0.05; number++)
            fprintf(content.stream, "%s%s", ending, erand48(state) < 0.5 ? "" : "#remark");
        const int kinds = COUNT_OF(notes) - (row < forms[_i].plain_rows);
        rows[row] = (written_row){number, (int)(nrand48(state) % kinds), erand48(state) - 0.5};
        fprintf(content.stream, "%s%d%s%.17g%s%s", ending, row, gap, rows[row].x, gap,
                notes[rows[row].note][0]);
    }
    throng_table *table = parsed(&content);
    ck_assert_int_eq(table->rows, ROWS);
    double *values = NULL;
    assert_ok(throng_table_numbers(table, (int[]){1, 0}, 2, &values));
    for (int row = 0; row < ROWS; row++)
        if (values[2 * row] != rows[row].x || values[2 * row + 1] != row ||
            throng_table_row_number(table, row) != rows[row].number ||
            strcmp(throng_table_cell(table, row, 2), notes[rows[row].note][1]) != 0)
            ck_abort_msg("row %d differs", rows[row].number);
    free(values);
    throng_table_free(table);
}
END_TEST

START_TEST(what_comes_late_still_counts_and_the_first_fault_is_named)
{
    throng_text content;
    ck_assert(throng_open_text(&content));
    fputs("name\tx\ty\n", content.stream);
    for (int row = 0; row < ROWS; row++)
        fprintf(content.stream, "a\t%s\t%s\n",
                row == ROWS - 2   ? "0,5"
                : row == ROWS - 1 ? "NA"
                                  : "1",
                row < ROWS / 2 ? "1" : "oops");
    fprintf(content.stream, "Total\t%d\n", ROWS);
    throng_table *table = parsed(&content);
    ck_assert_int_eq(table->summary_rows, 1);
    double *values = NULL;
    throng_date_kind kind = THRONG_DATES;
    assert_ok(throng_table_column(table, 1, &values, &kind));
    ck_assert(kind == THRONG_NO_DATES && values[ROWS - 2] == 0.5 && isnan(values[ROWS - 1]));
    free(values);
    assert_status(throng_table_column(table, 2, &values, &kind), THRONG_ERROR_INPUT,
                  text("row %d, column 3 (y): 'oops'", ROWS / 2 + 2));
    free(values);
    throng_table_free(table);
}
END_TEST

/* Counts its visits, and stops at an item that is negative. */
static int visit(void *subject, int first, int end)
{
    int *items = subject;
    while (first < end && items[first] >= 0)
        items[first++]++;
    return first;
}

START_TEST(spans_do_each_item_once_up_to_the_first_stop)
{
    unsigned short state[3] = {7};
    for (int trial = 0; trial < 500; trial++) {
        int items[300] = {0};
        const int first = (int)(nrand48(state) % 100);
        const int end = first + (int)(nrand48(state) % 200);
        int stop = end;
        for (int i = end - 1; i >= first; i--)
            if (erand48(state) < 0.02)
                items[stop = i] = -1;
        ck_assert_int_eq(throng_share_spans(first, end, 1 + trial % 9, visit, items), stop);
        for (int i = 0; i < COUNT_OF(items); i++)
            if ((i < stop || i >= end) && items[i] != (i >= first && i < end))
                ck_abort_msg("item %d was done %d times", i, items[i]);
    }
}
END_TEST

void add_tests(void)
{
    add_test(every_cell_is_in_its_place, COUNT_OF(forms));
    add_test(what_comes_late_still_counts_and_the_first_fault_is_named, 1);
    add_test(spans_do_each_item_once_up_to_the_first_stop, 1);
}
