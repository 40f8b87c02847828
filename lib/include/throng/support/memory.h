/* How much memory a job may take. */
#ifndef THRONG_SUPPORT_MEMORY_H
#define THRONG_SUPPORT_MEMORY_H

#include <throng/throng.h>

/* Refuses more than the machine has free: Linux would grant it, then kill the process. The size is
 * a double so that products of counts cannot overflow. */
THRONG_API throng_status throng_check_memory(double bytes);

#endif
