/* Times a plain loop over scenarios, for the customers of a time-window file in their own order.
 * Usage: time_scenarios FILE PROBABILITY */
#define _DEFAULT_SOURCE /* NOLINT: for drand48 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STOPS = 101, SCENARIOS = 131072, REPEATS = 5, PENALTY = 5 };

static double legs[STOPS][STOPS], deadlines[STOPS];
static bool present[SCENARIOS][STOPS];

static double next_number(FILE *file)
{
    char word[64] = "";
    if (fscanf(file, "%63s", word) != 1)
        exit(EXIT_FAILURE);
    return strtod(word, NULL);
}

__attribute__((noinline)) static double cost_in(const volatile bool *scenario)
{
    double time = 0;
    double penalties = 0;
    int at = 0;
    for (int stop = 1; stop < STOPS; stop++) {
        if (!scenario[stop])
            continue;
        time += legs[at][stop];
        if (time > deadlines[stop])
            penalties += PENALTY * (time - deadlines[stop]);
        at = stop;
    }
    return time + legs[at][0] + penalties;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!file || next_number(file) != STOPS)
        return EXIT_FAILURE;
    for (int i = 0; i < STOPS * STOPS; i++)
        legs[i / STOPS][i % STOPS] = next_number(file);
    for (int i = 0; i < 2 * STOPS; i++)
        deadlines[i / 2] = next_number(file);
    fclose(file);
    const double probability = strtod(argv[2], NULL);
    for (int i = 0; i < SCENARIOS * STOPS; i++)
        present[i / STOPS][i % STOPS] = drand48() < probability;

    const clock_t began = clock();
    double total = 0;
    for (int i = 0; i < REPEATS * SCENARIOS; i++)
        total += cost_in(present[i % SCENARIOS]);
    const double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    printf("{\"mean\": %.17g, \"rate\": %g}\n", total / (REPEATS * SCENARIOS),
           REPEATS * SCENARIOS / seconds);
    return EXIT_SUCCESS;
}
