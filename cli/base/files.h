/* Reading and writing whole files, with messages that name them. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "status.h"

enum { MAX_FILE_BYTES = 256 << 20 };

typedef struct file_content {
    char *bytes; /* followed by a zero byte; the caller frees them whatever the outcome */
    size_t size;
} file_content;

exit_status read_file(const char *path, file_content *content);
exit_status read_file_up_to(const char *path, int limit, file_content *content);
/* Appends the rest of a stream. */
exit_status read_stream(FILE *stream, const char *path, int limit, file_content *content);

/* The content past any byte order mark, or a refusal if it is not text. */
exit_status text_of(const file_content *content, const char *path, const char **text);

typedef void file_writer(FILE *stream, const void *subject);
file_writer write_content; /* of a file_content */

exit_status write_file(const char *path, file_writer *writer, const void *subject);
exit_status write_in(const char *folder, const char *name, file_writer *writer,
                     const void *subject);

/* A new string. */
char *path_in(const char *folder, const char *name);
/* Unless it exists. */
exit_status make_folder(const char *path);
/* Waits until a file, or the folder itself as ".", is on the disk. */
exit_status sync_in(const char *folder, const char *name);
bool exists_in(const char *folder, const char *name);
void remove_in(const char *folder, const char *name);
bool is_folder(const char *path);

/* Closes a stream, and fails if any write to it did. */
exit_status close_written(FILE *stream, const char *name);

#endif
