#include "status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("throng: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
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
    if (!pointer)
        exit(fail("out of memory"));
    return pointer;
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *resize(void *array, int count, size_t size)
{
    return allocated(reallocarray(array, (size_t)count, size));
}
