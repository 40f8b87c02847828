/* Makes one call of NVRTC for the CUDA back end: see nvrtc_call.h. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../nvrtc_call.h"

/* Returns whether there are that many from `at` to `end`. */
static bool find_strings(const char *at, const char *end, const char **strings, size_t count)
{
    for (size_t i = 0; i < count; i++, at++) {
        strings[i] = at;
        if (!(at = memchr(at, '\0', (size_t)(end - at))))
            return false;
    }
    return true;
}

static bool answer(const request_head *head, const char *const *strings)
{
    const char *const *names = strings + 1 + head->flag_count;
    const nvrtc_request request = {.text = strings[0],
                                   .wants_ptx = head->wants_ptx,
                                   .refuses_races = head->refuses_races,
                                   .flag_count = head->flag_count,
                                   .header_count = head->header_count,
                                   .flags = strings + 1,
                                   .header_names = names,
                                   .header_texts = names + head->header_count};
    throng_binary output;
    const nvrtcResult result = call_nvrtc(&request, &output);
    fwrite(&(answer_head){result, (int64_t)output.size}, sizeof(answer_head), 1, stdout);
    if (output.bytes)
        fwrite(output.bytes, 1, output.size, stdout);
    free(output.bytes);
    return fflush(stdout) == 0;
}

int main(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* its caller may end without a word */
    setpgid(0, 0);                    /* Ctrl-C is for that to act on */
    struct stat input;
    const request_head *head = MAP_FAILED;
    if (fstat(STDIN_FILENO, &input) == 0 && (size_t)input.st_size > sizeof *head)
        head = mmap(NULL, (size_t)input.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    if (head == MAP_FAILED || head->flag_count < 0 || head->header_count < 0) {
        fputs("This is a part of throng's CUDA back end, and no command.\n", stderr);
        return EXIT_FAILURE;
    }
    const size_t count = 1 + (size_t)head->flag_count + 2 * (size_t)head->header_count;
    const char **strings = (const char **)calloc(count, sizeof *strings);
    const bool has_answered = strings &&
                              find_strings((const char *)(head + 1),
                                           (const char *)head + input.st_size, strings, count) &&
                              answer(head, strings);
    free((void *)strings);
    return has_answered ? EXIT_SUCCESS : EXIT_FAILURE;
}
