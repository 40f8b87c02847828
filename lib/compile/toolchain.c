#include "toolchain.h"

#include <ctype.h>
#include <string.h>

#include <throng/support/source.h>
#include <throng/support/text.h>

#include "../form.h"
#include "cache.h"
#include "limit.h"

/* Generated: KERNEL_HEADERS(X) calls X(name, folder, path within that). */
#include <builtin_list.h>

#define EMBED(name, folder, path) THRONG_EMBED(header_##name, folder path);
KERNEL_HEADERS(EMBED)

#define LIST(name, folder, path) {path, header_##name},
static const throng_source headers[] = {KERNEL_HEADERS(LIST)};

void write_line_marker(FILE *out, int number, const char *name)
{
    fprintf(out, "#line %d \"", number);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        fputc(*at < ' ' ? '?' : *at, out);
    }
    fputs("\"\n", out);
}

static bool is_in_a_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static bool occurs(const char *text, const char *word, bool is_whole)
{
    const size_t length = strlen(word);
    bool quoted = false;
    for (const char *at = text; at && *at; at = at ? at + 1 : NULL) {
        if (strncmp(at, word, length) == 0 &&
            !(is_whole && (is_in_a_name(at[length]) || (at > text && is_in_a_name(at[-1])))))
            return true;
        if (*at == '\\')
            at += at[1] != '\0';
        else if (*at == '"' || *at == '\n')
            quoted = *at == '"' && !quoted;
        else if (!quoted && strncmp(at, "//", 2) == 0)
            at = strchr(at, '\n');
        else if (!quoted && strncmp(at, "/*", 2) == 0 && (at = strstr(at + 2, "*/")))
            at++;
    }
    return false;
}

bool throng_source_mentions(const char *text, const char *word)
{
    return occurs(text, word, false);
}

bool mentions_name(const char *text, const char *name)
{
    return occurs(text, name, true);
}

int source_count(const throng_objective *objective)
{
    return 1 + (objective->project ? objective->project->source_count : 0);
}

const throng_source *source_at(const throng_objective *objective, int index)
{
    return index == 0 ? &objective->source : &objective->project->sources[index - 1];
}

/* Compilers take a byte order mark only at the very start of a file, where pasted text never is.
 * There are two line ends, in case the last line ends in a backslash. */
void write_source(FILE *out, const throng_source *source)
{
    write_line_marker(out, 1, source->name);
    fprintf(out, "%s\n\n",
            source->text + (throng_has_prefix(source->text, "\xEF\xBB\xBF") ? 3 : 0));
}

void write_project_macros(FILE *out, const throng_project *project)
{
    for (char **macro = project ? project->macros : NULL; macro && *macro; macro++) {
        const int length = (int)strcspn(*macro, "=");
        write_line_marker(out, 1, "<command line>");
        fprintf(out, "#define %.*s %s\n\n", length, *macro,
                (*macro)[length] ? *macro + length + 1 : "1");
    }
}

void add_include_folders(argument_list *arguments, const throng_project *project)
{
    for (char **folder = project ? project->include_folders : NULL; folder && *folder; folder++)
        add_argument(arguments, "-I%s", *folder);
}

bool is_linked_with_more(const throng_project *project)
{
    return project && project->link_words;
}

/* The loader must find each shared library where the linker did. */
void add_link_words(argument_list *arguments, const throng_project *project)
{
    for (char **word = project ? project->link_words : NULL; word && *word; word++) {
        add_argument(arguments, "%s", *word);
        if (throng_has_prefix(*word, "-l"))
            continue;
        const char *path = **word == '-' ? *word + 2 : *word;
        const int length = **word == '-' ? (int)strlen(path) : (int)(strrchr(path, '/') + 1 - path);
        add_flags(arguments, "-Xlinker -rpath -Xlinker");
        add_argument(arguments, "%.*s", length, path);
    }
}

/* The project's macros, and then the sources that are set. The declaration after each is an error
 * within a function, so that the first error of an unclosed one is still in the source's file. */
