#include "message.h"

#include <string.h>

#include "../memory.h"

void open_message(message_writer *out)
{
    if (!throng_open_text(out))
        out->stream = NULL;
}

void put_part(message_writer *out, const void *bytes, size_t size)
{
    const uint64_t length = bytes ? size : 0;
    if (!out->stream)
        return;
    fwrite(&length, sizeof length, 1, out->stream);
    if (length == 0)
        return;
    fwrite(bytes, 1, size, out->stream);
    fwrite(&(uint64_t){0}, 1, round_up(size, sizeof length) - size, out->stream);
}

void put_text(message_writer *out, const char *text)
{
    put_part(out, text, text ? strlen(text) + 1 : 0);
}

throng_message close_message(message_writer *out)
{
    char *bytes = out->stream ? throng_close_text(out) : NULL;
    return (throng_message){bytes, bytes ? out->size : 0};
}

const void *take_part(const char **next)
{
    uint64_t length = 0;
    memcpy(&length, *next, sizeof length);
    const char *part = *next + sizeof length;
    *next = part + round_up(length, sizeof length);
    return length ? part : NULL;
}
