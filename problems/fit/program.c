#include "program.h"

#include <limits.h>

#include <throng/support/error.h>
#include <throng/support/source.h>
#include <throng/support/text.h>

enum { CHUNK_ROWS_PER_LANE = 256 };

/* clang-format off */
#define KERNEL_FILES(X)                                                                            \
    X(work) X(prelude) X(loss) X(terms) X(explicit) X(integrated) X(pass) X(descent) X(search)     \
    X(refit) X(polish) X(profile) X(serial) X(warp) X(spread) X(predict) X(source_head)            \
    X(source_tail)
/* clang-format on */
#define EMBED(name) THRONG_EMBED(fit_kernel_##name, "problems/fit/kernels/" #name ".h");
KERNEL_FILES(EMBED)

#define HEADING(name) "#line 1 \"" name "\"\n"
#define WRITE_KERNEL(out, name)                                                                    \
    fprintf(out, HEADING("throng/fit/" #name ".h") "%s", fit_kernel_##name)

/* Polynomial rates, as most in kinetics are, have a value at any state. */
static bool calls_functions(const fit_model *model)
{
    bool calls = model->request->source.text != NULL;
    for (int i = 0; i < model->formulas.count; i++) {
        const throng_formula *of = &model->formulas.items[i];
        for (int k = 0; k < of->count; k++)
            calls |= of->steps[k].operation == THRONG_STEP_CALL;
    }
    return calls;
}

/* Ranges, cells and numeric options are arguments, so changing them compiles nothing. */
static void write_sizes(FILE *out, const fit_program *program)
{
    const fit_model *model = program->model;
    const struct {
        const char *name;
        int value;
    } sizes[] = {{"PARAMETERS", model->request->parameter_count},
                 {"INPUTS", model->input_count},
                 {"RESPONSES", model->response_count},
                 {"STATES", model->state_count},
                 {"HAS_SLOPES", has_exact_slopes(model)},
                 {"HAS_OFFSETS", program->layout->has_offsets},
                 {"INTEGRATOR", (int)integrator_of(model->request)},
                 {"LOSS", (int)loss_of(model->request)},
                 {"DERIVED", profiled_quantities(model)},
                 {"CALLS_FUNCTIONS", calls_functions(model)},
                 {"HAS_EVENTS", model->triggers != 0},
                 {"CALLS_SOURCE", model->calls_source},
                 {"HAS_SOURCE_RATES", model->has_source_rates}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        fprintf(out, "#define FIT_%s %d\n", sizes[i].name, sizes[i].value);
}

/* Only those that may run, since each costs NVRTC about a second. */
static void write_tasks(FILE *out, const fit_program *program)
{
    const row_layout *layout = program->layout;
    bool has_short = false;
    bool has_long = false;
    bool has_samples = false;
    for (int g = 0; g < layout->group_count; g++) {
        const int chunks = fit_most_chunks(program->chunk_rows, layout->groups[g].rows);
        has_short |= chunks <= MOST_CHUNKS_OF_A_THREAD;
        has_long |= chunks > 1;
        has_samples |= is_sampled(program->model, &layout->groups[g]);
    }
    fprintf(out, "#define FIT_HAS_CHUNKS %d\n", has_long);
    const fit_model *model = program->model;
    const bool has_refits = is_staged(model) || intervals_of(model->request) == BY_BOOTSTRAP;
    fprintf(out, "#define FIT_HAS_PROFILES %d\n", intervals_of(model->request) == BY_PROFILE);
    fprintf(out, "#define FIT_HAS_REFITS %d\n", has_refits || has_samples);
    WRITE_KERNEL(out, pass);
    if (program->purpose == TO_PREDICT || has_refits || has_samples)
        WRITE_KERNEL(out, predict);
    if (program->purpose != TO_PREDICT) {
        WRITE_KERNEL(out, descent);
        WRITE_KERNEL(out, search);
        WRITE_KERNEL(out, refit);
        WRITE_KERNEL(out, polish);
        WRITE_KERNEL(out, profile);
        if (has_short)
            WRITE_KERNEL(out, serial);
        if (has_long) {
            WRITE_KERNEL(out, warp);
            WRITE_KERNEL(out, spread);
        }
    }
    fputs("} // namespace throng\n", out);
}

/* All that comes before the source, so that no macro of that can reach it. NULL without memory. */
static char *head_text(const fit_program *program)
{
    const fit_model *model = program->model;
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    FILE *out = text.stream;
    write_sizes(out, program);
    WRITE_KERNEL(out, work);
    WRITE_KERNEL(out, prelude);
    fputs(HEADING("the model's equations"), out);
    const bool is_whole = write_model_code(out, model);
    WRITE_KERNEL(out, loss);
    WRITE_KERNEL(out, terms);
    if (model->state_count > 0)
        WRITE_KERNEL(out, integrated);
    else
        WRITE_KERNEL(out, explicit);
    if (!program->is_on_cpu)
        write_tasks(out, program);
    if (model->request->source.text)
        fprintf(out, HEADING("<what throng needs>") "%s", fit_kernel_source_head);
    char *whole = throng_close_text(&text);
    if (is_whole)
        return whole;
    free(whole);
    return NULL;
}

/* A compiler's word for a function that is never defined would point into our own text. */
static throng_status check_source(const fit_model *model)
{
    const throng_source *source = &model->request->source;
    if (model->calls_source && !throng_source_mentions(source->text, "model"))
        return fail(THRONG_ERROR_COMPILE,
                    "%s must define double model(const double *x, const double *p)", source->name);
    if (model->has_source_rates && !throng_source_mentions(source->text, "rates"))
        return fail(THRONG_ERROR_COMPILE,
                    "%s must define void rates(double t, const double *y, const double *p, double "
                    "*dydt), or the states need rate equations",
                    source->name);
    return THRONG_OK;
}

throng_status open_program(void *subject, const throng_backend *backend)
{
    fit_program *program = subject;
    const fit_request *request = program->model->request;
    const throng_setting *options = request->options;
    TRY(check_source(program->model));
    if (!backend->queue)
        return fail(THRONG_ERROR_UNAVAILABLE, "the back end '%s' cannot fit models", backend->name);
    program->backend = backend;
    program->is_on_cpu = backend->queue->is_on_host;
    /* An integration is one chain from its first row to its last. */
    program->chunk_rows =
        program->model->state_count > 0 ? INT_MAX : CHUNK_ROWS_PER_LANE * backend->queue->lanes;
    char *head = head_text(program);
    char *tail = throng_format(HEADING("throng/fit/source_tail.h") "%s", fit_kernel_source_tail);
    program->code = (throng_program){sizeof program->code,
                                     head,
                                     request->source.text ? tail : "",
                                     request->source,
                                     request->parameter_count,
                                     .simd = (throng_simd)options[FIT_OPTION_SIMD].integer};
    const throng_setting *threads = &options[FIT_OPTION_THREADS];
    program->queue = (throng_queue){
        .program = &program->code,
        .subject = request->source.text ? request->source.name : "the model",
        .threads = threads->present ? (int)threads->integer : throng_default_threads(),
        .device = (int)options[FIT_OPTION_DEVICE].integer,
        .is_repetitive = true,
        .only_checks = program->purpose == TO_CHECK};
    const throng_status status =
        head && tail ? throng_queue_open(&program->queue, backend) : fail_memory();
    free(head);
    free(tail);
    return status;
}
