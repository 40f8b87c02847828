#include "json.h"

#include <math.h>
#include <stdlib.h>

#include <throng/support/spans.h>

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

/* Making and spelling the items takes far longer than writing them, so threads share a batch. */
enum { BATCH_ITEMS = 4096, SPAN_ITEMS = 64 };

typedef struct item_batch {
    item_maker *make_item;
    const void *subject;
    char *lines[BATCH_ITEMS];
} item_batch;

static int spell_items(void *argument, int first, int end)
{
    item_batch *batch = argument;
    for (int i = first; i < end; i++) {
        json_t *item = batch->make_item(batch->subject, i);
        batch->lines[i % BATCH_ITEMS] = allocated(json_dumps(item, 0));
        json_decref(item);
    }
    return end;
}

void write_json_with_list(FILE *stream, json_t *object, const char *key, int count,
                          item_maker *make_item, const void *subject)
{
    fprintf(stream, "{\n  \"%s\": [", key);
    item_batch batch = {make_item, .subject = subject};
    for (int i = 0; i < count; i++) {
        if (i % BATCH_ITEMS == 0)
            throng_share_spans(i, count - i < BATCH_ITEMS ? count : i + BATCH_ITEMS, SPAN_ITEMS,
                               spell_items, &batch);
        fprintf(stream, "%s\n    %s", i ? "," : "", batch.lines[i % BATCH_ITEMS]);
        free(batch.lines[i % BATCH_ITEMS]);
    }
    fputs("\n  ],", stream);
    json_dumpf(object, stream, JSON_INDENT(2) | JSON_EMBED);
    fputs("}\n", stream);
    json_decref(object);
}
