/* The library hides its shifts and rotations, so the tests compile their own copy. */
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include "../../problems/classic/transform.c" /* NOLINT(bugprone-suspicious-include) */
