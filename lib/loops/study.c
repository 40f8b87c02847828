#include "study.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdlib.h>

#include <throng/support/error.h>

typedef struct study_block {
    struct study_block *next;
    alignas(max_align_t) char bytes[];
} study_block;

void give_up(const loop_study *study, throng_status status)
{
    longjmp(*study->gives_up, (int)status);
}

void *study_allocate(loop_study *study, size_t size)
{
    study_block *block = calloc(1, sizeof *block + size);
    if (!block)
        give_up(study, fail_memory());
    block->next = study->blocks;
    study->blocks = block;
    return block->bytes;
}

const char *study_text(loop_study *study, const char *format, ...)
{
    enum { LONGEST = 200 };
    char *text = study_allocate(study, LONGEST);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, LONGEST, format, arguments);
    va_end(arguments);
    return text;
}

void free_study(loop_study *study)
{
    for (study_block *next = NULL; study->blocks; study->blocks = next) {
        next = study->blocks->next;
        free(study->blocks);
    }
    free(study->accesses);
    free(study->symbols.ranges);
}

loop_region *next_region(loop_region *inner, const loop_region *outer)
{
    if (inner->first)
        return inner->first;
    while (inner != outer && !inner->next)
        inner = inner->parent;
    return inner == outer ? NULL : inner->next;
}

loop_region *region_of(const loop_region *frame, const syntax_node *node)
{
    EACH_REGION (inner, frame) {
        if (inner->node == node)
            return inner;
        loop_region *found =
            is_loop(inner) && is_within(node, inner->node) ? region_of(inner, node) : NULL;
        if (found)
            return found;
    }
    return NULL;
}
