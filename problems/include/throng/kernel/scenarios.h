/* What a tour with deadlines costs in sampled scenarios. It is read twice on a GPU, as distance.h
 * is, and shares its loops among the team of whoever reads it. */
#if !defined(THRONG_KERNEL_SCENARIOS_H) || defined(__CUDACC_RTC__)
#define THRONG_KERNEL_SCENARIOS_H

#include <stdbool.h>
#include <stdint.h>

#include <throng/team.h>

/* The problem's data arrays, and the columns of the second. The last is there only if roads are
 * absent, and the problem then has a constraint. It is 1 for each leg that is a detour, else 0. */
enum { THRONG_LEGS, THRONG_CUSTOMERS, THRONG_SCENARIOS, THRONG_DETOURS, THRONG_ROUND_ARRAYS };
enum { THRONG_DEADLINE, THRONG_FINE, THRONG_FINE_RATE, THRONG_PRESENCE, THRONG_CUSTOMER_FIELDS };

/* Scenarios come in bundles: a customer's presence in each is a bit of one whole number. */
enum { THRONG_BUNDLE = 32 };

typedef struct throng_round {
    int stops;               /* the depot and the customers */
    const double *legs;      /* a row for each stop, of the times to it */
    const double *customers; /* likewise, of their terms */
    const double *scenarios; /* a row for each bundle, with a number for each stop */
} throng_round;

/* A change to an order, which is scored without being made: the stretches from `first` up to
 * `middle` and from there up to `end` trade places. All zero changes nothing. */
typedef struct throng_shift {
    int first, middle, end;
    bool turns_first, turns_second;
} throng_shift;

/* The position that comes to `position`. */
THRONG_FUNCTION int throng_shifted(throng_shift shift, int position)
{
    if (position < shift.first || position >= shift.end)
        return position;
    const int into_second = position - shift.first;
    const int into_first = into_second - (shift.end - shift.middle);
    if (into_first < 0)
        return shift.turns_second ? shift.end - 1 - into_second : shift.middle + into_second;
    return shift.turns_first ? shift.middle - 1 - into_first : shift.first + into_first;
}

/* Between one stop of the order and the next. */
THRONG_FUNCTION double throng_absent_roads(const double *detours, int stops, const int *order,
                                           throng_shift shift)
{
    double count = 0;
    THRONG_TEAM_SUM (count, i, stops)
        count += detours[order[throng_shifted(shift, i + 1 < stops ? i + 1 : 0)] * stops +
                         order[throng_shifted(shift, i)]];
    return count;
}

/* A GPU's thread drives one scenario, and a CPU's a whole bundle in its SIMD lanes. */
#undef THRONG_EACH_DRIVE
#ifdef __CUDACC_RTC__
enum { THRONG_DRIVES = 1 };
#define THRONG_EACH_DRIVE(k) for (int k = 0; k < 1; k++)
#else
enum { THRONG_DRIVES = THRONG_BUNDLE };
#define THRONG_EACH_DRIVE(k) THRONG_TEAM_FOR (k, THRONG_DRIVES)
#endif

/* The costs of THRONG_DRIVES scenarios from `first` on. The order begins with the depot. */
THRONG_FUNCTION void throng_drive(throng_round round, const int *order, throng_shift shift,
                                  int first, double *costs)
{
    const double *bundle = round.scenarios + first / THRONG_BUNDLE * round.stops;
    int at[THRONG_DRIVES];
    double clock[THRONG_DRIVES];
    double fines[THRONG_DRIVES];
    THRONG_EACH_DRIVE (k) {
        at[k] = order[0];
        clock[k] = fines[k] = 0;
    }
    for (int position = 1; position < round.stops; position++) {
        const int stop = order[throng_shifted(shift, position)];
        const double *legs = round.legs + stop * round.stops;
        const double *terms = round.customers + stop * THRONG_CUSTOMER_FIELDS;
        const double deadline = terms[THRONG_DEADLINE];
        const double fine = terms[THRONG_FINE];
        const double rate = terms[THRONG_FINE_RATE];
        const uint32_t present = (uint32_t)bundle[stop] >> first % THRONG_BUNDLE;
        double leg[THRONG_DRIVES];
        for (int k = 0; k < THRONG_DRIVES; k++) /* by itself, or the rest would lose its SIMD */
            leg[k] = legs[at[k]];
        THRONG_EACH_DRIVE (k) { /* an absence multiplies by 0, for the same reason */
            const int visits = (int)(present >> k & 1);
            clock[k] += visits * leg[k];
            const double lateness = clock[k] - deadline;
            const double owed = lateness > 0 ? fine + rate * lateness : 0;
            fines[k] += visits * owed;
            at[k] += visits * (stop - at[k]);
        }
    }
    const double *legs_home = round.legs + order[0] * round.stops;
    THRONG_EACH_DRIVE (k)
        costs[k] = clock[k] + legs_home[at[k]] + fines[k];
}

/* Over `count` bundles from `first` on. */
THRONG_FUNCTION double throng_mean_cost(throng_round round, const int *order, throng_shift shift,
                                        int first, int count)
{
    double total = 0;
#ifdef __CUDACC_RTC__
    THRONG_TEAM_SUM (total, turn, count * THRONG_BUNDLE)
#else
    for (int turn = 0; turn < count * THRONG_BUNDLE; turn += THRONG_DRIVES)
#endif
    {
        double costs[THRONG_DRIVES];
        throng_drive(round, order, shift, first * THRONG_BUNDLE + turn, costs);
        for (int k = 0; k < THRONG_DRIVES; k++)
            total += costs[k];
    }
    return total / (count * THRONG_BUNDLE);
}

#endif
