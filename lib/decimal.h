/* Quick conversions of everyday numbers, which give exactly what strtod and printf do. Those take
 * most of the time of a large table. Each returns false for a number that it leaves to them. */
#ifndef THRONG_LIB_DECIMAL_H
#define THRONG_LIB_DECIMAL_H

#include <stdbool.h>

#include <throng/support/text.h>

/* A whole text such as -12.5 or 1.25e-7. */
bool read_decimal(const char *text, char decimal_mark, double *value);

/* As throng_spell. */
bool spell_decimal(double value, throng_spelling *spelled);

#endif
