/* Messages between the ranks of one build: parts of plain bytes, taken in the order they were put.
 */
#ifndef THRONG_LIB_RANKS_PARCEL_H
#define THRONG_LIB_RANKS_PARCEL_H

#include <throng/detail/ranks.h>

#include "../text.h"

/* It must not move until it is sealed. Without memory, the message comes out with no bytes. */
typedef text_stream parcel;

void open_parcel(parcel *out);
void put_part(parcel *out, const void *bytes, size_t size);
void put_text(parcel *out, const char *text); /* which may be NULL */
throng_message seal_parcel(parcel *out);

/* Moves `*next`, which begins at a message's bytes, past a part. That is aligned for any number, or
 * NULL if it is empty. */
const void *take_part(const char **next);

#endif
