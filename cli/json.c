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

void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

void write_json(FILE *stream, json_t *document)
{
    json_dumpf(document, stream, JSON_INDENT(2));
    fputc('\n', stream);
    json_decref(document);
}
