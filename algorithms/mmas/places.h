/* Cities in the same place, which a tour may as well visit together. Left apart they would fill
 * each other's candidate lists. */
#ifndef MMAS_PLACES_H
#define MMAS_PLACES_H

#include "graph.h"

/* Puts the cities of each place side by side in `members`, and returns the number of places.
 * `starts`, unless NULL, gets where each place begins, and then `count`. A fixed end stays alone.
 */
int mmas_group_cities(throng_cities cities, int count, mmas_ends ends, int *members, int *starts);

#endif
