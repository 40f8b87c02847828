/* Solving and scoring permutations: files, starts, pins and result folders. */
#include <stdlib.h>
#include <unistd.h>

#include "command.h"

#define TABLES "f.csv --distances d.csv"
#define SHARED_INSTANCES "../shared/data/qaplib"

/* By hand: 1,2,3 costs 1 + 20 + 300 = 321; 1,3,2: 312; 2,1,3: 231; 2,3,1: 213; 3,1,2: 132; and
 * 3,2,1: 123. */
static void write_problems(void)
{
    write_scratch("a.dat", "3\n0 1 10\n0 0 100\n0 0 0\n0 1 2\n1 0 3\n2 3 0\n");
    write_scratch("f.csv", ",Saw,Big mill,Paint\nSaw,0,1,10\nBig mill,0,0,100\nPaint,0,0,0\n");
    write_scratch("d.csv", ",Bay 1,Bay 2,Yard\nBay 1,0,1,2\nBay 2,1,0,3\nYard,2,3,0\n");
}

static const char *list_at(const json_t *object, const char *key)
{
    const char *list = "";
    size_t index = 0;
    const json_t *value = NULL;
    json_array_foreach (json_object_get(object, key), index, value) {
        ck_assert(json_is_integer(value));
        list = text("%s%s%d", list, index ? "," : "", (int)json_integer_value(value));
    }
    return list;
}

static const char *const searches[][3] = {
    {"a.dat", "3,2,1", "123"},
    {"a.dat --maximize", "1,2,3", "321"},
    {"a.dat --pin 1=2", "2,3,1", "213"},
    {TABLES " --pin paint=Yard", "2,1,3", "231"},
    {TABLES " --pin 'Big mill=3' --pin '1=Bay 1'", "1,3,2", "312"},
};

START_TEST(the_search_finds_the_best_layout_that_the_pins_allow)
{
    write_problems();
    const json_t *result =
        throng_json(text("solve %s --evals 2000 --backend %s", searches[_i][0], test_backend()));
    ck_assert_str_eq(text_at(result, "algorithm"), "tabu");
    ck_assert_str_eq(list_at(result, "best_solution"), searches[_i][1]);
    ck_assert_double_eq(number_at(result, "best_value"), strtod(searches[_i][2], NULL));
}
END_TEST

START_TEST(the_report_shows_the_layout)
{
    write_problems();
    assert_contains(throng_output("solve " TABLES " --start 'Bay 2,Yard,Bay 1' --evals 1"),
                    "layout       Saw       at Bay 2\n"
                    "             Big mill  at Yard\n"
                    "             Paint     at Bay 1\n"
                    "best point   2,3,1\n"
                    "best value   213\n");
}
END_TEST

static const char *const layouts[][2] = {
    {"p.sln", " 3  213\n 2 3\n 1\n"},
    {"p.SLN", "\357\273\2773 213\r\n2,3,\r\n1"},
    {"p.sln", "3 213\n1 2 0\n"},
    {"p.txt", "2 3 1\n"},
    {"p.csv", "place\n2\n3\n1\n"},
    {"p.csv", "Bay 2\nYard\nBay 1\n"},
    {"p.csv", "variable,value\n1,2\n2,3\n3,1\n"},
    {"p.csv", "Paint,Bay 1\nSaw,Bay 2\nBig mill,Yard\n"},
    {"p.csv", "Today\n\nWhere;What\nBay 1;PAINT\nBay 2;Saw\nYard;Big mill\n"},
    {"p.csv", "Place\tnote\tItem\n1\told, big\t3\n2\t\t1\n3\t\t2\n"},
};

START_TEST(every_form_of_a_layout_is_scored_and_started_from)
{
    write_problems();
    const char *name = layouts[_i][0];
    write_scratch(name, layouts[_i][1]);
    ck_assert_str_eq(throng_output(text("eval " TABLES " --solution %s", name)), "213\n");
    const json_t *result = throng_json(text("solve " TABLES " --solution %s --evals 1", name));
    ck_assert_str_eq(list_at(result, "best_solution"), "2,3,1");
}
END_TEST

START_TEST(a_stated_cost_is_checked)
{
    write_problems();
    write_scratch("p.sln", "3 132\n2 3 1\n");
    outcome ended = throng("eval a.dat --solution p.sln");
    ck_assert_int_eq(ended.status, 0);
    ck_assert_str_eq(ended.out, "213\n");
    assert_contains(ended.err, "states a cost of 132, but as written it costs 213; the inverse");
    write_scratch("p.sln", "3 214\n2 3 1\n");
    ended = throng("eval a.dat --solution p.sln");
    assert_contains(ended.err, "as written it costs 213\n");
}
END_TEST

START_TEST(numbers_as_labels_go_before_positions)
{
    write_problems();
    write_scratch("d.csv", ",0,1,2\n0,0,1,2\n1,1,0,3\n2,2,3,0\n");
    ck_assert_str_eq(throng_output("eval " TABLES " --at 2,3,1"), "213\n");
    ck_assert_str_eq(throng_output("eval " TABLES " --at 1,2,0"), "213\n");
    assert_contains(throng_output("solve " TABLES " --pin Saw=1 --evals 2000"), " 2,3,1\n");
    assert_refused("solve " TABLES " --pin Saw=3", "no place '3'");
}
END_TEST

