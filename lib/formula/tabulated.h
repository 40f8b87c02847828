/* Constraints as C whose size follows from how many shapes they have, not from their number. A
 * compiler takes seconds over thousands of statements, and far less over as many numbers. */
#ifndef THRONG_LIB_FORMULA_TABULATED_H
#define THRONG_LIB_FORMULA_TABULATED_H

#include "formula.h"

bool repays_tabulating(const throng_formula_list *constraints);

/* As violation_in_c, with the same result to the bit. */
char *tabulated_violation_in_c(const throng_formula_list *constraints, double tolerance,
                               bool on_gpu);

#endif
