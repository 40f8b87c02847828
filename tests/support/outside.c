#include "outside.h"

#include <unistd.h>

#include "shell.h"

const char *build_outside(const char *folder, const char *name)
{
    const char *copy = scratch_path("outside");
    if (access(copy, F_OK) != 0)
        shell_output(
            text("mkdir '%s' && tar -c --exclude=include algorithms problems | tar -xC '%s'", copy,
                 copy));
    const char *parts =
        text("$(sed -n 's|^#include \"\\(\\.\\./[a-z]*\\)/.*|%s/\\1/*.c|p' %s/*.c | sort -u | "
             "while read -r files; do grep -L ^THRONG_PLUGIN $files; done)",
             folder, folder);
    const char *plugin = scratch_path(text("%s.so", name));
    shell_output(
        text("cd '%s' && cc -std=c11 -D_GNU_SOURCE -shared -fPIC -fvisibility=hidden "
             "-ffp-contract=off -I'%s' %s/*.c %s -Wl,--no-undefined -L'%s' -lthrong -lm -o '%s'",
             copy, build_path("include"), folder, parts, build_path("lib"), plugin));
    return plugin;
}
