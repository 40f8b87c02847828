#include "cities.h"

#include <math.h>

#include "point_sets.h"
#include "solving.h"

double *random_numbers(int count, int range, uint64_t seed)
{
    double *numbers = lasting((size_t)count, sizeof *numbers);
    uint64_t state = seed + 1;
    for (int i = 0; i < count; i++)
        numbers[i] = floor(next_uniform(&state) * range);
    return numbers;
}

double *identity(int n)
{
    double *order = lasting((size_t)n, sizeof *order);
    for (int i = 0; i < n; i++)
        order[i] = i;
    return order;
}

map map_of(int n, double *legs, const double *rows, int columns, const char *metric)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_tour(own_context(), n, rows, columns, metric, &problem));
    return (map){n, legs, THRONG_ANY_CITY, THRONG_ANY_CITY, false, kept_problem(problem)};
}

map plane_map(int n, int side, uint64_t seed)
{
    const double *xy = random_numbers(2 * n, side, seed);
    double *legs = lasting((size_t)n * (size_t)n, sizeof *legs);
    for (int a = 0; a < n; a++)
        for (int b = 0; b < n; b++)
            legs[a * n + b] = round(hypot(xy[2 * a] - xy[2 * b], xy[2 * a + 1] - xy[2 * b + 1]));
    return map_of(n, legs, xy, 2, "EUC_2D");
}

map directed_map(int n, int range, uint64_t seed)
{
    double *legs = random_numbers(n * n, range, seed);
    return map_of(n, legs, legs, n, "matrix");
}

map with_ends(map cities, int way)
{
    const int one = cities.n / 2;
    const int other = (one + 1) % cities.n;
    const int ends[ENDS_COUNT][2] = {{-1, -1},  {one, one},  {-1, -1},
                                     {one, -1}, {-1, other}, {one, other}};
    if (way > 0)
        assert_ok(throng_problem_set_ends(cities.problem, ends[way][0], ends[way][1]));
    cities.is_open = way > 1;
    cities.first = ends[way][0];
    cities.last = cities.is_open ? ends[way][1] : THRONG_ANY_CITY;
    return cities;
}

double length_of(const map *cities, const double *point)
{
    const int n = cities->n;
    bool *seen = lasting((size_t)n, sizeof *seen);
    double length = 0;
    for (int i = 0; i < n; i++) {
        const int city = (int)point[i];
        if (city != point[i] || city < 0 || city >= n || seen[city])
            ck_abort_msg("position %d holds %g", i, point[i]);
        seen[city] = true;
        length += i ? cities->legs[(int)point[i - 1] * n + city] : 0;
    }
    ck_assert(cities->first < 0 || point[0] == cities->first);
    ck_assert(cities->last < 0 || point[n - 1] == cities->last);
    return cities->is_open || n == 1 ? length
                                     : length + cities->legs[(int)point[n - 1] * n + (int)*point];
}

double shortest_tour(const map *cities)
{
    const int n = cities->n;
    const int first = cities->is_open ? cities->first : 0;
    double *best = lasting((size_t)n << n, sizeof *best); /* by the set visited, and its end */
    for (int set = 1; set < 1 << n; set++)
        for (int end = 0; end < n; end++) {
            const int rest = set & ~(1 << end);
            double least = !rest && (first < 0 || end == first) ? 0 : INFINITY;
            for (int before = 0; rest != set && before < n; before++)
                if (rest >> before & 1)
                    least = fmin(least, best[rest * n + before] + cities->legs[before * n + end]);
            best[set * n + end] = least;
        }
    double shortest = INFINITY;
    for (int end = 0; end < n; end++)
        if (cities->last < 0 || end == cities->last)
            shortest = fmin(shortest, best[((1 << n) - 1) * n + end] +
                                          (cities->is_open || n == 1 ? 0 : cities->legs[end * n]));
    return shortest;
}
