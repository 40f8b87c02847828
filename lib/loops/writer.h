/* Writes the plans out as C. The source stays as it is, but for the name of its entry, and copies
 * of the functions that have shared loops follow it: one for each call. */
#ifndef THRONG_LIB_LOOPS_WRITER_H
#define THRONG_LIB_LOOPS_WRITER_H

#include "study.h"

/* The rewritten loops around what is being written, from the innermost out. */
typedef struct loop_scope {
    const loop_region *loop;
    const struct loop_scope *outer;
} loop_scope;

typedef struct loop_writer loop_writer;

/* What differs between the CPU and the GPU. */
typedef struct writer_target {
    /* They write the iterations. The first leaves each reduction's outcome in its `part`, and the
     * second, for a loop in chunks, in its `total`. */
    void (*write_whole)(loop_writer *writer, const loop_region *loop);
    void (*write_chunks)(loop_writer *writer, const loop_region *loop);
    void (*write_update)(loop_writer *writer, const loop_region *loop,
                         const loop_reduction *reduction);
    /* As a syntax_printer's. */
    bool (*rewrite)(loop_writer *writer, const syntax_node *node);
} writer_target;

extern const writer_target cpu_target, gpu_target;

struct loop_writer {
    syntax_printer printer; /* first, so that its hook can find the rest */
    const writer_target *target;
    loop_study *study;
    const loop_region *frame;
    const loop_region *region; /* the innermost around what is being written */
    const loop_scope *scope;
};

/* The text with the entries of these studies under other names, and their copies. On a GPU the
 * entries as written are left out where nothing else calls them. */
void write_shared_source(FILE *out, loop_study *studies, int count, const writer_target *target);

/* ---- For the targets ---- */

/* As fprintf, but `@` stands for the serial number of `loop`, which makes a name unique. */
void put(const loop_writer *writer, const loop_region *loop, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void put_node(loop_writer *writer, const syntax_node *node);
/* As it stands, with only its children rewritten. */
void put_children(loop_writer *writer, const syntax_node *node);
/* At its own line, with its semicolon. */
void put_statement(loop_writer *writer, const syntax_node *statement);
/* A block in the place of a statement, whose semicolon may follow it. */
void open_block(const loop_writer *writer, const syntax_node *statement);
void close_block(const loop_writer *writer, const syntax_node *statement);

#define EACH_REDUCTION(one, loop) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                 \
    for (const loop_reduction *one = (loop)->reductions; one; one = one->next)

/* Each reduction has variables such as throng_part_LOOP_NUMBER, for any `role`. In the body it goes
 * by "part". */
const char *name_in(const loop_writer *writer, const loop_region *loop,
                    const loop_reduction *reduction, const char *role);
const char *type_of(const loop_reduction *reduction);
/* Declares that variable of each reduction, with the value that changes nothing. */
void declare_reductions(const loop_writer *writer, const loop_region *loop, const char *role);
/* An expression that combines two values. */
void put_combined(const loop_writer *writer, const loop_reduction *reduction, const char *a,
                  const char *b);
/* The statement that brings a reduction's total into its variable, unless there is nothing to. */
void put_update(loop_writer *writer, const loop_region *loop, const loop_reduction *reduction);

const char *counter_type(const loop_region *loop);
/* The name of a variable that is private to the loop. */
const char *private_name(const loop_writer *writer, const loop_region *loop,
                         const syntax_node *variable);
void declare_private(loop_writer *writer, const loop_region *loop, const syntax_node *variable);
/* A block of one iteration, for throng_counter_LOOP: the private variables and the body. */
void put_body(loop_writer *writer, const loop_region *loop);
/* The same with its counter, for the iteration whose number is throng_turn_LOOP. */
void put_turn(loop_writer *writer, const loop_region *loop);

#endif
