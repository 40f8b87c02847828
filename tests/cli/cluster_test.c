/* cluster, and plot on what it writes. */
#include <stdlib.h>
#include <unistd.h>

#include "command.h"
#include "point_sets.h"

#define SHARED_SETS "../shared/data/clusters"
#define ROWS "0,0.5\n1,0\n0.5,1\n1,1.5\n20,20\n21,20.5\n20,21\n"

static const char *compact(const json_t *value)
{
    char *dumped = json_dumps(value, JSON_COMPACT);
    const char *kept = text("%s", dumped);
    free(dumped);
    return kept;
}

static const char *const forms[][2] = {
    {"x,y\n" ROWS, ""},
    {ROWS, ""},
    {"2019,2020\n" ROWS, "--columns 2019,2020"},
    {"0,1\n" ROWS, "--columns 0,1"},
    {ROWS, "--out new --output new/b.csv"},
    {"x,,y\n0,,.5\n1,,0\n.5,,1\n1,,1.5\n20,,20\n21,,20.5\n20,,21\n", ""},
    {ROWS, "--columns 2,1"},
    {"\xEF\xBB\xBFSurvey of sites\r\n\r\nX,Y\r\n" ROWS "\r\n,\r\n", "--columns x,Y"},
    {"x;y\n0;0,5\n1;0\n0,5;1\n1;1,5\n20;20\n21;20,5\n20;21\n", ""},
    {"x\ty\n0\t0.5\n1\t0\n0.5\t1\n1\t1.5\n20\t20\n21\t20.5\n20\t21\n", ""},
    {",ID,x,y,Label\n0,900,0,.5,a\n1,0,1,0,b\n2,5e3,.5,1,\n3,1,1,1.5,b\n4,2,20,20,c\n5,3,21,20.5,"
     "d\n"
     "6,4,20,21,e\n",
     ""},
    {"site,\"x, m\",y\nA,0,.5\nB,1,0\n,.5,1\nD,1,1.5\nE,20,20\nF,21,20.5\nG,20,21\n",
     "--columns '\"x, m\", y'"},
};

START_TEST(every_form_of_a_table_gives_the_same_labels)
{
    write_scratch("a.csv", forms[_i][0]);
    const json_t *report = throng_json(text("cluster a.csv %s", forms[_i][1]));
    ck_assert_str_eq(compact(json_object_get(report, "labels")), "[1,1,1,1,2,2,2]");
    ck_assert_str_eq(compact(json_object_get(report, "sizes")), "[4,3]");
    ck_assert_double_eq(number_at(report, "clusters"), 2);
    ck_assert_double_eq(number_at(report, "dim"), 2);
    ck_assert_double_gt(number_at(report, "fitness"), 0);
}
END_TEST

static const char *const refusals[][3] = {
    {"x,y\n1,2\n3,4\n5,6kg\n", "", "row 4, column 2 (y)"},
    {"x,y\n,2\n3,\n", "--columns x,y", "no row has all the coordinates"},
    {"x,y\n1,2\n3,inf\n", "", "not a finite number"},
    {"x,y,kind\n1,2,a\n", "--columns x,kind", "is not a number"},
    {"x,y\n", "", "no numbers"},
    {ROWS, "--standardize --keep-units", "not both"},
    {ROWS, "--like a.csv --clusters 2", "no effect with --like"},
    {ROWS, "--like a.csv --set mutation=1", "no effect with --like"},
    {"x,y\n1,2\n3,4.5\n", "--like a.csv", "takes the folder"},
    {"x,y\n100,2\n", "--metric great-circle", "beyond a pole"},
    {ROWS, "--output -", "--json"},
    {"label\n1\n2\n", "", "only columns that name or class"},
    {"x,y\n" ROWS, "--columns x,z", "no column 'z'; it has: x, y"},
    {"x,y\n" ROWS, "--columns x,X", "twice"},
    {"x,x\n" ROWS, "--columns x", "2 columns named 'x'"},
    {ROWS, "--columns x", "no header"},
    {ROWS, "--columns 3", "1 to 2"},
    {ROWS, "--clusters 8", "distinct points"},
    {ROWS, "--clusters '2 noise=on'", "one word"},
    {ROWS, "--fitness best", "mixture|sse|dunn|dbcv"},
    {ROWS, "--algorithm pso", "clusterings"},
    {ROWS, "--set backend=cpu", "--backend"},
    {ROWS, "--output ./a.csv", "would replace the input"},
    {ROWS, "--output absent/b.csv", "cannot write"},
    {ROWS, "--output .", "is a folder"},
};

