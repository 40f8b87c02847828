/* make install, uninstall, dist and deb, with the build that is there. */
#include <unistd.h>

#include "harness.h"
#include "shell.h"

static bool is_built(const char *file)
{
    return access(build_path(file), F_OK) == 0;
}

/* The command line that makes a target, and rebuilds nothing. */
static const char *make(const char *arguments)
{
    return text("env -u MAKEFLAGS make -s -o all BUILD='%s' LDCONFIG=: %s %s %s", build_path("."),
                is_built("lib/libthrong-cuda.so." THRONG_VERSION) ? "" : "NVCC=",
                is_built("bin/throng-mpi") ? "" : "MPICC=", arguments);
}

static const char *installed(void)
{
    const char *prefix = scratch_path("prefix");
    shell_output(make(text("install PREFIX='%s'", prefix)));
    return prefix;
}

static const char *listing(const char *folder)
{
    return shell_output(text("cd \"%s\" && find . -printf '%%y %%m %%P\\n' | sort", folder));
}

START_TEST(a_moved_install_serves_programs_and_the_command)
{
    const char *moved = scratch_path("moved here");
    shell_output(make(text("install DESTDIR='%s' PREFIX=/opt/throng", scratch_path("stage"))));
    shell_output(text("mv '%s' '%s'", scratch_path("stage/opt/throng"), moved));
    ck_assert_str_eq(shell_output(text("tests/packaging/use-install '%s'", moved)), "");
}
END_TEST

START_TEST(uninstall_leaves_what_was_there_and_what_came_since)
{
    const char *prefix = scratch_path("my stage/Jo's prefix");
    const char *where = text("DESTDIR='%s' \"PREFIX=/Jo's prefix\"", scratch_path("my stage"));
    shell_output(text("mkdir -p \"%s/bin\" \"%s/lib\" && touch \"%s/lib/libother.so\"", prefix,
                      prefix, prefix));
    const char *before = listing(prefix);

    shell_output(text("umask 077 && %s", make(text("install %s", where))));
    const char *after = listing(prefix);
    assert_contains(after, "f 755 bin/throng\n");
    if (is_built("lib/throng-nvrtc-" THRONG_VERSION))
        assert_contains(after, "f 755 lib/throng-nvrtc-" THRONG_VERSION "\n");
    assert_contains(after, "d 755 include/throng/detail\n");
    assert_contains(after, "f 644 share/doc/throng/docs/command.md\n");
    assert_contains(after, "f 755 share/doc/throng/examples/simulator.sh\n");
    assert_contains(after, "l 777 lib/libthrong.so.0\n");
    ck_assert(!strstr(after, " 600 ") && !strstr(after, " 700 "));

    /* Neither a second install nor other build options make it lose track. */
    shell_output(make(text("install %s", where)));
    shell_output(make(text("uninstall NVCC= MPICC= %s", where)));
    ck_assert_str_eq(listing(prefix), before);

    shell_output(make(text("install %s", where)));
    shell_output(text("touch \"%s/share/man/man1/other.1\"", prefix));
    shell_output(make(text("uninstall %s", where)));
    ck_assert_str_eq(shell_output(text("cd \"%s\" && find . ! -type d | sort", prefix)),
                     "./lib/libother.so\n./share/man/man1/other.1\n");
    assert_contains(shell_output(text("! %s", make(text("uninstall %s", where)))), "put nothing");
}
END_TEST

/* sudo has a PATH of its own. */
START_TEST(an_install_has_the_parts_that_the_last_build_had)
{
    const char *in_scratch =
        text("env -u MAKEFLAGS -u NVCC -u MPICC make -s BUILD='%s'", scratch_path("build"));
    const char *mpicc = write_scratch("elsewhere-mpicc", "#!/bin/sh\necho cc -lmpi\n");
    shell_output(
        text("chmod +x '%s' && %s note-compilers NVCC= MPICC='%s'", mpicc, in_scratch, mpicc));
    const char *plan = shell_output(text("%s -n -o all install", in_scratch));
    assert_contains(plan, " bin/throng-mpi ");
    ck_assert_ptr_null(strstr(plan, "libthrong-cuda"));

    shell_output(text("%s note-compilers MPICC=", in_scratch));
    ck_assert_ptr_null(
        strstr(shell_output(text("%s -n -o all install", in_scratch)), "throng-mpi"));
}
END_TEST

/* objcopy cannot hide the names within an object that is left for the linker to compile. */
START_TEST(a_packagers_link_time_optimisation_leaves_machine_code)
{
    const char *object = scratch_path("build/obj/lib/hash.o");
    shell_output(text("env -u MAKEFLAGS make -s BUILD='%s' CFLAGS=-flto '%s'",
                      scratch_path("build"), object));
    assert_contains(shell_output(text("readelf --wide --symbols '%s'", object)), " HIDDEN ");
}
END_TEST

