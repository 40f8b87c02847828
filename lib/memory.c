#include "memory.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <throng/support/error.h>

/* The number after `label` at the start of a line of a kernel file; infinity if there is none. */
static double read_amount(const char *path, const char *label)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    double amount = INFINITY;
    char line[128];
    while (isinf(amount) && fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        char *end = NULL;
        const unsigned long long number = strtoull(line + strlen(label), &end, 10);
        if (end != line + strlen(label))
            amount = (double)number;
    }
    fclose(file);
    return amount;
}

static double group_amount(const char *group, const char *file, const char *label)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, file);
    return read_amount(path, label);
}

/* The least room under the limits of this process's control group and of those above it. */
static double room_in_groups(void)
{
    char line[PATH_MAX] = "";
    FILE *file = fopen("/proc/self/cgroup", "re");
    while (file && fgets(line, sizeof line, file) && strncmp(line, "0::", 3) != 0)
        continue;
    if (file)
        fclose(file);
    line[strcspn(line, "\n")] = '\0';
    char *group = line + (strncmp(line, "0::", 3) == 0 ? 3 : strlen(line));
    double room = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        const double used = group_amount(group, "memory.stat", "anon "); /* caches give way */
        room = fmin(room, group_amount(group, "memory.max", "") - (isinf(used) ? 0 : used));
    }
    return room;
}

throng_status throng_check_memory(double bytes)
{
    const double not_worth_asking = 16e6;
    if (bytes < not_worth_asking)
        return THRONG_OK;
    const double available =
        fmin(1024 * read_amount("/proc/meminfo", "MemAvailable:"), room_in_groups());
    if (bytes <= available)
        return THRONG_OK;
    return fail(THRONG_ERROR_MEMORY,
                "the search needs %.3g GB of memory and %.3g GB is free; "
                "lower the population, the dimension or the number of runs",
                bytes / 1e9, available / 1e9);
}

void *allocate_aligned(size_t bytes)
{
    const size_t size = round_up(bytes + 1, CACHE_LINE);
    void *memory = aligned_alloc(CACHE_LINE, size);
    return memory ? memset(memory, 0, size) : NULL;
}

/* Below this, clearing memory of the heap takes less time than faulting in fresh pages. */
enum { LEAST_MAPPED = 100000 };

void *allocate_pages(size_t bytes)
{
    if (bytes < LEAST_MAPPED)
        return allocate_aligned(bytes);
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void free_pages(void *pages, size_t bytes)
{
    if (bytes < LEAST_MAPPED)
        free(pages);
    else if (pages)
        munmap(pages, bytes);
}

void *reallocate_to_fill(void *block, size_t bytes)
{
    enum { LEAST_HUGE = 4 << 20 };
    char *larger = realloc(block, bytes);
    if (larger && bytes >= LEAST_HUGE) {
        const size_t into_page = (uintptr_t)larger % (size_t)getpagesize();
        madvise(larger - into_page, into_page + bytes, MADV_HUGEPAGE);
    }
    return larger;
}
