#ifndef TESTS_FUZZ_WORDS_H
#define TESTS_FUZZ_WORDS_H

#include "../../cli/subcommand.h"

/* Parses a command line, whose words lie between spaces, and hands it to `use`; with NULL, to its
 * subcommand. */
void with_command_line(const char *line, exit_status (*use)(throng_context *, const arguments *));

#endif
