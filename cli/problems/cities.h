/* The cities of a tour, as a table or a time-window file gives them. See docs/routing.md. */
#ifndef CLI_CITIES_H
#define CLI_CITIES_H

#include <throng/support/table.h>

#include "../base/files.h"
#include "../base/flags.h"

typedef enum customer_term { PROBABILITY, DEADLINE, PENALTY, TERM_COUNT } customer_term;

typedef struct city_list {
    int count, columns;
    double *rows; /* coordinates, or distances */
    const char *metric;
    throng_labels labels;
    double *terms[TERM_COUNT]; /* one per city, NaN where empty; or NULL */
    char *reading;             /* the metric and the columns, in words; or NULL */
} city_list;

/* Call free_cities whatever the outcome. */
exit_status read_city_table(const arguments *args, const char *path, const throng_file *content,
                            city_list *cities);
void free_cities(city_list *cities);

/* Such a file begins with one number on a line of its own. */
bool has_time_windows(const throng_file *content);
exit_status read_time_windows(const arguments *args, const char *path, const throng_file *content,
                              city_list *cities);

#endif
