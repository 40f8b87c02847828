/* A C caller gets from the same files what the command gets, whatever its locale. */
#include <stdlib.h>
#include <unistd.h>

#include <throng/support/table.h>

#include "command.h"
#include "foreign_locale.h"

static throng_context *context;

/* Names with an I in either case, for the foreign locale to get wrong. */
static void write_inputs(void)
{
    write_scratch("cities.csv", "CITY;X;Y\nIzmir;0;0\nLille;1,5;0\nNice;1,5;2\nRiga;0;2\n");
    write_scratch("globe.tsv", "LONGITUDE (deg)\tLATITUDE\n0\t0\n90\t0\n");
    write_scratch("roads.txt", ",A,B,C\nA,0,1.5,20\nB,300,0,4\nC,0.25,600,0\n");
    write_scratch("due.csv", "x,y,PROBABILITY,DEADLINE\n0,0,,\n1.5,0,1,1\n1.5,2,1,\n");
    write_scratch("windows.tw", "# stops\n3\n0 1.5 9\n9 0 2\n4 9 0\n0 99\n1 2\n0 3\n");
    write_scratch("a.tsp", "dimension: 3\nedge_weight_type: euc_2d\nnode_coord_section\n"
                           "1 0 0\n2 3.0 0\n3 3.0 4\n");
    write_scratch("flows.csv", ",Mill,Saw\nMill,0,1.5\nSaw,2,0\n");
    write_scratch("metres.csv", ",In,Out\nIn,0,10\nOut,100,0\n");
    write_scratch("a.dat", "2\n0 1.5\n2 0\n0 10\n100 0\n");
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    assert_ok(throng_context_create(&context));
}

static const struct {
    const char *path, *options[6], *list;
    double value; /* by hand */
} cases[] = {
    {"cities.csv", {NULL}, "nice,RIGA,izmir,LILLE", 7},
    {"cities.csv", {"from=izmir", "to=RIGA", "metric=manhattan"}, "1,3,2,4", 9},
    {"cities.csv", {"open", "columns=y,x"}, "2,1,4,3", 5},
    {"globe.tsv", {NULL}, "1,2", 6371.0088 * 3.14159265358979},
    {"roads.txt", {"metric=MATRIX"}, "A,B,C", 5.75},
    {"due.csv", {"deadlines=PROPORTIONAL", "penalty=0.5"}, "1,2,3", 6.25},
    {"windows.tw", {"deadlines=FIXED", "probability=1", "penalty=10.5,100"}, "1,2,3", 107.5},
    {"windows.tw",
     {"deadlines=fixed", "probability=1", "penalty=10.5", "window=EARLIEST"},
     "1,2,3",
     28.5},
    {"a.tsp", {"from=2"}, "1,2,3", 12},
    {"flows.csv", {"distances=metres.csv"}, "out,in", 170},
    {"a.dat", {NULL}, "1,2", 215},
};

static double score(throng_problem *problem, const double *point)
{
    throng_solver *solver = NULL;
    const throng_score *scored = NULL;
    assert_ok(throng_solver_create(problem, NULL, &solver));
    assert_ok(throng_solver_score(solver, point, &scored));
    const double value = scored->value;
    throng_solver_free(solver);
    return value;
}

/* Each file that the command saved reads as its best point, and is what C writes. */
static void assert_same_files(throng_problem *problem, const json_t *report)
{
    const int dim = throng_problem_dim(problem);
    const int base = throng_problem_space(problem) == THRONG_PERMUTATIONS;
    double *best = lasting((size_t)dim, sizeof *best);
    double *point = lasting((size_t)dim, sizeof *point);
    for (int d = 0; d < dim; d++)
        best[d] =
            json_number_value(json_array_get(json_object_get(report, "best_solution"), d)) - base;
    assert_ok(throng_problem_write_point(problem, "point.csv", best));
    ck_assert_str_eq(read_whole("point.csv"), read_whole("saved/solution.csv"));
    assert_ok(throng_problem_read_solution(problem, "point.csv", point));
    ck_assert_mem_eq(point, best, (size_t)dim * sizeof *best);
    const char *const *name = throng_problem_solution_files(problem);
    ck_assert_ptr_nonnull(*name);
    for (; *name; name++) {
        assert_ok(
            throng_problem_write_solution(problem, *name, best, number_at(report, "best_value")));
        ck_assert_str_eq(read_whole(*name), read_whole(text("saved/%s", *name)));
        assert_ok(throng_problem_read_solution(problem, *name, point));
        ck_assert_mem_eq(point, best, (size_t)dim * sizeof *best);
    }
}

START_TEST(problems_and_solutions_are_the_commands)
{
    const int index = _i / 2;
    write_inputs();
    const char *words = cases[index].path;
    for (const char *const *option = cases[index].options; *option; option++)
        words = text("%s --%s", words, *option);
    const double shown =
        number_at(throng_json(text("eval %s --at %s", words, cases[index].list)), "value");
    const json_t *report = throng_json(text("solve %s --evals 20 --out saved", words));
    if (_i % 2)
        enter_foreign_locale();

    throng_problem *problem = NULL;
    double point[4];
    assert_ok(throng_problem_load_with(context, cases[index].path, cases[index].options, &problem));
    assert_ok(throng_problem_parse_solution(problem, cases[index].list, point));
    ck_assert_double_eq(score(problem, point), shown);
    ck_assert_double_eq_tol(shown, cases[index].value, 1e-8);
    assert_same_files(problem, report);
    throng_problem_free(problem);
}
END_TEST

