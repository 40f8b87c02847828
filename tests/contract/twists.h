/* Twists are the conditions under which users of other optimisers met faults. Each changes a trial,
 * and any two can be combined. */
#ifndef THRONG_TESTS_TWISTS_H
#define THRONG_TESTS_TWISTS_H

#include "trial.h"

int twist_count(void);
void apply_twist(int twist, trial *t);

#endif
