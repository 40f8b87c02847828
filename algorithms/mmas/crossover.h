/* Takes the better parts of one tour into another. */
#ifndef MMAS_CROSSOVER_H
#define MMAS_CROSSOVER_H

#include "circuit.h"

/* `tour` ends up no longer than either. Both have the same fixed edges. Returns the gain; without
 * memory there is none. */
double cross(circuit *tour, const circuit *other);

#endif
