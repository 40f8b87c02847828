/* Machine code for a job's method and objective: built in, or compiled now and loaded. */
#ifndef THRONG_LIB_CPU_CODE_H
#define THRONG_LIB_CPU_CODE_H

#include <throng/backend.h>

#include "unit/method_unit.h"
#include "unit/objective_unit.h"

/* Keeps compiled code loaded. Zeroed, it holds nothing. */
typedef struct loaded_code {
    void *library;
    int descriptor;   /* of its file in memory; or -1 once that is closed */
    const void *unit; /* its `throng_unit` */
} loaded_code;

throng_status load_method(const throng_job *job, loaded_code *code,
                          const throng_method_unit **unit);
throng_status load_objective(const throng_job *job, loaded_code *code,
                             const throng_compiled_entry **entry);
/* As a plain objective, whose value is the violation of the job's formulas. */
throng_status load_formulas(const throng_job *job, loaded_code *code,
                            const throng_compiled_entry **entry);
/* Any text that defines `throng_unit`; NULL stands for a lack of memory. The caller frees the
 * compiler's warnings, which are NULL if it had none. */
throng_status load_text(const throng_source *source, throng_simd simd, loaded_code *code,
                        char **warnings);
/* A shared object, with more flags for dlopen. `name` shows in the process's maps. */
throng_status load_bytes(const char *name, const char *bytes, size_t size, int binding,
                         loaded_code *code);
void unload_code(loaded_code *code);

#endif
