/* Tours from the command line: tables, ends, .tour files, deadlines, folders and plots. */
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "command.h"

#define SHARED_INSTANCES "../shared/data/tsplib"
#define SHARED_WINDOWS "../shared/data/tsptw"

/* A rectangle of 3 by 4, with its corners out of order. */
#define CORNERS "name,x,y\nAsh,0,0\nElm,3,4\n=Oak,3,0\nOld yew,0,4\n"
#define TSPLIB                                                                                     \
    "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 3 0\n4 0 4\n"

static double best_of(const char *arguments)
{
    return number_at(throng_json(text("solve %s --evals 200", arguments)), "best_value");
}

static double value_of(const char *arguments)
{
    return number_at(throng_json(text("eval %s", arguments)), "value");
}

static const char *const tables[][2] = {
    {CORNERS, ""},
    {"0 0\n3 4\n3 0\n0 4\n", ""},
    {"1,0,0\n2,3,4\n3,3,0\n4,0,4\n", ""},
    {"Ash,0,0\nElm,3,4\nOak,3,0\nYew,0,4\n", ""},
    {"Our trees\r\n\r\nID;Y;height;X\r\n7;0,0;20;0\r\n8;4;31;3\r\n\r\n9;0;7;3,0\r\n5;4;1;0\r\n",
     ""},
    {"tree,east,north\nAsh,0,0\nElm,3,4\nOak,3,0\nYew,0,4\n", ""},
    {"age,east,north,deadline\n9,0,0,1\n8,3,4,1\n1,3,0,1\n2,0,4,1\n", "--columns east,north"},
    {",A,B,C,D\nA,0,5,3,4\nB,,0,4,3\nC,,,0,5\nD,,,,0\n", "--metric matrix"}};

START_TEST(tables_as_people_save_them_give_the_same_tour)
{
    write_scratch("c.csv", tables[_i][0]);
    ck_assert_double_eq(best_of(text("c.csv %s", tables[_i][1])), 14);
}
END_TEST

START_TEST(ids_are_never_taken_for_rows)
{
    write_scratch("c.csv", "id,x,y\n3,0,0\n1,3,0\n4,3,4\n2,0,4\n");
    assert_refused("eval c.csv --at 3,1,4,2", "own numbers, or their rows");
    write_scratch("ids.csv", "id\n3\n1\n4\n2\n");
    ck_assert_double_eq(value_of("c.csv --solution ids.csv"), 14);
    throng_output("solve c.csv --from 1 --evals 50 --out r");
    ck_assert_double_eq(value_of("c.csv --solution r/route.csv"), 14);
    ck_assert_double_eq(value_of("c.csv --solution r/solution.csv"), 14);
}
END_TEST

START_TEST(degrees_are_known_by_their_names)
{
    write_scratch("xy.csv", "x,y\n0,60\n180,60\n");
    ck_assert_double_eq_tol(best_of("xy.csv --open --metric great-circle"), 6671.705, 1e-3);
    write_scratch("units.csv", "Lon (deg),LAT [deg]\n0,60\n180,60\n");
    assert_contains(throng_output("solve units.csv"),
                    "great-circle, from the columns LAT [deg], Lon");
    write_scratch("c.csv", "Longitude,Latitude\n100,0\n100,90\n");
    ck_assert_double_eq_tol(best_of("c.csv --open"), 10007.557, 1e-3);
    ck_assert_double_eq_tol(best_of("c.csv --open --columns longitude,latitude"), 10007.557, 1e-3);
    ck_assert_double_eq(best_of("c.csv --open --metric euclidean"), 90);
}
END_TEST

static const char *const ends[][3] = {
    {"--from elm", "Elm > ", "14"},
    {"--from Elm --to Elm", " > Elm\n", "14"},
    {"--open", " > ", "10"},
    {"--open --from 4", "Old yew > Elm > =Oak > Ash\n", "10"},
    {"--to ash", "Old yew > Elm > =Oak > Ash\n", "10"},
    {"--from Ash --to Elm", "Ash > =Oak > Old yew > Elm\n", "11"}};

