/* Sets up a fit from its command line and its table. */
#ifndef CLI_FIT_INPUT_H
#define CLI_FIT_INPUT_H

#include <throng/fit.h>
#include <throng/support/table.h>

#include "../base/files.h"
#include "../base/flags.h"

/* A name that the model may use. */
typedef struct named_column {
    char *name;
    int column;
    bool is_header;
    double *values; /* NULL unless the model does use it */
} named_column;

typedef struct fit_input {
    throng_fit *handle;
    const throng_fit_outline *outline;
    char *equations;
    const char *source_path; /* or NULL */
    double *lower, *upper;   /* by parameter, as are the flags */
    unsigned *flags;

    throng_table *source;
    named_column *names;
    int name_count;

    const char *by;      /* the column's name, or NULL; then so are the next two */
    int *groups;         /* by row */
    const char **labels; /* by group, in the order of their first rows */
    int group_count;
} fit_input;

/* Call free_fit_input whatever the outcome. */
exit_status read_fit_input(throng_context *context, const arguments *args, fit_input *fit);
void free_fit_input(fit_input *fit);

/* Input `index` of the outline, by row. */
const double *input_values(const fit_input *fit, int index);

#endif