START_TEST(a_fault_is_named_and_the_input_kept)
{
    const char *path = write_scratch("a.csv", refusals[_i][0]);
    assert_refused(text("cluster a.csv %s", refusals[_i][1]), refusals[_i][2]);
    ck_assert_str_eq(read_whole(path), refusals[_i][0]);
}
END_TEST

static const char *const outputs[][4] = {
    {"1.50,-2\n", "", "b.csv", "1.50,-2,1\n"},
    {"x;y\n1,5;2\n", "", "b.csv", "x;y;label\n1,5;2;1\n"},
    {"x,label\n1,a\n", "", "b.tsv", "x\tlabel\tcluster\n1\ta\t1\n"},
    {"x\tlabel\tcluster\n1\ta,b\t7\n", "", "b.csv", "x,label,cluster,cluster_2\n1,\"a,b\",7,1\n"},
    {"x,=name\n1,@SUM(1)\n1,\"say \"\"a\"\"\"\n1\n", "--columns x", "b.csv",
     "x,\"'=name\",label\n1,\"'@SUM(1)\",1\n1,\"say \"\"a\"\"\",1\n1,,1\n"},
};

START_TEST(the_rows_are_written_back_with_labels)
{
    write_scratch("a.csv", outputs[_i][0]);
    throng_output(text("cluster a.csv %s --output %s", outputs[_i][1], outputs[_i][2]));
    ck_assert_str_eq(read_whole(scratch_path(outputs[_i][2])), outputs[_i][3]);
}
END_TEST

static void write_cloud(const char *name, const char *header, cloud set)
{
    FILE *file = fopen(write_scratch(name, header), "a");
    ck_assert_ptr_nonnull(file);
    for (int i = 0; i < set.count * set.dim; i++)
        fprintf(file, "%.17g%c", set.points[i], (i + 1) % set.dim ? ',' : '\n');
    fclose(file);
}

START_TEST(the_flags_are_the_librarys_options)
{
    const cloud set = blobs(500, 3, 6, 5, 1);
    write_cloud("a.csv", "", set);
    const labelling expected =
        clustered(set, "fitness=dunn min_clusters=3 max_clusters=4 noise=on standardize=on seed=4");
    const json_t *report = throng_json(text("cluster a.csv --fitness Dunn --min-clusters 3 --noise "
                                            "--max-clusters 4 --standardize --seed 4 --backend %s",
                                            test_backend()));
    ck_assert_double_eq(number_at(report, "fitness"), expected.fitness);
    ck_assert_str_eq(text_at(report, "backend"), test_backend());
    ck_assert_str_eq(text_at(report, "neighbours_backend"), test_backend());
    ck_assert_double_gt(number_at(report, "noise"), 0);
    for (int i = 0; i < set.count; i++)
        ck_assert_int_eq(json_integer_value(json_array_get(json_object_get(report, "labels"), i)),
                         expected.labels[i]);
}
END_TEST

START_TEST(cuda_without_a_gpu_is_an_error)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    write_scratch("a.csv", ROWS);
    const outcome ended = throng("cluster a.csv --backend cuda");
    ck_assert_int_eq(ended.status, 1);
    ck_assert_str_eq(ended.out, "");
}
END_TEST

/* Two groups in years and in money, with names, and cells missing from the last three rows. */
#define SURVEY                                                                                     \
    "awk 'BEGIN { srand(1); print \"name,age,pay\"; for (i = 0; i < 200; i++) print \"p\" i "      \
    "\",\" "                                                                                       \
    "(i < 120 ? 25 : 60) + 6 * rand() \",\" 3e4 + 2e4 * rand(); "                                  \
    "print \"q,61,\"; print \"r,26,NA\"; print \"s,,\" }' > a.csv"

