#ifndef DE_SOURCE_H
#define DE_SOURCE_H

#include <throng/plugin.h>

/* The text of de.h, for the kernels that build on it. */
extern const throng_source de_source;

#endif
