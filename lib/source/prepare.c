#include "prepare.h"

#include <stdlib.h>
#include <string.h>

#include "../compile/toolchain.h"
#include "../error.h"
#include "../text.h"
#include "prepared.h"

/* For a source that no preprocessor has read, its words must do. */
static throng_prepared_source guess_traits(const char *text)
{
    const bool long_form = toolchain.mentions(text, "throng/objective.h");
    return (throng_prepared_source){
        .long_form = long_form,
        .type_generic = long_form || toolchain.mentions(text, "tgmath.h"),
        .uses_team = toolchain.mentions(text, "THRONG_TEAM_") ||
                     toolchain.mentions(text, "detail/scenarios.h"),
        .allocates = toolchain.mentions(text, "malloc") || toolchain.mentions(text, "calloc")};
}

static throng_prepared_source traits_of(const flat_source *flat)
{
    throng_prepared_source source = guess_traits(flat->text);
    source.long_form = flat->long_form;
    source.type_generic = flat->type_generic;
    return source;
}

static throng_status analyse(const flat_source *flat, const source_target *target,
                             throng_prepared_source *source)
{
    char *key = prepared_key(flat, target);
    throng_status status = key ? THRONG_OK : fail_memory();
    if (key && !load_prepared(key, source)) {
        *source = traits_of(flat);
        status = (source->text = strdup(flat->text)) ? run_passes(target, source) : fail_memory();
        if (status == THRONG_OK)
            store_prepared(key, source);
    }
    free(key);
    return status;
}

static throng_status prepare(source_memo *memo, const source_target *target,
                             throng_prepared_source *source)
{
    const throng_objective *objective = target->objective;
    if (!objective->project) {
        *source = guess_traits(objective->source.text);
        return THRONG_OK;
    }
    flat_source *flat = &memo->flat[target->f32];
    throng_status status =
        flat->text ? THRONG_OK
                   : preprocess_source(objective, &objective->source, target->f32, flat);
    if (status == THRONG_OK)
        status = analyse(flat, target, source);
    if (status != THRONG_ERROR_UNAVAILABLE && status != THRONG_ERROR_COMPILE)
        return status;
    clear_prepared(source);
    *source = flat->text ? traits_of(flat) : guess_traits(objective->source.text);
    source->note =
        format_text("%s runs as written: %s", objective->source.name, throng_last_error());
    return source->note ? THRONG_OK : fail_memory();
}

throng_status prepare_source(source_memo *memo, const source_target *target,
                             const throng_prepared_source **source)
{
    throng_prepared_source **kept = &memo->prepared[target->f32][target->on_gpu];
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
        free(memo->flat[f32].text);
        for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
            clear_prepared(memo->prepared[f32][on_gpu]);
            free(memo->prepared[f32][on_gpu]);
        }
    }
    *memo = (source_memo){0};
}
