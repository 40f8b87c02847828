#include "stored_command.h"

#include <errno.h>
#include <unistd.h>

#include "../base/files.h"
#include "manifest.h"
#include "result_folder.h"
#include "result_format.h"
#include "result_reader.h"

exit_status store_command(const char *folder, const arguments *args)
{
    json_t *document = new_manifest(args);
    const char *directory = keep(getcwd(NULL, 0));
    put(document, "directory", text_json(directory ? directory : "."));
    put(document, "defaults", json_integer(DEFAULTS_VERSION));
    TRY(save_document(folder, COMMAND_FILE, document));
    return sync_in(folder, COMMAND_FILE);
}

exit_status read_stored_command(const char *folder, stored_command *command)
{
    const char *path = path_in(folder, COMMAND_FILE);
    json_t *document = NULL;
    TRY(read_document(path, &document));
    const json_t *words = json_object_get(document, "arguments");
    *command = (stored_command){.directory = text_at(document, "directory"),
                                .defaults =
                                    (int)json_integer_value(json_object_get(document, "defaults"))};
    command->words.items = allocate(json_array_size(words) + 1, sizeof(char *));
    bool is_whole = command->directory && json_array_size(words) > 0;
    for (size_t i = 0; is_whole && i < json_array_size(words); i++)
        is_whole = (command->words.items[command->words.count++] =
                        json_string_value(json_array_get(words, i)));
    return is_whole ? DONE : refuse("%s is damaged: it lacks the command or its directory", path);
}
