#include "help.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { MEANING_COLUMN = 24, LINE_WIDTH = 80 };

void print_definition(int indent, const char *term, const char *meaning)
{
    int column = printf("%*s%s", indent, "", term);
    if (column > MEANING_COLUMN - 2) {
        putchar('\n');
        column = 0;
    }
    while (*meaning) {
        const int length = (int)strcspn(meaning, " ");
        if (column > MEANING_COLUMN && column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        const int gap = column < MEANING_COLUMN ? MEANING_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", length, meaning);
        meaning += length + (meaning[length] == ' ');
    }
    putchar('\n');
}

static void print_with_default(int indent, const char *term, const char *meaning,
                               const char *default_value)
{
    print_definition(indent, term,
                     default_value ? format_text("%s (default: %s)", meaning, default_value)
                                   : meaning);
}

void print_option(int indent, const throng_option *option)
{
    char *term = NULL;
    if (option->type == THRONG_OPTION_INTEGER || option->type == THRONG_OPTION_REAL)
        term = format_text("%s=%g..%g", option->name, option->minimum, option->maximum);
    else
        term = format_text("%s=%s", option->name, option->choices ? option->choices : "TEXT");
    print_with_default(indent, term, option->help ? option->help : "", option->default_value);
}

void print_algorithm(const throng_entry *algorithm)
{
    char *meaning =
        format_text("%s (problems: %s)", algorithm->help ? algorithm->help : "", algorithm->kind);
    print_definition(2, algorithm->name, meaning);
    for (int i = 0; i < algorithm->option_count; i++)
        print_option(4, &algorithm->options[i]);
}

static void print_flag(const flag *shown)
{
    const char *help = shown->help;
    const char *default_value = NULL;
    const throng_option *option = NULL;
    for (int i = 0; shown->option && (option = throng_solver_option(i)); i++)
        if (strcmp(option->name, shown->option) == 0) {
            help = help ? help : option->help;
            default_value = option->default_value;
        }
    char *term =
        format_text("%s%s %s", dashes_of(shown), shown->name, shown->value ? shown->value : "");
    char *meaning = format_text("%s%s", help, shown->repeats ? "; may be repeated" : "");
    print_with_default(2, term, meaning, default_value);
}

void print_subcommand_help(const subcommand *command, throng_context *context,
                           const arguments *args)
{
    printf("Usage: throng %s %s%s[FLAG]..\n\n%s\n", command->name, command->operands,
           *command->operands ? " " : "", command->description);
    for (const flag_group *group = command->groups; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const flag_id *id = group->members; *id != END_OF_FLAGS; id++) {
            const flag_wording *own = &command->wordings[*id];
            print_flag(own->help ? &(flag){flags[*id].name, own->value, own->help, NULL, false}
                                 : &flags[*id]);
        }
    }
    if (command->print_more_help)
        command->print_more_help(context, args);
    printf("\nExamples:\n%s\n", command->examples);
}
