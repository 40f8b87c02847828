#include "json.h"

#include <math.h>
#include <stdlib.h>

#include "status.h"
#include "text.h"

json_t *number_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *numbers_json(const double *values, int count)
{
    if (!values)
        return json_null();
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, number_json(values[i]));
    return array;
}

json_t *integers_json(const int *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, json_integer(values[i]));
    return array;
}

json_t *text_json(const char *bytes)
{
    if (!bytes)
        return json_null();
    char *text = as_utf8(bytes);
    json_t *string = json_string(text);
    free(text);
    return string;
}

json_t *texts_json(const char *const *texts, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, text_json(texts[i]));
    return array;
}

static void release_json(void *value)
{
    json_decref(value);
}

json_t *keep_json(json_t *value)
{
    return keep_with(release_json, value);
}

double *numbers_of(const json_t *array)
{
    double *numbers = allocate(json_array_size(array), sizeof *numbers);
    for (size_t i = 0; i < json_array_size(array); i++)
        numbers[i] = json_number_value(json_array_get(array, i));
    return numbers;
}

const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

void put_joules(json_t *object, double joules)
{
    if (!isnan(joules))
        put(object, "joules", number_json(joules));
}

void write_json(FILE *stream, json_t *document)
{
    json_dumpf(document, stream, JSON_INDENT(2));
    fputc('\n', stream);
    json_decref(document);
}

typedef struct item_list {
    item_maker *make_item;
    const void *subject;
} item_list;

static char *spell_item(const void *subject, int index)
{
    const item_list *list = subject;
    json_t *item = list->make_item(list->subject, index);
    char *line = allocated(json_dumps(item, 0));
    json_decref(item);
    return line;
}

void write_json_with_list(FILE *stream, json_t *object, const char *key, int count,
                          item_maker *make_item, const void *subject)
{
    fprintf(stream, "{\n  \"%s\": [%s", key, count > 0 ? "\n    " : "");
    write_items(stream, count, ",\n    ", spell_item, &(item_list){make_item, subject});
    fputs("\n  ],", stream);
    json_dumpf(object, stream, JSON_INDENT(2) | JSON_EMBED);
    fputs("}\n", stream);
    json_decref(object);
}
