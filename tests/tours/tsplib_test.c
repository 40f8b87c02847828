/* Distances as TSPLIB's documentation defines them, and the reader of its files. */
#include <math.h>

#include "cities.h"
#include "solving.h"

enum { N = 9 };

static throng_problem *loaded(const char *content)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_load(own_context(), write_scratch("a.tsp", content), &problem));
    return kept_problem(problem);
}

static double score(throng_problem *problem, const double *order)
{
    return value_at(solver_with(problem, NULL, text("backend=%s", test_backend())), order);
}

/* ---- Metrics ---- */

static double nint(double x)
{
    return (int)(x + 0.5);
}

static double radians(double ddd_mm)
{
    const int degrees = (int)ddd_mm;
    return 3.141592 * (degrees + 5.0 * (ddd_mm - degrees) / 3.0) / 180.0;
}

static double geographical(const double *a, const double *b)
{
    const double q1 = cos(radians(a[1]) - radians(b[1]));
    const double q2 = cos(radians(a[0]) - radians(b[0]));
    const double q3 = cos(radians(a[0]) + radians(b[0]));
    return (int)(6378.388 * acos(0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)) + 1.0);
}

static const char *const types[] = {"EUC_2D", "MAN_2D", "MAX_2D", "CEIL_2D", "ATT",  "GEO",
                                    "EUC_3D", "MAN_3D", "MAX_3D", "XRAY1",   "XRAY2"};
enum { FIRST_IN_3D = 6 };

static double reference_distance(int type, const double *a, const double *b)
{
    const double x = fabs(a[0] - b[0]);
    const double y = fabs(a[1] - b[1]);
    const double z = type >= FIRST_IN_3D ? fabs(a[2] - b[2]) : 0;
    const double pseudo = sqrt((x * x + y * y) / 10.0);
    const double turn = fmin(x, fabs(x - 360));
    const double own[] = {nint(sqrt(x * x + y * y + z * z)),
                          nint(x + y + z),
                          fmax(nint(x), fmax(nint(y), nint(z))),
                          ceil(hypot(x, y)),
                          nint(pseudo) + (nint(pseudo) < pseudo),
                          geographical(a, b),
                          nint(100 * fmax(turn, fmax(y, z))),
                          nint(100 * fmax(turn / 1.25, fmax(y / 1.5, z / 1.15)))};
    return own[type < FIRST_IN_3D ? type : type < 9 ? type - FIRST_IN_3D : type - 3];
}

/* Some of the fractions are minutes past 60. The cities come last to first. */
START_TEST(each_type_of_distance_follows_its_definition)
{
    double *rows = random_numbers(3 * N, 36000, (uint64_t)_i);
    const char *file =
        text("DIMENSION: %d\nEDGE_WEIGHT_TYPE: %s\nNODE_COORD_SECTION\n", N, types[_i]);
    for (int i = 0; i < 3 * N; i++)
        rows[i] = (rows[i] - 18000) / 100;
    double expected = 0;
    for (int city = N - 1; city >= 0; city--) {
        const double *row = rows + 3 * city;
        file = text("%s%04d %.2f %.6e %s\n", file, city + 1, row[0], row[1],
                    _i >= FIRST_IN_3D ? text("%.2f", row[2]) : "");
        expected += reference_distance(_i, row, rows + 3 * ((city + 1) % N));
    }
    ck_assert_double_eq(score(loaded(file), identity(N)), expected);
}
END_TEST

/* Round the equator and over the pole. The larger tour is not tabulated. */
START_TEST(great_circles_are_in_kilometres)
{
    const int n = _i ? 3000 : 6;
    double *rows = lasting(2 * (size_t)n, sizeof *rows);
    for (int city = 0; city < n - 1; city++)
        rows[2 * city + 1] = -90 + 180.0 * city / (n - 2);
    rows[2 * n - 2] = 90;
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_tour(own_context(), n, rows, 2, "great-circle", &problem));
    ck_assert_double_eq_tol(score(kept_problem(problem), identity(n)), 2 * M_PI * 6371.0088, 1e-6);
    ck_assert_double_eq(throng_problem_map(problem)[0], -90);
}
END_TEST

START_TEST(the_plain_metrics_are_not_rounded)
{
    static const char *const metrics[] = {"euclidean", "Manhattan", "maximum"};
    static const double rows[] = {0, 0, 0, 0.1, -0.2, 0.2};
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_tour(own_context(), 2, rows, 3, metrics[_i], &problem));
    ck_assert_double_eq_tol(score(kept_problem(problem), identity(2)),
                            ((double[]){0.6, 1, 0.4})[_i], 1e-15);
}
END_TEST

