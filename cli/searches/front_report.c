/* The parts of a search's report that several objectives have, and their front as a table. */
#include <math.h>

#include <throng/support/table.h>

#include "../base/text.h"
#include "../problems/variables.h"
#include "report.h"

static const double *point_at(const problem_input *problem, const throng_result *result, int row)
{
    return result->front_points + (size_t)row * (size_t)problem->dim;
}

const double *values_at(const throng_result *result, int row)
{
    return result->front_values + (size_t)row * (size_t)result->objective_count;
}

/* NaN unless the true front's is known. */
static double hypervolume_ratio(const problem_input *problem, const throng_result *result)
{
    return result->best_value / throng_problem_optimum(problem->handle);
}

/* ---- Text ---- */

/* A point of the front that the report shows. */
typedef struct landmark {
    const char *title;
    int row;
} landmark;

/* The best point of each objective, and then the knee. */
static landmark *find_landmarks(const throng_problem *handle, const throng_result *result)
{
    landmark *marks = allocate((size_t)result->objective_count + 1, sizeof *marks);
    for (int m = 0; m < result->objective_count; m++) {
        const double sign = throng_problem_maximizes_objective(handle, m) ? -1 : 1;
        marks[m].title = format_text("%s %s", sign < 0 ? "most" : "least",
                                     throng_problem_objective_name(handle, m));
        for (int row = 1; row < result->front_size; row++)
            if (sign * values_at(result, row)[m] < sign * values_at(result, marks[m].row)[m])
                marks[m].row = row;
    }
    marks[result->objective_count] = (landmark){"knee", result->knee};
    return marks;
}

/* A whole number keeps all its digits, and -0 loses its sign. */
static void print_figure(int width, double figure)
{
    printf("%*.*g", width, figure == rint(figure) && fabs(figure) < 1e11 ? 11 : 6, figure + 0.0);
}

static int column_width(const landmark *mark)
{
    return 2 + widest(&mark->title, 1, width_of("-1.23457e-10"));
}

static void print_points(const ended_search *search, const landmark *marks)
{
    const problem_input *problem = search->problem;
    for (int i = 0; i <= search->summary->objective_count; i++) {
        print_padded(marks[i].title, 12);
        const double *point = point_at(problem, search->summary, marks[i].row);
        for (int d = 0; d < problem->dim; d++) {
            putchar(d ? ',' : ' ');
            print_figure(0, shown_coordinate(problem, point[d]));
        }
        putchar('\n');
    }
}

/* A column for each landmark, and a row for each objective and the first `variables`. */
static void print_table(const ended_search *search, const landmark *marks, int variables)
{
    const problem_input *problem = search->problem;
    const throng_result *result = search->summary;
    const int objectives = result->objective_count;
    const char **names = allocate((size_t)objectives + (size_t)variables, sizeof *names);
    for (int i = 0; i < objectives + variables; i++)
        names[i] = i < objectives ? throng_problem_objective_name(problem->handle, i)
                                  : variable_name(problem, i - objectives);
    const int name_width = widest(names, objectives + variables, 0);
    printf("%*s", 13 + name_width, "");
    for (const landmark *mark = marks; mark <= marks + objectives; mark++)
        printf("%*s%s", column_width(mark) - width_of(mark->title), "", mark->title);
    for (int i = 0; i < objectives + variables; i++) {
        printf("\n%-13s", i == 0 ? "objectives" : i == objectives ? "variables" : "");
        print_padded(names[i], name_width);
        for (const landmark *mark = marks; mark <= marks + objectives; mark++)
            print_figure(column_width(mark),
                         i < objectives ? values_at(result, mark->row)[i]
                                        : point_at(problem, result, mark->row)[i - objectives]);
    }
    putchar('\n');
}

void print_front(const ended_search *search)
{
    enum { MOST_UNNAMED_ROWS = 12 };
    const problem_input *problem = search->problem;
    const throng_result *result = search->summary;
    const landmark *marks = find_landmarks(problem->handle, result);
    const bool has_rows =
        !problem->is_permutation && (has_names(problem) || problem->dim <= MOST_UNNAMED_ROWS);
    if (!has_rows)
        print_points(search, marks);
    print_table(search, marks, has_rows ? problem->dim : 0);
    printf("front        %d %spoint%s\nhypervolume  %.6g", result->front_size,
           result->constraint_count > 0 ? "feasible " : "", result->front_size > 1 ? "s" : "",
           result->best_value);
    if (!isnan(hypervolume_ratio(problem, result)))
        printf(", or %.4f of the true front's", hypervolume_ratio(problem, result));
    else if (!problem->ideal.count && isnan(result->igd_plus))
        fputs(", on this front's own scale; --ideal and --nadir fix one", stdout);
    putchar('\n');
    if (!isnan(result->igd_plus))
        printf("IGD+         %.4g\n", result->igd_plus);
}

/* ---- JSON ---- */

static json_t *member_json(const problem_input *problem, const throng_result *result, int row)
{
    return json_pack("{soso}", "solution", point_json(problem, point_at(problem, result, row)),
                     "values", numbers_json(values_at(result, row), result->objective_count));
}

void put_front(json_t *run, const problem_input *problem, const throng_result *result)
{
    json_t *front = json_array();
    for (int row = 0; row < result->front_size; row++)
        json_array_append_new(front, member_json(problem, result, row));
    put(run, "front", front);
    put(run, "knee", result->front_size ? member_json(problem, result, result->knee) : json_null());
    if (result->front_size == 0)
        put(run, "least_violating", point_json(problem, result->best_point));
    put(run, "hypervolume", number_json(result->best_value));
    if (!isnan(throng_problem_optimum(problem->handle)))
        put(run, "hypervolume_ratio", number_json(hypervolume_ratio(problem, result)));
    if (!isnan(result->igd_plus))
        put(run, "igd_plus", number_json(result->igd_plus));
}

/* ---- CSV ---- */

/* The variables come first, so --starts finds them even if an objective has the name of one. */
void write_front(FILE *stream, const void *subject)
{
    const ended_search *search = subject;
    const problem_input *problem = search->problem;
    const throng_result *result = search->summary;
    const int dim = problem->dim;
    const int columns = dim + result->objective_count;
    for (int i = 0; i < columns; i++) {
        throng_write_label(stream, i < dim
                                       ? variable_name(problem, i)
                                       : throng_problem_objective_name(problem->handle, i - dim));
        fputc(i + 1 < columns ? ',' : '\n', stream);
    }
    for (int row = 0; row < result->front_size; row++)
        for (int i = 0; i < columns; i++) {
            const double cell = i < dim
                                    ? shown_coordinate(problem, point_at(problem, result, row)[i])
                                    : values_at(result, row)[i - dim];
            fprintf(stream, "%s%c", throng_spell(cell).text, i + 1 < columns ? ',' : '\n');
        }
}
