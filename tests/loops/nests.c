#include "nests.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

/* In the patterns, $E is a new term from 0 to 3, $V this loop's counter, $O the outermost one's,
 * and $N the loop's length. */

static const char *const terms[] = {
    "x[$V % n]",
    "(1 + sin(x[0] * $O + $V))",
    "exp(-x[1] * ($V % 7))",
    "sqrt(b[$O] * x[2])",
    "square(cos(x[3] + 0.1 * $V))",
    "series(x, $V)",
    "fabs(tanh(x[$O % n] - x[$V % 4]))",
    "($V % 2 ? x[4] : log(1 + x[5] + b[$V]))",
    "table[$V % 4] * x[6]",
    "fmin(2 * x[7], b[$V] + 0.01)",
    "model.weights[$V % n] * model.scale",
};

static const char *const safe_statements[] = {
    "sum += $E;",
    "sum = sum + $E * $E;",
    "sum -= 0.1 * $E;",
    "sum = $E + sum - 0.01 * $E;",
    "product *= 1 + 1e-5 * $E;",
    "product = product * (1 + 1e-5 * $E) / (1 + 1e-5 * $E);",
    "top = fmax(top, $E);",
    "{ const double e = $E + 0.5; if (e < low) low = e; }",
    "{ double e = $E; top = e > top ? e : top; }",
    "count += $V % 3;",
    "if ($V % 4 == 1) count++;",
    "most = most > (int)$V ? most : (int)$V;",
    "totals.sum += $E;",
    "*second += $E;",
    "if ($V % 5 == 2) pair[0] += $E;",
    "t = $E; sum += t * t;",
    "if ($V % 2) t = $E; else t = 1; totals.sum += t;",
    "a[$O] = $E + b[$O];",
    "a[$O] += 0.01 * $E;",
    "cells[2 * $O] = $E; cells[2 * $O + 1] = cells[2 * $O] + 1;",
    "put(a + $O, $E);",
    "a[$O] = cells[2 * $O] = $E;",
    "for (m = 0; m < 4; m++) h[m] = $E + m; for (m = 0; m < 4; m++) sum += h[m] * h[3 - m];",
    "h[0] = $E; h[1] = 1; h[2] = h[0]; h[3] = 2; sum += h[$V % 4];",
    "double w$D[3] = {0}, u$D = $E; for (int q = 0; q < 3; q++) w$D[q] += u$D * q; sum += w$D[2];",
    "double r$D[5]; fill(r$D, 5, $E); for (int q = 0; q < 5; q++) sum += r$D[q];",
    "point p$D = {$E, 1}; for (int q = 0; q < 9; q++) p$D.y += p$D.x * x[q]; sum += p$D.y;",
    "{ double u, w; split($E, &u, &w); sum += u * w; }",
    "spot.x = $E; spot.y = 2; sum += spot.x * spot.y;",
    "if ($V % 3 == 0) continue;",
    "switch ($V % 3) { case 0: sum += $E; break; case 1: count += 2; default: sum += 1; }",
    "{ double e = $E; int turns = 0; while (turns++ < (int)($V % 3)) e /= 2; sum += e; }",
};

