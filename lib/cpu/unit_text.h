/* The C that is compiled for the CPU: a method or an objective, within the files of unit/. */
#ifndef THRONG_LIB_CPU_UNIT_TEXT_H
#define THRONG_LIB_CPU_UNIT_TEXT_H

#include <throng/backend.h>

#include "../compile/compiler.h"

/* To be freed; NULL without memory. */
char *method_unit_text(const throng_job *job);

/* One for each file that is compiled apart; the first defines the unit. `rewritten` is NULL for
 * the sources as written. */
argument_list objective_unit_texts(const throng_job *job, const throng_objective *objective,
                                   const throng_prepared_source *rewritten);

#endif
