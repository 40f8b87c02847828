#include "result_tables.h"

#include <math.h>

#include <throng/support/table.h>

#include "../base/files.h"
#include "../base/text.h"
#include "result_format.h"

void write_number_cell(FILE *stream, double number)
{
    fputc(',', stream);
    if (isfinite(number))
        fputs(throng_spell(number).text, stream);
}

/* A suite's rows name their search too, so that the table needs no manifest. */
static void write_search_cells(FILE *stream, const saved_search *search, const saved_run *run)
{
    write_number_cell(stream, absolute_error(search, run->best_value));
    fprintf(stream, ",%d", search->dim);
    const char *const names[] = {search->problem, search->group, search->label};
    for (int i = 0; i < COUNT_OF(names); i++) {
        fputc(',', stream);
        throng_write_label(stream, names[i]);
    }
}

static int most_objectives(const saved_folder *results)
{
    int most = 0;
    for (int i = 0; i < results->search_count; i++)
        most = (int)fmax(most, results->searches[i].objective_count);
    return most;
}

static void write_runs(FILE *stream, const void *subject)
{
    const saved_folder *results = subject;
    const bool is_suite = results->target_count > 0;
    bool is_constrained = false;
    for (int i = 0; i < results->search_count; i++)
        is_constrained |= results->searches[i].is_constrained;
    const bool has_fronts = most_objectives(results) > 0;
    fprintf(stream,
            "search,run,best_value,evaluations,invalid_evaluations,stop_reason,seconds%s%s%s\n",
            is_constrained ? ",violation" : "", has_fronts ? ",igd_plus" : "",
            is_suite ? ",error,dim,problem,group,label" : "");
    for (const saved_run *run = results->runs; run < results->runs + results->run_count; run++) {
        fprintf(stream, "%d,%.0f", run->search + 1, run->number);
        write_number_cell(stream, run->best_value);
        fprintf(stream, ",%.0f,%.0f,%s,%.6g", run->evaluations, run->invalid_evaluations,
                throng_stop_name(run->stop), run->seconds);
        if (is_constrained)
            write_number_cell(stream, run->violation);
        if (has_fronts)
            write_number_cell(stream, run->igd_plus);
        if (is_suite)
            write_search_cells(stream, run->of, run);
        fputc('\n', stream);
    }
}

static void write_trace(FILE *stream, const void *subject)
{
    const saved_folder *results = subject;
    fputs("search,run,evaluations,best_value,seconds\n", stream);
    for (const saved_run *run = results->runs; run < results->runs + results->run_count; run++)
        for (const trace_step *step = run->trace; step < run->trace + run->trace_length; step++)
            fprintf(stream, "%d,%.0f,%.0f,%s,%.6g\n", run->search + 1, run->number,
                    step->evaluations, throng_spell(step->best_value).text, step->seconds);
}

void write_objective_headings(FILE *stream, int columns)
{
    for (int m = 0; m < columns; m++)
        fprintf(stream, ",f%d", m + 1);
    fputc('\n', stream);
}

void write_objective_cells(FILE *stream, const saved_front *front, int row, int columns)
{
    const double *values = front_row(front, row);
    for (int m = 0; m < columns; m++)
        write_number_cell(stream, m < front->objective_count ? values[m] : NAN);
    fputc('\n', stream);
}

static void write_fronts(FILE *stream, const void *subject)
{
    const saved_folder *results = subject;
    const int columns = most_objectives(results);
    fputs("search,run", stream);
    write_objective_headings(stream, columns);
    for (const saved_run *run = results->runs; run < results->runs + results->run_count; run++)
        for (int row = 0; row < run->front.size; row++) {
            fprintf(stream, "%d,%.0f", run->search + 1, run->number);
            write_objective_cells(stream, &run->front, row, columns);
        }
}

exit_status save_tables(const char *path, const saved_folder *results)
{
    TRY(write_in(path, RUNS_FILE, write_runs, results));
    if (most_objectives(results) > 0)
        TRY(write_in(path, FRONTS_FILE, write_fronts, results));
    return write_in(path, TRACE_FILE, write_trace, results);
}

static void write_solutions(FILE *stream, const void *subject)
{
    const saved_folder *results = subject;
    fputs("search,run,variable,value\n", stream);
    for (const saved_run *run = results->runs; run < results->runs + results->run_count; run++) {
        const saved_search *search = run->of;
        for (int d = 0; d < run->solution_length; d++)
            fprintf(stream, "%d,%.0f,%d,%s\n", run->search + 1, run->number, d + 1,
                    throng_spell(run->solution[d] + search->is_permutation).text);
    }
}

exit_status save_solutions(const char *path, const saved_folder *results)
{
    return write_in(path, SOLUTIONS_FILE, write_solutions, results);
}
