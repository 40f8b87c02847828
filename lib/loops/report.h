/* What becomes of each loop, in words. */
#ifndef THRONG_LIB_LOOPS_REPORT_H
#define THRONG_LIB_LOOPS_REPORT_H

#include "study.h"

/* A line for each loop of the user's, in the order of the text. `obstacle`, unless NULL, is why
 * even independent ones are not shared. */
void write_report(FILE *out, const loop_study *studies, int count, const char *obstacle);
/* The same for a source that was not studied at all. */
void write_refusal(FILE *out, const syntax_tree *tree, const char *obstacle);

#endif
