/* Reads an objective's file with its quoted includes pasted in. The text is then complete: both
 * compilers see the same thing, and an edit to a header cannot be hidden by the code cache. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <throng/support/error.h>
#include <throng/support/source.h>
#include <throng/support/text.h>
#include <throng/support/words.h>

#include "../compile/toolchain.h"
#include "../hash.h"
#include "problem.h"

/* A file being pasted, and the chain of files that led to it. */
typedef struct inclusion {
    const char *path;
    struct stat identity;
    bool has_pasted; /* another file into itself */
    const struct inclusion *parent;
} inclusion;

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* What follows `#name` on a line, or NULL if the line is not that directive. */
static const char *after_directive(const char *line, const char *name)
{
    line = skip_blanks(line);
    if (*line != '#')
        return NULL;
    line = skip_blanks(line + 1);
    return strncmp(line, name, strlen(name)) == 0 ? skip_blanks(line + strlen(name)) : NULL;
}

static bool ends_branch(const char *line)
{
    return after_directive(line, "else") || after_directive(line, "elif") ||
           after_directive(line, "endif");
}

static bool is_continued(const char *line)
{
    const char *backslash = strrchr(line, '\\');
    return backslash && throng_is_blank(backslash + 1);
}

static bool ends_inside_comment(const char *line, bool inside)
{
    char quote = 0;
    for (const char *at = line; *at; at++) {
        if (inside) {
            inside = strncmp(at, "*/", 2) != 0;
            at += !inside;
        } else if (quote) {
            if (*at == quote)
                quote = 0;
            at += *at == '\\' && at[1];
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (strncmp(at, "//", 2) == 0) {
            break;
        } else if (strncmp(at, "/*", 2) == 0) {
            inside = true;
            at++;
        }
    }
    return inside;
}

/* The path that a line includes in quotes, as a new string, or NULL. */
static char *included_path(const char *line, const char *including)
{
    const char *name = after_directive(line, "include");
    if (!name || *name++ != '"')
        return NULL;
    const char *slash = strrchr(including, '/');
    const int folder_length = slash && *name != '/' ? (int)(slash - including) + 1 : 0;
    return throng_format("%.*s%.*s", folder_length, including, (int)strcspn(name, "\""), name);
}

static bool is_being_pasted(const inclusion *chain, const struct stat *identity)
{
    for (; chain; chain = chain->parent)
        if (chain->identity.st_dev == identity->st_dev &&
            chain->identity.st_ino == identity->st_ino)
            return true;
    return false;
}

static throng_status paste_file(FILE *out, inclusion *file);

/* An include that names no file is left to the compiler: it may be a system header, or disabled. */
static throng_status paste_line(FILE *out, inclusion *file, const char *line, int number)
{
    char *path = included_path(line, file->path);
    inclusion included = {.path = path, .parent = file};
    throng_status status = THRONG_OK;
    if (!path || stat(path, &included.identity) != 0) {
        fprintf(out, "%s\n", line);
    } else {
        if (!is_being_pasted(file, &included.identity))
            status = paste_file(out, &included);
        file->has_pasted = true;
        /* The rest of the line may open a comment. */
        write_line_marker(out, number, file->path);
        const char *closing = strchr(strchr(line, '"') + 1, '"');
        fprintf(out, "%s\n", closing ? closing + 1 : "");
    }
    free(path);
    return status;
}

static throng_status paste_file(FILE *out, inclusion *file)
{
    if (ftell(out) > THRONG_MAX_SOURCE_BYTES)
        return fail(THRONG_ERROR_INPUT, "with '%s', the source is larger than %d MiB", file->path,
                    THRONG_MAX_SOURCE_BYTES >> 20);
    throng_file content;
    TRY(throng_file_read(file->path, THRONG_MAX_SOURCE_BYTES, &content));
    const char *text = NULL;
    throng_status status = throng_file_text(&content, &text);
    write_line_marker(out, 1, file->path);

    bool in_comment = false;
    bool guarded = false;
    bool marker_due = false;
    char *rest = (char *)text;
    for (int number = 1; rest && status == THRONG_OK; number++) {
        const char *line = strsep(&rest, "\n");
        const char *pragma = after_directive(line, "pragma");
        if (in_comment) {
            fprintf(out, "%s\n", line);
        } else if (pragma && strncmp(pragma, "once", 4) == 0 && !guarded) {
            /* Once pasted, the file needs a guard in place of the pragma. Its content names it. */
            const unsigned long long name = hash_bytes(rest, rest ? strlen(rest) : 0);
            fprintf(out, "#ifndef THRONG_ONCE_%llx\n#define THRONG_ONCE_%llx\n", name, name);
            write_line_marker(out, number + 1, file->path);
            guarded = true;
        } else {
            status = paste_line(out, file, line, number);
        }
        /* In a skipped branch the pasted lines are counted but their markers are ignored. */
        marker_due |= file->has_pasted && !in_comment && ends_branch(line);
        in_comment = ends_inside_comment(line, in_comment);
        if (marker_due && !in_comment && !is_continued(line)) {
            write_line_marker(out, number + 1, file->path);
            marker_due = false;
        }
    }
    if (guarded)
        fputs("#endif\n", out);
    free(content.bytes);
    return status;
}

throng_status throng_read_source(const char *path, char **text)
{
    inclusion file = {.path = path};
    *text = NULL;
    if (stat(path, &file.identity) != 0)
        return fail(THRONG_ERROR_INPUT, "cannot read '%s': %s", path, strerror(errno));
    throng_text pasted;
    if (!throng_open_text(&pasted))
        return fail_memory();
    const throng_status status = paste_file(pasted.stream, &file);
    *text = throng_close_text(&pasted);
    return status == THRONG_OK && !*text ? fail_memory() : status;
}

throng_status throng_problem_load_source(throng_problem *problem, const char *path)
{
    if (!problem || !path)
        return fail_null();
    char *text = NULL;
    throng_status status = throng_read_source(path, &text);
    if (status == THRONG_OK)
        status = throng_problem_set_source(problem, path, text);
    free(text);
    return status;
}
