#include "fitting.h"

#include <stdlib.h>

#include "solving.h"

enum { MOST_FITS = 64 };
static throng_fit *fits[MOST_FITS];
static int fit_count;

static void free_fits(void)
{
    while (fit_count > 0)
        throng_fit_free(fits[--fit_count]);
}

void set_options(throng_fit *fit, const char *options)
{
    for (char *rest = (char *)text("%s", options); rest && *rest;) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        assert_ok(throng_fit_set(fit, name, value));
    }
}

throng_fit *new_fit(const char *model, const char *ranges, const char *options)
{
    ck_assert_int_lt(fit_count, MOST_FITS);
    assert_ok(throng_fit_create(own_context(), model, &fits[fit_count]));
    if (fit_count == 0)
        atexit(free_fits);
    throng_fit *fit = fits[fit_count++];
    for (char *rest = (char *)text("%s", ranges); rest && *rest;) {
        char *range = strsep(&rest, " ");
        const char *name = strsep(&range, "=");
        const double lower = strtod(range, &range);
        const double upper = strtod(range + 1, &range);
        assert_ok(throng_fit_add_parameter(fit, name, lower, upper, *range ? THRONG_LOG_SCALE : 0));
    }
    assert_ok(throng_fit_set(fit, "backend", test_backend()));
    set_options(fit, options);
    return fit;
}

void set_xy(throng_fit *fit, const double *x, const double *y, int rows)
{
    assert_ok(throng_fit_set_column(fit, "x", x, rows));
    assert_ok(throng_fit_set_column(fit, "y", y, rows));
}

const throng_fit_group *fitted(throng_fit *fit)
{
    assert_ok(throng_fit_run(fit));
    return throng_fit_group_result(fit, 0);
}

double draw_uniform(uint64_t *state, double low, double high)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ((double)(*state >> 11) + 0.5) * 0x1p-53;
}

double draw_normal(uint64_t *state)
{
    const double radius = sqrt(-2 * log(draw_uniform(state, 0, 1)));
    return radius * cos(draw_uniform(state, 0, 2 * M_PI));
}

void check_near(double got, double expected, double relative, const char *name, int line)
{
    ck_assert_msg(fabs(got - expected) <= relative * fabs(expected),
                  "line %d: %s is %.12g, not %.12g", line, name, got, expected);
}
