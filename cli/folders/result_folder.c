#include "result_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../base/files.h"
#include "../base/text.h"
#include "result_format.h"

#define CLAIM_FILE MANIFEST_FILE ".part"

/* A failure here shows, with its cause, when the folder itself is made. */
static void create_parents(const char *path)
{
    char *parent = copy_text(path);
    for (char *slash = strchr(parent + 1, '/'); slash && slash[strspn(slash, "/")];
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, ACCESSPERMS);
        *slash = '/';
    }
}

static exit_status refuse_folder(const char *path)
{
    return refuse("cannot save results in '%s': %s", path, strerror(errno));
}

static exit_status check_empty(const char *path)
{
    DIR *listing = opendir(path);
    if (!listing)
        return refuse_folder(path);
    exit_status status = DONE;
    for (const struct dirent *entry; status == DONE && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = refuse("'%s' is not empty, and results are never overwritten; remove it or "
                            "choose another folder%s",
                            path,
                            exists_in(path, COMMAND_FILE) ? ". 'throng resume' continues its search"
                                                          : "");
    closedir(listing);
    return status;
}

/* The lock lasts as long as the process, however that ends, and for a moment longer in a child that
 * it was just starting. Not every file system has any. */
exit_status lock_folder(const char *path)
{
    enum { TRIES = 100, MICROSECONDS_BETWEEN = 10000 };
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 1;
         folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++) {
        if (tries == TRIES)
            return refuse("another throng is at work in '%s'", path);
        usleep(MICROSECONDS_BETWEEN);
    }
    return DONE;
}

static exit_status write_claim(result_folder *folder, const char *mode)
{
    const char *path = folder->path;
    char *claim = format_text("%s/" CLAIM_FILE, path);
    FILE *stream = fopen(claim, mode);
    if (!stream)
        return refuse_folder(path);
    folder->claim = claim;
    fputs("unfinished\n", stream); /* a full disk shows now, not after the search */
    return close_written(stream, claim);
}

exit_status claim_result_folder(const char *path, result_folder *folder)
{
    create_parents(path);
    *folder = (result_folder){.path = path, .created = mkdir(path, ACCESSPERMS) == 0};
    if (!folder->created)
        TRY(errno == EEXIST ? check_empty(path) : refuse_folder(path));
    TRY(write_claim(folder, "wxe"));
    return lock_folder(path);
}

exit_status open_result_folder(const char *path, bool is_resumed, result_folder *folder)
{
    *folder = (result_folder){.path = path};
    if (!path)
        return DONE;
    if (!is_resumed)
        return claim_result_folder(path, folder);
    TRY(lock_folder(path));
    return write_claim(folder, "we");
}

void release_result_folder(result_folder *folder)
{
    if (folder->claim)
        unlink(folder->claim);
    if (folder->created)
        rmdir(folder->path); /* fails, as it should, unless the folder is empty */
    *folder = (result_folder){0};
}

static void write_document(FILE *stream, const void *subject)
{
    write_json(stream, json_incref((json_t *)subject));
}

exit_status save_document(const char *path, const char *name, const json_t *document)
{
    char *draft = format_text("%s/%s.part", path, name);
    char *whole = path_in(path, name);
    TRY(write_file(draft, write_document, document));
    return rename(draft, whole) == 0 ? DONE
                                     : fail("cannot write to %s: %s", whole, strerror(errno));
}
