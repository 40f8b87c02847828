/* Jansson refuses NaN and bytes that are not UTF-8. These take anything. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdio.h>

#include <jansson.h>

json_t *number_json(double value);                     /* null unless finite */
json_t *numbers_json(const double *values, int count); /* null for NULL */
json_t *integers_json(const int *values, int count);
json_t *text_json(const char *bytes); /* null for NULL */
json_t *texts_json(const char *const *texts, int count);

/* The pool takes it over. */
json_t *keep_json(json_t *value);
/* NULL unless it is a string. */
const char *text_at(const json_t *object, const char *key);
/* In the pool, with 0 for what is no number. */
double *numbers_of(const json_t *array);

/* These take over the value. Write errors show when the stream is closed. */
void put(json_t *object, const char *key, json_t *value);
void put_joules(json_t *object, double joules); /* unless NaN */
void write_json(FILE *stream, json_t *document);
/* An object with one more key, for a list too long to hold: its items take a line each, and are
 * made a few at a time, on several threads. */
typedef json_t *item_maker(const void *subject, int index);
void write_json_with_list(FILE *stream, json_t *object, const char *key, int count,
                          item_maker *make_item, const void *subject);

#endif
