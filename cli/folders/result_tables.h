/* Writes the tables of a result folder's runs. */
#ifndef CLI_RESULT_TABLES_H
#define CLI_RESULT_TABLES_H

#include "saved_results.h"

/* runs.csv and trace.csv. */
exit_status save_tables(const char *path, const saved_folder *results);
/* solutions.csv. */
exit_status save_solutions(const char *path, const saved_folder *results);

/* A comma and a CSV cell, which is empty unless the number is finite. */
void write_number_cell(FILE *stream, double number);

#endif
