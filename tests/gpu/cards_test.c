/* Other people's cards and toolkits, by a mock driver and a mock nvcc. */
#include <stdlib.h>
#include <sys/stat.h>

#include "harness.h"
#include "shell.h"

static const char *with_card(int architecture, int driver, const char *arguments)
{
    return shell_output(text("MOCK_CARD=%d MOCK_DRIVER=%d LD_LIBRARY_PATH='%s' '%s' %s",
                             architecture, driver, build_path("tests/mock_driver"),
                             build_path("bin/throng"), arguments));
}

static const char *built_nvcc(const char *arguments)
{
    return shell_output(
        text("$(sed -n 's/^NVCC ?= //p' '%s') %s", build_path("compilers.mk"), arguments));
}

/* The first release of the build's major version: the oldest driver that is accepted. */
static int oldest_driver(void)
{
    return 1000 * (int)strtol(strstr(built_nvcc("--version"), "release ") + 8, NULL, 10);
}

/* 8.9 and 9.9 stand for later members of a family, and 25.0 for a family of the future. */
static const int cards[] = {61, 70, 75, 80, 89, 90, 99, 250};

START_TEST(a_card_is_usable_if_the_toolkit_can_compile_for_it)
{
    const int card = cards[_i];
    const bool usable = card >= (strstr(built_nvcc("--list-gpu-code"), "sm_70") ? 70 : 75);
    const char *said = with_card(card, card == 250 ? 25000 : oldest_driver(), "info");
    ck_assert_msg(!strstr(said, "unusable") == usable, "%s", said);
    assert_contains(said, usable      ? text("capability %d.%d", card / 10, card % 10)
                          : card < 70 ? "older than compute capability 7.0"
                                      : "build throng with CUDA 12");
}
END_TEST

START_TEST(kernels_compile_for_a_card_that_nvrtc_does_not_know)
{
    ck_assert_int_eq(setenv("XDG_CACHE_HOME", scratch_path("."), 1), 0);
    with_card(_i ? 250 : 99, 25000, "solve sphere --dim 2 --algorithm pso --backend cuda --check");
    const char *as_ptx =
        shell_output(text("grep -rla '^.target sm_' '%s' || :", scratch_path(".")));
    ck_assert_int_eq(as_ptx[0] != '\0', _i);
}
END_TEST

START_TEST(a_driver_older_than_the_toolkit_is_refused)
{
    assert_contains(with_card(80, 11080, "info"), "the NVIDIA driver is for CUDA 11");
}
END_TEST

START_TEST(an_old_nvcc_gives_a_build_without_cuda)
{
    const char *nvcc =
        write_scratch("nvcc", "#!/bin/sh\necho 'Cuda compilation tools, release 11.8, V11.8.89'\n");
    ck_assert_int_eq(chmod(nvcc, 0700), 0);
    const char *plan =
        shell_output(text("env -u MAKEFLAGS -u NVCC PATH='%s':\"$PATH\" make -n BUILD='%s' | "
                          "grep -e 'without CUDA' -e gpu/ -e ' -o .*bin/throng$'",
                          scratch_path("."), scratch_path("build")));
    assert_contains(plan, "is release 11.8, and throng needs 12.0 or later");
    assert_contains(plan, "bin/throng");
    ck_assert_msg(!strstr(plan, "obj/gpu/"), "%s", plan);
}
END_TEST

void add_tests(void)
{
    add_cuda_build_test(a_card_is_usable_if_the_toolkit_can_compile_for_it, COUNT_OF(cards));
    add_cuda_build_test(kernels_compile_for_a_card_that_nvrtc_does_not_know, 2);
    add_cuda_build_test(a_driver_older_than_the_toolkit_is_refused, 1);
    add_test(an_old_nvcc_gives_a_build_without_cuda, 1);
}
