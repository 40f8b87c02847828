/* What a compiler makes, kept in the cache for as long as the files that it read stay the same. */
#ifndef THRONG_LIB_COMPILE_RECALL_H
#define THRONG_LIB_COMPILE_RECALL_H

#include <time.h>

#include <throng/support/text.h>
#include <throng/support/words.h>

#include "compiler.h"

typedef struct c_build {
    const char *name;   /* what a failure is said to be in */
    char *const *texts; /* each is compiled apart */
    int text_count;
    const char *flags;             /* separated by spaces */
    const throng_project *project; /* if it is a user's source; else NULL */
} c_build;

/* A build under way, in a temporary folder that holds throng's headers. */
typedef struct build_state {
    const c_build *build;
    char *folder;
    throng_text product;
    compiler_output output; /* of the latest unit */
    throng_text inputs;     /* a line for each file that was read: its fingerprint, and its path */
    struct timespec began;
    bool is_unsure; /* the inputs cannot vouch for the product, which is then not kept */
} build_state;

/* `step` compiles and writes the product, which is followed by a NUL and is to be freed. */
typedef throng_status build_step(build_state *state);
throng_status recall_or_build(const c_build *build, build_step *step, throng_binary *product);

/* Compiles text `index` to INDEX.ENDING in the folder, with more arguments, which this frees. Their
 * include folders come first. */
throng_status compile_unit(build_state *state, int index, const char *ending, argument_list *more);
/* Takes the files that the linker's --trace has printed as inputs too. */
void add_link_trace(build_state *state);

/* The first makes the folders within `name`. */
throng_status write_build_file(const build_state *state, const char *name, const char *text);
throng_status read_build_file(const build_state *state, const char *name, throng_file *file);

/* A shared object and its warnings, if it has any. Both are to be freed. */
throng_status compile_c(const c_build *build, throng_binary *object, char **warnings);

#endif
