#include "prebuilt.h"

#include <stdlib.h>
#include <string.h>

#include "program_text.h"

THRONG_EMBED(prebuilt_file, PREBUILT_FILE);

bool is_prebuilt(const throng_method *method)
{
    return strstr(prebuilt_file, method->kernel.text) != NULL;
}

bool find_prebuilt(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                   throng_binary *cubin)
{
    char *text = program_text(job, layout, false);
    const bool is_same = text && strcmp(text, prebuilt_file) == 0;
    free(text);
    prebuilt_head head;
    for (const char *at = strchr(prebuilt_file, '\0') + 1; is_same; at += head.size) {
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        if (head.size == 0)
            break;
        const int built_for = (int)head.architecture; /* and the later cards of its family */
        if (built_for / 10 == card->architecture / 10 && built_for <= card->architecture &&
            (cubin->bytes = malloc(head.size))) {
            memcpy(cubin->bytes, at, cubin->size = head.size);
            return true;
        }
    }
    return false;
}
