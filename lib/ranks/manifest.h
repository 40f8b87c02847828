/* The checkpoint of runs or islands on ranks. Each part has a checkpoint of its own, in a folder
 * beside this file, which says how the search was divided. See docs/formats.md. */
#ifndef THRONG_LIB_RANKS_MANIFEST_H
#define THRONG_LIB_RANKS_MANIFEST_H

#include "spread.h"

/* For rank 0, once the search is planned. Checks an earlier one against it, or else clears the
 * folder for a new search. */
throng_status open_manifest(spread_search *search);

/* Copies out what an earlier one holds, which must be of this size. A new search has none. */
throng_status read_manifest(spread_search *search, void *content, size_t size);
throng_status write_manifest(spread_search *search, const void *content, size_t size);

/* For a new search that never began. */
void discard_manifest(const spread_search *search);

#endif