/* Arguments, part of the message, and the content of p.sln and p.csv. */
static const char *const refusals[][3] = {
    {"solve a.dat --lower 0", "no --lower or --upper"},
    {"solve a.dat --dim 4", "has size 3, not 4"},
    {"solve a.dat --permutation", "for a .c file"},
    {"solve a.dat --distances d.csv", "goes with a table of flows"},
    {"solve f.csv", "needs --distances"},
    {"solve qap", "qap"},
    {"eval a.dat --at 1,2", "--at gives 2 places, but there are 3 items"},
    {"eval a.dat --at 0,1,2", "--at, item 1: there is no place '0'; the places run from 1 to 3"},
    {"eval a.dat --at 1,2.5,3", "item 2: there is no place '2.5'"},
    {"solve " TABLES " --start 3,1,3", "puts both item Saw and item Paint at place Yard"},
    {"solve " TABLES " --start 1,2,3 --pin Saw=Yard",
     "item Saw is pinned to place Yard, but the start has it at place Bay 1"},
    {"solve " TABLES " --pin Saw", "ITEM=PLACE"},
    {"solve " TABLES " --pin Drill=Yard", "no item 'Drill'"},
    {"solve " TABLES " --pin Saw=4", "no place '4'"},
    {"solve " TABLES " --pin Saw=1 --pin 1=2", "item Saw is pinned twice"},
    {"solve " TABLES " --pin Saw=3 --pin Paint=3", "Saw and Paint are both pinned to place Yard"},
    {"eval a.dat --solution p.sln", "line 1: '4' is not the problem's number", "4 1\n1 2 3 4\n"},
    {"eval a.dat --solution p.sln", "line 2: the file ends after 4 numbers", "3 1\n1 2\n"},
    {"eval a.dat --solution p.sln", "line 3: '1' follows the last", "3 1\n1 2 3\n1\n"},
    {"eval a.dat --solution p.sln", "line 2: '4' is not a place", "3 1\n1 2 4\n"},
    {"eval a.dat --solution p.sln", "both place 0 and place 3", "3 1\n0 2 3\n"},
    {"eval a.dat --solution p.sln", "both item 1 and item 2 at place 2", "3 1\n2 2 3\n"},
    {"eval sphere --solution p.sln", "holds a permutation", "3 1\n1 2 3\n"},
    {"eval a.dat --solution p.csv", "is no layout", "item\n1\n2\n3\n"},
    {"eval " TABLES " --solution p.csv", "no place for item Big mill", "Saw,1\nPaint,Yard\n"},
    {"eval " TABLES " --solution p.csv", "'Saw' has a place already", "Saw,1\nSaw,Yard\n"},
    {"eval " TABLES " --solution p.csv", "row 1, column 1: 'Sow' is not one", "Sow,Yard\n"},
};

START_TEST(a_fault_is_named_in_the_users_terms)
{
    write_problems();
    write_scratch("p.sln", refusals[_i][2] ? refusals[_i][2] : "");
    write_scratch("p.csv", refusals[_i][2] ? refusals[_i][2] : "");
    assert_refused(refusals[_i][0], refusals[_i][1]);
}
END_TEST

START_TEST(a_users_source_scores_permutations)
{
    write_scratch("my.c", "double objective(const int *p, int n)\n"
                          "{\n"
                          "    return 1000 * p[0] + 100 * p[1] + 10 * p[2] + p[n - 1];\n"
                          "}\n");
    ck_assert_str_eq(throng_output("eval my.c --permutation --at 2,4,1,3"), "1302\n");
    const json_t *result = throng_json(
        text("solve my.c --permutation --dim 4 --maximize --pin 2=4 --evals 2000 --backend %s",
             test_backend()));
    ck_assert_str_eq(list_at(result, "best_solution"), "3,4,2,1");
    ck_assert_double_eq(number_at(result, "best_value"), 2310);
    assert_refused("solve my.c --permutation", "how many items");
}
END_TEST

START_TEST(a_users_source_has_data_and_scratch)
{
    write_scratch("my.c", "#include <throng/objective.h>\n"
                          "throng_real objective(const int *p, int n, const throng_data *data)\n"
                          "{\n"
                          "    for (int i = 0; i < n; i++)\n"
                          "        data->scratch[p[i]] = data->t.values[i];\n"
                          "    return 100 * data->scratch[0] + 10 * data->scratch[1];\n"
                          "}\n");
    write_scratch("t.csv", "7\n5\n6\n");
    const json_t *result =
        throng_json("solve my.c --permutation --dim 3 --data t=t.csv --scratch 3 --evals 2000");
    ck_assert_str_eq(list_at(result, "best_solution"), "3,1,2");
    ck_assert_double_eq(number_at(result, "best_value"), 560);
}
END_TEST