START_TEST(a_stage_needs_an_absolute_prefix)
{
    const char *install = make(text("install DESTDIR='%s' PREFIX=opt", scratch_path("stage")));
    assert_contains(shell_output(text("! %s", install)), "must begin with /");
}
END_TEST

START_TEST(cmake_finds_only_the_versions_and_components_that_are_there)
{
    static const struct {
        const char *request, *found;
    } requests[] = {{"", "1"},
                    {"0.0.1", "1"},
                    {THRONG_VERSION " EXACT", "1"},
                    {"0.0.1 EXACT", "0"},
                    {"0.999", "0"},
                    {"99", "0"},
                    {"0..." THRONG_VERSION, "1"},
                    {"0...<" THRONG_VERSION, "0"},
                    {"COMPONENTS absent", "0"},
                    {"OPTIONAL_COMPONENTS absent", "1"}};
    const char *project = "cmake_minimum_required(VERSION 3.19)\nproject(requests NONE)\n";
    const char *expected = "", *prefix = installed();
    for (int i = 0; i < COUNT_OF(requests); i++) {
        project = text("%sfind_package(throng %s QUIET PATHS %s NO_DEFAULT_PATH)\n"
                       "message(\"%s: ${throng_FOUND}\")\n",
                       project, requests[i].request, prefix, requests[i].request);
        expected = text("%s%s: %s\n", expected, requests[i].request, requests[i].found);
    }
    write_scratch("CMakeLists.txt", project);
    ck_assert_str_eq(shell_output(text("cd '%s' && cmake -B build > /dev/null", scratch_path(""))),
                     expected);
}
END_TEST

START_TEST(the_archive_has_the_sources_and_remakes_itself_without_git)
{
    const char *archive = "throng-" THRONG_VERSION ".tar.gz";
    const char *folder = scratch_path("my packages");
    shell_output(text("%s && mv '%s/%s' '%s'", make(text("dist PACKAGES='%s'", folder)), folder,
                      archive, scratch_path("")));
    const char *names = shell_output(text("tar -tf '%s'", scratch_path(archive)));
    assert_contains(names, "throng-" THRONG_VERSION "/lib/include/throng/throng.h\n");
    ck_assert(!strstr(names, "/.git/") && !strstr(names, ".o\n"));
    shell_output(
        text("cd '%s' && tar -xf %s && cd throng-" THRONG_VERSION " && "
             "env -u MAKEFLAGS make -s dist BUILD=build PACKAGES=again && cmp again/%s ../%s",
             scratch_path(""), archive, archive, archive));
}
END_TEST

START_TEST(the_deb_has_an_install_and_needs_neither_cuda_nor_mpi)
{
    shell_output(text("DPKG_DEB_COMPRESSOR_TYPE=none %s",
                      make(text("deb MPICC= PACKAGES='%s'", scratch_path("")))));
    const char *deb = text("'%s'*.deb", scratch_path("throng_" THRONG_VERSION "_"));
    const char *depends = shell_output(text("dpkg-deb --field %s Depends", deb));
    assert_contains(depends, "libjansson4");
    assert_contains(depends, "gcc | clang");
    const char *recommends = shell_output(text("dpkg-deb --field %s Recommends", deb));
    assert_contains(recommends, "gnuplot");
    const char *both = text("%s%s", depends, recommends);
    ck_assert_msg(!strstr(both, "cuda") && !strstr(both, "nvrtc") && !strstr(both, "mpi"), "%s",
                  both);

    const char *root = scratch_path("root");
    shell_output(text("dpkg-deb --raw-extract %s '%s' && cd '%s' && md5sum -c DEBIAN/md5sums", deb,
                      root, root));
    ck_assert_str_eq(
        shell_output(text("cd '%s/usr' && find . ! -type d ! -path '*/doc/*' ! -path '*/lintian/*' "
                          "-printf '%%P\\n' | sed 's/.gz$//' | sort",
                          root)),
        shell_output(text(
            "grep -vE '/$|[-/]mpi\\b|^share/(throng|doc)' '%s/share/throng/installed-files' | sort",
            installed())));
    assert_contains(shell_output(text("'%s/usr/bin/throng' solve sphere --dim 2", root)),
                    "best value");
}
END_TEST

void add_tests(void)
{
    add_unsanitized_test(a_moved_install_serves_programs_and_the_command, 1);
    add_unsanitized_test(uninstall_leaves_what_was_there_and_what_came_since, 1);
    add_unsanitized_test(an_install_has_the_parts_that_the_last_build_had, 1);
    add_unsanitized_test(a_packagers_link_time_optimisation_leaves_machine_code, 1);
    add_unsanitized_test(a_stage_needs_an_absolute_prefix, 1);
    add_unsanitized_test(cmake_finds_only_the_versions_and_components_that_are_there, 1);
    add_unsanitized_test(the_archive_has_the_sources_and_remakes_itself_without_git, 1);
    if (access("/var/lib/dpkg/status", F_OK) == 0)
        add_unsanitized_test(the_deb_has_an_install_and_needs_neither_cuda_nor_mpi, 1);
}
