/* A user's C source. */
#ifndef THRONG_SUPPORT_SOURCE_H
#define THRONG_SUPPORT_SOURCE_H

#include <stdbool.h>

#include <throng/throng.h>

enum { THRONG_MAX_SOURCE_BYTES = 16 << 20 };

/* With the files that it includes in quotes pasted in. Free `text` whatever the outcome. */
THRONG_API throng_status throng_read_source(const char *path, char **text);

/* Whether a word occurs outside comments. */
THRONG_API bool throng_source_mentions(const char *text, const char *word);

#endif
