/* Loading a file from C, against the same numbers given as columns. */
#include "fitting.h"

static const char wells[] = "Well,Dose (mg),y,note\nB,0,1.5,?\nA,0,1,\n\nB,1,2.5,\nA,1,3,\n"
                            "B,2,5.5,\nA,2,NA,\nA,3,7.5,\n";

static throng_fit *line_of(const char *table)
{
    throng_fit *fit = new_fit("y = a + b*x", "a=-9:9 b=-9:9", "");
    assert_ok(throng_fit_load_table(fit, write_scratch("a.csv", table)));
    return fit;
}

START_TEST(a_table_fits_as_its_columns_do)
{
    throng_fit *loaded = line_of(wells);
    assert_ok(throng_fit_name_column(loaded, "x", "dose (mg)"));
    assert_ok(throng_fit_group_by(loaded, "1"));
    assert_status(throng_fit_load_table(loaded, scratch_path("absent.csv")), THRONG_ERROR_INPUT,
                  "absent.csv");
    assert_status(throng_fit_group_by(loaded, "note"), THRONG_ERROR_INPUT, "row 3, column 4");
    throng_fit *given = new_fit("y = a + b*x", "a=-9:9 b=-9:9", "");
    set_xy(given, (double[]){0, 0, 1, 1, 2, 2, 3}, (double[]){1.5, 1, 2.5, 3, 5.5, NAN, 7.5}, 7);
    assert_ok(throng_fit_set_groups(given, (int[]){0, 1, 0, 1, 0, 1, 1}, 7));
    assert_ok(throng_fit_set_weights(loaded, NULL, "1 + x"));
    assert_ok(throng_fit_set_weights(given, NULL, "1 + x"));
    fitted(loaded);
    fitted(given);
    for (int g = 0; g < 2; g++)
        ck_assert_mem_eq(throng_fit_group_result(loaded, g)->parameters,
                         throng_fit_group_result(given, g)->parameters, 2 * sizeof(double));

    const throng_fit_outline *outline = NULL;
    assert_ok(throng_fit_describe(loaded, &outline));
    ck_assert_int_eq(outline->group_count, 2);
    ck_assert_str_eq(outline->grouped_by, "Well");
    ck_assert_str_eq(outline->labels[1], "A");
    ck_assert_double_eq(outline->input_values[0][6], 3);
}
END_TEST

START_TEST(another_table_leaves_nothing_of_the_first)
{
    throng_fit *fit = line_of("g,x,y\na,0,1\na,1,3\nb,2,5\n");
    assert_ok(throng_fit_group_by(fit, "g"));
    fitted(fit);
    assert_ok(throng_fit_load_table(fit, write_scratch("b.csv", "z,y\n0,1\n1,2\n\n2,oops\n")));
    assert_status(throng_fit_run(fit), THRONG_ERROR_INPUT, "columns: z, y");
    assert_ok(throng_fit_name_column(fit, "x", "z"));
    assert_status(throng_fit_run(fit), THRONG_ERROR_INPUT, "row 5, column 2");
    assert_ok(throng_fit_set_column(fit, "y", (double[]){1, 2, 3}, 3));
    assert_near(fitted(fit)->parameters[1], 1, 1e-9);
    ck_assert_int_eq(throng_fit_result(fit)->group_count, 1);
}
END_TEST

START_TEST(groups_are_numbered_by_their_first_rows)
{
    throng_fit *fit = line_of("g,x,y\nc,0,0\nc,1,1\na,0,0\nb,0,0\nc,2,2\na,1,2\nb,1,3\na,2,4\n"
                              "c,3,3\nb,2,6\nd,0,0\nd,1,4\n");
    assert_ok(throng_fit_group_by(fit, "g"));
    fitted(fit);
    for (int g = 0; g < 4; g++) {
        const throng_fit_group *result = throng_fit_group_result(fit, g);
        ck_assert_int_eq(result->measurements, ((int[]){4, 3, 3, 2})[g]);
        assert_near(result->parameters[1], g + 1, 1e-9);
    }
}
END_TEST

START_TEST(columns_need_a_table)
{
    throng_fit *fit = new_fit("y = a*x", "a=0:1", "");
    assert_status(throng_fit_name_column(fit, "x", "1"), THRONG_ERROR_ORDER, "load a table");
    assert_status(throng_fit_group_by(fit, "1"), THRONG_ERROR_ORDER, "load a table");
}
END_TEST

void add_tests(void)
{
    add_test(a_table_fits_as_its_columns_do, 1);
    add_test(another_table_leaves_nothing_of_the_first, 1);
    add_test(groups_are_numbered_by_their_first_rows, 1);
    add_test(columns_need_a_table, 1);
}
