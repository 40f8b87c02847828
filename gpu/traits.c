#include "traits.h"

#include <string.h>

/* Whether `word` occurs outside comments. */
static bool mentions(const char *text, const char *word)
{
    const size_t length = strlen(word);
    bool quoted = false;
    for (const char *at = text; at && *at; at += at != NULL) {
        if (strncmp(at, word, length) == 0)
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

source_traits traits_of(const throng_objective *objective)
{
    if (objective->form != THRONG_FORM_SOURCE)
        return (source_traits){0};
    const char *text = objective->source.text;
    const bool long_form = mentions(text, "throng/objective.h");
    return (source_traits){
        .long_form = long_form,
        .type_generic = long_form || mentions(text, "tgmath.h"),
        .shares_loops = mentions(text, "THRONG_TEAM_"),
        .allocates = mentions(text, "malloc") || mentions(text, "calloc"),
    };
}
