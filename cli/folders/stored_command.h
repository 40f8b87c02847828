/* The command line that began a result folder, kept there for `throng resume`. */
#ifndef CLI_STORED_COMMAND_H
#define CLI_STORED_COMMAND_H

#include "../base/flags.h"
#include "../base/json.h"

exit_status store_command(const char *folder, const arguments *args);

typedef struct stored_command {
    const char *directory;
    throng_list words; /* from the subcommand's name on, and then NULL */
} stored_command;

exit_status read_stored_command(const char *folder, stored_command *command);

#endif
