/* Temporary folders. */
#ifndef THRONG_LIB_FOLDER_H
#define THRONG_LIB_FOLDER_H

#include <throng/throng.h>

/* A new one under TMPDIR, whose path the caller frees. `purpose` ends the message of a failure. */
throng_status make_temporary_folder(const char *purpose, char **path);

/* With all that it holds, but without following links. */
void remove_folder(const char *path);

#endif
