/* Makes a suite's runs side by side, on threads that each take one task after another. */
#ifndef CLI_SUITE_RUNNER_H
#define CLI_SUITE_RUNNER_H

#include "suite_record.h"

/* A task that fails is recorded as such, and the others go on. This itself fails only for settings
 * that no run could mend, before any is made, or if the record cannot be kept. A signal ends it
 * early. */
exit_status run_suite(suite_record *record);

#endif
