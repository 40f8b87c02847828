#include "entries.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/cache.h"
#include "../compile/toolchain.h"

/* Whether the compiler takes the text, which this frees, as far as an object file. */
static throng_status try_text(const throng_objective *objective, char *text, bool *compiles)
{
    char *folder = NULL;
    throng_status status = open_build_folder(&folder);
    if (status == THRONG_OK)
        status = write_build_file(folder, "unit.c", text);
    if (status == THRONG_OK) {
        argument_list arguments = {0};
        add_flags(&arguments, LANGUAGE_FLAGS " -w -c");
        add_argument(&arguments, "-I%s", folder);
        add_include_folders(&arguments, objective->project);
        add_argument(&arguments, "%s/unit.c", folder);
        add_argument(&arguments, "-o%s/unit.o", folder);
        compiler_output output;
        throng_binary made = {0};
        status = run_compiler(&(compiler_task){objective->source.name, folder, true}, &arguments,
                              &output);
        *compiles = !output.has_failed && read_build_file(folder, "unit.o", &made);
        free(made.bytes);
        free_output(&output);
    }
    close_build_folder(folder);
    free(text);
    return status;
}

/* An alias compiles only beside the definition of its target, be that static or not. A source that
 * does not compile at all is taken to define the name, so that its own error is the next one. */
static throng_status probe_source(const throng_objective *objective, const char *text,
                                  const char *name, bool *defines, bool *is_sure)
{
    char *definitions = toolchain.definitions(false, objective);
    if (!definitions)
        return fail_memory();
    throng_status status = try_text(
        objective,
        throng_format("%s%s\nextern __typeof__(%s) throng_probe __attribute__((alias(\"%s\")));",
                      definitions, text, name, name),
        defines);
    *is_sure = *defines;
    if (status == THRONG_OK && !*defines) {
        status = try_text(objective, throng_format("%s%s", definitions, text), is_sure);
        *defines = !*is_sure;
    }
    free(definitions);
    return status;
}

static throng_status source_defines(const throng_objective *objective, const flat_source *flat,
                                    const char *name, bool *defines)
{
    *defines = false;
    if (!mentions_name(flat->text, name))
        return THRONG_OK;
    char *key =
        throng_format("whether %s is defined in %" PRIx64 "\n%s", name, flat->digest, flat->text);
    throng_status status = key ? THRONG_OK : fail_memory();
    throng_binary answer = {0};
    bool is_sure = false;
    if (key && cache_load(key, &answer))
        *defines = *answer.bytes == 'y';
    else if (key)
        status = probe_source(objective, flat->text, name, defines, &is_sure);
    if (status == THRONG_OK && is_sure)
        cache_store(key, &(throng_binary){*defines ? "y" : "n", 1});
    free(answer.bytes);
    free(key);
    return status;
}

/* The linked files may need the sources, so a link must not fail on what stays undefined. Hence the
 * linker's trace of the symbol. */
static throng_status linked_files_define(const throng_objective *objective, const char *name,
                                         bool *defines)
{
    char *folder = NULL;
    throng_status status = open_build_folder(&folder);
    if (status == THRONG_OK) {
        argument_list arguments = {0};
        add_flags(&arguments, "-shared");
        add_argument(&arguments, "-Wl,--no-as-needed,-u,%s,-y,%s", name, name);
        add_link_words(&arguments, objective->project);
        add_argument(&arguments, "-o%s/unit.so", folder);
        compiler_output output;
        status = run_compiler(&(compiler_task){objective->source.name, folder, true}, &arguments,
                              &output);
        char *wanted = throng_format("definition of %s", name);
        if (status == THRONG_OK && !wanted)
            status = fail_memory();
        if (status == THRONG_OK && output.has_failed)
            status = fail_with_log(objective->source.name, &output);
        *defines =
            status == THRONG_OK && (strstr(output.printed, wanted) || strstr(output.log, wanted));
        free(wanted);
        free_output(&output);
    }
    close_build_folder(folder);
    return status;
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
        TRY(find_entry(objective, flats, "objective", &places->objective));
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
