/* The readers of a result folder, and all that is computed from what they accept. */
#include <stdlib.h>

#include "../../cli/folders/result_format.h"
#include "../../cli/folders/stored_command.h"
#include "bundle.h"
#include "words.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {
        MANIFEST_FILE, RUNS_FILE,       TRACE_FILE,     POINTS_FILE, COMMAND_FILE,
        JOURNAL_FILE,  PARAMETERS_FILE, RESIDUALS_FILE, CURVES_FILE, NULL};
    unpack_bundle(data, size, names);
    setenv("PATH", "/nonexistent", 1); /* the scripts are written, but gnuplot is not run */
    if (has_file(COMMAND_FILE)) {
        stored_command stored;
        read_stored_command(".", &stored);
        release_pool();
    }
    if (has_file(JOURNAL_FILE))
        with_command_line("bench bbob --problems 1 --dim 2 --instances 1-2 --algorithm pso --evals "
                          "40 --threads 1 --backend cpu --out .",
                          NULL);
    if (has_file(MANIFEST_FILE)) {
        with_command_line("summary .", NULL);
        with_command_line("plot .", NULL);
        with_command_line("plot . --against seconds --terminal", NULL);
        with_command_line("plot . --groups b", NULL);
        with_command_line("export .", NULL);
    }
    return 0;
}
