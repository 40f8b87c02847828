#include "entries.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/recall.h"
#include "../compile/toolchain.h"

/* The first text is the second with an alias of the name, which compiles only beside the definition
 * of its target, be that static or not. The product is empty without one. */
static throng_status probe_source(build_state *state)
{
    const throng_status status = compile_unit(state, 0, "o", &(argument_list){0});
    if (status == THRONG_ERROR_COMPILE)
        return compile_unit(state, 1, "o", &(argument_list){0});
    fputs("defined", state->product.stream);
    return status;
}

/* A source that does not compile at all is taken to define the name, so that its own error is the
 * next one. */
static throng_status source_defines(const throng_objective *objective, const flat_source *flat,
                                    const char *name, bool *defines)
{
    *defines = false;
    if (!mentions_name(flat->text, name))
        return THRONG_OK;
    char *definitions = toolchain.definitions(false, objective);
    if (!definitions)
        return fail_memory();
    argument_list texts = {0};
    add_argument(&texts, "%s%s\nextern __typeof__(%s) throng_probe __attribute__((alias(\"%s\")));",
                 definitions, flat->text, name, name);
    add_argument(&texts, "%s%s", definitions, flat->text);
    free(definitions);
    const c_build build = {objective->source.name, texts.items, texts.count,
                           LANGUAGE_FLAGS " -w -c", objective->project};
    throng_binary answer = {0};
    const throng_status status =
        texts.lacks_memory ? fail_memory() : recall_or_build(&build, probe_source, &answer);
    *defines = status == THRONG_ERROR_COMPILE || answer.size > 0;
    free(answer.bytes);
    free_arguments(&texts);
    return status == THRONG_ERROR_COMPILE ? THRONG_OK : status;
}

static throng_status probe_linked_files(build_state *state)
{
    argument_list more = {0};
    add_link_words(&more, state->build->project);
    TRY(compile_unit(state, 0, "so", &more));
    fprintf(state->product.stream, "%s\n%s", state->output.printed, state->output.log);
    state->is_unsure = true; /* the linked files are not among the inputs */
    return THRONG_OK;
}

/* The linked files may need the sources, so a link must not fail on what stays undefined. Hence the
 * linker's trace of the symbol. */
static throng_status linked_files_define(const throng_objective *objective, const char *name,
                                         bool *defines)
{
    char flags[128];
    char wanted[64];
    snprintf(flags, sizeof flags, "-shared -Wl,--no-as-needed,-u,%s,-y,%s", name, name);
    snprintf(wanted, sizeof wanted, "definition of %s", name);
    const c_build build = {objective->source.name, (char *[]){""}, 1, flags, objective->project};
    throng_binary trace;
    TRY(recall_or_build(&build, probe_linked_files, &trace));
    *defines = strstr(trace.bytes, wanted) != NULL;
    free(trace.bytes);
    return THRONG_OK;
}

static throng_status find_entry(const throng_objective *objective, const flat_source *flats,
                                const char *name, int *place)
{
    bool is_found = false;
    for (*place = 0; *place < source_count(objective); ++*place) {
        TRY(source_defines(objective, &flats[*place], name, &is_found));
        if (is_found)
            return THRONG_OK;
    }
    if (is_linked_with_more(objective->project))
        TRY(linked_files_define(objective, name, &is_found));
    *place = is_found ? THRONG_IN_LINKED_FILES : THRONG_NOWHERE;
    return THRONG_OK;
}

entry_places guess_entries(const throng_objective *objective, const char *companion)
{
    return (entry_places){0, mentions_name(objective->source.text, companion) ? 0 : THRONG_NOWHERE};
}

static throng_status ask_for_entries(source_memo *memo, const throng_objective *objective,
                                     const char *companion, entry_places *places)
{
    const flat_source *flats = NULL;
    TRY(flatten_sources(memo, objective, false, &flats));
    places->objective = 0;
    if (source_count(objective) > 1 || is_linked_with_more(objective->project))
        TRY(find_entry(objective, flats, throng_entry_function(objective), &places->objective));
    return find_entry(objective, flats, companion, &places->companion);
}

throng_status find_entries(source_memo *memo, const throng_objective *objective,
                           const char *companion, entry_places *places)
{
    const throng_status status = ask_for_entries(memo, objective, companion, places);
    if ((status != THRONG_ERROR_COMPILE && status != THRONG_ERROR_UNAVAILABLE) ||
        objective->project->is_on_disk)
        return status;
    *places = guess_entries(objective, companion);
    return THRONG_OK;
}
