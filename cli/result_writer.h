/* Writes a result folder: claim it before the search, save after, and release it in any case. */
#ifndef CLI_RESULT_WRITER_H
#define CLI_RESULT_WRITER_H

#include "report.h"

typedef struct result_folder {
    const char *path;
    char *claim; /* the file that keeps other processes out, and then becomes the manifest */
    bool created;
} result_folder;

exit_status claim_result_folder(const char *path, result_folder *folder);
exit_status save_result_folder(const result_folder *folder, const arguments *args,
                               const ended_search *search);
/* Removes the folder again if the claim created it and nothing was saved. */
void release_result_folder(result_folder *folder);

#endif
