#include "snippets.h"

#include "harness.h"

#define COMMAND(names) "(^|[;&|(])[ ]*([A-Z_]+=[^ ]* +)*(" names ")( |$)"

/* The first rule that fits decides. */
static const struct {
    const char *tags, *line;
    snippet_kind kind;
} rules[] = {
    {"text|csv|json", "", NOT_CODE},
    {"c", "^#include <throng/mpi.h>", C_WITH_MPI},
    {"c", "", C_SOURCE},
    {"sh", COMMAND("sudo|apt|apt-get|dpkg|pip|git|curl|wget|sbatch|srun"), SHELL_NOT_TO_RUN},
    {"sh", COMMAND("make( +([^- ]|-[^C]).*)? *$"), SHELL_NOT_TO_RUN}, /* but for `make -C FOLDER` */
    {"sh", COMMAND("mpirun|mpicc"), SHELL_WITH_MPI},
    {"sh", "--backend cuda --check", SHELL_WITH_NVRTC},
    {"sh", "--backend cuda", SHELL_WITH_GPU},
    {"sh", COMMAND("python3"), SHELL_WITH_PYTHON},
    {"sh", "", SHELL},
};

snippet_kind kind_of(const code_block *block)
{
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (has_line(block->language, text("^(%s)$", rules[i].tags)) &&
            has_line(block->code, rules[i].line))
            return rules[i].kind;
    return UNKNOWN;
}

const char *file_name_of(const code_block *block)
{
    const char *first = text("%.*s", (int)strcspn(block->code, "\n"), block->code);
    if (!has_line(first, "^(/\\*|#) [[:alnum:]_-]+\\.[a-z]+( \\*/)?$"))
        return NULL;
    const char *name = strchr(first, ' ') + 1;
    return text("%.*s", (int)strcspn(name, " "), name);
}
