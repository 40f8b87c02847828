#include "prepare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/cache.h"
#include "../compile/toolchain.h"
#include "../hash.h"
#include "../loops/loops.h"
#include "passes.h"

/* ---- The code cache, by which a later job needs no libclang ---- */

/* An entry is the struct's bytes, and then each of these strings that is not NULL. */
#define STRING(name) offsetof(throng_prepared_source, name)
static const size_t strings[] = {STRING(text), STRING(flags), STRING(note), STRING(report)};
enum { STRING_COUNT = sizeof strings / sizeof *strings };

static char **string_at(const throng_prepared_source *source, int index)
{
    return (char **)((const char *)source + strings[index]);
}

static void clear_prepared(throng_prepared_source *source)
{
    if (!source)
        return;
    for (int i = 0; i < STRING_COUNT; i++)
        free(*string_at(source, i));
    *source = (throng_prepared_source){0};
}

static char *prepared_key(const flat_source *flats, const source_target *target)
{
    const throng_objective *objective = target->objective;
    char *definitions = toolchain.definitions(target->f32, objective);
    throng_text key;
    if (!definitions || !throng_open_text(&key)) {
        free(definitions);
        return NULL;
    }
    const char *libclang = secure_getenv("THRONG_LIBCLANG");
    fprintf(key.stream, "prepared by %s %" PRIx64 " %zu with %s\n", throng_version(), own_build(),
            sizeof(throng_prepared_source), libclang ? libclang : "");
    fprintf(key.stream, "%d %d %d %d %d\n", objective->project->is_on_disk,
            target->on_gpu + target->is_fused, target->dim, objective->scratch,
            objective->constraints);
    for (int i = 0; i < objective->data_count; i++)
        fprintf(key.stream, "%d x %d\n", objective->data[i].rows, objective->data[i].columns);
    fputs(definitions, key.stream);
    for (const flat_source *flat = flats; flat->text; flat++)
        fprintf(key.stream, "%" PRIx64 "\n%s", flat->digest, flat->text);
    free(definitions);
    return throng_close_text(&key);
}

static bool load_prepared(const char *key, throng_prepared_source *source)
{
    throng_binary entry;
    if (!cache_load(key, &entry))
        return false;
    memcpy(source, entry.bytes, sizeof *source);
    const char *next = entry.bytes + sizeof *source;
    bool is_whole = true;
    for (int i = 0; i < STRING_COUNT; i++) {
        char **string = string_at(source, i);
        if (!*string)
            continue;
        is_whole &= (*string = strdup(next)) != NULL;
        next += strlen(next) + 1;
    }
    free(entry.bytes);
    if (!is_whole)
        clear_prepared(source);
    return is_whole;
}

static void store_prepared(const char *key, const throng_prepared_source *source)
{
    throng_text entry;
    if (!throng_open_text(&entry))
        return;
    fwrite(source, sizeof *source, 1, entry.stream);
    for (int i = 0; i < STRING_COUNT; i++) {
        const char *string = *string_at(source, i);
        if (string)
            fwrite(string, 1, strlen(string) + 1, entry.stream);
    }
    char *bytes = throng_close_text(&entry);
    if (bytes)
        cache_store(key, &(throng_binary){bytes, entry.size});
    free(bytes);
}

/* ---- Preparing ---- */

/* For a source that no preprocessor has read, its words must do. */
static throng_prepared_source guess_traits(const char *text)
{
    const bool long_form = toolchain.mentions(text, "throng/objective.h");
    return (throng_prepared_source){
        .long_form = long_form,
        .type_generic = long_form || toolchain.mentions(text, "tgmath.h"),
        .uses_team =
            toolchain.mentions(text, "THRONG_TEAM_") || toolchain.mentions(text, "throng/kernel/"),
        .allocates = toolchain.mentions(text, "malloc") || toolchain.mentions(text, "calloc")};
}

static void free_flats(flat_source *flats)
{
    for (flat_source *flat = flats; flat && flat->text; flat++)
        free(flat->text);
    free(flats);
}

throng_status flatten_sources(source_memo *memo, const throng_objective *objective, bool f32,
                              const flat_source **flats)
{
    if (!memo->flats[f32]) {
        const int count = source_count(objective);
        flat_source *made = calloc((size_t)count + 1, sizeof *made);
        throng_status status = made ? THRONG_OK : fail_memory();
        for (int i = 0; status == THRONG_OK && i < count; i++)
            status = preprocess_source(objective, source_at(objective, i), f32, &made[i]);
        if (status != THRONG_OK) {
            free_flats(made);
            return status;
        }
        memo->flats[f32] = made;
    }
    *flats = memo->flats[f32];
    return THRONG_OK;
}

