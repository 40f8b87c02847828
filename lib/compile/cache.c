/* An entry is its code, its whole key and a trailer. The key is compared in full, so a hash only
 * picks the file's name. Entries appear by rename, so processes need no lock. */
#include "cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <throng/support/text.h>

#include "../hash.h"
#include "toolchain.h"

enum { MAX_ENTRY_BYTES = 256 << 20 };

typedef struct trailer {
    uint64_t headers_hash;
    uint64_t code_hash;
    uint64_t code_size;
} trailer;

static uint64_t hash_headers(void)
{
    uint64_t hash = 0;
    for (int i = 0; i < toolchain.header_count; i++)
        hash = 31 * hash + hash_bytes(toolchain.headers[i].text, strlen(toolchain.headers[i].text));
    return hash;
}

/* Code from here gets run, so the folder counts only if nobody else can write to it. */
static char *private_folder(void)
{
    const char *cache_home = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    char *parent = NULL;
    if (cache_home && cache_home[0] == '/')
        parent = strdup(cache_home);
    else if (home && home[0] == '/')
        parent = throng_format("%s/.cache", home);
    char *folder = parent ? throng_format("%s/throng", parent) : NULL;
    if (folder) {
        mkdir(parent, 0700);
        mkdir(folder, 0700);
    }
    free(parent);

    struct stat status;
    if (folder && stat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
        status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    free(folder);
    return NULL;
}

static char *entry_path(const char *key, uint64_t headers_hash)
{
    char *folder = private_folder();
    char *path = folder ? throng_format("%s/%016" PRIx64, folder,
                                        hash_bytes(key, strlen(key)) ^ headers_hash)
                        : NULL;
    free(folder);
    return path;
}

static trailer trailer_of(const throng_binary *binary, uint64_t headers_hash)
{
    return (trailer){headers_hash, hash_bytes(binary->bytes, binary->size), binary->size};
}

bool cache_load(const char *key, throng_binary *binary)
{
    const uint64_t headers_hash = hash_headers();
    char *path = entry_path(key, headers_hash);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    free(path);
    if (!file)
        return false;
    size_t size = 0;
    char *entry = throng_read_stream(file, MAX_ENTRY_BYTES, &size);
    fclose(file);

    const size_t key_size = strlen(key);
    if (entry && size > key_size + sizeof(trailer)) {
        const throng_binary code = {entry, size - key_size - sizeof(trailer)};
        const trailer expected = trailer_of(&code, headers_hash);
        if (memcmp(entry + code.size, key, key_size) == 0 &&
            memcmp(entry + code.size + key_size, &expected, sizeof expected) == 0) {
            *binary = code;
            return true;
        }
    }
    free(entry);
    return false;
}

void cache_store(const char *key, const throng_binary *binary)
{
    const trailer end = trailer_of(binary, hash_headers());
    char *path = entry_path(key, end.headers_hash);
    char *draft = path ? throng_format("%s.XXXXXX", path) : NULL;
    const int descriptor = draft ? mkostemp(draft, O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        const struct iovec parts[] = {
            {binary->bytes, binary->size}, {(char *)key, strlen(key)}, {(void *)&end, sizeof end}};
        const bool written =
            writev(descriptor, parts, 3) == (ssize_t)(binary->size + strlen(key) + sizeof end);
        if (close(descriptor) != 0 || !written || rename(draft, path) != 0)
            unlink(draft);
    }
    free(draft);
    free(path);
}

/* The notes of the file that holds this code include the linker's build ID. */
static int hash_own_notes(struct dl_phdr_info *file, size_t size, void *hash)
{
    (void)size;
    bool is_own = false;
    uint64_t notes = EMPTY_HASH;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        const uintptr_t start = file->dlpi_addr + part->p_vaddr;
        is_own |= part->p_type == PT_LOAD && (uintptr_t)&toolchain - start < part->p_memsz;
        if (part->p_type == PT_NOTE) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            notes = hash_more(notes, (const void *)start, part->p_memsz);
    }
    *(uint64_t *)hash = notes;
    return is_own;
}

uint64_t own_build(void)
{
    uint64_t build = 0;
    dl_iterate_phdr(hash_own_notes, &build);
    return build;
}
