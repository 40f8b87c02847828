/* L-BFGS as a local step, which the methods call: see <throng/detail/local_step.h>. */
#ifndef THRONG_LIB_CPU_DESCENT_H
#define THRONG_LIB_CPU_DESCENT_H

extern const struct throng_descent_steps descent_steps;

#endif
