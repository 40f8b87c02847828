/* The files that a compiler read, by which cached code is known to be current. */
#ifndef THRONG_LIB_COMPILE_INPUTS_H
#define THRONG_LIB_COMPILE_INPUTS_H

#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#include <throng/support/text.h>

/* A line for each file: its fingerprint, and its path. */
typedef struct input_list {
    throng_text text;
    const char *folder; /* the build's own, whose files are left out */
    struct timespec began;
    bool is_unsure; /* a file changed while the compiler was at work */
} input_list;

/* Before the compiler runs. False without memory. */
bool open_inputs(input_list *list, const char *folder);
/* From what -MD writes, and from what the linker's --trace prints. Both overwrite their text. */
void add_make_rule(input_list *list, char *rule);
void add_link_trace(input_list *list, char *trace);
/* The lines, to be freed; NULL if they cannot vouch for the code. */
char *close_inputs(input_list *list);

/* Overwrites the lines. */
bool are_inputs_unchanged(char *lines);

#endif
