#include "words.h"

#include <stdlib.h>
#include <string.h>

void with_command_line(const char *line, exit_status (*use)(throng_context *, const arguments *))
{
    enum { MOST_WORDS = 31 };
    static throng_context *context;
    if (!context && throng_context_create(&context) != THRONG_OK)
        abort();
    char *copy = allocated(strdup(line));
    char *words[MOST_WORDS + 1] = {0};
    int count = 0;
    for (char *rest = copy; rest && count < MOST_WORDS;)
        words[count++] = strsep(&rest, " ");
    const subcommand *command = find_subcommand(words[0]);
    arguments args;
    if (parse_subcommand(command, count, words, &args) != DONE)
        abort();
    (use ? use : command->run)(context, &args);
    release_pool();
    free(copy);
}
