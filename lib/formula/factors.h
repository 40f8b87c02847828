/* Many formulas often share a few functions of single variables, such as sin(x1) or x2^2. */
#ifndef THRONG_LIB_FORMULA_FACTORS_H
#define THRONG_LIB_FORMULA_FACTORS_H

#include "formula.h"

/* Lists those and the plain variables as `factors`, and rewrites the formulas so that variable i is
 * factor i. Both lists stay empty if there are no such functions, or too many to keep. False
 * without memory. The caller frees both whatever the outcome. */
bool factor_formulas(const throng_formula_list *formulas, throng_formula_list *factors,
                     throng_formula_list *rewritten);

#endif
