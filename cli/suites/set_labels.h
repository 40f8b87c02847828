/* Names sets of runs: by a suite's own label, or the algorithm and whatever tells a set from its
 * rivals. */
#ifndef CLI_SET_LABELS_H
#define CLI_SET_LABELS_H

#include "comparison.h"

void assign_labels(comparison *compared);

#endif
