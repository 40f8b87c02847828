/* Lays out help and listings. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "subcommand.h"

void print_subcommand_help(const subcommand *command, throng_context *context,
                           const arguments *args);

/* A term, with its meaning wrapped in a column beside it. */
void print_definition(int indent, const char *term, const char *meaning);
void print_option(int indent, const throng_option *option);
void print_algorithm(const throng_entry *algorithm);

#endif
