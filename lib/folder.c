#include "folder.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

throng_status make_temporary_folder(const char *purpose, char **path)
{
    const char *chosen = secure_getenv("TMPDIR");
    const char *parent = chosen && chosen[0] == '/' ? chosen : "/tmp";
    *path = throng_format("%s/throng-XXXXXX", parent);
    if (*path && mkdtemp(*path))
        return THRONG_OK;
    const int cause = errno;
    free(*path);
    *path = NULL;
    return fail(THRONG_ERROR_UNAVAILABLE, "cannot make a folder in '%s' %s: %s", parent, purpose,
                strerror(cause));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void remove_folder(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