START_TEST(atoms_are_the_commands)
{
    write_inputs();
    const json_t *report = throng_json("solve lj:3 --evals 200 --out saved");
    write_scratch("rows.csv", "0;0;0\n1,5;0;0\n0;2,5;0\n");
    write_scratch("two.xyz", "2\n\nAr 0 0 0\nAr 1 0 0\n");
    enter_foreign_locale();
    throng_problem *problem = NULL;
    double point[9];
    assert_ok(throng_problem_create_named(context, "lj:3", 0, &problem));
    assert_same_files(problem, report);
    assert_ok(throng_problem_read_solution(problem, "rows.csv", point));
    ck_assert(point[3] == 1.5 && point[7] == 2.5);
    assert_status(throng_problem_read_solution(problem, "two.xyz", point), THRONG_ERROR_INPUT,
                  "has 2 atoms, but the problem has 3");
    throng_problem_free(problem);
}
END_TEST

START_TEST(a_clustering_is_the_commands)
{
    write_scratch("points.csv", read_whole("examples/points.csv"));
    write_inputs();
    throng_output("cluster points.csv --noise --max-clusters 2 --output theirs.tsv");
    enter_foreign_locale();
    const char *const options[] = {"family=clusters", "NOISE", "max_clusters=2", NULL};
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    assert_ok(throng_problem_load_with(context, "points.csv", options, &problem));
    ck_assert_int_eq(throng_problem_table(problem)->dim, 2);
    assert_ok(throng_solver_create(problem, NULL, &solver));
    assert_ok(throng_solver_run(solver));
    assert_ok(throng_problem_write_solution(problem, "ours.tsv",
                                            throng_solver_result(solver)->best_point, 0));
    ck_assert(strcmp(read_whole("ours.tsv"), read_whole("theirs.tsv")) == 0);
    throng_solver_free(solver);
    throng_problem_free(problem);
}
END_TEST

START_TEST(a_pipe_is_read_once_and_copied)
{
    write_inputs();
    in_scratch(text("cat cities.csv | %s solve /dev/stdin --metric euclidean --out saved",
                    build_path("bin/throng")));
    ck_assert_str_eq(read_whole("saved/instance"), read_whole("cities.csv"));
}
END_TEST

static const struct {
    const char *path, *options[3], *message;
} faults[] = {
    {"cities.csv", {"metrc=matrix"}, "has the option 'metrc'"},
    {"cities.csv", {"open", "OPEN=off"}, "--open is given twice"},
    {"cities.csv", {"open=no"}, "takes on or off"},
    {"cities.csv", {"noise"}, "--noise is for clusterings"},
    {"cities.csv", {"family=sphere"}, "sphere reads no files"},
    {"cities.csv", {"family=ptspd"}, "--deadlines takes"},
    {"a.dat", {"open"}, "--open is for tours; a.dat would not use it"},
    {"a.dat", {"distances=metres.csv"}, "goes with a table of flows"},
    {"a.tsp", {"deadlines=fixed"}, "--deadlines is for a table"},
    {"a.tsp", {"due=3"}, "no effect without --deadlines"},
    {"windows.tw", {NULL}, "needs --deadlines"},
    {"flows.csv", {"distances=absent.csv"}, "cannot read 'absent.csv'"},
};

START_TEST(a_fault_leaves_no_problem)
{
    write_inputs();
    throng_problem *problem = NULL;
    assert_status(throng_problem_load_with(context, faults[_i].path, faults[_i].options, &problem),
                  THRONG_ERROR_INPUT, faults[_i].message);
    ck_assert_ptr_null(problem);
}
END_TEST

START_TEST(a_solution_that_cannot_be_written_is_reported)
{
    write_inputs();
    throng_problem *problem = NULL;
    assert_ok(throng_problem_load(context, "a.dat", &problem));
    assert_status(throng_problem_write_solution(problem, "/dev/full", (double[]){0, 1}, 0),
                  THRONG_ERROR_FILE, "No space");
    assert_status(throng_problem_write_solution(problem, "a.sln", (double[]){0, 2}, 0),
                  THRONG_ERROR_INPUT, "from 0 to 1");
    throng_problem_free(problem);
}
END_TEST

void add_tests(void)
{
    add_test(problems_and_solutions_are_the_commands, 2 * COUNT_OF(cases));
    add_test(atoms_are_the_commands, 1);
    add_test(a_clustering_is_the_commands, 1);
    add_test(a_pipe_is_read_once_and_copied, 1);
    add_test(a_fault_leaves_no_problem, COUNT_OF(faults));
    add_test(a_solution_that_cannot_be_written_is_reported, 1);
}