static int label_at(const json_t *answer, size_t row)
{
    return (int)json_integer_value(json_array_get(json_object_get(answer, "labels"), row));
}

START_TEST(a_real_table_is_taken_as_it_is)
{
    in_scratch(SURVEY);
    const json_t *answer = throng_json("cluster a.csv --membership --output b.csv --out saved");
    ck_assert(json_is_true(json_object_get(answer, "standardized")));
    ck_assert_int_eq(json_integer_value(json_object_get(answer, "clusters")), 2);
    ck_assert_int_eq(json_integer_value(json_object_get(answer, "incomplete_rows")), 3);
    ck_assert(label_at(answer, 200) == 2 && label_at(answer, 201) == 1 &&
              label_at(answer, 202) == 0);
    const json_t *centre = json_array_get(json_object_get(answer, "centres"), 1);
    ck_assert_double_eq_tol(json_number_value(json_array_get(centre, 0)), 63, 1);
    assert_contains(read_whole(scratch_path("b.csv")), "membership");
    assert_contains(throng_output("cluster a.csv"), "incomplete   3: 2 labelled");
    throng_output("plot saved");
    throng_output("plot b.csv --output b.png");
}
END_TEST

START_TEST(new_rows_get_the_labels_of_a_saved_result)
{
    in_scratch(SURVEY);
    throng_output("cluster a.csv --membership --output b.csv --out saved");
    write_scratch("new.csv", "Pay;town;Age\n49999;Ely;70\n30001;Ely;66\n;Ayr;20\n");
    const json_t *answer = throng_json("cluster new.csv --like saved");
    ck_assert(label_at(answer, 0) == 2 && label_at(answer, 1) == 2 && label_at(answer, 2) == 1);
    assert_refused("cluster new.csv --like saved --output saved/points.csv", "would replace");
    write_scratch("new.csv", "pay,height\n1,2\n");
    assert_refused("cluster new.csv --like saved", "no column 'age'");
}
END_TEST

START_TEST(a_group_may_lie_across_the_date_line)
{
    in_scratch("awk 'BEGIN { srand(1); print \"store_lon,store_lat\"; for (i = 0; i < 200; i++) { "
               "lon = (i < 120 ? 179 : 170) + 2 * rand(); "
               "print (lon > 180 ? lon - 360 : lon) \",\" 2 * rand() } }' > a.csv");
    const json_t *answer = throng_json("cluster a.csv");
    const json_t *centre = json_array_get(json_object_get(answer, "centres"), 0);
    ck_assert_int_eq(json_integer_value(json_object_get(answer, "clusters")), 2);
    ck_assert_double_eq_tol(fabs(json_number_value(json_array_get(centre, 0))), 180, 0.2);
    ck_assert_int_gt(json_integer_value(json_object_get(
                         throng_json("cluster a.csv --metric euclidean"), "clusters")),
                     2);
}
END_TEST

START_TEST(a_result_is_drawn_with_its_convergence)
{
    write_cloud("a.csv", "`touch run`,y_1,z\n", blobs(300, 3, 3, 20, 1));
    assert_contains(throng_output("cluster a.csv --runs 3 --out saved --output b.csv"),
                    "clusters     3\nsizes        100, 100, 100\n");
    const json_t *manifest = parse_json(read_whole(scratch_path("saved/manifest.json")));
    const json_t *search = json_array_get(json_object_get(manifest, "searches"), 0);
    ck_assert_str_eq(text_at(search, "kind"), "points");
    ck_assert_str_eq(text_at(json_object_get(search, "clustering"), "noise"), "off");

    ck_assert_str_eq(throng_output("plot saved"), "saved/clusters.png\n");
    throng_output("plot saved --output a.svg");
    assert_contains(read_whole(scratch_path("a.svg")), ">principal axis 2, ");
    throng_output("plot saved --columns 1,2 --output a.svg");
    const char *picture = read_whole(scratch_path("a.svg"));
    assert_contains(picture, ">saved: 3 clusters<");
    assert_contains(picture, ">`touch run`<");
    assert_contains(picture, ">y_1<");
    assert_contains(picture, ">fitness (mixture)<");
    ck_assert(!scratch_exists("run"));

    throng_output("plot b.csv --columns z --output b.svg");
    assert_contains(read_whole(scratch_path("b.svg")), ">b.csv: 3 clusters<");
    assert_refused("plot a.csv", "is not a label");
}
END_TEST

