#include "descent.h"

/* It declares the phases that only a method defines. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include <throng/detail/local_step.h>

const throng_descent_steps descent_steps = {throng_make_descent_trial, throng_learn_descent_trial};
