/* Numbers are read and spelt exactly as the C library does it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <throng/support/text.h>

#include "harness.h"

enum { TRIALS = 100000 };

static unsigned short state[3] = {1, 2, 3};

static int below(int count)
{
    return (int)(nrand48(state) % count);
}

static double any_double(void)
{
    const double full = erand48(state) + 0x1p-48 * erand48(state);
    return (below(2) ? 1 : -1) * ldexp(1 + full, below(220) - 110);
}

/* Check's assertions write to a pipe even when they hold, so these two call it only to fail. */
static void check_reading(const char *number)
{
    char *end = NULL;
    const double expected = strtod(number, &end);
    double value = 0;
    const bool is_read = throng_parse_number(number, &value);
    if (is_read != (end > number && !*end) ||
        (is_read && (value != expected || signbit(value) != signbit(expected))))
        ck_abort_msg("'%s' is %a, not %a", number, expected, value);
}

static void check_spelling(double value)
{
    char expected[320];
    int digits = 15;
    do
        snprintf(expected, sizeof expected, "%.*g", digits++, value);
    while (strtod(expected, NULL) != value);
    if (strcmp(throng_spell(value).text, expected) != 0)
        ck_abort_msg("%a is %s, not %s", value, expected, throng_spell(value).text);
}

START_TEST(numbers_of_any_length_are_read_as_strtod_does)
{
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        char number[80];
        snprintf(number, sizeof number, trial % 2 ? "%.*e" : "%.*f", below(24), any_double());
        check_reading(number);
    }
}
END_TEST

START_TEST(so_are_those_nearly_halfway_between_doubles)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        const double low = any_double();
        const long double tie = ((long double)low + nextafter(low, 0)) / 2;
        for (int digits = 17; digits <= 20; digits++) {
            char number[40];
            snprintf(number, sizeof number, "%.*Lg", digits, tie);
            check_reading(number);
        }
    }
    check_reading("9007199254740993");
    check_reading("18446744073709551617");
    check_reading("0.0018446744073709551617");
    check_reading("1e18446744073709551617");
}
END_TEST

START_TEST(and_any_jumble_of_their_signs)
{
    static const char signs[] = "0001259..,--+eE";
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        char number[9] = "";
        for (int i = below(sizeof number); i > 0; i--)
            number[i - 1] = signs[below(sizeof signs - 1)];
        check_reading(number);
    }
}
END_TEST

START_TEST(a_spelling_has_the_fewest_of_15_to_17_digits)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        char shorter[320];
        snprintf(shorter, sizeof shorter, "%.*g", 1 + below(16), any_double());
        check_spelling(strtod(shorter, NULL));
        check_spelling(any_double());
        check_spelling(ldexp(below(1 << 30), -below(30))); /* whose digits end in a tie */
    }
    for (int power = -40; power <= 100; power++)
        for (int step = -20; step <= 20; step++) {
            check_spelling(pow(10, power) * (1 + step * 0x1p-53));
            check_spelling(ldexp(1 + step * 0x1p-53, power));
        }
    check_spelling(-0.0);
    check_spelling(INFINITY);
}
END_TEST

void add_tests(void)
{
    add_test(numbers_of_any_length_are_read_as_strtod_does, 1);
    add_test(so_are_those_nearly_halfway_between_doubles, 1);
    add_test(and_any_jumble_of_their_signs, 1);
    add_test(a_spelling_has_the_fewest_of_15_to_17_digits, 1);
}
