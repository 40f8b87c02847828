/* Saves a fit in a result folder. See docs/formats.md. */
#ifndef CLI_FIT_FOLDER_H
#define CLI_FIT_FOLDER_H

#include "fit_input.h"

/* The first columns of curves.csv and of residuals.csv. */
enum { FIT_GROUP, FIT_RESPONSE, FIT_PLACE, FIT_FITTED, FIT_MEASURED, FIT_FIELD_COUNT };

exit_status save_fit_folder(const char *path, const arguments *args, const fit_input *fit);

#endif
