/* A cache entry is the list of the files that were read, a NUL, and the product. */
#include "recall.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <throng/support/error.h>

#include "../hash.h"
#include "cache.h"
#include "toolchain.h"

/* ---- The files that the compiler read ---- */

/* A large library would take longer to read than to link, so its inode's last change must do. */
static uint64_t fingerprint(const char *path, const struct stat *about)
{
    enum { LARGEST_READ = 1 << 20 };
    if (about->st_size <= LARGEST_READ)
        return hash_file(path);
    uint64_t hash = hash_bytes(&about->st_ino, sizeof about->st_ino);
    hash = hash_more(hash, &about->st_size, sizeof about->st_size);
    return hash_more(hash, &about->st_ctim, sizeof about->st_ctim);
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* False if there is no such file. */
static bool add_input(input_list *list, const char *path)
{
    if (strstr(path, strrchr(list->folder, '/')))
        return true;
    struct stat about;
    if (stat(path, &about) != 0)
        return false;
    const uint64_t mark = fingerprint(path, &about);
    list->is_unsure |= stat(path, &about) != 0 || is_later(about.st_ctim, list->began);
    fprintf(list->text.stream, "%016" PRIx64 " %s\n", mark, path);
    return true;
}

/* Takes a word off a rule and undoes make's escapes in it; NULL at the end. */
static char *next_word(char **rule)
{
    char *from = *rule;
    while (*from == ' ' || *from == '\n' || (*from == '\\' && from[1] == '\n'))
        from++;
    char *const word = from;
    char *to = word;
    for (; *from && *from != ' ' && *from != '\n'; *to++ = *from++)
        from += (*from == '\\' && (from[1] == ' ' || from[1] == '\t' || from[1] == '#')) ||
                (*from == '$' && from[1] == '$');
    *rule = from + (*from != '\0');
    *to = '\0';
    return *word ? word : NULL;
}

void collect_inputs(input_list *list)
{
    throng_binary file;
    char *rule = read_build_file(list->folder, "rule", &file) ? file.bytes : NULL;
    list->is_unsure |= !rule || !next_word(&rule); /* its target */
    for (const char *path; rule && (path = next_word(&rule));)
        list->is_unsure |= !add_input(list, path);
    free(file.bytes);
}

/* Linkers name an archive's member as ARCHIVE(MEMBER) or (ARCHIVE)MEMBER, and some name a library
 * as -lNAME (PATH). Lines that name no file are remarks. */
void add_link_trace(input_list *list, char *trace)
{
    for (char *line; (line = strsep(&trace, "\n"));)
        if (!add_input(list, line))
            for (const char *part; (part = strsep(&line, "()")) && !add_input(list, part);)
                continue;
}

void ask_for_inputs(const input_list *inputs, argument_list *arguments)
{
    add_flags(arguments, "-MD -MT unit -MF");
    add_argument(arguments, "%s/rule", inputs->folder);
}

/* Overwrites the lines. */
static bool are_inputs_unchanged(char *lines)
{
    for (char *line; (line = strsep(&lines, "\n")) && *line;) {
        char *path = NULL;
        const uint64_t mark = strtoull(line, &path, 16);
        struct stat about;
        if (*path++ != ' ' || stat(path, &about) != 0 || fingerprint(path, &about) != mark)
            return false;
    }
    return true;
}

/* ---- The cache ---- */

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
    input_list inputs = {.folder = folder};
    clock_gettime(CLOCK_REALTIME, &inputs.began);
    throng_text made;
    if (!throng_open_text(&inputs.text))
        return fail_memory();
    throng_status status = THRONG_OK;
    if (throng_open_text(&made)) {
        status = step(build, &inputs, made.stream);
        product->bytes = throng_close_text(&made);
        product->size = made.size;
    }
    if (status == THRONG_OK && !product->bytes)
        status = fail_memory();
    const bool is_kept = status == THRONG_OK && !inputs.is_unsure;
    if (is_kept) {
        fputc('\0', inputs.text.stream);
        fwrite(product->bytes, 1, product->size, inputs.text.stream);
    }
    char *entry = throng_close_text(&inputs.text);
    if (entry && is_kept)
        cache_store(key, &(throng_binary){entry, inputs.text.size});
    free(entry);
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
