/* Keeps results from overwriting anything: claim a folder first, and release it in any case. */
#ifndef CLI_RESULT_FOLDER_H
#define CLI_RESULT_FOLDER_H

#include <stdbool.h>

#include "../base/json.h"
#include "../base/status.h"

typedef struct result_folder {
    const char *path;
    char *claim; /* the file that keeps other processes out, and then becomes the manifest */
    bool created;
} result_folder;

/* The folder must be new or empty. */
exit_status claim_result_folder(const char *path, result_folder *folder);
/* The same, unless the work goes on in its own folder, or `path` is NULL. */
exit_status open_result_folder(const char *path, bool is_resumed, result_folder *folder);
/* Keeps other processes out until this one ends. Both of the above do that. */
exit_status lock_folder(const char *path);
/* Removes the folder again if the claim created it and nothing was saved. */
void release_result_folder(result_folder *folder);

/* It appears whole or not at all. */
exit_status save_document(const char *path, const char *name, const json_t *document);

#endif
