/* A cache entry is the list of the files that were read, a NUL, and the product. */
#include "recall.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

#include "cache.h"
#include "toolchain.h"

void ask_for_inputs(const input_list *inputs, argument_list *arguments)
{
    add_flags(arguments, "-MD -MT unit -MF");
    add_argument(arguments, "%s/rule", inputs->folder);
}

void collect_inputs(input_list *inputs)
{
    throng_binary rule;
    if (read_build_file(inputs->folder, "rule", &rule))
        add_make_rule(inputs, rule.bytes);
    inputs->is_unsure |= !rule.bytes;
    free(rule.bytes);
}

static void store_entry(const char *key, const char *inputs, const throng_binary *product)
{
    throng_text entry;
    if (!throng_open_text(&entry))
        return;
    fwrite(inputs, 1, strlen(inputs) + 1, entry.stream);
    fwrite(product->bytes, 1, product->size, entry.stream);
    char *bytes = throng_close_text(&entry);
    if (bytes)
        cache_store(key, &(throng_binary){bytes, entry.size});
    free(bytes);
}

static bool load_entry(const char *key, throng_binary *product)
{
    throng_binary entry;
    if (!cache_load(key, &entry))
        return false;
    const size_t skipped = strlen(entry.bytes) + 1;
    if (!are_inputs_unchanged(entry.bytes)) {
        free(entry.bytes);
        return false;
    }
    const size_t size = entry.size - skipped;
    char *bytes = memmove(entry.bytes, (char *)entry.bytes + skipped, size);
    bytes[size] = '\0';
    *product = (throng_binary){bytes, size};
    return true;
}

static throng_status build_in(const char *folder, const char *key, build_step *step,
                              const c_build *build, throng_binary *product)
{
    input_list inputs;
    throng_text made;
    if (!open_inputs(&inputs, folder))
        return fail_memory();
    throng_status status = THRONG_OK;
    if (throng_open_text(&made)) {
        status = step(build, &inputs, made.stream);
        product->bytes = throng_close_text(&made);
        product->size = made.size;
    }
    char *lines = close_inputs(&inputs);
    if (status == THRONG_OK && !product->bytes)
        status = fail_memory();
    else if (status == THRONG_OK && lines)
        store_entry(key, lines, product);
    free(lines);
    return status;
}

static throng_status make_key(const c_build *build, char **key)
{
    char *identity = NULL;
    TRY(identify_compiler(&(compiler_task){build->name, NULL, build->project != NULL}, &identity));
    argument_list words = {0};
    add_include_folders(&words, build->project);
    add_link_words(&words, build->project);
    throng_text text;
    if (!words.lacks_memory && throng_open_text(&text)) {
        fprintf(text.stream, "with inputs\n%s\n%s\n", identity, build->flags);
        for (int i = 0; i < words.count; i++)
            fprintf(text.stream, "%s\n", words.items[i]);
        for (int i = 0; i < build->text_count; i++)
            fprintf(text.stream, "%zu\n%s", strlen(build->texts[i]), build->texts[i]);
        *key = throng_close_text(&text);
    }
    free_arguments(&words);
    free(identity);
    return *key ? THRONG_OK : fail_memory();
}

throng_status recall_or_build(const c_build *build, build_step *step, throng_binary *product)
{
    *product = (throng_binary){0};
    char *key = NULL;
    TRY(make_key(build, &key));
    throng_status status = THRONG_OK;
    if (!load_entry(key, product)) {
        char *folder = NULL;
        status = open_build_folder(&folder);
        if (status == THRONG_OK)
            status = build_in(folder, key, step, build, product);
        close_build_folder(folder);
    }
    free(key);
    if (status != THRONG_OK)
        free(product->bytes);
    return status;
}