START_TEST(ends_are_kept)
{
    write_scratch("c.csv", CORNERS);
    const char *report =
        throng_output(text("solve c.csv %s --backend %s", ends[_i][0], test_backend()));
    assert_contains(report, ends[_i][1]);
    assert_contains(report, text("best value   %s\n", ends[_i][2]));
}
END_TEST

static const char *const solutions[][2] = {
    {"a.tour",
     "NAME : a\nCOMMENT : 7\nTYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n2\n3\n4\n1\n-1\nEOF\n"},
    {"a.tour", "tour_section\r\n1 2\r\n3 4 -1 -1"},
    {"a.tour", "1 2 3 4"},
    {"a.csv", "1,2,3,4,1"},
    {"a.csv", "My round\n\ncity\nash\nElm\n'=Oak\nold yew\n"}};

START_TEST(a_tour_is_read_in_any_form)
{
    write_scratch("c.csv", CORNERS);
    write_scratch(solutions[_i][0], solutions[_i][1]);
    ck_assert_double_eq(value_of(text("c.csv --solution %s", solutions[_i][0])), 18);
}
END_TEST

START_TEST(a_folder_holds_the_tour_and_draws_it)
{
    write_scratch("c.csv", CORNERS);
    const char *problem = _i ? "c.csv --from Ash --to Elm" : "c.csv";
    const json_t *result = throng_json(text("solve %s --evals 100 --out r", problem));
    ck_assert_str_eq(text_at(result, "algorithm"), "mmas");
    ck_assert_str_eq(json_string_value(json_array_get(json_object_get(result, "route"), 0)), "Ash");
    static const char *const files[] = {"solution.tour", "solution.csv", "route.csv"};
    for (int i = 0; i < COUNT_OF(files); i++)
        ck_assert_double_eq(value_of(text("%s --solution r/%s", problem, files[i])), _i ? 11 : 14);
    assert_contains(read_whole(scratch_path("r/route.csv")), "3,\"'=Oak\",3,0\n");
    ck_assert_str_eq(read_whole(scratch_path("r/instance.csv")), CORNERS);
    ck_assert_str_eq(throng_output("plot r"), "r/tour.png\n");
    assert_contains(read_whole(scratch_path("r/tour.png.gp")),
                    _i ? "\n0 4\n3 4\nEND" : "\n0 0\nEND");
    ck_assert_str_eq(throng_output("plot c.csv --solution r/solution.tour"),
                     "r/solution.tour.png\n");
    ck_assert_double_eq(number_at(throng_json("resume r --evals 300"), "evaluations"), 300);
}
END_TEST

/* Ash to Elm takes 5, so Elm is 1 late in half of the scenarios, which also drive 10. */
#define CUSTOMER "name,x,y,probability,deadline,penalty\nAsh,0,0,,,\nElm,3,4,0.5,4,6\n"
#define WINDOWS "# by hand\n2\n0 5\n5 0\n0 99\n2 4\n# end\n"

static const struct {
    const char *arguments;
    double expected;
} costs[] = {{"c.csv --deadlines fixed", 8},
             {"m.csv --metric matrix --deadlines fixed --due 4 --penalty 6 --probability 0.5", 8},
             {"c.csv --deadlines proportional --penalty 3 --probability 0.25", 3.25},
             {"c.csv --deadlines fixed --from Elm --probability 1", 10},
             {"w.txt --deadlines proportional --probability 0.5 --penalty 2", 6},
             {"w.txt --deadlines proportional --probability 0.5 --penalty 2 --window earliest", 8}};

