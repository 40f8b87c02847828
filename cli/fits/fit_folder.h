/* Saves a fit in a result folder. See docs/formats.md. */
#ifndef CLI_FIT_FOLDER_H
#define CLI_FIT_FOLDER_H

#include "fit_input.h"

/* Columns of residuals.csv and of curves.csv, which have the first four in common. */
enum {
    FIT_GROUP,
    FIT_RESPONSE,
    FIT_PLACE,
    FIT_FITTED,
    FIT_MEASURED,
    FIT_CONFIDENCE,
    FIT_PREDICTION,
    FIT_FIELD_COUNT
};

exit_status save_fit_folder(const char *path, const arguments *args, const fit_input *fit);

#endif
