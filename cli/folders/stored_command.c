#include "stored_command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../base/files.h"
#include "manifest.h"
#include "result_folder.h"
#include "result_format.h"
#include "result_reader.h"

exit_status store_command(const char *folder, const arguments *args)
{
    json_t *document = new_manifest(args);
    char *directory = getcwd(NULL, 0);
    put(document, "directory", text_json(directory ? directory : "."));
    free(directory);
    const exit_status status = save_document(folder, COMMAND_FILE, document);
    json_decref(document);
    TRY(status);
    return sync_in(folder, COMMAND_FILE);
}

static exit_status take_words(const char *path, stored_command *command)
{
    const json_t *words = json_object_get(command->document, "arguments");
    command->directory = json_string_value(json_object_get(command->document, "directory"));
    command->words.items = allocate(json_array_size(words) + 1, sizeof(char *));
    bool is_whole = command->directory && json_array_size(words) > 0;
    for (size_t i = 0; is_whole && i < json_array_size(words); i++)
        is_whole = (command->words.items[command->words.count++] =
                        json_string_value(json_array_get(words, i)));
    return is_whole ? DONE : refuse("%s is damaged: it lacks the command or its directory", path);
}

exit_status read_stored_command(const char *folder, stored_command *command)
{
    *command = (stored_command){0};
    char *path = path_in(folder, COMMAND_FILE);
    exit_status status = read_document(path, &command->document);
    if (status == DONE)
        status = take_words(path, command);
    free(path);
    return status;
}

void free_stored_command(stored_command *command)
{
    json_decref(command->document);
    free(command->words.items);
}
