/* Clusters of atoms, gradients and modes from the command line. */
#include <stdlib.h>

#include "command.h"

#define SHARED_CLUSTERS "../shared/data/lennard-jones"

START_TEST(a_folder_holds_the_atoms_and_their_modes)
{
    const json_t *result =
        throng_json(text("solve lj:7 --evals 2e4 --modes --out r --backend %s", test_backend()));
    ck_assert_str_eq(text_at(result, "algorithm"), "hopping");
    const json_t *modes = json_object_get(result, "modes");
    ck_assert_str_eq(text_at(modes, "verdict"), "minimum");
    ck_assert_double_eq(number_at(modes, "flat"), 6);
    ck_assert_int_eq(json_array_size(json_object_get(modes, "frequencies")), 21);
    ck_assert_int_eq(json_array_size(json_object_get(modes, "eigenvectors")), 21);
    assert_contains(read_whole(scratch_path("r/solution.xyz")), "7\nenergy=-16.50538");
    assert_contains(read_whole(scratch_path("r/modes.csv")), "mode,eigenvalue,flat,x1,");
    ck_assert_double_eq_tol(number_at(throng_json("eval lj --solution r/solution.xyz"), "value"),
                            number_at(result, "best_value"), 1e-12);
    assert_contains(throng_output("resume r --evals 3e4"), "15 curved up, 6 flat, 0 curved down");
}
END_TEST

static const char *const dimers[][2] = {
    {"a.xyz", "2\n\nAr 0 0 0\nAr 0 0 2\n"},
    {"a.XYZ", "\357\273\277 2 \r\n1 2 3\r\n18\t0 0 0 9 9 9\r\n\r\nC 0 2e0 0\r\n\r\n"},
    {"a.txt", "0 0 0\n2 0 0\n"},
    {"a.csv", "x,y,z\n0,0,0\n2,0,0\n"}};

START_TEST(atoms_are_read_in_any_form)
{
    write_scratch(dimers[_i][0], dimers[_i][1]);
    ck_assert_double_eq(
        number_at(throng_json(text("eval lj:2 --solution %s", dimers[_i][0])), "value"),
        4.0 / 4096 - 4.0 / 64);
}
END_TEST

START_TEST(a_gradient_is_checked_and_shown)
{
    write_scratch("h.c", read_whole("examples/himmelblau.c"));
    const json_t *right = throng_json("eval h.c --at 1,1 --gradient");
    ck_assert_double_eq(json_number_value(json_array_get(json_object_get(right, "gradient"), 0)),
                        -46);
    ck_assert_double_lt(number_at(throng_json("solve h.c --lower -5,-5 --upper 5"), "best_value"),
                        1e-20);
    write_scratch("w.c", "double objective(const double *x, int n) { return x[0] * x[0]; }\n"
                         "double objective_gradient(const double *x, int n, double *g)\n"
                         "{ g[0] = x[0]; return x[0] * x[0]; }\n");
    const outcome wrong = throng("eval w.c --at 3 --gradient");
    ck_assert_int_eq(wrong.status, 1);
    assert_contains(wrong.err, "variable 1: the gradient is 3, but differences give 6");
    assert_contains(wrong.out, "finite differences");
}
END_TEST

START_TEST(flat_directions_are_named)
{
    assert_contains(
        throng_output("solve --expr '(a+b-1)^2' --variable a=-5:5 --variable b=-4:4 --modes"),
        "0.707 a ");
}
END_TEST

START_TEST(the_suite_has_each_size_once)
{
    const json_t *runs = json_object_get(
        throng_json("bench lj --problems lj:13,lj:19 --runs 2 --backend cpu"), "runs");
    ck_assert_int_eq(json_array_size(runs), 4);
    for (size_t i = 0; i < 4; i++) {
        ck_assert_double_eq(number_at(json_array_get(runs, i), "dim"), i < 2 ? 39 : 57);
        ck_assert_double_le(number_at(json_array_get(runs, i), "error"), 1e-8);
    }
}
END_TEST

static const char *const refusals[][3] = {
    {"eval lj:2 --solution a.xyz", "two\n", "line 1: expected is the number of atoms"},
    {"eval lj:2 --solution a.xyz", "2\n\nAr 0 0 0\n", "one more atom"},
    {"eval lj:2 --solution a.xyz", "2\n\n0 0 0\n0 0 1\n", "an element and three coordinates"},
    {"eval lj:2 --solution a.xyz", "2\n\nAr 0 0 0\nAr 0 0 1\n2\n", "one frame"},
    {"eval lj:3 --solution a.xyz", "2\n\nAr 0 0 0\nAr 0 0 1\n", "has 9 dimensions, not 6"},
    {"eval lj:13 --at 0", "", "lj:13 has 39 dimensions, not 1"},
    {"eval sphere --at 1,2 --gradient", "", "has no gradient"},
    {"solve sphere --dim 4 --atoms", "", "three coordinates"},
    {"solve sphere --dim 2000 --modes", "", "at most 1024 variables"},
    {"solve a.xyz --metric euclidean --modes", "x,y\n0,0\n", "--modes is for real variables"}};

START_TEST(mistakes_are_named)
{
    write_scratch("a.xyz", refusals[_i][1]);
    assert_refused(refusals[_i][0], refusals[_i][2]);
}
END_TEST

START_TEST(the_shared_clusters_give_their_energies)
{
    static const int sizes[] = {13, 38, 55, 75, 98, 147};
    char *folder = realpath(SHARED_CLUSTERS, NULL);
    const json_t *result = throng_json(
        text("eval lj:%d --solution %s/lj%d.txt --modes", sizes[_i], folder, sizes[_i]));
    free(folder);
    const char *start = text("\nlj%d,%d,", sizes[_i], sizes[_i]);
    const char *row = strstr(read_whole(SHARED_CLUSTERS "/best-known.csv"), start);
    ck_assert_double_eq_tol(number_at(result, "value"), strtod(row + strlen(start), NULL), 1e-6);
    ck_assert_double_eq(number_at(json_object_get(result, "modes"), "flat"), 6);
    ck_assert_double_eq(number_at(json_object_get(result, "modes"), "negative"), 0);
}
END_TEST

void add_tests(void)
{
    add_backend_test(a_folder_holds_the_atoms_and_their_modes, 1);
    add_test(atoms_are_read_in_any_form, COUNT_OF(dimers));
    add_test(a_gradient_is_checked_and_shown, 1);
    add_test(flat_directions_are_named, 1);
    add_test(the_suite_has_each_size_once, 1);
    add_test(mistakes_are_named, COUNT_OF(refusals));
    add_data_test(add_test, SHARED_CLUSTERS, the_shared_clusters_give_their_energies, 6);
}
