/* The readers of what users write: tables, solutions, instances, sources and folders of a suite. */
#include <stdlib.h>

#include <throng/support/table.h>

#include "../../cli/fits/fit_input.h"
#include "../../cli/plots/map.h"
#include "../../cli/problems/problem.h"
#include "../../cli/suites/suite_plan.h"
#include "bundle.h"
#include "words.h"

static exit_status read_problem(throng_context *context, const arguments *args)
{
    problem_input problem;
    return read_problem_input(context, args, &problem);
}

static exit_status plan(throng_context *context, const arguments *args)
{
    suite_plan planned;
    return plan_suite(context, args, &planned);
}

static exit_status read_a_fit(throng_context *context, const arguments *args)
{
    fit_input fit;
    return read_fit_input(context, args, &fit);
}

static void read_as_points(const char *path, const char *columns)
{
    throng_table *points;
    double *values = NULL;
    if (throng_table_read(path, THRONG_FILE_LIMIT, &points) == THRONG_OK &&
        throng_table_choose(points, columns) == THRONG_OK)
        throng_table_points(points, &values);
    free(values);
    throng_table_free(points);
    point_map map;
    read_cluster_map(path, path, columns, &map);
    release_pool();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {
        "table.csv", "flows.csv",      "distances.csv", "today.csv", "a.dat",       "a.sln", "my.c",
        "my.h",      "best-known.csv", "a.tsp",         "a.tour",    "windows.txt", "a.xyz", NULL};
    static const char *const uses[][2] = {
        {"table.csv", "solve sphere --solution table.csv"},
        {"table.csv", "solve sphere --variable a=0:9 --variable b=1:9 --starts table.csv"},
        {"my.c", "solve my.c --dim 2 --data t=table.csv"},
        {"flows.csv", "solve flows.csv --distances distances.csv --solution today.csv"},
        {"a.dat", "solve a.dat --solution a.sln"},
        {"a.xyz", "solve lj --solution a.xyz"},
        {"a.tsp", "solve a.tsp --solution a.tour"},
        {"table.csv", "solve table.csv --from 2 --deadlines fixed --solution today.csv"},
        {"windows.txt", "solve windows.txt --deadlines fixed --probability 1 --penalty 1"}};
    unpack_bundle(data, size, names);
    for (int i = 0; i < COUNT_OF(uses); i++)
        if (has_file(uses[i][0]))
            with_command_line(uses[i][1], read_problem);
    if (has_file("table.csv")) {
        read_as_points("table.csv", NULL);
        read_as_points("table.csv", "b,1");
        with_command_line("fit table.csv --model b=k*x --param k=0:1 --column x=1 --by label",
                          read_a_fit);
    }
    if (has_file("best-known.csv"))
        with_command_line("bench . --backend cpu", plan);
    return 0;
}
