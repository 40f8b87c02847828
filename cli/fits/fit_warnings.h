/* What a user should know of one group's result, in plain words. */
#ifndef CLI_FIT_WARNINGS_H
#define CLI_FIT_WARNINGS_H

#include "../base/json.h"
#include "fit_input.h"

/* An array of strings. For a group without parameters, it says why. */
json_t *fit_warnings(const fit_input *fit, int group);
/* The same as a new string, between semicolons. */
char *joined_warnings(const fit_input *fit, int group);

#endif
