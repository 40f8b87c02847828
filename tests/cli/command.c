#include "command.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shell.h"

pid_t start_throng(const char *arguments)
{
    return start_program(text("'%s'", build_path("bin/throng")), arguments);
}

pid_t start_program(const char *program, const char *arguments)
{
    const char *line =
        text("cd '%s' && exec %s >.out 2>.err %s", scratch_path(""), program, arguments);
    char *const words[] = {"sh", "-c", (char *)line, NULL};
    pid_t process = 0;
    ck_assert_int_eq(posix_spawn(&process, "/bin/sh", NULL, NULL, words, environ), 0);
    return process;
}

outcome wait_for_throng(pid_t process)
{
    int status = 0;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    ck_assert_msg(WIFEXITED(status), "killed by signal %d", WTERMSIG(status));
    const outcome ended = {WEXITSTATUS(status), read_whole(scratch_path(".out")),
                           read_whole(scratch_path(".err"))};
    /* A sanitizer's exit status could pass for one of the command's own. */
    ck_assert_msg(!strstr(ended.err, "Sanitizer") && !strstr(ended.err, "runtime error"), "%.2000s",
                  ended.err);
    return ended;
}

outcome throng(const char *arguments)
{
    return wait_for_throng(start_throng(arguments));
}

const char *throng_output(const char *arguments)
{
    const outcome ended = throng(arguments);
    ck_assert_msg(ended.status == 0 && !*ended.err, "%s: status %d: %.2000s", arguments,
                  ended.status, ended.err);
    return ended.out;
}

json_t *throng_json(const char *arguments)
{
    return parse_json(throng_output(text("%s --json", arguments)));
}

void assert_refused(const char *arguments, const char *part_of_message)
{
    const outcome ended = throng(arguments);
    ck_assert_msg(ended.status == 2 && strstr(ended.err, part_of_message) && !*ended.out,
                  "%s: expected '%s', got status %d: %.1000s%.1000s", arguments, part_of_message,
                  ended.status, ended.err, ended.out);
}

json_t *parse_json(const char *document)
{
    static json_t *kept; /* reachable, so that the leak checker passes over them */
    json_error_t error;
    json_t *parsed = json_loads(document, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(parsed, "%s in: %.2000s", error.text, document);
    if (!kept)
        kept = json_array();
    json_array_append_new(kept, parsed);
    return parsed;
}

double number_at(const json_t *object, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(object, key)), "'%s' is not a number", key);
    return json_number_value(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key)
{
    ck_assert_msg(json_is_string(json_object_get(object, key)), "'%s' is not a string", key);
    return json_string_value(json_object_get(object, key));
}

const char *in_scratch(const char *command)
{
    return shell_output(text("cd '%s' && %s", scratch_path(""), command));
}

int scratch_exists(const char *name)
{
    return access(scratch_path(name), F_OK) == 0;
}

void write_objective(const char *name, const char *expression)
{
    write_scratch(name, text("#include <math.h>\n"
                             "double objective(const double *x, int n)\n"
                             "{\n"
                             "    return %s;\n"
                             "}\n",
                             expression));
}

void write_table_probe(void)
{
    write_scratch(
        "probe.c",
        "#include <throng/objective.h>\n"
        "throng_real objective(const throng_real *x, int n, const throng_data *data)\n"
        "{\n"
        "    const int i = (int)x[0];\n"
        "    return i >= 0 ? data->t.values[i] : i == -1 ? data->t.rows : data->t.columns;\n"
        "}\n");
}
