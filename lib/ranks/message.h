/* Messages between the ranks of one build: parts of plain bytes, taken in the order they were put.
 */
#ifndef THRONG_LIB_RANKS_MESSAGE_H
#define THRONG_LIB_RANKS_MESSAGE_H

#include <throng/detail/ranks.h>
#include <throng/support/text.h>

/* It must not move until it is sealed. Without memory, the message comes out with no bytes. */
typedef throng_text message_writer;

void open_message(message_writer *out);
void put_part(message_writer *out, const void *bytes, size_t size);
void put_text(message_writer *out, const char *text); /* which may be NULL */
throng_message close_message(message_writer *out);

/* Moves `*next`, which begins at a message's bytes, past a part. That is aligned for any number, or
 * NULL if it is empty. */
const void *take_part(const char **next);

#endif
