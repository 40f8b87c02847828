/* Format version 1, which had its parts in a fixed order and no names for them. Nothing here may
 * follow the rest of the library: the names and sizes are those of the release. */
#include <inttypes.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../memory.h"
#include "file.h"
#include "lines.h"

typedef struct head {
    char backend[64];
    int64_t planned_budget, budget, stagnation;
    double time_limit, seconds;
    int64_t evaluations, trace_length, program_constraints, identity_bytes;
} head;

static void add_section(checkpoint_file *file, const char *name, const char *bytes, size_t size)
{
    file->sections[file->section_count++] = (section){{name, 1}, bytes, size};
}

static throng_status add_text(checkpoint_file *file, const char *name, char *text)
{
    if (!(file->migrated[file->section_count] = text))
        return fail_memory();
    add_section(file, name, text, strlen(text) + 1);
    return THRONG_OK;
}

static char *progress_of(const head *old)
{
    return throng_format("back end: %.63s\nplanned budget: %" PRId64 "\nbudget: %" PRId64
                         "\nstagnation: %" PRId64 "\ntime limit: %.17g\nseconds: %.17g"
                         "\nevaluations: %" PRId64 "\nprogram constraints: %" PRId64 "\n",
                         old->backend, old->planned_budget, old->budget, old->stagnation,
                         old->time_limit, old->seconds, old->evaluations, old->program_constraints);
}

/* The identity named a local step only if it was lbfgs. */
static char *settings_of(const char *identity, const char *layout)
{
    int64_t trials = 0;
    const bool lacks_local =
        read_integer(identity, "local_evals", 0, &trials) && !find_value(identity, "local");
    return throng_format("%.*s%s", (int)(layout ? (size_t)(layout - identity) : strlen(identity)),
                         identity,
                         !lacks_local ? ""
                         : trials > 0 ? "local: pattern\n"
                                      : "local: none\n");
}

static throng_status add_runs(checkpoint_file *file, const head *old, const char *layout,
                              const char *next, const char *end)
{
    const char *identity = (const char *)(old + 1);
    int64_t runs = 0;
    int64_t dim = 0;
    int64_t state_bytes = 0;
    if (!layout || !read_integer(identity, "runs", 1, &runs) ||
        !read_integer(identity, "dimension", 1, &dim) ||
        !read_integer(layout, "state", 0, &state_bytes) || old->trace_length < 0)
        return fail_as_damaged(file->path);
    add_section(file, "state layout", layout, strlen(layout) + 1);
    const struct {
        const char *name;
        double bytes_per_run;
    } parts[] = {{"runs", 176},
                 {"best evaluations", 16},
                 {"best points", 8 * (double)dim},
                 {"trace", 16 * (double)old->trace_length},
                 {"trace times", 16 * (double)old->trace_length},
                 {"state", (double)state_bytes}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const double size = (double)runs * parts[i].bytes_per_run;
        if (size > (double)(end - next))
            return fail_as_damaged(file->path);
        add_section(file, parts[i].name, next, (size_t)size);
        next += round_up((size_t)size, 8);
    }
    return THRONG_OK;
}

throng_status migrate_version1(checkpoint_file *file, const char *next, const char *end)
{
    const head *old = (const head *)next;
    if ((size_t)(end - next) < sizeof *old)
        return fail_as_damaged(file->path);
    const char *identity = next + sizeof *old;
    if (old->identity_bytes < 1 || old->identity_bytes > end - identity ||
        identity[old->identity_bytes - 1])
        return fail_as_damaged(file->path);
    const char *layout = NULL; /* the last such line, since an option may have that name */
    for (const char *at = identity; (at = find_line(at, "constants:", 10)); at = next_line(at))
        layout = at;
    if (!layout || !find_value(layout, "state"))
        layout = NULL;
    TRY(add_text(file, "progress", progress_of(old)));
    TRY(add_text(file, "settings", settings_of(identity, layout)));

    next = identity + round_up((size_t)old->identity_bytes, 8);
    if (old->evaluations > 0)
        return add_runs(file, old, layout, next, end);
    add_section(file, "ranks", next, (size_t)(end - next));
    return THRONG_OK;
}
