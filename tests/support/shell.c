#include "shell.h"

#include <stdlib.h>
#include <unistd.h>

const char *shell_output(const char *command)
{
    const char *log = scratch_path("shell-output");
    const int status = system(text("(%s) > '%s' 2>&1", command, log)); /* NOLINT(cert-env33-c) */
    const char *output = read_whole(log);
    ck_assert_msg(status == 0, "%.500s failed: %.2000s", command, output);
    return output;
}

const char *program_path(const char *name)
{
    for (const char *folder = getenv("PATH"); folder && *folder; folder += strspn(folder, ":")) {
        const int length = (int)strcspn(folder, ":");
        const char *path = text("%.*s/%s", length, folder, name);
        if (access(path, X_OK) == 0)
            return path;
        folder += length;
    }
    return "";
}

void add_unsanitized_test(const TTest *test, int count)
{
    add_long_test(add_test, test, count);
}
