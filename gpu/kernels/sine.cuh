/* Sine and cosine in f64, within 2 ulp as CUDA's own are. A plain objective's loop is one thread's
 * chain of dependent instructions, and CUDA's put two conversions and a table look-up into it. */
#pragma once

/* In constant memory, whence they load in pairs. As literals they would take two moves each. The
 * polynomials are fdlibm's, minimax on [-pi/4, pi/4]. */
__constant__ struct __align__(16)
{
    double two_over_pi, half_pi[3], odd[6], even[6];
}
throng_sine_terms = {
    0x1.45f306dc9c883p-1,
    {0x1.921fb54442d18p0, 0x1.1a62633145c00p-54, 0x1.b839a252049c0p-104},
    {-1.66666666666666324348e-01, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
     2.75573137070700676789e-06, -2.50507602534068634195e-08, 1.58969099521155010221e-10},
    {4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
     -2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11},
};

/* In pairs, which is three steps deep where Horner's rule is five. */
THRONG_FUNCTION double throng_quintic(const double *c, double z)
{
    return fma(fma(fma(c[5], z, c[4]), z * z, fma(c[3], z, c[2])), z * z, fma(c[1], z, c[0]));
}

/* sin(x + quarters * pi / 2). */
THRONG_FUNCTION double throng_turned_sine(double x, int quarters)
{
    const double rounder = 0x1.8p52; /* adding it leaves a whole number in the low bits */
    const double shifted = fma(x, throng_sine_terms.two_over_pi, rounder);
    quarters += __double2loint(shifted);
    double r = x;
#pragma unroll
    for (int part = 0; part < 3; part++)
        r = fma(rounder - shifted, throng_sine_terms.half_pi[part], r);

    const double z = r * r;
    double sine = fma(throng_quintic(throng_sine_terms.odd, z), r * z, r);
    double cosine = fma(throng_quintic(throng_sine_terms.even, z), z * z, fma(z, -0.5, 1.0));
    asm("" : "+d"(sine), "+d"(cosine)); /* both side by side, not a branch that lanes part at */
    const double value = quarters & 1 ? cosine : sine;
    return __hiloint2double(__double2hiint(value) ^ (int)((unsigned)(quarters & 2) << 30),
                            __double2loint(value));
}

static __device__ __noinline__ double throng_cudas_sine(double x, int quarters)
{
    return quarters ? cos(x) : sin(x);
}

/* Three parts of pi / 2 do not reduce a huge argument, and the sine of -0 is -0. */
THRONG_FUNCTION double throng_sine(double x, int quarters)
{
    double value = throng_turned_sine(x, quarters);
    if (__builtin_expect(!(fabs(x) < 0x1p31), false))
        value = throng_cudas_sine(x, quarters);
    return quarters == 0 && x == 0 ? x : value;
}