START_TEST(deadlines_come_from_tables_flags_and_windows)
{
    write_scratch("c.csv", CUSTOMER);
    write_scratch("m.csv", "0,5\n5,0\n");
    write_scratch("w.txt", WINDOWS);
    const json_t *result = throng_json(text("solve %s --evals 20 --out r", costs[_i].arguments));
    const double value = number_at(result, "best_value");
    ck_assert_double_eq_tol(value, costs[_i].expected,
                            4 * number_at(result, "standard_error") + 1e-9);
    ck_assert_double_eq(number_at(result, "search_value"), costs[_i].expected);
    ck_assert_double_eq(value_of(text("%s --solution r/solution.tour", costs[_i].arguments)),
                        value);
}
END_TEST

static const char *const refusals[][2] = {
    {"solve c.csv --from Fir", "there is no city 'Fir'"},
    {"solve c.csv --open --from 1 --to 1", "cannot end where it began"},
    {"solve c.csv --pin 1=2", "--from and --to"},
    {"solve c.csv --maximize", "cannot be maximised"},
    {"solve c.csv --metric crow", "there is no metric 'crow'"},
    {"solve c.csv --penalty 5", "no effect without --deadlines"},
    {"solve c.csv --deadlines fixed --probability 1 --penalty 1", "a column deadline"},
    {"solve twins.csv --from A", "several cities are called 'A'"},
    {"solve wide.csv", "which columns of wide.csv"},
    {"solve nodes.csv", "which columns of nodes.csv"},
    {"solve a.tsp --metric manhattan", "says all that itself"},
    {"solve sphere --open", "--open is for tours"},
    {"solve d.csv", "has deadlines"},
    {"solve d.csv --deadlines late", "fixed, or proportional"},
    {"solve d.csv --deadlines fixed --open", "returns to its depot"},
    {"solve d.csv --deadlines fixed --probability 1,1", "there are 1 customers"},
    {"solve d.csv --deadlines fixed --probability 90", "from 0 to 1"},
    {"solve w.txt", "needs --deadlines"},
    {"solve w.txt --deadlines fixed --penalty 1", "--probability"},
    {"solve short.txt --deadlines fixed", "line 3: the file ends"},
    {"eval c.csv --at 1,2,3", "leaves out city Old yew"},
    {"eval c.csv --at 1,2,2,4", "visits city Elm more than once"},
    {"eval c.csv --at 1,2,3,4 --to Ash", "must end with city 1"},
    {"eval a.tsp --solution zero.tour", "line 2: '0' is not one of the cities"},
    {"eval a.tsp --solution five.tour", "a tour of 5 cities"},
    {"eval a.tsp --solution two.tour", "follows the end of the tour"},
    {"plot a.tsp", "--solution FILE"}};

START_TEST(mistakes_are_named)
{
    write_scratch("c.csv", CORNERS);
    write_scratch("a.tsp", TSPLIB);
    write_scratch("d.csv", CUSTOMER);
    write_scratch("w.txt", WINDOWS);
    write_scratch("short.txt", "2\n0 5\n5 0\n");
    write_scratch("twins.csv", "name,x,y\nA,0,0\nA,1,1\n");
    write_scratch("wide.csv", "tree,a,b,c\nAsh,5,1,2\nElm,3,4,5\n");
    write_scratch("nodes.csv", "node,east,north\n101,0,0\n205,1,0\n");
    write_scratch("zero.tour", "TOUR_SECTION\n0 1 2 3\n");
    write_scratch("five.tour", "DIMENSION: 5\n");
    write_scratch("two.tour", "TOUR_SECTION 1 2 3 4 -1 4 3 2 1 -1");
    assert_refused(refusals[_i][0], refusals[_i][1]);
}
END_TEST

/* ---- Reference data ---- */

static double best_known(const char *folder, const char *name)
{
    const char *row = strstr(read_whole(text("%s/best-known.csv", folder)), text("\n%s,", name));
    ck_assert_ptr_nonnull(row);
    return strtod(strchr(strchr(row, ',') + 1, ',') + 1, NULL);
}

