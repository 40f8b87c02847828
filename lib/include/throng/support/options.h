/* The values of options, checked against their descriptors. */
#ifndef THRONG_SUPPORT_OPTIONS_H
#define THRONG_SUPPORT_OPTIONS_H

#include <stdbool.h>

#include <throng/throng.h>

enum {
    THRONG_NAME_LIMIT = 64
}; /* bytes of any registered name or option value, with its terminator */

typedef struct throng_setting {
    bool present;
    double number;   /* any type but text; a choice's position */
    int64_t integer; /* the same, exactly, for integers and choices */
    char text[THRONG_NAME_LIMIT];
} throng_setting;

/* Leaves `value` alone on failure. NULL text makes the option absent. */
THRONG_API throng_status throng_parse_option(const throng_option *option, const char *text,
                                             throng_setting *value);

/* The position of `name` among `options`, or -1. */
THRONG_API int throng_find_option(const throng_option *options, int count, const char *name);

/* The descriptor of an option that every solver takes, such as "threads"; or NULL. */
THRONG_API const throng_option *throng_common_option(const char *name);

/* Goes through a list such as "evals=1e5 seed=3", which may be NULL, until `take` fails. */
typedef throng_status throng_option_taker(void *subject, const char *name, const char *value);
THRONG_API throng_status throng_each_option(const char *list, throng_option_taker *take,
                                            void *subject);

#endif