static char *cite_all(const throng_project *project, const throng_source *sources, size_t count)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    write_project_macros(text.stream, project);
    for (const throng_source *source = sources; source < sources + count; source++)
        if (source->name && source->text) {
            write_source(text.stream, source);
            fputs("static void throng_expected_a_closing_brace_by_the_end_of_the_file(void);\n",
                  text.stream);
        }
    return throng_close_text(&text);
}

static char *cite(const throng_source *source)
{
    return cite_all(NULL, source, 1);
}

static char *cite_objective(const throng_objective *objective, const throng_prepared_source *source)
{
    return source && source->is_rewritten
               ? cite(&(throng_source){objective->source.name, source->text})
               : cite_all(objective->project, &objective->source, 1);
}

static char *cite_method(const throng_method *method)
{
    enum { PREAMBLES = sizeof method->preambles / sizeof *method->preambles };
    throng_source sources[PREAMBLES + 1] = {[PREAMBLES] = method->kernel};
    memcpy(sources, method->preambles, sizeof method->preambles);
    return cite_all(NULL, sources, PREAMBLES + 1);
}

void write_precision_and_data(FILE *out, bool f32, const throng_objective *objective)
{
    if (f32)
        fputs("#define THRONG_F32 1\n", out);
    const int count = objective && form_of(objective)->is_compiled ? objective->data_count : 0;
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%s", i == 0 ? "#define THRONG_DATA_NAMES " : ", ", objective->data[i].name);
    fputc('\n', out);
}

static char *definitions(bool f32, const throng_objective *objective)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    FILE *out = text.stream;
    write_precision_and_data(out, f32, objective);
    if (objective && form_of(objective)->is_compiled) {
        if (objective->data_count > 0 || objective->scratch > 0)
            fputs("#define THRONG_NEEDS_LONG_FORM 1\n", out);
        if (objective->constraints > 0)
            fputs("#define THRONG_CONSTRAINED 1\n", out);
        if (objective->permutes)
            fputs("#define THRONG_PERMUTATION 1\n", out);
        if (objective->further_values > 0)
            fputs("#define THRONG_SEVERAL_OBJECTIVES 1\n", out);
        else if (objective->has_swap_delta)
            fputs("#define THRONG_HAS_SWAP_DELTA 1\n", out);
        else if (objective->has_gradient && objective->constraints == 0)
            fprintf(out, "#define THRONG_GRADIENT_ENTRY %s_gradient\n", objective->entry);
        fprintf(out, "#define THRONG_ENTRY %s\n", throng_entry_function(objective));
    }
    return throng_close_text(&text);
}

static const char *signature_hint(const throng_objective *objective)
{
    if (objective->further_values > 0 && objective->permutes)
        return "<throng needs: void objectives(const int *p, int n, double *values), or the long "
               "form>";
    if (objective->further_values > 0)
        return objective->constraints > 0
                   ? "<with constraints throng needs: void objectives(const double *x, int n, "
                     "double *values, double *constraints)>"
                   : "<throng needs: void objectives(const double *x, int n, double *values), or "
                     "the long form; or the number of its constraints (--inequalities)>";
    if (objective->permutes)
        return "<throng needs: double objective(const int *p, int n), or the long form; or the "
               "number of its objectives (--objectives)>";
    if (objective->has_gradient && objective->constraints == 0)
        return "<throng needs: double objective(const double *x, int n) and double "
               "objective_gradient(const double *x, int n, double *gradient), or their long forms>";
    return objective->constraints > 0 ? "<with constraints throng needs: double objective(const "
                                        "double *x, int n, double *constraints)>"
                                      : "<throng needs: double objective(const double *x, int n), "
                                        "or the long form; or the number of its constraints "
                                        "(--inequalities) or objectives (--objectives)>";
}

const throng_toolchain toolchain = {
    .headers = headers,
    .header_count = sizeof headers / sizeof *headers,
    .definitions = definitions,
    .cite = cite,
    .cite_method = cite_method,
    .mentions = throng_source_mentions,
    .cache_load = cache_load,
    .cache_store = cache_store,
    .signature_hint = signature_hint,
    .cite_objective = cite_objective,
    .await_compiler = await_compiler,
};
