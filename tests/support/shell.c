#include "shell.h"

#include <stdlib.h>

#include "harness.h"

const char *shell_output(const char *command)
{
    const char *log = scratch_path("shell-output");
    const int status = system(text("(%s) > '%s' 2>&1", command, log)); /* NOLINT(cert-env33-c) */
    const char *output = read_whole(log);
    ck_assert_msg(status == 0, "%.500s failed: %.2000s", command, output);
    return output;
}
