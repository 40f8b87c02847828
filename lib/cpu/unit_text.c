#include "unit_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include <throng/support/text.h>

#include "../compile/toolchain.h"

THRONG_EMBED(method_unit_head, "lib/cpu/unit/method_unit.h");
THRONG_EMBED(method_unit_tail, "lib/cpu/unit/method_unit.inc");
THRONG_EMBED(objective_unit_head, "lib/cpu/unit/objective_unit.h");
THRONG_EMBED(objective_unit_tail, "lib/cpu/unit/objective_unit.inc");
THRONG_EMBED(entries_elsewhere, "lib/cpu/unit/elsewhere.inc");

/* It frees the definitions and the body. A fault in the tail is the body's, so the tail's name is a
 * hint. */
static char *wrap(char *definitions, const char *head, char *body, throng_source tail)
{
    char *cited = tail.text ? toolchain.cite(&tail) : NULL;
    char *text =
        definitions && body && cited
            ? throng_format("%s#define THRONG_UNIT "
                            "__attribute__((__visibility__(\"default\"))) throng_unit\n%s%s%s",
                            definitions, head, body, cited)
            : NULL;
    free(cited);
    free(body);
    free(definitions);
    return text;
}

char *method_unit_text(const throng_job *job)
{
    return wrap(toolchain.definitions(job->f32, NULL), method_unit_head,
                toolchain.cite_method(job->method),
                (throng_source){"<a method needs four phases>", method_unit_tail});
}

/* The files of a build are the sources, or their one rewritten text, and then an empty one that
 * stands for the linked files. */
typedef struct build_files {
    const throng_objective *objective;
    const throng_prepared_source *rewritten;
    int source_count;
    int of_objective, of_companion;
    uint64_t digest;
} build_files;

static int file_at(const build_files *files, int place)
{
    return place == THRONG_IN_LINKED_FILES ? files->source_count
           : files->rewritten || place < 0 ? 0
                                           : place;
}

/* The digest shows the cache a header that has come to hide another. */
static char *tail_of(const build_files *files, int file)
{
    const bool is_main = file == files->of_objective;
    const bool is_apart = files->of_companion != files->of_objective;
    const bool has_companion = file == files->of_companion;
    if (is_main && !is_apart && file < files->source_count)
        return throng_format("%s/* %" PRIx64 " */", objective_unit_tail, files->digest);
    if (!is_main && !has_companion)
        return throng_format("\n");
    return throng_format(
        "#define THRONG_DECLARES_OBJECTIVE %d\n"
        "#define THRONG_GIVES_FORM %d\n#define THRONG_NEEDS_FORM %d\n%s%s/* %" PRIx64 " */",
        is_main && file == files->source_count, !is_main, is_apart, entries_elsewhere,
        is_main ? objective_unit_tail : "", files->digest);
}

static void add_text(argument_list *texts, const throng_job *job, const build_files *files,
                     int file)
{
    const throng_objective *objective = files->objective;
    throng_objective part = *objective;
    if (file < files->source_count)
        part.source = *source_at(objective, file);
    char *body = file < files->source_count ? toolchain.cite_objective(&part, files->rewritten)
                                            : throng_format("\n");
    char *tail = tail_of(files, file);
    char *text = wrap(toolchain.definitions(job->f32, objective), objective_unit_head, body,
                      (throng_source){toolchain.signature_hint(objective), tail});
    if (text)
        add_argument(texts, "%s", text);
    texts->lacks_memory |= !text;
    free(text);
    free(tail);
}

argument_list objective_unit_texts(const throng_job *job, const throng_objective *objective,
                                   const throng_prepared_source *rewritten)
{
    const throng_project *project = objective->project;
    build_files files = {objective, rewritten,
                         .source_count = rewritten ? 1 : source_count(objective)};
    if (project) {
        files.of_objective = file_at(&files, project->objective_place);
        files.of_companion = project->companion_place == THRONG_NOWHERE
                                 ? files.of_objective
                                 : file_at(&files, project->companion_place);
        files.digest = job->source ? job->source->digest : 0;
    }
    argument_list texts = {0};
    add_text(&texts, job, &files, files.of_objective);
    for (int file = 0; file <= files.source_count; file++)
        if (file != files.of_objective && (file < files.source_count || file == files.of_companion))
            add_text(&texts, job, &files, file);
    return texts;
}
