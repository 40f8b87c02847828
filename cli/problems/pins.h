/* --pin ITEM=PLACE. */
#ifndef CLI_PINS_H
#define CLI_PINS_H

#include "problem.h"

/* Pins the items, and refuses a start that has one of them elsewhere. */
exit_status apply_pins(const arguments *args, problem_input *problem);

#endif
