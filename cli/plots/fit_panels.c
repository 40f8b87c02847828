#include "fit_panels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../base/files.h"
#include "../base/text.h"
#include "../folders/result_format.h"
#include "../folders/result_reader.h"

enum { USUAL_PANELS = 12 };

static const char *label_of(const json_t *manifest, size_t group)
{
    return json_string_value(json_array_get(json_object_get(manifest, "groups"), group));
}

static exit_status add_panel(const char *path, json_t *manifest, size_t group, panel_list *panels)
{
    if (panels->count == MAX_FIT_PANELS)
        return refuse("one picture holds at most %d fits", MAX_FIT_PANELS);
    const char *by = text_at(manifest, "by");
    const char *label = label_of(manifest, group);
    panels->items[panels->count++] =
        (fit_panel){manifest, by && label ? format_text("%s: %s %s", path, by, label) : path,
                    .group = (int)group + 1};
    return DONE;
}

static exit_status add_named_panel(const char *path, json_t *manifest, const char *label,
                                   panel_list *panels)
{
    for (size_t group = 0; label_of(manifest, group); group++)
        if (strcmp(label_of(manifest, group), label) == 0)
            return add_panel(path, manifest, group, panels);
    return refuse("%s has no group '%s'; its " PARAMETERS_FILE " lists them", path, label);
}

static exit_status choose_groups(const char *path, json_t *manifest, const char *labels,
                                 panel_list *panels)
{
    const size_t count = json_array_size(json_object_get(manifest, "groups"));
    if (!labels) {
        for (size_t g = 0; g == 0 || (g < count && g < USUAL_PANELS); g++)
            TRY(add_panel(path, manifest, g, panels));
        if (count > USUAL_PANELS)
            complain("%s has %zu groups, of which the first %d are drawn; choose with --groups",
                     path, count, USUAL_PANELS);
        return DONE;
    }
    throng_list listed;
    const throng_status status = throng_split_names(labels, &listed);
    keep(listed.items);
    TRY(from_library(status));
    for (int i = 0; i < listed.count; i++)
        TRY(add_named_panel(path, manifest, listed.items[i], panels));
    return listed.count > 0 ? DONE : refuse("--groups takes labels between commas");
}

static int compare_points(const void *first, const void *second)
{
    const double *a = ((const fit_point *)first)->fields;
    const double *b = ((const fit_point *)second)->fields;
    const int field = a[FIT_RESPONSE] != b[FIT_RESPONSE] ? FIT_RESPONSE : FIT_PLACE;
    return (a[field] > b[field]) - (a[field] < b[field]);
}

static exit_status read_points(const char *folder, bool are_data, fit_panel *panels, int count)
{
    throng_table *source;
    TRY(read_table(path_in(folder, are_data ? RESIDUALS_FILE : CURVES_FILE), MAX_RESULT_BYTES, true,
                   &source));
    static const char *const names[FIT_FIELD_COUNT] = {
        "group", "response", "x", "fitted", "measured", "confidence", "prediction"};
    int columns[FIT_FIELD_COUNT];
    for (int i = 0; i < FIT_FIELD_COUNT; i++) {
        const throng_status status = throng_table_locate(source, names[i], &columns[i]);
        columns[i] = status == THRONG_OK ? columns[i] : -1;
        if (i < FIT_MEASURED + are_data) /* a folder need not have bands */
            TRY(from_library(status));
    }
    for (int row = 0; row < source->rows; row++) {
        fit_point point = {{0, 0, NAN, NAN, NAN, NAN, NAN}};
        TRY(from_library(
            throng_table_number(source, row, columns[FIT_GROUP], &point.fields[FIT_GROUP])));
        for (fit_panel *panel = panels; panel < panels + count; panel++) {
            if (panel->group != point.fields[FIT_GROUP])
                continue;
            TRY(from_library(throng_table_number(source, row, columns[FIT_RESPONSE],
                                                 &point.fields[FIT_RESPONSE])));
            for (int i = FIT_PLACE; i < FIT_FIELD_COUNT; i++)
                if (columns[i] >= 0)
                    TRY(from_library(
                        throng_table_number_or_nan(source, row, columns[i], &point.fields[i])));
            if (isnan(point.fields[FIT_PLACE]))
                continue;
            point_list *list = are_data ? &panel->data : &panel->curve;
            list->items = grow(list->items, list->count, sizeof point);
            list->items[list->count++] = point;
        }
    }
    for (fit_panel *panel = panels; panel < panels + count; panel++) {
        const point_list *list = are_data ? &panel->data : &panel->curve;
        if (list->count > 0)
            qsort(list->items, (size_t)list->count, sizeof *list->items, compare_points);
    }
    return DONE;
}

static exit_status check_responses(const char *path, const json_t *manifest)
{
    const json_t *responses = json_object_get(manifest, "responses");
    bool is_whole = json_array_size(responses) > 0;
    for (size_t r = 0; r < json_array_size(responses); r++)
        is_whole &= json_is_string(json_array_get(responses, r));
    return is_whole ? DONE : refuse("%s lacks the names of its responses", path);
}

exit_status read_fit_panels(const char *path, const char *labels, panel_list *panels)
{
    const int first = panels->count;
    char *manifest_path = path_in(path, MANIFEST_FILE);
    json_t *manifest = NULL;
    TRY(read_fit_manifest(manifest_path, &manifest));
    TRY(check_responses(manifest_path, manifest));
    TRY(choose_groups(path, manifest, labels, panels));
    TRY(read_points(path, true, panels->items + first, panels->count - first));
    return exists_in(path, CURVES_FILE)
               ? read_points(path, false, panels->items + first, panels->count - first)
               : DONE;
}
