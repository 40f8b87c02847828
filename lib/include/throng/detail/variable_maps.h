/* From the coordinates that a method searches to whole and logarithmic variables. The host and
 * every back end compute these alike, to the bit. */
#ifndef THRONG_DETAIL_VARIABLE_MAPS_H
#define THRONG_DETAIL_VARIABLE_MAPS_H

#include <math.h>

#include <throng/run.h>
#include <throng/team.h>

/* The libraries' own differ between processors. This is Taylor's series, good to an ulp or two. */
THRONG_FUNCTION double throng_times_exp2(double factor, double exponent)
{
    const double whole = rint(exponent);
    const double rest = (exponent - whole) * 0.6931471805599453;
    double series = 1;
    for (int term = 13; term > 0; term--)
        series = fma(series, rest * (1.0 / term), 1.0);
    return ldexp(factor * series, (int)whole);
}

/* A variable's value, from the coordinate that a method searches. */
THRONG_FUNCTION double throng_decoded(const throng_scale *scale, double coordinate)
{
    const double real =
        scale->anchor > 0 ? throng_times_exp2(scale->anchor, coordinate) : coordinate;
    const double x = scale->is_whole ? rint(real) + 0.0 : real; /* never -0 */
    const double held = x < scale->lower ? scale->lower : x > scale->upper ? scale->upper : x;
    return scale->is_f32 ? (double)(float)held : held;
}

#endif
