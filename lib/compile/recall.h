/* What a compiler makes, kept in the cache for as long as the files that it read stay the same. */
#ifndef THRONG_LIB_COMPILE_RECALL_H
#define THRONG_LIB_COMPILE_RECALL_H

#include <time.h>

#include <throng/support/text.h>

#include "compiler.h"

/* A line for each file that a compiler read: its fingerprint, and its path. */
typedef struct input_list {
    throng_text text;
    const char *folder; /* the build's own, whose files are left out */
    struct timespec began;
    bool is_unsure; /* a file changed while the compiler was at work */
} input_list;

typedef struct c_build {
    const char *name;   /* what a failure is said to be in */
    char *const *texts; /* each is compiled apart */
    int text_count;
    const char *flags;             /* separated by spaces */
    const throng_project *project; /* if it is a user's source; else NULL */
} c_build;

/* Runs the compiler in `inputs->folder`, lists what it read, and writes the outcome to `product`.
 */
typedef throng_status build_step(const c_build *build, input_list *inputs, FILE *product);

/* A NUL follows the product, which is to be freed. */
throng_status recall_or_build(const c_build *build, build_step *step, throng_binary *product);

/* Has the compiler name the files that it reads; and after its run, takes them into the list. */
void ask_for_inputs(const input_list *inputs, argument_list *arguments);
void collect_inputs(input_list *list);
/* From what the linker's --trace prints, which this overwrites. */
void add_link_trace(input_list *list, char *trace);

/* A shared object and its warnings, which may be NULL. Both are to be freed. */
typedef struct compiled_c {
    throng_binary object;
    char *warnings;
} compiled_c;
throng_status compile_c(const c_build *build, compiled_c *out);

#endif
