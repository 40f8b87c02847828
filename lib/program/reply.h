/* What an external program says of a point: its value, and then any constraints. */
#ifndef THRONG_LIB_PROGRAM_REPLY_H
#define THRONG_LIB_PROGRAM_REPLY_H

#include <stdbool.h>

#include <throng/throng.h>

typedef struct program_reply {
    bool is_finished;
    int count; /* 0 if the evaluation failed */
    double *numbers;
} program_reply;

/* Numbers between blanks, and nothing else. A refusal's message says what the program did. */
throng_status parse_reply(const char *text, size_t size, program_reply *reply);
void clear_reply(program_reply *reply);

/* As a line's words: a new string, or NULL without memory. */
char *spell_numbers(const double *numbers, int count);

#endif
