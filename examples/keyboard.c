/* Lays out a keyboard for the text on standard input, starting from QWERTY:
 *
 *     keyboard examples/keyboard_objective.c [cpu|cuda] < README.md
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include <throng/throng.h>

enum { KEYS = 30, COLUMNS = 10 };
static const char letters[] = "qwertyuiopasdfghjkl;zxcvbnm,./";

/* Fills a row per distinct triple within a word, and returns their number. */
static int count_triples(double triples[][4])
{
    static int row_after[KEYS][KEYS][KEYS];
    int rows = 0, first = -1, second = -1;
    for (int character; (character = getchar()) != EOF;) {
        const char *found = memchr(letters, tolower(character), KEYS);
        const int third = found ? (int)(found - letters) : -1;
        if (first >= 0 && second >= 0 && third >= 0) {
            int *after = &row_after[first][second][third];
            if (*after == 0) {
                memcpy(triples[rows], (double[]){first, second, third, 0}, sizeof *triples);
                *after = ++rows;
            }
            triples[*after - 1][3]++;
        }
        first = second;
        second = third;
    }
    return rows;
}

static void print_layout(const double *keys)
{
    char board[KEYS];
    for (int letter = 0; letter < KEYS; letter++) board[(int)keys[letter]] = letters[letter];
    for (int key = 0; key < KEYS; key++)
        printf("%c%c", board[key], key % COLUMNS == COLUMNS - 1 ? '\n' : ' ');
}

int main(int argc, char **argv)
{
    static double triples[KEYS * KEYS * KEYS][4];
    const int rows = argc < 2 ? 0 : count_triples(triples);
    if (rows == 0) {
        fprintf(stderr, "usage: keyboard OBJECTIVE.c [BACKEND] < TEXT\n");
        return 2;
    }
    double qwerty[KEYS], qwerty_effort = 0;
    for (int letter = 0; letter < KEYS; letter++) qwerty[letter] = letter;

    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const int failed = throng_context_create(&context) ||
                       throng_problem_create_permutation(context, KEYS, &problem) ||
                       throng_problem_load_source(problem, argv[1]) ||
                       throng_problem_add_data(problem, "triples", *triples, rows, 4) ||
                       throng_problem_pin(problem, KEYS - 1, KEYS - 1) || /* the slash stays */
                       throng_solver_create(problem, "tabu", &solver) ||
                       throng_solver_set(solver, "backend", argc > 2 ? argv[2] : "auto") ||
                       throng_solver_set_start(solver, qwerty) ||
                       throng_solver_evaluate(solver, qwerty, 1, &qwerty_effort) ||
                       throng_solver_run(solver);
    if (failed) {
        fprintf(stderr, "%s\n", throng_last_error());
    } else {
        const throng_result *result = throng_solver_result(solver);
        print_layout(result->best_point);
        printf("effort %.0f, against %.0f for QWERTY\n", result->best_value, qwerty_effort);
    }
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return failed;
}
