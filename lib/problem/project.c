/* A user's project, from the words that a compiler would be given. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/compiler.h"
#include "problem.h"

enum { MAX_PROJECT_WORDS = 4096 };

typedef struct project_draft {
    argument_list names, texts; /* of the sources */
    argument_list include_folders, macros, link_words;
    const char *first_linked;
} project_draft;

void free_project(const throng_project *project)
{
    if (!project)
        return;
    for (int i = 0; i < project->source_count; i++) {
        free((void *)project->sources[i].name);
        free((void *)project->sources[i].text);
    }
    free((void *)project->sources);
    free_words(project->include_folders);
    free_words(project->macros);
    free_words(project->link_words);
    free((void *)project);
}

/* A path from the root, since the program may change its folder. The caller frees it. */
static throng_status locate(const char *path, mode_t type, char **whole)
{
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0)
        return fail(THRONG_ERROR_INPUT, "cannot read '%s': %s", path, strerror(errno));
    if ((about.st_mode & S_IFMT) != type)
        return fail(THRONG_ERROR_INPUT, "'%s' is not a %s", path,
                    type == S_IFDIR ? "folder" : "file");
    char *here = *path == '/' ? NULL : getcwd(NULL, 0);
    *whole = throng_format("%s%s%s", here ? here : "", here ? "/" : "", path);
    free(here);
    return *whole ? THRONG_OK : fail_memory();
}

static throng_status add_path(argument_list *list, const char *before, const char *path,
                              mode_t type, const char *after)
{
    char *whole = NULL;
    TRY(locate(path, type, &whole));
    const bool is_quotable = !strpbrk(whole, *after ? "\"\n" : "\n");
    if (is_quotable)
        add_argument(list, "%s%s%s", before, whole, after);
    free(whole);
    return is_quotable
               ? THRONG_OK
               : fail(THRONG_ERROR_INPUT,
                      "a compiler cannot take the quote or line end in the path of '%s'", path);
}

static throng_status take_macro(project_draft *draft, const char *macro)
{
    const size_t length = strspn(macro, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                        "0123456789_");
    if (length == 0 || strspn(macro, "0123456789") > 0 || !strchr("=(", macro[length]) ||
        strpbrk(macro, "\r\n"))
        return fail(THRONG_ERROR_INPUT, "-D takes NAME or NAME=VALUE on one line, not '%s'", macro);
    add_argument(&draft->macros, "%s", macro);
    return THRONG_OK;
}

static throng_status take_flag(project_draft *draft, char letter, const char *value)
{
    if (letter == 'D')
        return take_macro(draft, value);
    if (letter == 'I')
        return add_path(&draft->include_folders, "", value, S_IFDIR, "");
    if (letter == 'L')
        return add_path(&draft->link_words, "-L", value, S_IFDIR, "");
    if (strcmp(value, "m") != 0) { /* which is always there, on the GPU too */
        add_argument(&draft->link_words, "-l%s", value);
        draft->first_linked = draft->first_linked ? draft->first_linked : value;
    }
    return THRONG_OK;
}

/* The compiler reads a source where it lies, and so finds its headers as it always does. */
static throng_status take_file(project_draft *draft, const char *path)
{
    if (throng_has_ending(path, ".c")) {
        add_argument(&draft->names, "%s", path);
        return add_path(&draft->texts, "#include \"", path, S_IFREG, "\"\n");
    }
    if (!throng_has_ending(path, ".o|.a|.so") && !strstr(path, ".so."))
        return fail(THRONG_ERROR_INPUT,
                    "'%s' is not a .c, .o, .a or .so file; compile any other language to one of "
                    "those, with -fPIC",
                    path);
    draft->first_linked = draft->first_linked ? draft->first_linked : path;
    return add_path(&draft->link_words, "", path, S_IFREG, "");
}

static throng_status take_words(project_draft *draft, const char *const *words)
{
    for (const char *const *word = words; *word; word++) {
        if (word - words >= MAX_PROJECT_WORDS)
            return fail(THRONG_ERROR_INPUT, "a project has at most %d files and flags",
                        MAX_PROJECT_WORDS);
        if (**word != '-') {
            TRY(take_file(draft, *word));
            continue;
        }
        const char letter = (*word)[1];
        if (!letter || !strchr("IDLl", letter))
            return fail(THRONG_ERROR_INPUT, "a project takes the flags -I, -D, -L and -l, not '%s'",
                        *word);
        const char *value = (*word)[2] ? *word + 2 : *++word;
        if (!value || !*value)
            return fail(THRONG_ERROR_INPUT, "-%c needs a value", letter);
        TRY(take_flag(draft, letter, value));
    }
    if (draft->names.count == 0 && !draft->first_linked)
        return fail(THRONG_ERROR_INPUT, "a project needs a file or a library");
    if (!draft->first_linked)
        free_arguments(&draft->link_words);
    return draft->names.lacks_memory || draft->texts.lacks_memory || draft->macros.lacks_memory ||
                   draft->include_folders.lacks_memory || draft->link_words.lacks_memory
               ? fail_memory()
               : THRONG_OK;
}

static char **take_list(argument_list *list)
{
    char **items = list->items;
    *list = (argument_list){0};
    return items;
}

static throng_status adopt_draft(throng_problem *problem, project_draft *draft)
{
    const int more = draft->names.count > 0 ? draft->names.count - 1 : 0;
    throng_source *sources = calloc((size_t)more + 1, sizeof *sources);
    const throng_source first = draft->names.count > 0
                                    ? (throng_source){draft->names.items[0], draft->texts.items[0]}
                                    : (throng_source){draft->first_linked, ""};
    const throng_status status =
        sources ? throng_problem_set_source(problem, first.name, first.text) : fail_memory();
    if (status != THRONG_OK) {
        free(sources);
        return status;
    }
    for (int i = 0; i < more; i++) {
        sources[i] = (throng_source){draft->names.items[i + 1], draft->texts.items[i + 1]};
        draft->names.items[i + 1] = draft->texts.items[i + 1] = NULL;
    }
    *(throng_project *)problem->objective.project =
        (throng_project){.sources = sources,
                         .source_count = more,
                         .include_folders = take_list(&draft->include_folders),
                         .macros = take_list(&draft->macros),
                         .link_words = take_list(&draft->link_words),
                         .is_on_disk = true};
    return THRONG_OK;
}

throng_status throng_problem_load_project(throng_problem *problem, const char *const *words)
{
    if (!problem || !words)
        return fail_null();
    if (words[0] && !words[1] && *words[0] != '-' && throng_has_ending(words[0], ".c"))
        return throng_problem_load_source(problem, words[0]);
    project_draft draft = {0};
    throng_status status = take_words(&draft, words);
    if (status == THRONG_OK)
        status = adopt_draft(problem, &draft);
    free_arguments(&draft.names);
    free_arguments(&draft.texts);
    free_arguments(&draft.include_folders);
    free_arguments(&draft.macros);
    free_arguments(&draft.link_words);
    return status;
}
