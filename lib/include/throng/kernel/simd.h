/* For code that the CPU compiles at run time: maths functions that loops can call in SIMD lanes. */
#ifndef THRONG_KERNEL_SIMD_H
#define THRONG_KERNEL_SIMD_H

#ifndef __CUDACC_RTC__
#include <math.h>

#include <throng/detail/simd_maths.h>

/* The library's vector form is slow where it underflows, as a peak does far from its centre. */
#define exp(power) throng_simd_exp(power)
#endif

#endif