START_TEST(one_point_without_a_header_is_drawn)
{
    write_scratch("a.csv", _i ? "5\n" : "0,1e300\n");
    throng_output("cluster a.csv --out saved");
    throng_output("plot saved --output a.svg");
    assert_contains(read_whole(scratch_path("a.svg")), ">saved: 1 cluster<");
}
END_TEST

static double pairs(double count)
{
    return count * (count - 1) / 2;
}

/* Against the file's last column, leaving out its noise. */
static double adjusted_rand_index(const char *name)
{
    enum { MOST = 64 };
    char *path = realpath(text(SHARED_SETS "/%s.csv", name), NULL);
    const json_t *labels = json_object_get(throng_json(text("cluster '%s'", path)), "labels");
    char *rest = (char *)read_whole(path);
    free(path);
    strsep(&rest, "\n");
    double both[MOST][MOST] = {0}, stated[MOST] = {0}, found[MOST] = {0}, count = 0;
    for (size_t row = 0; row < json_array_size(labels); row++) {
        const long truth = strtol(strrchr(strsep(&rest, "\n"), ',') + 1, NULL, 10);
        const json_int_t label = json_integer_value(json_array_get(labels, row));
        if (truth > 0 && truth < MOST && label < MOST)
            both[truth][label]++, stated[truth]++, found[label]++, count++;
    }
    double agreeing = 0, in_stated = 0, in_found = 0;
    for (int i = 0; i < MOST; i++) {
        in_stated += pairs(stated[i]);
        in_found += pairs(found[i]);
        for (int j = 0; j < MOST; j++)
            agreeing += pairs(both[i][j]);
    }
    const double chance = in_stated * in_found / pairs(count);
    return (agreeing - chance) / ((in_stated + in_found) / 2 - chance);
}

START_TEST(the_public_sets_are_clustered_as_labelled)
{
    /* Those of results/clusters_cpu. The folder may hold others. */
    static const char *const sets[] = {"aggregation",
                                       "atom",
                                       "chainlink",
                                       "chameleon_t4_8k",
                                       "chameleon_t7_10k",
                                       "compound",
                                       "d31",
                                       "engytime",
                                       "flame",
                                       "hdbscan",
                                       "hepta",
                                       "lsun",
                                       "ring_noisy",
                                       "s1",
                                       "smile",
                                       "spiral",
                                       "target",
                                       "twodiamonds",
                                       "zigzag_outliers"};
    double sum = 0;
    for (int i = 0; i < COUNT_OF(sets); i++)
        sum += adjusted_rand_index(sets[i]);
    ck_assert_double_ge(sum / COUNT_OF(sets), 0.93);
}
END_TEST

void add_tests(void)
{
    add_test(every_form_of_a_table_gives_the_same_labels, COUNT_OF(forms));
    add_test(a_fault_is_named_and_the_input_kept, COUNT_OF(refusals));
    add_test(the_rows_are_written_back_with_labels, COUNT_OF(outputs));
    add_backend_test(the_flags_are_the_librarys_options, 1);
    add_test(cuda_without_a_gpu_is_an_error, 1);
    add_test(a_real_table_is_taken_as_it_is, 1);
    add_test(new_rows_get_the_labels_of_a_saved_result, 1);
    add_test(a_group_may_lie_across_the_date_line, 1);
    add_test(a_result_is_drawn_with_its_convergence, 1);
    add_test(one_point_without_a_header_is_drawn, 2);
    add_data_test(add_test, SHARED_SETS, the_public_sets_are_clustered_as_labelled, 1);
}
