/* A cache entry is the list of the files that were read, a NUL, and the product. */
#include "recall.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <throng/support/error.h>

#include "../folder.h"
#include "../hash.h"
#include "cache.h"
#include "toolchain.h"

/* ---- The folder ---- */

throng_status write_build_file(const build_state *state, const char *name, const char *text)
{
    const char *folder = state->folder;
    char *path = throng_format("%s/%s", folder, name);
    if (!path)
        return fail_memory();
    for (char *slash = strchr(path + strlen(folder) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "we");
    free(path);
    const bool written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        return fail(THRONG_ERROR_UNAVAILABLE, "cannot write to '%s': %s", folder, strerror(errno));
    return THRONG_OK;
}

throng_status read_build_file(const build_state *state, const char *name, throng_file *file)
{
    char *path = throng_format("%s/%s", state->folder, name);
    const throng_status status =
        path ? throng_file_read(path, THRONG_FILE_LIMIT, file) : fail_memory();
    free(path);
    return status;
}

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
static bool add_input(build_state *state, const char *path)
{
    if (strstr(path, strrchr(state->folder, '/')))
        return true;
    struct stat about;
    if (stat(path, &about) != 0)
        return false;
    const uint64_t mark = fingerprint(path, &about);
    state->is_unsure |= stat(path, &about) != 0 || is_later(about.st_ctim, state->began);
    fprintf(state->inputs.stream, "%016" PRIx64 " %s\n", mark, path);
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

static void collect_inputs(build_state *state)
{
    throng_file file = {0};
    char *rule = read_build_file(state, "rule", &file) == THRONG_OK ? file.bytes : NULL;
    state->is_unsure |= !rule || !next_word(&rule); /* its target */
    for (const char *path; rule && (path = next_word(&rule));)
        state->is_unsure |= !add_input(state, path);
    free(file.bytes);
}

/* Linkers name an archive's member as ARCHIVE(MEMBER) or (ARCHIVE)MEMBER, and some name a library
 * as -lNAME (PATH). Lines that name no file are remarks. */
void add_link_trace(build_state *state)
{
    for (char *line, *trace = state->output.printed; (line = strsep(&trace, "\n"));)
        if (!add_input(state, line))
            for (const char *part; (part = strsep(&line, "()")) && !add_input(state, part);)
                continue;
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

/* ---- A unit ---- */

/* A linker marks its output executable last, so a file cut short is not. */
static bool is_made(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 &&
           about.st_mode & (throng_has_ending(path, ".so") ? S_IXUSR : S_IRUSR);
}

throng_status compile_unit(build_state *state, int index, const char *ending, argument_list *more)
{
    const c_build *build = state->build;
    char source[32];
    snprintf(source, sizeof source, "%d.c", index);
    argument_list arguments = {.lacks_memory = more->lacks_memory};
    add_argument(&arguments, "%s/%s", state->folder, source);
    add_flags(&arguments, build->flags);
    for (int i = 0; i < more->count; i++)
        add_argument(&arguments, "%s", more->items[i]);
    free_arguments(more);
    add_argument(&arguments, "-I%s", state->folder);
    add_include_folders(&arguments, build->project);
    add_flags(&arguments, "-MD -MT unit -MF");
    add_argument(&arguments, "%s/rule", state->folder);
    add_argument(&arguments, "-o%s/%d.%s", state->folder, index, ending);

    const compiler_task task = {build->name, state->folder, build->project != NULL};
    free_output(&state->output);
    throng_status status = write_build_file(state, source, build->texts[index]);
    if (status == THRONG_OK)
        status = run_compiler(&task, &arguments, &state->output);
    if (status == THRONG_OK &&
        (state->output.has_failed || !is_made(arguments.items[arguments.count - 1] + strlen("-o"))))
        status = fail_with_log(build->name, &state->output);
    if (status == THRONG_OK)
        collect_inputs(state);
    free_arguments(&arguments);
    return status;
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

static throng_status build_in_folder(build_state *state, build_step *step)
{
    if (!throng_open_text(&state->inputs) || !throng_open_text(&state->product))
        return fail_memory();
    TRY(make_temporary_folder("to compile in", &state->folder));
    for (int i = 0; i < toolchain.header_count; i++)
        TRY(write_build_file(state, toolchain.headers[i].name, toolchain.headers[i].text));
    clock_gettime(CLOCK_REALTIME, &state->began);
    return step(state);
}

static throng_status build_and_store(const char *key, const c_build *build, build_step *step,
                                     throng_binary *product)
{
    build_state state = {.build = build};
    throng_status status = build_in_folder(&state, step);
    if (state.folder)
        remove_folder(state.folder);
    free(state.folder);
    free_output(&state.output);
    char *made = state.product.stream ? throng_close_text(&state.product) : NULL;
    if (status == THRONG_OK && !made)
        status = fail_memory();
    const bool is_kept = status == THRONG_OK && !state.is_unsure;
    if (is_kept) {
        fputc('\0', state.inputs.stream);
        fwrite(made, 1, state.product.size, state.inputs.stream);
    }
    char *entry = state.inputs.stream ? throng_close_text(&state.inputs) : NULL;
    if (entry && is_kept)
        cache_store(key, &(throng_binary){entry, state.inputs.size});
    free(entry);
    if (status == THRONG_OK)
        *product = (throng_binary){made, state.product.size};
    else
        free(made);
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
    const throng_status status =
        load_entry(key, product) ? THRONG_OK : build_and_store(key, build, step, product);
    free(key);
    return status;
}
