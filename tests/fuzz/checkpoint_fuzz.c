/* Checkpoints, and a program's journal and replies. Checksums are mended, or no change would get
 * past them. The search is taken up but not advanced: a method trusts its own state. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../lib/hash.h"
#include "../../lib/program/replay.h"
#include "bundle.h"

static void write_whole(const char *path, const void *bytes, size_t size, const uint64_t *checksum)
{
    FILE *file = fopen(path, "w");
    if (!file || fwrite(bytes, 1, size, file) < size ||
        (checksum && fwrite(checksum, sizeof *checksum, 1, file) < 1) || fclose(file) != 0)
        abort();
}

/* The search of tests/fuzz/seeds. */
static void take_up(const char *path)
{
    static const char *const options[][2] = {{"population", "4"}, {"runs", "2"},
                                             {"evals", "40"},     {"backend", "cpu"},
                                             {"threads", "1"},    {"trace", "on"}};
    static throng_context *context;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    if ((!context && throng_context_create(&context) != THRONG_OK) ||
        throng_problem_create_named(context, "g08", 0, &problem) != THRONG_OK ||
        throng_solver_create(problem, "pso", &solver) != THRONG_OK)
        abort();
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        throng_solver_set(solver, options[i][0], options[i][1]);
    throng_solver_request_stop(solver);
    if (throng_solver_set_checkpoint(solver, path, 0) == THRONG_OK) {
        throng_solver_run(solver);
        throng_solver_result(solver);
    }
    throng_solver_free(solver);
    throng_problem_free(problem);
}

static void read_journal(const char *path)
{
    program_replay journal;
    program_reply reply = {0};
    if (open_replay(path, 1, &journal) == THRONG_OK)
        recall_reply(&journal, "1 2", &reply);
    clear_reply(&reply);
    close_replay(&journal);
}

static void read_as_lines(char *text)
{
    FILE *file = fopen("mended", "w");
    if (!file)
        abort();
    fprintf(file, "%s\n", strsep(&text, "\n"));
    for (const char *line; (line = strsep(&text, "\n"));)
        fprintf(file, "%016" PRIx64 "\t%s\n", hash_bytes(line, strlen(line)), line);
    fclose(file);
    read_journal("mended");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unpack_bundle(data, size, (const char *[]){NULL});
    write_whole("plain", data, size, NULL);
    take_up("plain");
    read_journal("plain");

    const size_t content = size < 8 ? 0 : size / 8 * 8 - 8;
    write_whole("mended", data, content, &(uint64_t){hash_bytes(data, content)});
    take_up("mended");

    char *text = calloc(size + 1, 1);
    if (!text)
        abort();
    program_reply reply = {0};
    parse_reply(memcpy(text, data, size), size, &reply);
    clear_reply(&reply);
    read_as_lines(text);
    free(text);
    return 0;
}