/* ---- Matrices ---- */

/* Of one matrix, whose entries above the diagonal are 1 2 4, 8 16, 32. */
static const char *const layouts[][2] = {
    {"FULL_MATRIX", "9999 1 2 4 1 9999\n8 16 2 8 -1 32 4 16 32 0"},
    {"UPPER_ROW", "1 2 4 8 16 32"},
    {"LOWER_ROW", "1 2 8 4 16 32"},
    {"UPPER_DIAG_ROW", "0 1 2 4 0 8 16 0 32 0"},
    {"LOWER_DIAG_ROW", "0 1 0 2 8 0 4 16 32 0"},
    {"UPPER_COL", "1 2 8 4 16 32"},
    {"LOWER_COL", "1 2 4 8 16 32"},
    {"UPPER_DIAG_COL", "0 1 0 2 8 0 4 16 32 0"},
    {"LOWER_DIAG_COL", "0 1 2 4 0 8 16 0 32 0"}};

START_TEST(each_layout_gives_the_same_matrix)
{
    throng_problem *problem = loaded(
        text("TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: %s\n"
             "EDGE_WEIGHT_SECTION\n%s\nDISPLAY_DATA_SECTION\n1 0 0\n2 5 6\n3 0 0\n4 0 0\nEOF\n",
             layouts[_i][0], layouts[_i][1]));
    ck_assert_double_eq(throng_problem_map(problem)[3], 6);
    assert_ok(throng_problem_set_ends(problem, THRONG_ANY_CITY, THRONG_ANY_CITY));
    ck_assert_double_eq(score(problem, (double[]){0, 1, 2, 3}), 1 + 8 + 32);
    ck_assert_double_eq(score(problem, (double[]){1, 3, 0, 2}), 16 + 4 + 2);
    ck_assert_double_eq(score(problem, (double[]){3, 2, 0, 1}), 32 + 2 + 1);
}
END_TEST

START_TEST(a_row_holds_the_distances_from_its_city)
{
    throng_problem *problem = loaded("TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
                                     "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"
                                     "0 1 2 4 0 8 16 32 0");
    ck_assert_double_eq(score(problem, identity(3)), 1 + 8 + 16);
    ck_assert_ptr_null(throng_problem_map(problem));
}
END_TEST

/* ---- Files ---- */

#define HEAD "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
#define BODY "NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 0 4\n"

static const char *const spellings[] = {
    "NAME : a b\nCOMMENT : TYPE: x\nCOMMENT:\nTYPE : TSP (a note)\n" HEAD BODY "EOF\nnotes",
    "\357\273\277dimension\t3\r\nedge_weight_type :euc_2d \r\n\r\nnode_coord_section :\r\n "
    "1\t0\t0\r\n\r\n"
    "2 3.0 0\r\n3 0 4e0\r\n eof",
    ("DIMENSION:3\rEDGE_WEIGHT_TYPE:EUC_2D\rEDGE_WEIGHT_FORMAT: FUNCTION\rNODE_COORD_SECTION\r"
     "1 0 0\r2 3 0\r3 0 4")};

START_TEST(spelling_does_not_matter)
{
    ck_assert_double_eq(score(loaded(spellings[_i]), identity(3)), 12);
}
END_TEST

