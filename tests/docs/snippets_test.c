/* Every code block of the manual is compiled or run, or is tagged as no code. Each shell block runs
 * alone, as if pasted in the root of a checkout after an install, beside the files that its page
 * shows. snippets.c has the rules. */
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"
#include "launcher.h"
#include "shell.h"
#include "snippets.h"

enum { MOST_SNIPPETS = 256 };

typedef struct snippet {
    const page *page;
    const code_block *block;
} snippet;

static const page *pages;
static int page_count;
static snippet snippets[SNIPPET_KINDS][MOST_SNIPPETS];

/* Named after its place in the manual, which every failure then cites. */
static const char *saved(snippet shown, const char *ending)
{
    const char *name = text("%s-line-%d.%s", basename(shown.page->path), shown.block->line, ending);
    return write_scratch(name, shown.block->code);
}

static void prepend(const char *variable, const char *folder)
{
    const char *rest = getenv(variable);
    setenv(variable, rest ? text("%s:%s", folder, rest) : folder, 1);
}

/* The make that runs the tests must not pass its settings to those in the snippets. */
static void leave_make(void)
{
    unsetenv("MAKEFLAGS");
    unsetenv("CFLAGS");
}

static void pretend_an_install(void)
{
    prepend("PKG_CONFIG_PATH", build_path("lib/pkgconfig"));
    prepend("PATH", build_path("bin"));
    prepend("LD_LIBRARY_PATH", build_path("lib"));
}

static void compile(const char *compiler, snippet shown)
{
    const char *source = saved(shown, "c");
    pretend_an_install();
    /* throng defines these names for an objective, from the arrays that it is given. */
    const char *arrays = shell_output(text(
        "grep -oP '(?<=data->)\\w+(?=\\.)' '%s' | sort -u | paste -sd, | tr -d '\\n'", source));
    const char *log = shell_output(
        text("%s -Wall -fopenmp-simd -fsyntax-only $(pkg-config --cflags throng) %s%s '%s'",
             compiler, *arrays ? "-DTHRONG_DATA_NAMES=" : "", arrays, source));
    ck_assert_msg(!*log, "%.2000s", log);
}

static void run(snippet shown)
{
    leave_make();
    pretend_an_install();
    const page *around = shown.page;
    for (const code_block *block = around->blocks; block < around->blocks + around->block_count;
         block++)
        if (file_name_of(block))
            write_scratch(file_name_of(block), block->code);
    ck_assert_int_eq(symlink(build_path(""), scratch_path("build")), 0);
    shell_output(text("cp -r README.md examples '%s'", scratch_path("")));
    shell_output(text("cd '%s' && sh -e '%s' < /dev/null", scratch_path(""), saved(shown, "sh")));
}

START_TEST(every_block_has_a_known_tag)
{
    const page *checked = &pages[_i];
    ck_assert_msg(!checked->ends_in_a_block, "%s: a fence is not closed", checked->path);
    for (int i = 0; i < checked->block_count; i++)
        ck_assert_msg(
            kind_of(&checked->blocks[i]) != UNKNOWN,
            "%s:%d: fence this block as c or sh, or if it is no code as text, csv or json",
            checked->path, checked->blocks[i].line);
}
END_TEST

START_TEST(c_compiles)
{
    compile("cc", snippets[C_SOURCE][_i]);
}
END_TEST

START_TEST(c_compiles_with_mpi)
{
    compile("mpicc", snippets[C_WITH_MPI][_i]);
}
END_TEST

START_TEST(shell_runs)
{
    run(snippets[SHELL][_i]);
}
END_TEST

START_TEST(shell_runs_with_python)
{
    run(snippets[SHELL_WITH_PYTHON][_i]);
}
END_TEST

START_TEST(shell_runs_with_mpi)
{
    allow_mpirun();
    run(snippets[SHELL_WITH_MPI][_i]);
}
END_TEST

START_TEST(shell_runs_with_nvrtc)
{
    run(snippets[SHELL_WITH_NVRTC][_i]);
}
END_TEST

START_TEST(shell_runs_with_a_gpu)
{
    run(snippets[SHELL_WITH_GPU][_i]);
}
END_TEST

START_TEST(shell_parses_and_make_knows_its_targets)
{
    leave_make();
    const char *script = saved(snippets[SHELL_NOT_TO_RUN][_i], "sh");
    shell_output(text("sh -n '%s'", script));
    shell_output(text("sed -nE 's/^(sudo +)?make( [^#;&|\\\\]*|$).*/make -n \\2/p' '%s' | "
                      "sh -e > /dev/null",
                      script));
}
END_TEST

static const struct {
    const char *markdown;
    snippet_kind kind;
} samples[] = {
    {"```\nls\n```\n", UNKNOWN},
    {"```console\nls\n```\n", UNKNOWN},
    {"Type\n\n    ls\n", UNKNOWN},
    {"- Type\n  ~~~sh\n  ls\n  ~~~\n", SHELL},
    {"```sh\nmake -C examples/de_plugin\n```\n", SHELL},
    {"```sh\nls # not make test\n```\n", SHELL},
    {"```sh\nls\nmake\n```\n", SHELL_NOT_TO_RUN},
    {"```sh\ncd a && CC=clang make -j2 install\n```\n", SHELL_NOT_TO_RUN},
    {"```sh\nmpirun a\nsudo b\n```\n", SHELL_NOT_TO_RUN},
    {"```sh\nmpirun -n 2 a\n```\n", SHELL_WITH_MPI},
    {"```sh\nthrong solve sphere --backend cuda\n```\n", SHELL_WITH_GPU},
};

START_TEST(blocks_are_told_apart)
{
    const page sample = read_page(write_scratch("sample.md", samples[_i].markdown));
    ck_assert_int_eq(sample.block_count, 1);
    ck_assert_int_eq(kind_of(sample.blocks), samples[_i].kind);
}
END_TEST

void add_tests(void)
{
    int counts[SNIPPET_KINDS] = {0};
    pages = manual_pages(&page_count);
    for (const page *each = pages; each < pages + page_count; each++) {
        for (int i = 0; i < each->block_count; i++) {
            const snippet_kind kind = kind_of(&each->blocks[i]);
            if (counts[kind] == MOST_SNIPPETS)
                abort();
            snippets[kind][counts[kind]++] = (snippet){each, &each->blocks[i]};
        }
    }

    const char *mpi = build_path("bin/throng-mpi");
    add_test(blocks_are_told_apart, COUNT_OF(samples));
    add_test(every_block_has_a_known_tag, page_count);
    add_unsanitized_test(c_compiles, counts[C_SOURCE]);
    add_unsanitized_test(shell_runs, counts[SHELL]);
    add_unsanitized_test(shell_parses_and_make_knows_its_targets, counts[SHELL_NOT_TO_RUN]);
    add_data_test(add_unsanitized_test, mpi, c_compiles_with_mpi, counts[C_WITH_MPI]);
    add_data_test(add_unsanitized_test, mpi, shell_runs_with_mpi, counts[SHELL_WITH_MPI]);
    add_data_test(add_unsanitized_test, program_path("python3"), shell_runs_with_python,
                  counts[SHELL_WITH_PYTHON]);
    add_long_test(add_cuda_build_test, shell_runs_with_nvrtc, counts[SHELL_WITH_NVRTC]);
    add_gpu_test(shell_runs_with_a_gpu, counts[SHELL_WITH_GPU]);
}
