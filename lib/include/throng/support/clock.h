#ifndef THRONG_SUPPORT_CLOCK_H
#define THRONG_SUPPORT_CLOCK_H

#include <throng/throng.h>

/* Seconds on a clock that never jumps. */
THRONG_API double throng_seconds(void);

#endif
