/* An entry is the struct's bytes, and then each string that is not NULL. */
#include "prepared.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/text.h>

#include "../compile/cache.h"
#include "../compile/toolchain.h"

#define STRING(name) offsetof(throng_prepared_source, name)
static const size_t strings[] = {STRING(text), STRING(flags), STRING(note), STRING(report)};
enum { STRING_COUNT = sizeof strings / sizeof *strings };

static char **string_at(const throng_prepared_source *source, int index)
{
    return (char **)((const char *)source + strings[index]);
}

void clear_prepared(throng_prepared_source *source)
{
    if (!source)
        return;
    for (int i = 0; i < STRING_COUNT; i++)
        free(*string_at(source, i));
    *source = (throng_prepared_source){0};
}

char *prepared_key(const flat_source *flats, const source_target *target)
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

bool load_prepared(const char *key, throng_prepared_source *source)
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

void store_prepared(const char *key, const throng_prepared_source *source)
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