START_TEST(a_result_folder_holds_the_instance_and_its_solution)
{
    write_problems();
    throng_output("solve a.dat --pin 1=2 --start 2,1,3 --evals 2000 --out folder");
    ck_assert_str_eq(read_whole(scratch_path("folder/solution.sln")), "3 213\n2 3 1\n");
    ck_assert(!scratch_exists("folder/layout.csv"));
    const json_t *manifest = parse_json(read_whole(scratch_path("folder/manifest.json")));
    const json_t *search = json_array_get(json_object_get(manifest, "searches"), 0);
    ck_assert_str_eq(text_at(search, "kind"), "assignment");
    ck_assert_str_eq(text_at(search, "memory"), "host");
    ck_assert_str_eq(list_at(search, "start"), "2,1,3");
    ck_assert(
        json_equal(json_object_get(search, "pins"), parse_json("[{\"item\": 1, \"place\": 2}]")));
    ck_assert_str_eq(throng_output(text("eval folder/%s --solution folder/solution.csv",
                                        text_at(search, "instance"))),
                     "213\n");
    throng_output("plot folder --output p.svg");
    assert_contains(read_whole(scratch_path("p.svg")), "a.dat, 3 items");
}
END_TEST

START_TEST(labels_stay_text_in_a_saved_layout_and_read_back)
{
    write_problems();
    write_scratch("f.csv", "=1+1,'=1+1,item\n0,1,10\n0,0,100\n0,0,0\n");
    write_scratch("d.csv", "@a,\"b, \"\"c\"\"\",-d\n0,1,2\n1,0,3\n2,3,0\n");
    throng_output("solve " TABLES " --pin '=1+1=b, \"c\"' --evals 2000 --out folder");
    ck_assert_str_eq(read_whole(scratch_path("folder/layout.csv")), "item,place\n"
                                                                    "\"'=1+1\",\"b, \"\"c\"\"\"\n"
                                                                    "\"''=1+1\",\"'-d\"\n"
                                                                    "\"item\",\"'@a\"\n");
    ck_assert_str_eq(throng_output("eval folder/flows.csv --distances folder/distances.csv "
                                   "--solution folder/layout.csv"),
                     "213\n");
}
END_TEST

static const char *absolute(const char *path)
{
    char folder[4096];
    return text("%s/%s", getcwd(folder, sizeof folder), path);
}

START_TEST(the_example_plant_improves_on_today)
{
    const char *plant = absolute("examples/plant");
    const char *tables = text("'%s/flows.csv' --distances '%s/distances.csv' --solution "
                              "'%s/today.csv'",
                              plant, plant, plant);
    /* Both values are from a separate program, which tried all 720 layouts. */
    ck_assert_str_eq(throng_output(text("eval %s", tables)), "21500\n");
    const json_t *result =
        throng_json(text("solve %s --pin Receiving=A1 --pin Shipping=B4 --evals 1e5", tables));
    ck_assert_double_eq(number_at(result, "best_value"), 12900);
}
END_TEST

static void check_published(const char *name, double best_known)
{
    const char *stem = absolute(text(SHARED_INSTANCES "/%s", name));
    if (access(text("%s.sln", stem), F_OK) != 0) {
        throng_output(text("solve '%s.dat' --evals 1", stem));
        return;
    }
    const outcome ended = throng(text("eval '%s.dat' --solution '%s.sln'", stem, stem));
    ck_assert_msg(ended.status == 0, "%s", ended.err);
    if (strstr(" kra30a esc128 tai60a ", text(" %s ", name))) {
        assert_contains(ended.err, text("states a cost of %.0f,", best_known));
        assert_contains(ended.err, "the inverse");
        return;
    }
    ck_assert_str_eq(ended.err, "");
    /* That file is older than the best known value. */
    ck_assert_double_eq(strtod(ended.out, NULL),
                        strcmp(name, "tai100a") == 0 ? 21052466 : best_known);
}

START_TEST(published_solutions_have_their_published_costs)
{
    char *rest = (char *)read_whole(SHARED_INSTANCES "/best-known.csv");
    strsep(&rest, "\n");
    ck_assert(rest && *rest);
    while (rest && *rest) {
        char *row = strsep(&rest, "\n");
        const char *name = strsep(&row, ",");
        strsep(&row, ",");
        check_published(name, strtod(row, NULL));
    }
}
END_TEST

void add_tests(void)
{
    add_backend_test(the_search_finds_the_best_layout_that_the_pins_allow, COUNT_OF(searches));
    add_test(the_report_shows_the_layout, 1);
    add_test(every_form_of_a_layout_is_scored_and_started_from, COUNT_OF(layouts));
    add_test(a_stated_cost_is_checked, 1);
    add_test(numbers_as_labels_go_before_positions, 1);
    add_test(a_fault_is_named_in_the_users_terms, COUNT_OF(refusals));
    add_backend_test(a_users_source_scores_permutations, 1);
    add_test(a_users_source_has_data_and_scratch, 1);
    add_test(a_result_folder_holds_the_instance_and_its_solution, 1);
    add_test(labels_stay_text_in_a_saved_layout_and_read_back, 1);
    add_test(the_example_plant_improves_on_today, 1);
    add_data_test(add_test, SHARED_INSTANCES, published_solutions_have_their_published_costs, 1);
}
