/* Problems from files: which family reads one, and the options and files that it is given. */
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/options.h>
#include <throng/support/text.h>
#include <throng/support/words.h>

#include "../context.h"
#include "../plugin.h"
#include "problem.h"

/* ---- The input ---- */

/* The value if `option` is NAME=VALUE or a bare NAME; else NULL. */
static const char *value_if_named(const char *option, const char *name)
{
    const char *rest = throng_after_name(option, name);
    return !rest ? NULL : !*rest ? "on" : *rest == '=' ? rest + 1 : NULL;
}

const char *throng_input_option(const throng_input *input, const char *name)
{
    for (const char *const *option = input->options; option && *option; option++)
        if (value_if_named(*option, name))
            return value_if_named(*option, name);
    return NULL;
}

typedef struct throng_kept_file {
    throng_file file;
    char option[THRONG_NAME_LIMIT]; /* empty for the main file */
    struct throng_kept_file *next;
    char path[];
} kept_file;

static const throng_file *find_file(const kept_file *kept, const char *option)
{
    while (kept && !throng_same_name(kept->option, option ? option : ""))
        kept = kept->next;
    return kept ? &kept->file : NULL;
}

throng_status throng_input_file(throng_input *input, const char *option, const throng_file **file)
{
    if ((*file = find_file(input->files, option)))
        return THRONG_OK;
    const char *path = option ? throng_input_option(input, option) : input->path;
    if (!path)
        return fail_input("%s needs --%s", input->path, option);
    kept_file *kept = calloc(1, sizeof *kept + strlen(path) + 1);
    if (!kept)
        return fail_memory();
    stpcpy(kept->path, path);
    snprintf(kept->option, sizeof kept->option, "%s", option ? option : "");
    const throng_status status = throng_file_read(kept->path, THRONG_FILE_LIMIT, &kept->file);
    if (status != THRONG_OK) {
        free(kept);
        return status;
    }
    kept->next = input->files;
    input->files = kept;
    *file = &kept->file;
    return THRONG_OK;
}

void free_kept_files(kept_file *kept)
{
    for (kept_file *next; kept; kept = next) {
        next = kept->next;
        free(kept->file.bytes);
        free(kept);
    }
}

const throng_file *throng_problem_file(const throng_problem *problem, const char *option)
{
    return problem ? find_file(problem->files, option) : NULL;
}

/* ---- The family ---- */

static bool reads_endings(const throng_family *family)
{
    return family->endings && (family->read || family->load);
}

static throng_status choose_family(throng_input *input, const throng_family **chosen)
{
    const char *name = throng_input_option(input, "family");
    if (name) {
        const registered *item = NULL;
        TRY(find_registered(input->context, THRONG_PROBLEMS, name, &item));
        *chosen = &item->family;
        return item->family.read || item->family.load ? THRONG_OK
                                                      : fail_input("%s reads no files", name);
    }
    const throng_family *family = NULL;
    int strongest = 0;
    for (int i = 0; (family = family_at(input->context, i)); i++) {
        const int claim = reads_endings(family) && throng_has_ending(input->path, family->endings)
                              ? THRONG_CLAIM_OF_ENDING
                          : family->claim && family->load ? family->claim(input)
                                                          : 0;
        *chosen = claim > strongest ? family : *chosen;
        strongest = claim > strongest ? claim : strongest;
    }
    if (*chosen)
        return THRONG_OK;
    throng_set_error(THRONG_ERROR_INPUT,
                     "'%s' is not a problem's file, by its ending; known:", input->path);
    for (int i = 0; (family = family_at(input->context, i)); i++)
        if (reads_endings(family))
            throng_set_error(THRONG_ERROR_INPUT, "%s %s", throng_last_error(), family->endings);
    return THRONG_ERROR_INPUT;
}

static throng_status refuse_option(const throng_input *input, const char *name)
{
    throng_set_error(THRONG_ERROR_INPUT, "no family of problems has the option '%s'", name);
    const throng_family *family = NULL;
    for (int i = 0; (family = family_at(input->context, i)); i++)
        if (throng_is_among(name, family->load_options))
            throng_set_error(THRONG_ERROR_INPUT, "--%s is for %s; %s would not use it", name,
                             family->type ? family->type->plural : family->name, input->path);
    return THRONG_ERROR_INPUT;
}

static throng_status check_options(const throng_input *input, const throng_family *family)
{
    for (const char *const *option = input->options; option && *option; option++) {
        char name[THRONG_NAME_LIMIT];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*option, "="), *option);
        if (!throng_same_name(name, "family") && !throng_is_among(name, family->load_options))
            return refuse_option(input, name);
        for (const char *const *later = option + 1; *later; later++)
            if (value_if_named(*later, name))
                return fail_input("--%s is given twice", name);
    }
    return THRONG_OK;
}

static throng_status load(throng_input *input, throng_problem **problem)
{
    const throng_family *family = NULL;
    TRY(choose_family(input, &family));
    TRY(check_options(input, family));
    TRY(family->load ? family->load(input, problem)
                     : family->read(&host_table, input->context, input->path, problem));
    return *problem ? THRONG_OK : fail_input("%s made no problem of %s", family->name, input->path);
}

throng_status throng_problem_load_with(throng_context *context, const char *path,
                                       const char *const *options, throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !path || !problem)
        return fail_null();
    throng_input input = {context, path, options, NULL};
    const throng_status status = load(&input, problem);
    if (status == THRONG_OK && !(*problem)->files)
        (*problem)->files = input.files;
    else
        free_kept_files(input.files);
    return throng_problem_keep_if(status, problem);
}

throng_status throng_problem_load(throng_context *context, const char *path,
                                  throng_problem **problem)
{
    return throng_problem_load_with(context, path, NULL, problem);
}
