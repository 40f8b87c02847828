/* `throng plot` for fits: each group's data and curves, above its residuals. */
#ifndef CLI_FIT_PLOT_H
#define CLI_FIT_PLOT_H

#include "../base/flags.h"

exit_status plot_fits(const arguments *args);

#endif