static throng_prepared_source traits_of(const flat_source *flats)
{
    throng_prepared_source source = {.digest = EMPTY_HASH};
    for (const flat_source *flat = flats; flat->text; flat++) {
        const throng_prepared_source guess = guess_traits(flat->text);
        source.digest = hash_more(source.digest, &flat->digest, sizeof flat->digest);
        source.long_form |= flat->long_form;
        source.type_generic |= flat->type_generic;
        source.uses_team |= guess.uses_team;
        source.allocates |= guess.allocates;
    }
    return source;
}

/* NVRTC reads no files, and takes one text. */
static bool needs_flat_text(const source_target *target)
{
    return target->on_gpu && target->objective->project->is_on_disk;
}

static throng_status join_flats(const flat_source *flats, const source_target *target,
                                throng_prepared_source *source)
{
    *source = traits_of(flats);
    source->is_rewritten = needs_flat_text(target);
    if (flats[1].text)
        return merge_sources(target->objective, target->f32, flats, &source->text);
    return (source->text = throng_format("%s", flats->text)) ? THRONG_OK : fail_memory();
}

static throng_status analyse(const flat_source *flats, const source_target *target,
                             throng_prepared_source *source)
{
    char *key = prepared_key(flats, target);
    throng_status status = key ? THRONG_OK : fail_memory();
    if (key && !load_prepared(key, source)) {
        status = join_flats(flats, target, source);
        if (status == THRONG_OK)
            status = run_passes(target, source);
        if (status == THRONG_OK)
            store_prepared(key, source);
    }
    free(key);
    return status;
}

/* After a failure to analyse it. `flats` is NULL if they could not be made. */
static throng_status leave_as_written(const flat_source *flats, const source_target *target,
                                      throng_status failure, throng_prepared_source *source)
{
    const throng_source *written = &target->objective->source;
    clear_prepared(source);
    if (!needs_flat_text(target))
        *source = flats ? traits_of(flats) : guess_traits(written->text);
    else if (flats && !flats[1].text)
        TRY(join_flats(flats, target, source));
    else
        return fail(failure, "the files of %s cannot be joined for the GPU: %s", written->name,
                    throng_last_error());
    source->note = throng_format("%s runs as written: %s", written->name, throng_last_error());
    return source->note ? THRONG_OK : fail_memory();
}

static throng_status prepare(source_memo *memo, const source_target *target,
                             throng_prepared_source *source)
{
    const throng_objective *objective = target->objective;
    if (!objective->project) {
        *source = guess_traits(objective->source.text);
        const bool is_formula = strcmp(objective->entry, "objective") == 0; /* it has no loops */
        return is_formula && !(source->flags = strdup(SCALAR_WAVES)) ? fail_memory() : THRONG_OK;
    }
    if (target->on_gpu && is_linked_with_more(objective->project))
        return fail(THRONG_ERROR_INPUT,
                    "object files and libraries cannot run on the GPU: give the .c files that they "
                    "were made from, or use the back end cpu");
    const flat_source *flats = NULL;
    throng_status status = flatten_sources(memo, objective, target->f32, &flats);
    if (status == THRONG_OK)
        status = analyse(flats, target, source);
    return status == THRONG_ERROR_UNAVAILABLE || status == THRONG_ERROR_COMPILE
               ? leave_as_written(flats, target, status, source)
               : status;
}

throng_status prepare_source(source_memo *memo, const source_target *target,
                             const throng_prepared_source **source)
{
    throng_prepared_source **kept = &memo->prepared[target->f32][target->on_gpu + target->is_fused];
    if (!*kept) {
        throng_prepared_source *made = calloc(1, sizeof *made);
        const throng_status status = made ? prepare(memo, target, made) : fail_memory();
        if (status != THRONG_OK) {
            clear_prepared(made);
            free(made);
            return status;
        }
        *kept = made;
    }
    *source = *kept;
    return THRONG_OK;
}

void clear_memo(source_memo *memo)
{
    for (int f32 = 0; f32 < 2; f32++) {
        free_flats(memo->flats[f32]);
        for (int use = 0; use < 3; use++) {
            clear_prepared(memo->prepared[f32][use]);
            free(memo->prepared[f32][use]);
        }
    }
    *memo = (source_memo){0};
}
