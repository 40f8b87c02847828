/* Files and folders, with messages that name them. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "flags.h"

/* Both are in the pool. A table `is_own` if throng wrote it. */
exit_status read_file(const char *path, throng_file *content);
exit_status read_table(const char *path, size_t limit, bool is_own, throng_table **table);

typedef void file_writer(FILE *stream, const void *subject);
file_writer write_content; /* of a throng_file */

exit_status write_file(const char *path, file_writer *writer, const void *subject);
exit_status write_in(const char *folder, const char *name, file_writer *writer,
                     const void *subject);

char *path_in(const char *folder, const char *name);
/* Unless it exists. */
exit_status make_folder(const char *path);
/* Waits until a file, or the folder itself as ".", is on the disk. */
exit_status sync_in(const char *folder, const char *name);
bool exists_in(const char *folder, const char *name);
void remove_in(const char *folder, const char *name);
bool is_folder(const char *path);

/* Refuses, before the work, an --output that would replace an input or cannot be written. */
exit_status check_rows_output(const arguments *args);

/* Closes a stream, and fails if any write to it did. */
exit_status close_written(FILE *stream, const char *name);

bool are_same_file(const char *first, const char *second);

#endif
