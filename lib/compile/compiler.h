/* Running the system's C compiler. */
#ifndef THRONG_LIB_COMPILE_COMPILER_H
#define THRONG_LIB_COMPILE_COMPILER_H

#include <throng/backend.h>

/* A command line under construction. Zeroed, it is empty. */
typedef struct argument_list {
    char **items; /* up to a NULL */
    int count;
    bool lacks_memory;
} argument_list;

void add_argument(argument_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Each of `flags`, which are separated by spaces. */
void add_flags(argument_list *list, const char *flags);
void free_arguments(argument_list *list);

typedef struct compiler_output {
    char *printed, *log; /* its standard output and error, without the last line end */
    bool has_failed;     /* as far as is known: a host that ignores SIGCHLD hides the status */
} compiler_output;

typedef struct compiler_task {
    const char *name;   /* of what is being compiled */
    const char *folder; /* a build folder for its temporary files, or NULL */
    bool is_users;      /* its time counts against the limit on a user's source */
} compiler_task;

/* Without a shell, and within the thread's limit. free_output undoes it, whatever the outcome. */
throng_status run_compiler(const compiler_task *task, const argument_list *arguments,
                           compiler_output *output);
void free_output(compiler_output *output);
/* As a compile error in `name`, with the log. */
throng_status fail_with_log(const char *name, const compiler_output *output);

/* Text that differs wherever the same command line could mean something else. To be freed. */
throng_status identify_compiler(const compiler_task *task, char **identity);

#endif
