/* What a report says of a clustering. */
#include <math.h>
#include <string.h>

#include "../base/text.h"
#include "report.h"

enum { MOST_LISTED = 20, MOST_COLUMNS = 6, CELL_WIDTH = 20 };

static const char *option_of(const ended_search *search, const char *name)
{
    return throng_problem_get(search->problem->handle, name);
}

static bool option_is(const ended_search *search, const char *name, const char *value)
{
    return strcmp(option_of(search, name), value) == 0;
}

static void print_cell(const clustering *rows, int d, int columns, const char *text)
{
    print_padded(text, d + 1 < columns
                           ? (int)fmax(widest(rows->names + d, 1, CELL_WIDTH), width_of(text)) + 2
                           : width_of(text));
}

static void print_cluster_table(const clustering *rows)
{
    const throng_cluster_summary *found = rows->found;
    const int columns = found->dim < MOST_COLUMNS ? found->dim : MOST_COLUMNS;
    printf("\ncluster  size     ");
    for (int d = 0; d < columns; d++)
        print_cell(rows, d, columns, rows->names[d]);
    for (int c = 0; c < found->clusters && c < MOST_LISTED; c++) {
        printf("\n%-8d %-8d ", c + 1, found->sizes[c]);
        for (int d = 0; d < columns; d++) {
            const double centre = found->centres[c * found->dim + d];
            const double spread = found->spreads[c * found->dim + d];
            const double digits =
                spread > 0 ? fmin(fmax(ceil(log10(fabs(centre) / spread)) + 2, 4), 15) : 6;
            print_cell(rows, d, columns,
                       isnan(centre) ? "-"
                                     : format_text("%.*g +- %.3g", (int)digits, centre, spread));
        }
    }
    puts(found->clusters > MOST_LISTED || found->dim > columns ? "\n--json has the rest\n" : "\n");
}

void print_clusters(const ended_search *search)
{
    const clustering *rows = search->clustering;
    const throng_cluster_summary *found = rows->found;
    printf("points       %d, in the columns ", found->rows);
    for (int d = 0; d < found->dim; d++)
        printf("%s%s", d ? ", " : "", rows->names[d]);
    printf("%s%s%s", option_is(search, "metric", "great-circle") ? "; on the globe" : "",
           option_is(search, "standardize", "on") ? "; standardised" : "",
           found->is_rounded ? "; rounded" : "");
    if (found->flag_columns)
        printf("\nflags        %d left out, of two or three values; --keep-units or --standardize "
               "keeps them",
               found->flag_columns);
    printf("\nclusters     %d\nsizes        ", found->clusters);
    for (int c = 0; c < found->clusters && c < MOST_LISTED; c++)
        printf("%s%d", c > 0 ? ", " : "", found->sizes[c]);
    puts(found->clusters > MOST_LISTED ? ", .." : "");
    if (found->noise)
        printf("noise        %d\n", found->noise);
    if (found->incomplete)
        printf("incomplete   %d: %d labelled by the cells that they have, and %d left with 0\n",
               found->incomplete, found->incomplete - found->unlabelled, found->unlabelled);
    for (int i = 0; i < THRONG_RUNNERS_UP && found->runners_up[i].clusters > 0; i++)
        printf("%s%d (%+.3g)", i ? ", " : "runners-up   ", found->runners_up[i].clusters,
               found->runners_up[i].score);
    fputs(found->runners_up[0].clusters > 0 ? "\n" : "", stdout);
    print_cluster_table(rows);
    if (rows->like)
        printf("labels       as in %s\n", rows->like);
    else
        printf("fitness      %s (%s)\n", throng_spell(search->summary->best_value).text,
               option_of(search, "fitness"));
    printf("prepared     in %.3g s on %s\n", rows->seconds, option_of(search, "backend"));
}

static json_t *by_cluster(const throng_cluster_summary *found, const double *values)
{
    json_t *rows = json_array();
    for (int c = 0; c < found->clusters; c++)
        json_array_append_new(rows,
                              numbers_json(values + (size_t)c * (size_t)found->dim, found->dim));
    return rows;
}

void put_clusters(json_t *report, const ended_search *search)
{
    const clustering *rows = search->clustering;
    const throng_cluster_summary *found = rows->found;
    json_t *runners_up = json_array();
    for (int i = 0; i < THRONG_RUNNERS_UP && found->runners_up[i].clusters > 0; i++)
        json_array_append_new(runners_up,
                              json_pack("{siso}", "clusters", found->runners_up[i].clusters,
                                        "score", number_json(found->runners_up[i].score)));
    put(report, "fitness_name", text_json(rows->like ? NULL : option_of(search, "fitness")));
    put(report, "clusters", json_integer(found->clusters));
    put(report, "sizes", integers_json(found->sizes, found->clusters));
    put(report, "centres", by_cluster(found, found->centres));
    put(report, "spreads", by_cluster(found, found->spreads));
    put(report, "runners_up", runners_up);
    put(report, "noise", json_integer(found->noise));
    put(report, "incomplete_rows", json_integer(found->incomplete));
    put(report, "unlabelled_rows", json_integer(found->unlabelled));
    put(report, "columns", texts_json(rows->names, found->dim));
    put(report, "metric", text_json(option_of(search, "metric")));
    put(report, "standardized", json_boolean(option_is(search, "standardize", "on")));
    put(report, "flag_columns", json_integer(found->flag_columns));
    put(report, "rounded", json_boolean(found->is_rounded));
    put(report, "neighbours_backend", text_json(option_of(search, "backend")));
    put(report, "neighbours_seconds", number_json(rows->seconds));
    put(report, "labels", integers_json(found->labels, found->rows));
    if (option_is(search, "membership", "on"))
        put(report, "membership", numbers_json(found->strengths, found->rows));
}