/* Calls `check` with each file's path and name, both without the ending. */
static void for_each_file(const char *folder, const char *ending,
                          void (*check)(const char *stem, const char *name))
{
    char *absolute = realpath(folder, NULL);
    glob_t found;
    ck_assert_int_eq(glob(text("%s/*%s", absolute, ending), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        const char *stem = text("%.*s", (int)(strlen(path) - strlen(ending)), path);
        check(stem, basename(stem));
    }
    globfree(&found);
    free(absolute);
}

static void check_optimal_tour(const char *stem, const char *name)
{
    ck_assert_double_eq(value_of(text("%s.tsp --solution %s.opt.tour", stem, stem)),
                        best_known(SHARED_INSTANCES, name));
}

static void check_search(const char *stem, const char *name)
{
    const char *path = text("%s.%s", stem, access(text("%s.tsp", stem), F_OK) ? "atsp" : "tsp");
    if (strcmp(name, "linhp318") == 0) {
        assert_refused(text("solve %s", path), "'FIXED_EDGES_SECTION'");
        return;
    }
    const double optimum = best_known(SHARED_INSTANCES, name);
    const double found = best_of(text("%s --backend cpu", path));
    ck_assert_msg(found >= optimum && found < 1.12 * optimum, "%s: %g", name, found);
}

/* With everyone present and no waiting, a tour that meets its windows is never late. */
static void check_window_tour(const char *stem, const char *name)
{
    ck_assert_double_eq(value_of(text("%s.txt --solution %s.tour --deadlines fixed --probability 1 "
                                      "--penalty 1000",
                                      stem, stem)),
                        best_known(SHARED_WINDOWS, name));
}

START_TEST(each_optimal_tour_scores_its_optimum)
{
    for_each_file(SHARED_INSTANCES, ".opt.tour", check_optimal_tour);
}
END_TEST

START_TEST(no_tour_beats_an_optimum)
{
    for_each_file(SHARED_INSTANCES, _i ? ".atsp" : ".tsp", check_search);
}
END_TEST

START_TEST(each_tour_with_windows_scores_its_travel_time)
{
    for_each_file(SHARED_WINDOWS, ".tour", check_window_tour);
}
END_TEST

START_TEST(a_tour_is_drawn_whatever_its_deadlines)
{
    write_scratch("d.csv", "x,y,deadline\n0,0,9\n0,1,9\n1,1,9\n");
    write_scratch("order.csv", "1,3,2\n");
    assert_contains(throng_output("plot d.csv --solution order.csv --output d.svg"), "d.svg");
    write_scratch("w.txt", "3\n0 1 1\n1 0 1\n1 1 0\n0 9\n0 9\n0 9\n");
    assert_refused("plot w.txt --solution order.csv", "no coordinates");
}
END_TEST

void add_tests(void)
{
    add_test(a_tour_is_drawn_whatever_its_deadlines, 1);
    add_test(tables_as_people_save_them_give_the_same_tour, COUNT_OF(tables));
    add_test(ids_are_never_taken_for_rows, 1);
    add_test(degrees_are_known_by_their_names, 1);
    add_backend_test(ends_are_kept, COUNT_OF(ends));
    add_test(a_tour_is_read_in_any_form, COUNT_OF(solutions));
    add_test(a_folder_holds_the_tour_and_draws_it, 2);
    add_test(deadlines_come_from_tables_flags_and_windows, COUNT_OF(costs));
    add_test(mistakes_are_named, COUNT_OF(refusals));
    add_data_test(add_test, SHARED_INSTANCES, each_optimal_tour_scores_its_optimum, 1);
    add_data_test(add_test, SHARED_INSTANCES, no_tour_beats_an_optimum, 2);
    add_data_test(add_test, SHARED_WINDOWS, each_tour_with_windows_scores_its_travel_time, 1);
}
