/* The command line that began a result folder, kept there for `throng resume`. */
#ifndef CLI_STORED_COMMAND_H
#define CLI_STORED_COMMAND_H

#include "../base/flags.h"
#include "../base/json.h"

/* It counts the changes to what a command does without a flag. */
enum { DEFAULTS_VERSION = 1 };

exit_status store_command(const char *folder, const arguments *args);

typedef struct stored_command {
    const char *directory;
    int defaults;      /* that version, or 0 before there was one */
    throng_list words; /* from the subcommand's name on, and then NULL */
} stored_command;

exit_status read_stored_command(const char *folder, stored_command *command);

#endif
