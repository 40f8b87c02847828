/* Usage: NAME_test cpu|gpu|nvrtc [SHARD SHARD_COUNT]
 * The mode nvrtc runs only those of cpu's tests that compile for the GPU. */
#include "harness.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 240 };

static TCase *cases;
static bool on_gpu, only_nvrtc, is_left_out;
static long shard, shard_count = 1;
static int seen, skipped;
static char scratch_root[] = "/tmp/throng-test-XXXXXX";

/* What text() has handed out, kept reachable so that the leak checker passes over it. */
typedef struct kept {
    const char *text;
    struct kept *next;
} kept;
static kept *kept_texts;
static const char *scratch_folder;

static const char *keep(const char *string)
{
    kept *entry = malloc(sizeof *entry);
    if (!entry || !string)
        abort();
    *entry = (kept){string, kept_texts};
    kept_texts = entry;
    return string;
}

const char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = NULL;
    const int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return keep(length < 0 ? NULL : string);
}

void *lasting(size_t count, size_t size)
{
    return (void *)keep(calloc(count ? count : 1, size));
}

const char *build_path(const char *name)
{
    char program[4096] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        abort();
    for (int level = 0; level < 2; level++) /* from BUILD/tests/NAME_test */
        *strrchr(program, '/') = '\0';
    return text("%s/%s", program, name);
}

static void forget_scratch(void)
{
    scratch_folder = NULL;
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder)
        scratch_folder = mkdtemp((char *)text("%s/XXXXXX", scratch_root));
    ck_assert_ptr_nonnull(scratch_folder);
    return text("%s/%s", scratch_folder, name);
}

const char *write_scratch(const char *name, const char *content)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    ck_assert_msg(file && fputs(content, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *read_whole(const char *path)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot read %s", path);
    char *content = NULL;
    size_t room = 0;
    const bool empty = getdelim(&content, &room, '\0', file) < 0;
    fclose(file);
    const char *whole = text("%s", empty ? "" : content);
    free(content);
    return whole;
}

void check_status(throng_status got, throng_status expected, const char *part_of_message,
                  const char *file, int line)
{
    const char *message = got == THRONG_OK ? "" : throng_last_error();
    ck_assert_msg(got == expected && strstr(message, part_of_message),
                  "%s:%d: expected status %d '%s', got %d '%.2000s'", file, line, expected,
                  part_of_message, got, message);
}

const char *test_backend(void)
{
    return on_gpu ? "cuda" : "cpu";
}

static void add_to_shard(const TTest *test, int first, int count, bool runnable)
{
    for (int i = first; i < first + count; i++) {
        if (seen++ % shard_count != shard)
            continue;
        if (runnable && !is_left_out)
            tcase_add_loop_test(cases, test, i, i + 1);
        else
            skipped++;
    }
}

void add_test(const TTest *test, int count)
{
    add_to_shard(test, 0, on_gpu || only_nvrtc ? 0 : count, true);
}

/* Each process pays for a GPU context, so the cases of a long loop share a few. */
enum { PROCESSES_PER_LOOP = 12, MAX_LOOPS = 32 };

static struct long_loop {
    TTest shared;
    const TTest *test;
    int count;
} long_loops[MAX_LOOPS];
static int long_loop_count;

static void run_part_of_loop(int index)
{
    const struct long_loop *loop = &long_loops[index / PROCESSES_PER_LOOP];
    for (int i = index % PROCESSES_PER_LOOP; i < loop->count; i += PROCESSES_PER_LOOP)
        loop->test->fn(i);
}

void add_gpu_test(const TTest *test, int count)
{
    if (count <= 2 * PROCESSES_PER_LOOP || long_loop_count == MAX_LOOPS) {
        add_to_shard(test, 0, count, on_gpu);
        return;
    }
    struct long_loop *loop = &long_loops[long_loop_count];
    *loop = (struct long_loop){*test, test, count};
    loop->shared.fn = run_part_of_loop;
    add_to_shard(&loop->shared, long_loop_count++ * PROCESSES_PER_LOOP, PROCESSES_PER_LOOP, on_gpu);
}

void add_cuda_build_test(const TTest *test, int count)
{
    const bool built = access(build_path("lib/libthrong-cuda.so." THRONG_VERSION), F_OK) == 0;
    add_to_shard(test, 0, on_gpu ? 0 : count, built);
}

void add_backend_test(const TTest *test, int count)
{
    add_test(test, count);
    add_gpu_test(test, count);
}

void add_data_test(void (*add)(const TTest *test, int count), const char *path, const TTest *test,
                   int count)
{
    is_left_out = access(path, F_OK) != 0;
    add(test, count);
    is_left_out = false;
}

void add_long_test(void (*add)(const TTest *test, int count), const TTest *test, int count)
{
#ifdef __SANITIZE_ADDRESS__
    is_left_out = true;
#endif
    add(test, count);
    is_left_out = false;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(int argc, char **argv)
{
    on_gpu = argc > 1 && strcmp(argv[1], "gpu") == 0;
    only_nvrtc = argc > 1 && strcmp(argv[1], "nvrtc") == 0;
    if (argc > 3) {
        shard = strtol(argv[2], NULL, 10);
        shard_count = strtol(argv[3], NULL, 10);
    }
    if (!mkdtemp(scratch_root) || setenv("XDG_CACHE_HOME", build_path("test-cache"), 1) != 0) {
        perror("cannot set the tests up");
        return EXIT_FAILURE;
    }

    Suite *suite = suite_create(basename(argv[0]));
    cases = tcase_create(test_backend());
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(cases, forget_scratch, NULL);
    suite_add_tcase(suite, cases);
    add_tests();

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, getenv("CK_VERBOSITY") ? CK_ENV : CK_SILENT);
    const int failed = srunner_ntests_failed(runner);
    if (failed)
        srunner_print(runner, CK_NORMAL);
    printf("%s: %d ok, %d failed, %d skipped\n", basename(argv[0]),
           srunner_ntests_run(runner) - failed, failed, skipped);
    srunner_free(runner);
    nftw(scratch_root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
