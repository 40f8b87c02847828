/* Tables of flows and distances as people save and type them. */
#include "command.h"

#define PLAIN_FLOWS "0,1,2\n3,0,0\n0,4.5,0\n"
#define PLAIN_DISTANCES "0,10,100\n10,0,1000\n100,1000,0\n"
#define EVAL "eval f.csv --distances d.csv --at 2,3,1"

/* By hand, with the items at places 2, 3 and 1. */
static const double cost = (1 + 3) * 1000 + 2 * 10 + 4.5 * 100;

static void write_tables(const char *flows, const char *distances)
{
    write_scratch("f.csv", flows ? flows : PLAIN_FLOWS);
    write_scratch("d.csv", distances ? distances : PLAIN_DISTANCES);
}

/* Flows, distances, and the layout's first item and place if there are labels. */
static const char *const spellings[][3] = {
    {NULL, NULL, NULL},
    {"Flows of the week\n0 1 2\n3 0 0\n0 4.5 0\n", "# m\n0;10;100\n10;0;1000\n100;1000;0", NULL},
    {",A,B,C\nA,0,1,2\nB,3,0,0\nC,0,4.5,0\n", NULL, "A 2"},
    {"A,B,C\n" PLAIN_FLOWS, "P,0,10,100\nQ,10,0,1000\nR,100,1000,0\n", "A Q"},
    {"from/to,C,A,B\nA,2,0,1\nB,0,3,0\nC,0,0,4.5\n", NULL, "A 2"},
    {"\357\273\277Week 3;;;\r\n\r\n;A;B;C\r\nA;;1;2\r\nB;3;;\r\nC;;4,5;\r\n;;;\r\n", NULL, "A 2"},
    {"#,A,B,C\nA,x,1,2\nB,3,X,-\nC,-,4.5,-\n", NULL, "A 2"},
    {",,A,B,C\n,A,0,1,2\n,B,3,0,0\n,C,0,4.5,0\n", NULL, "A 2"},
    {"A,B,C\nA,0,1,2\nB,3,0,0\nC,0,4.5,0\n", NULL, "A 2"},
    {"Flows per week\n  A B C\nA - 1 2\nB 3 - 0\nC 0 4.5 -\n", NULL, "A 2"},
    {",\"Saw,\nbig\",b,C\n\"Saw, big \",0,1,2\nB,3,0,0\nC,0,4.5,0\n", NULL, "Saw, big 2"},
    {",0,1,2\n0,0,1,2\n1,3,0,0\n2,0,4.5,0\n", NULL, "0 2"},
    {"-,7,8,9\n7,0,1,2\n8,3,0,0\n9,0,4.5,0\n", NULL, "7 2"},
    {"dept,30,10,20\n10,2,,1\n20,,3,\n30,,,4.5\n", NULL, "10 2"},
    {"  7 8 9\n7 0 1 2\n8 3 0 0\n9 0 4.5 0\n", NULL, "7 2"},
    {"room;1.1;1.2;1.3\n1.1;0;1;2\n1.2;3;0;0\n1.3;0;4,5;0\n", NULL, "1.1 2"},
    {NULL, ",P,Q,R\nP,,10,100\nQ,,,1000\nR,,,\n", "1 Q"},
    {NULL, ",P,Q,R\nP\nQ,10\nR,100,1000\n", "1 Q"},
    {",A,B,C\nA,,4,2\nB,,,4.5\nC,,,\n", ",P,Q,R\nP,0,,\nQ,10,0,\nR,100,1000,0\n", "A Q"},
};

START_TEST(every_spelling_gives_the_same_problem)
{
    write_tables(spellings[_i][0], spellings[_i][1]);
    const json_t *result = throng_json("solve f.csv --distances d.csv --start 2,3,1 --evals 1");
    ck_assert_double_eq(number_at(result, "best_value"), cost);
    const json_t *first = json_array_get(json_object_get(result, "layout"), 0);
    ck_assert_pstr_eq(first ? text("%s %s", text_at(first, "item"), text_at(first, "place")) : NULL,
                      spellings[_i][2]);
}
END_TEST

static const char *const faulty[][3] = {
    {"", NULL, "'f.csv' holds no numbers"},
    {"A,B,C\n", NULL, "'f.csv' holds no numbers"},
    {"0,1,2\n3,0,0\n", NULL, "f.csv is not square: it has 2 rows and 3 columns"},
    {",A,B,C\nA,0,1,2\nB,3,0,0\n", NULL, "2 rows and 3 columns besides its labels"},
    {"0,1,2\n3,0,0,7\n0,4,0\n", NULL, "row 2 has 4 columns, but row 1 has 3"},
    {"0,1,2\n3,0,oops\n0,4,0\n", NULL, "row 2, column 3: 'oops' is not a number"},
    {"0,1,2\n3,0,\n0,4,0\n", NULL, "row 2, column 3: '' is empty"},
    {",A,B,C\nA,0,1,2\nB,3,0\nC,0,4,0\n", NULL, "row 3, column 4 (C): '' is missing"},
    {"  A B C\nA   1 2\nB     3\nC\n", NULL, "f.csv"},
    {",A,B,C\nA,0,1,2\nB,3,0,0\nB,0,4,0\n", NULL, "two rows have the label 'B'"},
    {",A,A,C\nA,0,1,2\nB,3,0,0\nC,0,4,0\n", NULL, "two columns have the label 'A'"},
    {",A,B,D\nA,0,1,2\nB,3,0,0\nC,0,4,0\n", NULL, "column 4: 'D' labels a column but no row"},
    {",A,B,C\nA,0,1,2\n,3,0,0\nC,0,4,0\n", NULL, "row 3, column 1: '' is empty, but a label"},
    {",1,2\n1,,3\n2,3,\n", NULL, "could be labels or data"},
    {"x,1,2\n1,x,3\n2,3,x\n", NULL, "could be labels or data"},
    {"0,1\n1,0\n", NULL, "f.csv has 2 items, but d.csv has 3 places"},
    {NULL, ",P,Q,R\nP,0,1,\nQ,1,0,3\nR,2,3,0\n", "row 2, column 4 (R): '' gives no distance"},
    {NULL, ",P,Q,R\nP,,1,\nQ,,,3\nR,,,\n", "gives no distance"},
    {",A,B,C\nA,,4,2\nB,,,4\nC,,,\n", "0,1,2\n3,0,4\n5,6,0\n", "one way or both"},
};

START_TEST(a_fault_is_named_with_its_cause)
{
    write_tables(faulty[_i][0], faulty[_i][1]);
    assert_refused(EVAL, faulty[_i][2]);
}
END_TEST

void add_tests(void)
{
    add_test(every_spelling_gives_the_same_problem, COUNT_OF(spellings));
    add_test(a_fault_is_named_with_its_cause, COUNT_OF(faulty));
}
