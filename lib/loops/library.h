/* The functions of C's library that a shared loop may call. */
#ifndef THRONG_LIB_LOOPS_LIBRARY_H
#define THRONG_LIB_LOOPS_LIBRARY_H

#include "../syntax/syntax.h"

typedef enum library_kind {
    LIBRARY_PURE,
    LIBRARY_WRITES, /* one value through each pointer that it gets, as sincos does */
    LIBRARY_FILLS,  /* as memset and memcpy do */
    LIBRARY_ALLOCATES,
    LIBRARY_FREES
} library_kind;

typedef enum library_simd {
    SIMD_NONE,
    SIMD_AS_NAMED,
    SIMD_BY_OURS /* see throng/detail/simd_maths.h */
} library_simd;

typedef struct library_function {
    const char *name; /* of its form for doubles */
    double work;      /* in simple operations */
    library_simd simd;
    library_kind kind;
} library_function;

/* NULL if the source defines what is called, or we know nothing of it. */
const library_function *library_function_of(const syntax_node *call);
const library_function *library_function_named(const syntax_node *reference);

/* Those up to the cost of a square root are instructions. */
static inline bool is_exactly_rounded(const library_function *function)
{
    return function->work <= 10;
}

#endif
