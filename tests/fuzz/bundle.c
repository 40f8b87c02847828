#include "bundle.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPENING "\n==> "
#define CLOSING " <==\n"

static char folder[] = "/tmp/throng-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type;
    return walk->level > 0 ? remove(path) : 0;
}

static void empty_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch_folder(void)
{
    empty_folder();
    rmdir(folder);
}

static void enter_empty_folder(void)
{
    static bool is_made;
    if (!is_made && (!mkdtemp(folder) || chdir(folder) != 0 || atexit(remove_scratch_folder) != 0))
        abort();
    is_made = true;
    empty_folder();
}

/* `part` starts at the name. */
static void write_member(const char *part, size_t size, const char *name)
{
    const size_t length = strlen(name);
    const size_t head = length + strlen(CLOSING);
    if (size < head || memcmp(part, name, length) != 0 ||
        memcmp(part + length, CLOSING, head - length) != 0)
        return;
    FILE *file = fopen(name, "w");
    if (!file || fwrite(part + head, 1, size - head, file) < size - head || fclose(file) != 0)
        abort();
}

void unpack_bundle(const uint8_t *data, size_t size, const char *const *names)
{
    enter_empty_folder();
    const char *end = (const char *)data + size;
    const size_t opening = strlen(OPENING);
    for (const char *at = memmem(data, size, OPENING, opening); at;) {
        const char *part = at + opening;
        at = memmem(part, (size_t)(end - part), OPENING, opening);
        for (const char *const *name = names; *name; name++)
            write_member(part, (size_t)((at ? at : end) - part), *name);
    }
}

bool has_file(const char *name)
{
    return access(name, F_OK) == 0;
}
