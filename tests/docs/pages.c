#include "pages.h"

#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

bool has_line(const char *lines, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        abort();
    const bool found = regexec(&compiled, lines, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static const char *content_of(const char *path)
{
    FILE *file = fopen(path, "r");
    char *content = NULL;
    size_t room = 0;
    if (!file || getdelim(&content, &room, '\0', file) < 0) {
        fprintf(stderr, "%s is missing or empty\n", path);
        abort();
    }
    fclose(file);
    const char *kept = text("%s\n", content);
    free(content);
    return kept;
}

page read_page(const char *path)
{
    const char *content = content_of(path);
    const size_t size = strlen(content);
    char *prose = lasting(size + 1, 1);
    page read = {.path = path, .prose = prose, .blocks = lasting(size / 4, sizeof(code_block))};
    const char *code = NULL; /* of the open block */
    bool follows_a_gap = true;
    int number = 1;
    for (const char *line = content, *next = NULL; *line; line = next, number++) {
        next = strchr(line, '\n') + 1;
        const char *start = line + strspn(line, " ");
        const bool is_fence = strncmp(start, "```", 3) == 0 || strncmp(start, "~~~", 3) == 0;
        if (is_fence && code) {
            read.blocks[read.block_count - 1].code = text("%.*s", (int)(line - code), code);
            code = NULL;
        } else if (is_fence) {
            const char *tag = text("%.*s", (int)(next - start) - 4, start + 3);
            read.blocks[read.block_count++] = (code_block){number, tag, next};
            code = next;
        } else if (!code && follows_a_gap && start - line >= 4) {
            read.blocks[read.block_count++] = (code_block){number, "", ""};
        } else if (!code) {
            prose = mempcpy(prose, line, next - line);
        }
        follows_a_gap = *start == '\n';
    }
    read.ends_in_a_block = code;
    return read;
}

const page *manual_pages(int *count)
{
    glob_t found;
    if (glob("{README.md,docs/*.md,results/README.md}", GLOB_BRACE, NULL, &found) != 0) {
        fputs("no manual here: run the tests in the repository's root\n", stderr);
        abort();
    }
    *count = (int)found.gl_pathc;
    page *pages = lasting(*count, sizeof *pages);
    for (int i = 0; i < *count; i++)
        pages[i] = read_page(text("%s", found.gl_pathv[i]));
    globfree(&found);
    return pages;
}
