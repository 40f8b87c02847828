/* The text that run-time compilation starts from, on any back end. */
#ifndef THRONG_LIB_COMPILE_TOOLCHAIN_H
#define THRONG_LIB_COMPILE_TOOLCHAIN_H

#include <stdio.h>

#include <throng/backend.h>

#include "compiler.h"

#define LANGUAGE_FLAGS "-std=gnu11"

extern const throng_toolchain toolchain;

/* Writes `#line number "name"`, with the name escaped. */
void write_line_marker(FILE *out, int number, const char *name);

/* Under its own name and line numbers. */
void write_source(FILE *out, const throng_source *source);
/* Those of toolchain.definitions that a source itself may depend on. */
void write_precision_and_data(FILE *out, bool f32, const throng_objective *objective);

/* Whether a whole name occurs in a source, outside comments. */
bool mentions_name(const char *text, const char *name);

/* The objective's own is the first. */
int source_count(const throng_objective *objective);
const throng_source *source_at(const throng_objective *objective, int index);

/* A project's -D, its -I, and what it is linked with. It may be NULL. */
void write_project_macros(FILE *out, const throng_project *project);
void add_include_folders(argument_list *arguments, const throng_project *project);
void add_link_words(argument_list *arguments, const throng_project *project);
bool is_linked_with_more(const throng_project *project);

#endif
