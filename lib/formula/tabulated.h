/* Constraints as C whose size follows from how many shapes they have, not from their number. A
 * compiler takes seconds over thousands of statements, and far less over as many numbers. */
#ifndef THRONG_LIB_FORMULA_TABULATED_H
#define THRONG_LIB_FORMULA_TABULATED_H

#include "formula.h"

bool repays_tabulating(const throng_formula_list *constraints);

/* As violation_in_c, with the same result to the bit. */
char *tabulated_violation_in_c(const throng_formula_list *constraints, double tolerance,
                               bool on_gpu);

/* Many formulas often share a few functions of single variables, such as sin(x1) or x2^2. This
 * lists those and the plain variables as `factors`, and rewrites the formulas so that variable i is
 * factor i. Both lists stay empty if there are no such functions, or too many to keep. False
 * without memory. The caller frees both whatever the outcome. */
bool factor_formulas(const throng_formula_list *formulas, throng_formula_list *factors,
                     throng_formula_list *rewritten);

#endif
