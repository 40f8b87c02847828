/* Writes the tables of a result folder's runs. */
#ifndef CLI_RESULT_TABLES_H
#define CLI_RESULT_TABLES_H

#include "saved_results.h"

/* runs.csv and trace.csv, and with several objectives fronts.csv. */
exit_status save_tables(const char *path, const saved_folder *results);
/* solutions.csv. */
exit_status save_solutions(const char *path, const saved_folder *results);

/* A comma and a CSV cell, which is empty unless the number is finite. */
void write_number_cell(FILE *stream, double number);
/* These end a row with so many columns: f1, f2 and so on. */
void write_objective_headings(FILE *stream, int columns);
void write_objective_cells(FILE *stream, const saved_front *front, int row, int columns);

#endif
