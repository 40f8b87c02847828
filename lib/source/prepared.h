/* Keeping a prepared source in the code cache, so that a later job needs no libclang. */
#ifndef THRONG_LIB_SOURCE_PREPARED_H
#define THRONG_LIB_SOURCE_PREPARED_H

#include "passes.h"
#include "preprocess.h"

/* `flats` end with an empty one. To be freed; NULL without memory. */
char *prepared_key(const flat_source *flats, const source_target *target);
bool load_prepared(const char *key, throng_prepared_source *source);
void store_prepared(const char *key, const throng_prepared_source *source);

/* Frees its strings. It takes NULL too. */
void clear_prepared(throng_prepared_source *source);

#endif
