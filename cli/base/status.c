#include "status.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool holds;
static char *held;

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (holds) {
        free(held);
        if (vasprintf(&held, format, arguments) < 0)
            held = NULL;
    } else {
        fputs("throng: ", stderr);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
    va_end(arguments);
}

void hold_complaints(void)
{
    holds = true;
}

char *take_complaint(void)
{
    char *taken = held;
    held = NULL;
    return taken;
}

exit_status from_library(throng_status status)
{
    if (status == THRONG_OK)
        return DONE;
    complain("%s", throng_last_error());
    return status == THRONG_ERROR_INPUT || status == THRONG_ERROR_COMPILE ? BAD_INPUT : FAILED;
}

void *allocated(void *pointer)
{
    if (pointer)
        return pointer;
    holds = false;
    exit(fail("out of memory"));
}
