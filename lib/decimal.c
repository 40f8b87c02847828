/* A long double of 64 bits holds 19 digits and the powers of ten up to 27 exactly, so scaling one
 * by the other rounds once. That cannot carry a number across a tie of the coarser rounding that
 * follows. It can only land on one, and those cases are declined. */
#include "decimal.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    IS_WIDE_ENOUGH = LDBL_MANT_DIG == 64 || LDBL_MANT_DIG == 113,
    MOST_DIGITS = 19,
    MOST_POWER = 27
};

static const long double powers[MOST_POWER + 1] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                                   1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                                   1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                                   1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static long double scaled(long double value, int power)
{
    return power < 0 ? value / powers[-power] : value * powers[power];
}

/* NaN if it declines. */
static inline double nearest_double(uint64_t digits, int power)
{
    /* With fewer digits, a double holds both exactly. */
    static const double fractions[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (FLT_EVAL_METHOD == 0 && digits >> DBL_MANT_DIG == 0 && power <= 0 && power >= -DBL_DIG)
        return (double)(int64_t)digits / fractions[-power];
    if (!IS_WIDE_ENOUGH || abs(power) > MOST_POWER)
        return NAN;
    const long double wide = scaled(digits, power);
    const double nearest = (double)wide;
    const long double mirrored = wide + (wide - nearest); /* at a tie, the other double */
    return wide == nearest || mirrored != (double)mirrored ? nearest : NAN;
}

/* ---- Reading ---- */

static const char *add_digits(const char *text, uint64_t *number)
{
    uint64_t sum = *number;
    for (unsigned digit; (digit = (unsigned)(*text - '0')) < 10; text++)
        sum = 10 * sum + digit;
    *number = sum;
    return text;
}

bool read_decimal(const char *text, char decimal_mark, double *value)
{
    const char *first = text + (*text == '-');
    uint64_t digits = 0;
    const char *end = add_digits(first, &digits);
    ptrdiff_t length = end - first;
    ptrdiff_t power = 0;
    if (*end == decimal_mark) {
        const char *fraction = end + 1;
        end = add_digits(fraction, &digits);
        power = fraction - end;
        length = power ? length - power : 0;
    }
    if (length == 0 ||
        (length > MOST_DIGITS &&
         (length > MOST_POWER || length - (ptrdiff_t)strspn(first, "0.,") >= MOST_DIGITS)))
        return false;
    if (*end == 'e' || *end == 'E') {
        const char *start = end + 1 + (end[1] == '-' || end[1] == '+');
        uint64_t exponent = 0;
        end = add_digits(start, &exponent);
        if (end == start || end - start > 3)
            return false;
        power += start[-1] == '-' ? -(int)exponent : (int)exponent;
    }
    static const double signs[] = {1, -1}; /* a branch would be mispredicted */
    *value = signs[first - text] * nearest_double(digits, (int)power);
    return !*end && !isnan(*value);
}

/* ---- Spelling ---- */

/* As "%.*g" lays out `count` digits, of which the first stands for ten to the `exponent`. */
static void lay_out(uint64_t digits, int count, int exponent, char *text)
{
    char figures[MOST_DIGITS];
    for (int i = count - 1; i >= 0; i--, digits /= 10)
        figures[i] = (char)('0' + digits % 10);
    const bool has_exponent = exponent < -4 || exponent >= count;
    const int whole = has_exponent ? 1 : exponent + 1;
    while (count > 1 && count > whole && figures[count - 1] == '0')
        count--;
    if (whole <= 0)
        text = mempcpy(text, "0.000", (size_t)(2 - whole));
    for (int i = 0; i < count; i++) {
        if (i == whole && i > 0)
            *text++ = '.';
        *text++ = figures[i];
    }
    if (has_exponent) {
        text = stpcpy(text, exponent < 0 ? "e-" : "e+");
        *text++ = (char)('0' + abs(exponent) / 10);
        *text++ = (char)('0' + abs(exponent) % 10);
    }
    *text = '\0';
}

bool spell_decimal(double value, throng_spelling *spelled)
{
    const double size = fabs(value);
    if (!IS_WIDE_ENOUGH || !(size > 1e-11 && size < 1e27))
        return false;
    const int exponent = (int)floor(log10(size));
    for (int count = DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        const int power = count - 1 - exponent;
        const long double wide = scaled(size, power);
        const int64_t digits = llrintl(wide);
        const double read_back = nearest_double((uint64_t)digits, -power);
        /* Beside a power of ten, the exponent may be one too large or too small. */
        if (wide < powers[count - 1] || digits >= powers[count] || fabsl(wide - digits) == 0.5L ||
            isnan(read_back))
            return false;
        if (read_back == size) {
            spelled->text[0] = '-';
            lay_out((uint64_t)digits, count, exponent, spelled->text + (value < 0));
            return true;
        }
    }
    return false;
}