static const char *const unsafe_statements[] = {
    "carry = 0.5 * carry + $E; sum += carry;",
    "sum += t; t = $E;",
    "if ($V % 6 == 0) t = $E; sum += t;",
    "sum += 1e-6 * sum + $E;",
    "sum = $E - sum;",
    "product *= 1 + 1e-6 * $E; product += 1e-6;",
    "a[$O + 1] = 0.5 * a[$O] + $E;",
    "a[$O] = 0.5 * a[$O + 1] + $E;",
    "a[$V % 5] = 0.9 * a[$V % 5] + $E;",
    "a[$N - $V] = 0.5 * a[$V] + $E;",
    "alias[$O] = 0.5 * a[$O] + $E;",
    "either[$O + 1] = 0.5 * a[$O] + 0.25 * b[$O] + 0.1;",
    "a[$O] = $E + 0.1 * held.values[$O + 2];",
    "cells[$O] = 0.5 * cells[2 * $O] + $E;",
    "put(a + $O + 1, 0.5 * a[$O] + $E);",
    "add(&sum, $E);",
    "*second = 0.5 * pair[1] + $E;",
    "pair[0] += $E; sum += 1e-3 * pair[$V % 2];",
    "*walker = $E; walker += walker < a + 99;",
    "if ($V == 20) break;",
    "if ($V == 11 && x[8] > 0.5) return sum + top;",
    "{ double e = $E - lost, s = sum + e; lost = (s - sum) - e; sum = s; }",
    "count += 1.5 - $V % 3;",
    "h[$V % 4] = $E; sum += h[0] + h[1] + h[2] + h[3];",
    "for (m = 0; m < 3; m++) h[m] = $E + m; sum += h[3]; h[3] = h[1];",
    "spot.x = $E; sum += spot.y; spot.y = spot.x;",
    "{ double e = $E; if (e > top) { top = e; } sum += top; }",
    "limit -= limit > 30;",
};

static const char *const headers[] = {
    "for (int $V = 0; $V < $N; $V++)",       "for (int $V = 0; $V < $N; $V++)",
    "for ($V = 0; $V < $N; ++$V)",           "for (long $V = 1; $V <= $N; $V += 1)",
    "for (unsigned $V = 0; $V != $N; $V++)", "for ($V = $N - 1; $V >= 0; $V--)",
    "for (size_t $V = $N; 0 < $V; --$V)",    "for (int $V = 1; $V < $N; $V = $V + 3)",
    "for ($V = $N; $V > 2; $V -= 2)",        "for (int $V = 0; $V < $N + n - 9; $V++)",
};
static const char *const outer_headers[] = {"for (int $V = 0; $V < limit; $V++)"};
static const char *const inner_headers[] = {"for (int $V = 0; $V < (int)($O % $N); $V++)",
                                            "for (int $V = $O % 3; $V < $N; $V++)"};

static const char preamble[] =
    "#include <math.h>\n#include <stddef.h>\n"
    "enum { ROOM = 1300 };\n"
    "typedef struct { double x, y; } point;\n"
    "static const double table[4] = {0.5, 1, 2, 0.25};\n"
    "static double square(double z) { return z * z; }\n"
    "static double series(const double *x, long v)\n"
    "{ double s = 0; for (int q = 0; q < 5; q++) s += x[q] / (2 + q + v % 3); return s; }\n"
    "static void put(double *to, double z) { *to = z; }\n"
    "static void add(double *to, double z) { *to += z; }\n"
    "static void fill(double to[], int count, double z)\n"
    "{ for (int q = 0; q < count; q++) to[q] = z + q; }\n"
    "static void split(double z, double *u, double *w) { *u = z + 1; *w = 2 * z; }\n";

/* Each is declared only if the nests use it, since a pointer that is lost hinders them all. */
static const struct {
    const char *name, *declaration;
} pointers[] = {
    {"second", "double *second = &pair[1];"},
    {"alias", "double *alias = a + 1;"},
    {"either", "double *either = x[0] > 0.5 ? a : b;"},
    {"held", "struct { const double *values; } held = {a};"},
    {"walker", "double *walker = a;"},
    {"model", "const struct { const double *weights; double scale; } model = {x, 0.5};"},
};

typedef struct generator {
    FILE *out;
    uint64_t state;
    int depth, length, declarations;
    bool is_risky;
} generator;

static int below(generator *own, int count)
{
    own->state = own->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((own->state >> 33) % (uint64_t)count);
}

#define PICK(own, list) (list)[below(own, COUNT_OF(list))]

static void expand(generator *own, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '$')
            fputc(*at, own->out);
        else if (*++at == 'E')
            expand(own, PICK(own, terms));
        else if (*at == 'V' || *at == 'O')
            fputc("ijk"[*at == 'V' ? own->depth : 0], own -> out);
        else
            fprintf(own->out, "%d", *at == 'N' ? own->length : own->declarations);
    }
}

