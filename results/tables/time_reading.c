/* Prints the seconds that it takes to read a table, and its columns from a given one on. */
#include <stdlib.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/table.h>

static throng_status read_columns(const throng_table *table, int column)
{
    if (column == table->columns)
        return THRONG_OK;
    double *values = NULL;
    throng_date_kind kind = THRONG_NO_DATES;
    throng_status status = throng_table_column(table, column, &values, &kind);
    if (status == THRONG_OK)
        status = read_columns(table, column + 1); /* all are held at once, as a data frame's are */
    free(values);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    const double began = throng_seconds();
    throng_table *table = NULL;
    throng_status status = throng_table_read(argv[1], THRONG_FILE_LIMIT, &table);
    if (status == THRONG_OK)
        status = read_columns(table, (int)strtol(argv[2], NULL, 10));
    printf("{\"seconds\": %g}\n", throng_seconds() - began);
    throng_table_free(table);
    if (status != THRONG_OK)
        fprintf(stderr, "%s\n", throng_last_error());
    return status != THRONG_OK;
}
