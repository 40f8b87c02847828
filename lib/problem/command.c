/* An external program as a problem's objective. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "problem.h"

void free_words(char **words)
{
    for (char **word = words; word && *word; word++)
        free(*word);
    free(words);
}

static bool is_plain_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* Workers run in folders of their own, where a relative path would lead nowhere. A plain word is
 * left alone, since an argument such as "fast" may only happen to name a file. */
static char *anchored(const char *word, bool is_program)
{
    const bool is_path = is_program ? strchr(word, '/') || is_plain_file(word)
                                    : strpbrk(word, "./") && access(word, F_OK) == 0;
    if (!is_path || word[0] == '/')
        return strdup(word);
    char *here = getcwd(NULL, 0);
    char *path =
        here ? throng_format("%s/%s", here, word + (strncmp(word, "./", 2) ? 0 : 2)) : NULL;
    free(here);
    return path;
}

throng_status throng_problem_set_command(throng_problem *problem, const char *const *words)
{
    if (!problem || !words)
        return fail_null();
    TRY(check_real_and_changeable(problem, "external program"));
    if (!words[0] || !words[0][0])
        return fail(THRONG_ERROR_INPUT, "the command is empty");
    size_t count = 0;
    while (words[count])
        count++;
    char **copies = calloc(count + 1, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++)
        if (!(copies[i] = anchored(words[i], i == 0))) {
            free_words(copies);
            copies = NULL;
        }
    if (!copies)
        return fail_memory();
    free_words(problem->words);
    problem->words = copies;
    return set_objective(problem, (throng_objective){.form = THRONG_FORM_COMMAND}, 0);
}
