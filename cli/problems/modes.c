#include "modes.h"

#include <math.h>
#include <string.h>

#include "variables.h"

enum { MOST_LISTED = 8, MOST_TERMS = 5, MOST_WITH_ALL_VECTORS = 1024 };

static const double *vector_of(const problem_input *problem, const throng_modes *modes, int mode)
{
    return modes->vectors + (size_t)mode * (size_t)problem->dim;
}

/* Angular, for atoms of mass 1. An imaginary one is written as negative, as is the custom. */
static double frequency_of(const throng_modes *modes, int mode)
{
    const double value = modes->eigenvalues[mode];
    return modes->is_flat[mode] ? 0 : copysign(sqrt(fabs(value)), value);
}

/* ---- Text ---- */

static void print_verdict(const problem_input *problem, const throng_modes *modes)
{
    const char *sought = problem->maximize ? "maximum" : "minimum";
    fputs("modes        ", stdout);
    if (strcmp(modes->verdict, "constrained") == 0)
        fputs("no verdict, since a constraint binds", stdout);
    else if (strcmp(modes->verdict, "slope") == 0)
        printf("not yet a %s: a point nearby is better by %.2g", sought, modes->gain);
    else if (strcmp(modes->verdict, "saddle") == 0)
        printf("a saddle, not a %s", sought);
    else
        printf("a true local %s", sought);
    printf("\n             %d curved %s, %d flat, %d curved %s",
           modes->count - modes->flat - modes->negative, problem->maximize ? "down" : "up",
           modes->flat, modes->negative, problem->maximize ? "up" : "down");
    if (modes->count < problem->dim)
        printf("; %d left out, as integers or at bounds", problem->dim - modes->count);
    putchar('\n');
}

/* Its largest terms, in the variables' order. */
static void print_direction(const problem_input *problem, const double *vector)
{
    double largest = 0;
    for (int d = 0; d < problem->dim; d++)
        largest = fmax(largest, fabs(vector[d]));
    int terms = 0;
    for (int d = 0; d < problem->dim && terms <= MOST_TERMS; d++) {
        if (fabs(vector[d]) < largest / 20)
            continue;
        if (terms++ == MOST_TERMS)
            fputs(" ..", stdout);
        else
            printf(" %+.3g %s", vector[d], variable_name(problem, d));
    }
    putchar('\n');
}

static void print_spectrum(const problem_input *problem, const throng_modes *modes)
{
    const bool has_atoms = throng_problem_atom_count(problem->handle) > 0;
    const int curved = modes->count - modes->flat;
    for (int mode = 0, listed = 0; mode < modes->count; mode++) {
        if (modes->is_flat[mode] || (listed++ >= MOST_LISTED - 1 && listed < curved))
            continue;
        fputs(listed > 1  ? listed > MOST_LISTED ? ", .., " : ", "
              : has_atoms ? "frequencies  "
                          : "eigenvalues  ",
              stdout);
        printf("%.6g%s", has_atoms ? frequency_of(modes, mode) : modes->eigenvalues[mode],
               listed == curved ? "\n" : "");
    }
}

void print_modes(const problem_input *problem, const throng_modes *modes)
{
    print_verdict(problem, modes);
    if (throng_problem_atom_count(problem->handle) > 0 && modes->flat > 6)
        puts("             more than six flat modes: the cluster may be in pieces");
    print_spectrum(problem, modes);
    if (throng_problem_atom_count(problem->handle) > 0)
        return; /* its flat modes are shifts and turns, in no order */
    for (int mode = 0, listed = 0; mode < modes->count && listed < MOST_LISTED; mode++)
        if (modes->is_flat[mode] ||
            (modes->eigenvalues[mode] < 0 && strcmp(modes->verdict, "saddle") == 0)) {
            fputs(modes->is_flat[mode] ? "flat along  " : "better along", stdout);
            print_direction(problem, vector_of(problem, modes, mode));
            listed++;
        }
}

/* ---- JSON and CSV ---- */

json_t *modes_json(const problem_input *problem, const throng_modes *modes)
{
    json_t *flat = json_array();
    json_t *frequencies = keep_json(json_array());
    json_t *vectors = keep_json(json_array());
    for (int mode = 0; mode < modes->count; mode++) {
        json_array_append_new(flat, json_boolean(modes->is_flat[mode]));
        json_array_append_new(frequencies, number_json(frequency_of(modes, mode)));
        if (problem->dim <= MOST_WITH_ALL_VECTORS)
            json_array_append_new(vectors,
                                  numbers_json(vector_of(problem, modes, mode), problem->dim));
    }
    json_t *document =
        json_pack("{sssisisososo}", "verdict", modes->verdict, "negative", modes->negative, "flat",
                  modes->flat, "gain", number_json(modes->gain), "eigenvalues",
                  numbers_json(modes->eigenvalues, modes->count), "is_flat", flat);
    if (throng_problem_atom_count(problem->handle) > 0)
        json_object_set(document, "frequencies", frequencies);
    if (problem->dim <= MOST_WITH_ALL_VECTORS)
        json_object_set(document, "eigenvectors", vectors);
    put(document, "backend", text_json(modes->backend));
    return document;
}

void write_modes(FILE *stream, const problem_input *problem, const throng_modes *modes)
{
    fputs("mode,eigenvalue,flat", stream);
    for (int d = 0; d < problem->dim; d++)
        fprintf(stream, ",%s", variable_name(problem, d)); /* letters, digits and '_' alone */
    for (int mode = 0; mode < modes->count; mode++) {
        fprintf(stream, "\n%d,%.9g,%d", mode + 1, modes->eigenvalues[mode], modes->is_flat[mode]);
        for (int d = 0; d < problem->dim; d++)
            fprintf(stream, ",%.9g", vector_of(problem, modes, mode)[d]);
    }
    fputc('\n', stream);
}
