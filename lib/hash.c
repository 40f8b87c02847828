#include "hash.h"

#include <stdio.h>
#include <sys/stat.h>

uint64_t hash_file(const char *path)
{
    struct stat about;
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    uint64_t hash = EMPTY_HASH;
    char bytes[BUFSIZ];
    for (size_t size; file && (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        hash = hash_more(hash, bytes, size);
    if (file)
        fclose(file);
    return hash;
}
