#include "places.h"

#include <stdlib.h>

static int compare_places(const throng_cities *cities, int a, int b)
{
    const double *left = cities->rows + (size_t)a * (size_t)cities->columns;
    const double *right = cities->rows + (size_t)b * (size_t)cities->columns;
    for (int i = 0; i < cities->columns; i++)
        if (left[i] != right[i])
            return left[i] > right[i] ? 1 : -1;
    return 0;
}

static int compare_cities(const void *a, const void *b, void *cities)
{
    const int order = compare_places(cities, *(const int *)a, *(const int *)b);
    return order ? order : *(const int *)a - *(const int *)b;
}

static bool is_an_end(mmas_ends ends, int city)
{
    return city == ends.first || city == ends.last;
}

int mmas_group_cities(throng_cities cities, int count, mmas_ends ends, int *members, int *starts)
{
    for (int city = 0; city < count; city++)
        members[city] = city;
    qsort_r(members, (size_t)count, sizeof *members, compare_cities, &cities);
    int places = 0;
    for (int i = 0; i < count; i++) {
        const bool begins = i == 0 || compare_places(&cities, members[i - 1], members[i]) != 0 ||
                            is_an_end(ends, members[i - 1]) || is_an_end(ends, members[i]);
        if (begins && starts)
            starts[places] = i;
        places += begins;
    }
    if (starts)
        starts[places] = count;
    return places;
}
