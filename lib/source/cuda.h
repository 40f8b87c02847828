/* A pass that turns flat C into the CUDA C++ with the same meaning, line for line. What it cannot
 * translate becomes an #error at the source's own line. The text relies on
 * gpu/kernels/translated.cuh. */
#ifndef THRONG_LIB_SOURCE_CUDA_H
#define THRONG_LIB_SOURCE_CUDA_H

#include "../syntax/syntax.h"
#include "passes.h"

throng_status translate_for_cuda(const source_target *target, const syntax_tree *tree,
                                 throng_prepared_source *source);

#endif
