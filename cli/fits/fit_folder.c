#include "fit_folder.h"

#include <math.h>

#include "../base/solver.h"
#include "../folders/manifest.h"
#include "../folders/result_folder.h"
#include "../folders/result_format.h"
#include "../folders/result_tables.h"
#include "fit_curves.h"
#include "fit_report.h"

#define MODEL_FILE "model.c"

typedef struct traced_fit {
    const fit_input *fit;
    fit_curves curves;
} traced_fit;

/* Without an axis, a point's place is its fitted value. */
static void write_point(FILE *stream, const traced_fit *traced, size_t row, int response)
{
    const throng_fit_outline *outline = traced->fit->outline;
    const fit_curves *curves = &traced->curves;
    const double fitted = curves->values[row * (size_t)outline->response_count + (size_t)response];
    fprintf(stream, "%d,%d", curves->groups[row] + 1, response + 1);
    write_number_cell(
        stream, curves->axis == NO_AXIS
                    ? fitted
                    : curves->inputs[row * (size_t)outline->input_count + (size_t)curves->axis]);
    write_number_cell(stream, fitted);
}

static void write_residuals(FILE *stream, const void *subject)
{
    const traced_fit *traced = subject;
    const fit_input *fit = traced->fit;
    const size_t responses = (size_t)fit->outline->response_count;
    const double *measured = throng_fit_result(fit->handle)->measured;
    fputs("group,response,x,fitted,measured,residual,row\n", stream);
    for (size_t at = 0; at < (size_t)fit->outline->table->rows * responses; at++) {
        if (!isfinite(measured[at]))
            continue;
        write_point(stream, traced, at / responses, (int)(at % responses));
        write_number_cell(stream, measured[at]);
        write_number_cell(stream, measured[at] - traced->curves.values[at]);
        fprintf(stream, ",%d\n",
                throng_table_row_number(fit->outline->table, (int)(at / responses)));
    }
}

static void write_curves(FILE *stream, const void *subject)
{
    const traced_fit *traced = subject;
    const fit_curves *curves = &traced->curves;
    fputs("group,response,x,fitted,confidence,prediction\n", stream);
    for (int row = traced->fit->outline->table->rows, at = 0; row < curves->rows; row++)
        for (int r = 0; r < traced->fit->outline->response_count; r++, at++) {
            write_point(stream, traced, (size_t)row, r);
            write_number_cell(stream, curves->confidence[at]);
            write_number_cell(stream, curves->prediction[at]);
            fputc('\n', stream);
        }
}

static json_t *ranges_json(const fit_input *fit)
{
    json_t *ranges = json_array();
    for (int j = 0; j < fit->outline->parameter_count; j++)
        json_array_append_new(ranges,
                              json_pack("{sssfsfsb}", "name", fit->outline->parameters[j], "lower",
                                        fit->ranges[j].lower, "upper", fit->ranges[j].upper, "log",
                                        (fit->ranges[j].flags & THRONG_LOG_SCALE) != 0));
    return ranges;
}

/* Defaults too: a later version may change them. */
static json_t *options_json(const fit_input *fit)
{
    const char *backend = throng_fit_result(fit->handle)->backend;
    json_t *options = json_object();
    const throng_option *option = NULL;
    for (int i = 0; (option = throng_fit_option(i)); i++)
        if (throng_fit_get(fit->handle, option->name) && option_applies(option->name, backend))
            put(options, option->name, text_json(throng_fit_get(fit->handle, option->name)));
    put(options, "backend", text_json(backend));
    return options;
}

static exit_status save_manifest(const char *path, const arguments *args, const traced_fit *traced)
{
    const fit_input *fit = traced->fit;
    const int axis = traced->curves.axis;
    json_t *manifest = new_manifest(args);
    put(manifest, "format", json_string(FIT_FORMAT));
    put(manifest, "format_version", json_integer(FIT_FORMAT_VERSION));
    put(manifest, "equations", text_json(fit->equations));
    put(manifest, "source", text_json(fit->source_path ? MODEL_FILE : NULL));
    put(manifest, "ranges", ranges_json(fit));
    put(manifest, "options", options_json(fit));
    put(manifest, "responses", texts_json(fit->outline->responses, fit->outline->response_count));
    put(manifest, "x", text_json(axis == NO_AXIS ? NULL : fit->outline->inputs[axis]));
    put(manifest, "result", fit_summary_json(fit));
    put(manifest, "by", text_json(fit->outline->grouped_by));
    put(manifest, "groups",
        fit->outline->grouped_by ? texts_json(fit->outline->labels, fit->outline->group_count)
                                 : json_null());
    return save_document(path, MANIFEST_FILE, manifest);
}

/* The most precious first. The manifest comes last, so a folder that has one is whole. */
exit_status save_fit_folder(const char *path, const arguments *args, const fit_input *fit)
{
    TRY(write_in(path, PARAMETERS_FILE, write_parameter_table, fit));
    if (fit->source_path) {
        throng_file source;
        TRY(read_file(fit->source_path, &source));
        TRY(write_in(path, MODEL_FILE, write_content, &source));
    }
    traced_fit traced = {.fit = fit};
    TRY(trace_curves(fit, &traced.curves));
    TRY(write_in(path, RESIDUALS_FILE, write_residuals, &traced));
    if (traced.curves.rows > fit->outline->table->rows)
        TRY(write_in(path, CURVES_FILE, write_curves, &traced));
    return save_manifest(path, args, &traced);
}
