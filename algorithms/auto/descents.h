/* The portfolio's part on the host: descents by finite differences, between the kernel's
 * generations. */
#ifndef AUTO_DESCENTS_H
#define AUTO_DESCENTS_H

#include <throng/plugin.h>

/* Its state arrays follow the kernel's. */
enum {
    AUTO_KERNEL_ARRAYS = 9,
    AUTO_SLOPES = AUTO_KERNEL_ARRAYS,
    AUTO_TURNS,
    AUTO_CONFIRMATIONS,
    AUTO_ALL_ARRAYS
};

/* Gives the method that part, if the job suits one. */
void add_descents(throng_shape *shape, throng_method *method);
size_t descents_bytes(const throng_shape *shape, int array);

#endif