static const char *const faults[][2] = {
    {"", "it is empty"},
    {HEAD, "has no NODE_COORD_SECTION"},
    {HEAD "FIXED_EDGES_SECTION\n1 2\n-1\n" BODY, "line 3: 'FIXED_EDGES_SECTION' is a section"},
    {HEAD BODY "DEMAND_SECTION\n", "line 7: 'DEMAND_SECTION' is a section"},
    {HEAD "CAPACITY: 5\n" BODY, "line 3: 'CAPACITY' is not a keyword"},
    {"TYPE: CVRP\n" HEAD BODY, "line 1: 'CVRP' should be the TYPE TSP or ATSP"},
    {"EDGE_WEIGHT_TYPE: SPECIAL\n", "'SPECIAL' should be a supported EDGE_WEIGHT_TYPE"},
    {"DIMENSION: 1e9\n", "from 1 to 200,000"},
    {BODY, "needs the DIMENSION"},
    {HEAD "DIMENSION: 2\n" BODY, "should come once"},
    {HEAD BODY BODY, "comes twice"},
    {HEAD BODY "4 1 1\n", "line 7: '4' is a number where a keyword should be"},
    {HEAD "NODE_COORD_SECTION\n1 0 0\n2 3 0\nEOF",
     "line 6: 'EOF' should be the number of one more"},
    {HEAD "NODE_COORD_SECTION\n1 0 0\n1 3 0\n", "line 5: '1' is the number of an earlier city"},
    {HEAD "NODE_COORD_SECTION\n1 0\n2 3 0\n", "line 4: something is missing"},
    {HEAD "NODE_COORD_SECTION\n1 0 0 7\n", "line 4: '7' is one coordinate too many"},
    {HEAD "NODE_COORD_SECTION\n1 0 nan\n", "should be a coordinate"},
    {HEAD "EDGE_WEIGHT_SECTION\n1 2 3\n", "needs the EDGE_WEIGHT_TYPE EXPLICIT"},
    {"DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: "
     "UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 -2",
     "line 5: '-2' should be one more distance"},
    {"DIMENSION: 5000\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: "
     "UPPER_ROW\nEDGE_WEIGHT_SECTION",
     "at most 4,096"},
    {":\n", "line 1"}};

START_TEST(a_fault_is_named)
{
    throng_problem *problem = NULL;
    assert_status(
        throng_problem_load(own_context(), write_scratch("a.tsp", faults[_i][0]), &problem),
        THRONG_ERROR_INPUT, faults[_i][1]);
    ck_assert_ptr_null(problem);
}
END_TEST

START_TEST(bad_arrays_are_refused)
{
    static const struct {
        int n, columns;
        double value;
        const char *metric, *message;
    } cases[] = {{2, 2, 1, "crow", "known: matrix, euclidean"},
                 {2, 3, 1, "ATT", "takes 2 coordinates, not 3"},
                 {2, 1, 1, "euclidean", "2 or 3"},
                 {2, 3, 1, "matrix", "cannot have 3 columns"},
                 {0, 2, 1, "euclidean", "1 to 200000 cities"},
                 {5000, 5000, 1, "matrix", "1 to 4096 cities"},
                 {2, 2, NAN, "euclidean", "city 2: a coordinate"},
                 {2, 2, 91, "great-circle", "city 2: a latitude"},
                 {2, 2, -1, "matrix", "from city 2 to city 1"}};
    throng_problem *problem = NULL;
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_status(throng_problem_create_tour(own_context(), cases[i].n,
                                                 (double[]){0, 0, cases[i].value, 0, 0, 0},
                                                 cases[i].columns, cases[i].metric, &problem),
                      THRONG_ERROR_INPUT, cases[i].message);
    problem = plane_map(4, 10, 1).problem;
    assert_status(throng_problem_set_ends(problem, 0, 4), THRONG_ERROR_INPUT, "from 0 to 3");
    assert_status(throng_problem_pin(problem, 1, 1), THRONG_ERROR_INPUT, "takes no pins");
    assert_status(throng_problem_set_maximize(problem, 1), THRONG_ERROR_INPUT, "maximised");
    assert_status(throng_problem_set_function(problem, bowl_at_ones, 0), THRONG_ERROR_INPUT,
                  "no other objective");
    assert_ok(throng_problem_set_ends(problem, 0, 1));
    double value = 0;
    throng_solver *solver = solver_with(problem, NULL, "");
    assert_status(throng_solver_evaluate(solver, identity(4), 1, &value), THRONG_ERROR_INPUT,
                  "must end with city 2");
    assert_status(throng_solver_set_start(solver, (double[]){0, 2, 2, 1}), THRONG_ERROR_INPUT,
                  "positions 2 and 3 have the same city");
}
END_TEST

void add_tests(void)
{
    add_backend_test(each_type_of_distance_follows_its_definition, COUNT_OF(types));
    add_backend_test(great_circles_are_in_kilometres, 2);
    add_test(the_plain_metrics_are_not_rounded, 3);
    add_test(each_layout_gives_the_same_matrix, COUNT_OF(layouts));
    add_backend_test(a_row_holds_the_distances_from_its_city, 1);
    add_test(spelling_does_not_matter, COUNT_OF(spellings));
    add_test(a_fault_is_named, COUNT_OF(faults));
    add_test(bad_arrays_are_refused, 1);
}
