#include "cc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../error.h"
#include "../text.h"
#include "cache.h"
#include "compiler.h"

/* A linker marks its output executable last, so a file cut short is not. */
static bool is_linked(const char *folder)
{
    char *path = format_text("%s/unit.so", folder);
    struct stat status;
    const bool is_executable = path && stat(path, &status) == 0 && status.st_mode & S_IXUSR;
    free(path);
    return is_executable;
}

static throng_status compile_in(const char *folder, const char *name, const char *text,
                                const char *flags, compiled_c *out)
{
    TRY(write_build_file(folder, "unit.c", text));
    argument_list arguments = {0};
    add_argument(&arguments, "-I%s", folder);
    add_argument(&arguments, "%s/unit.c", folder);
    add_argument(&arguments, "-o%s/unit.so", folder);
    add_flags(&arguments, flags);
    add_flags(&arguments, "-shared -fPIC -fvisibility=hidden -Wl,-z,defs -lm");
    compiler_output output;
    throng_status status = run_compiler(&arguments, &output);
    if (status == THRONG_OK &&
        !(is_linked(folder) && read_build_file(folder, "unit.so", &out->object)))
        status = fail_with_log(name, &output);
    if (status == THRONG_OK && *output.log) {
        out->warnings = (throng_binary){output.log, strlen(output.log) + 1};
        output.log = NULL;
    }
    free_output(&output);
    return status;
}

static throng_status compile_afresh(const char *name, const char *text, const char *flags,
                                    compiled_c *out)
{
    char *folder = NULL;
    throng_status status = open_build_folder(&folder);
    if (status == THRONG_OK)
        status = compile_in(folder, name, text, flags, out);
    close_build_folder(folder);
    return status;
}

throng_status compile_c(const char *name, const char *text, const char *flags, compiled_c *out)
{
    char *identity = NULL;
    TRY(identify_compiler(&identity));
    char *key = format_text("%s\n%s\n%s", identity, flags, text);
    char *warnings_key = key ? format_text("warnings of %s", key) : NULL;
    throng_status status = THRONG_OK;
    if (!warnings_key) {
        status = fail_memory();
    } else if (cache_load(key, &out->object)) {
        cache_load(warnings_key, &out->warnings);
    } else if ((status = compile_afresh(name, text, flags, out)) == THRONG_OK) {
        if (out->warnings.bytes)
            cache_store(warnings_key, &out->warnings);
        cache_store(key, &out->object);
    }
    free(warnings_key);
    free(key);
    free(identity);
    return status;
}