static void put_nest(generator *own, int depth, int room)
{
    static const int lengths[] = {0, 1, 3, 5, 6, 16, 16, 33, 37, 64, 70, 150, 600, 1203};
    int length = 0;
    do
        length = PICK(own, lengths);
    while (length > room || (depth == 0 ? length < 16 && below(own, 3) : length == 0));
    own->depth = depth;
    own->length = length;
    expand(own, below(own, 6) ? PICK(own, headers)
                : depth       ? PICK(own, inner_headers)
                              : PICK(own, outer_headers));
    fputs(" {\n", own->out);
    for (int left = 1 + below(own, 3); left > 0; left--) {
        if (depth < 2 && length > 0 && room / length >= 3 && below(own, 3) == 0)
            put_nest(own, depth + 1, room / length);
        own->depth = depth;
        own->length = length;
        own->declarations++;
        expand(own, own->is_risky && below(own, 3) == 0 ? PICK(own, unsafe_statements)
                                                        : PICK(own, safe_statements));
        fputc('\n', own->out);
    }
    fputs("}\n", own->out);
}

static void put_function(generator *own, int number)
{
    FILE *out = own->out;
    char *nests = NULL;
    size_t size = 0;
    own->out = open_memstream(&nests, &size);
    own->is_risky = below(own, 2);
    for (int left = 1 + below(own, 2); left > 0; left--)
        put_nest(own, 0, 8000);
    fclose(own->out);
    own->out = out;

    fprintf(out, "static double nest_%d(const double *x, int n)\n{\n", number);
    fputs("double sum = 0.5, product = 1, top = 0.1, low = 9, t = 0.25, carry = 0.5, lost = 0;\n"
          "double h[4] = {1, 2, 3, 4}, pair[2] = {1, 2}, a[ROOM], b[ROOM], cells[2 * ROOM];\n"
          "struct { int unused; double sum; } totals = {0, 1};\n"
          "point spot = {1, 2};\n"
          "int i = 7, j = 7, k = 7, m = 7, count = 0, most = -1, limit = 50;\n"
          "for (int q = 0; q < ROOM; q++) {\n"
          "a[q] = x[q % n]; b[q] = 1.0 / (1 + q % 11); cells[2 * q] = 1; cells[2 * q + 1] = 2; }\n",
          out);
    for (int i = 0; i < COUNT_OF(pointers); i++)
        if (strstr(nests, pointers[i].name))
            fprintf(out, "%s\n", pointers[i].declaration);
    fputs(nests, out);
    free(nests);
    fputs("double check = sum + 99 * product + 7 * top + 5 * low + carry + totals.sum + pair[0] +\n"
          "3 * pair[1] + count + most + limit + i;\n"
          "for (int q = 0; q < ROOM; q++)\n"
          "check += (a[q] + b[q] + cells[2 * q] + 2 * cells[2 * q + 1]) * (1 + q % 13) / 64;\n",
          out);
    static const char *const leftovers[] = {"t", "h[1]", "j", "k + m", "spot.x", "0", "0", "0"};
    fprintf(out, "return check + %s;\n}\n", PICK(own, leftovers));
}

const char *nest_source(int seed, int count)
{
    char *source = NULL;
    size_t size = 0;
    generator own = {.out = open_memstream(&source, &size), .state = (uint64_t)seed * 7919 + 1};
    fputs(preamble, own.out);
    for (int i = 0; i < count; i++)
        put_function(&own, i);
    fputs("double objective(const double *x, int n, double *outcomes)\n{\n", own.out);
    for (int i = 0; i < count; i++)
        fprintf(own.out, "outcomes[%d] = nest_%d(x, n);\n", i, i);
    /* Beside which the rest is light, and so gets a team on a GPU whatever its serial part. */
    fputs("double sum = 0;\n"
          "for (int q = 0; q < 100000; q++) sum += exp(-x[q % n]) * sin(q);\n"
          "return sum;\n}\n",
          own.out);
    fclose(own.out);
    const char *kept = text("%s", source);
    free(source);
    return kept;
}
