#include "program.h"

#include <limits.h>

#include <throng/support/error.h>
#include <throng/support/placement.h>
#include <throng/support/text.h>

#include "../../lib/compile/toolchain.h"
#include "../../lib/cpu/backend.h"
#include "../../lib/cpu/queue.h"
#include "../../lib/cpu/simd.h"
#include "../../lib/plugin.h"
#include "../../lib/source/prepare.h"
#include "model_code.h"

enum { CHUNK_ROWS_PER_LANE = 256 };

/* clang-format off */
#define KERNEL_FILES(X)                                                                            \
    X(work) X(prelude) X(explicit) X(integrated) X(pass) X(descent) X(search) X(polish) X(serial)  \
    X(warp) X(spread) X(predict) X(source_head) X(source_tail)
/* clang-format on */
#define EMBED(name) THRONG_EMBED(fit_kernel_##name, "problems/fit/kernels/" #name ".h");
KERNEL_FILES(EMBED)

static void write_file(FILE *out, const char *name, const char *text)
{
    write_line_marker(out, 1, name);
    fputs(text, out);
}

#define WRITE_KERNEL(out, name) write_file(out, "throng/fit/" #name ".h", fit_kernel_##name)

/* Ranges, cells and numeric options are arguments, so changing them compiles nothing. */
static void write_sizes(FILE *out, const fit_model *model)
{
    const struct {
        const char *name;
        int value;
    } sizes[] = {{"PARAMETERS", model->request->parameter_count},
                 {"INPUTS", model->input_count},
                 {"RESPONSES", model->response_count},
                 {"STATES", model->state_count},
                 {"HAS_SLOPES", has_exact_slopes(model)},
                 {"IS_STIFF", is_stiff(model->request)},
                 {"CALLS_SOURCE", model->calls_source},
                 {"HAS_SOURCE_RATES", model->has_source_rates}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        fprintf(out, "#define FIT_%s %d\n", sizes[i].name, sizes[i].value);
}

/* Only those that may run, since each costs NVRTC about a second. */
static void write_tasks(FILE *out, const fit_program *program, const row_layout *layout,
                        fit_purpose purpose)
{
    bool has_short = false;
    bool has_long = false;
    for (int g = 0; g < layout->group_count; g++) {
        const int chunks = fit_most_chunks(program->chunk_rows, layout->groups[g].rows);
        has_short |= chunks <= MOST_CHUNKS_OF_A_THREAD;
        has_long |= chunks > 1;
    }
    fprintf(out, "#define FIT_HAS_CHUNKS %d\n", has_long);
    WRITE_KERNEL(out, pass);
    if (purpose == TO_PREDICT) {
        WRITE_KERNEL(out, predict);
    } else {
        WRITE_KERNEL(out, descent);
        WRITE_KERNEL(out, search);
        WRITE_KERNEL(out, polish);
        if (has_short)
            WRITE_KERNEL(out, serial);
        if (has_long) {
            WRITE_KERNEL(out, warp);
            WRITE_KERNEL(out, spread);
        }
    }
    fputs("} // namespace throng\n", out);
}

/* Translated as an objective's source is. Tasks have only a small heap, so one that would come to
 * need it is left as written. NULL without memory. */
static char *cite_for_gpu(const fit_model *model)
{
    throng_project project = {0};
    const throng_objective objective = {.form = THRONG_FORM_SOURCE,
                                        .source = model->request->source,
                                        .entry = "throng_no_objective",
                                        .project = &project};
    const source_target target = {
        .objective = &objective, .dim = model->request->parameter_count, .on_gpu = true};
    source_memo memo = {0};
    const throng_prepared_source *prepared = NULL;
    const bool is_translated =
        prepare_source(&memo, &target, &prepared) == THRONG_OK && !prepared->allocates;
    char *cited = toolchain.cite_objective(&objective, is_translated ? prepared : NULL);
    clear_memo(&memo);
    return cited;
}

/* Our own code comes first, where no macro of the source can reach it. NULL without memory. */
static char *program_text(const fit_program *program, const fit_model *model,
                          const row_layout *layout, fit_purpose purpose)
{
    const throng_source *source = &model->request->source;
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    FILE *out = text.stream;
    write_sizes(out, model);
    WRITE_KERNEL(out, work);
    WRITE_KERNEL(out, prelude);
    write_line_marker(out, 1, "the model's equations");
    bool is_whole = write_model_code(out, model);
    if (model->state_count > 0)
        WRITE_KERNEL(out, integrated);
    else
        WRITE_KERNEL(out, explicit);
    if (!program->is_on_cpu)
        write_tasks(out, program, layout, purpose);
    if (source->text) {
        char *cited = program->is_on_cpu ? toolchain.cite(source) : cite_for_gpu(model);
        is_whole &= cited != NULL;
        write_file(out, "<what throng needs>", fit_kernel_source_head);
        fputs(cited ? cited : "", out);
        WRITE_KERNEL(out, source_tail);
        free(cited);
    }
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
    if (model->calls_source && !toolchain.mentions(source->text, "model"))
        return fail(THRONG_ERROR_COMPILE,
                    "%s must define double model(const double *x, const double *p)", source->name);
    if (model->has_source_rates && !toolchain.mentions(source->text, "rates"))
        return fail(THRONG_ERROR_COMPILE,
                    "%s must define void rates(double t, const double *y, const double *p, double "
                    "*dydt), or the states need rate equations",
                    source->name);
    return THRONG_OK;
}

/* ---- On the CPU ---- */

static const fit_residuals *enter_copy(const fit_subject *subject)
{
    const code_copies *copies = subject->work->copies;
    if (copies->takes_turns)
        take_turn();
    return unit_for(copies, queue_thread());
}

static void leave_copy(const fit_subject *subject)
{
    if (subject->work->copies->takes_turns)
        end_turn();
}

static double rss_in_own_copy(fit_subject *subject, const double *point, double enough, bool stores)
{
    const double rss = enter_copy(subject)->rss(subject, point, enough, stores);
    leave_copy(subject);
    return rss;
}

static void linearise_in_own_copy(fit_subject *subject, const double *point, const double *reach,
                                  double *sums)
{
    enter_copy(subject)->linearise(subject, point, reach, sums);
    leave_copy(subject);
}

static void unload(fit_program *program)
{
    release_copies(&program->copies);
    unload_code(&program->code);
    free(program->warnings);
    program->warnings = NULL;
}

static throng_status load(fit_program *program, throng_simd simd, bool keeps_state, int threads)
{
    char *text =
        throng_format("#define FIT_KEEPS_STATE %d\n%s", keeps_state, program->files[0].text);
    const void *unit = NULL;
    const throng_status status = load_text(&(throng_source){program->queue.subject, text}, simd,
                                           &program->code, &unit, &program->warnings);
    free(text);
    return status == THRONG_OK ? make_copies(&program->code, unit, threads, &program->copies)
                               : status;
}

/* Only compiled code shows whether a source keeps static state, such as a work array. SIMD lanes
 * would share that as threads would, so such a source is compiled again. */
static throng_status load_on_cpu(const fit_request *request, fit_program *program)
{
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd((throng_simd)request->options[FIT_OPTION_SIMD].integer, &simd));
    describe_processor(simd, program->device, sizeof program->device);
    TRY(load(program, simd, false, 1));
    program->residuals = *(const fit_residuals *)program->copies.unit;
    if (!program->copies.has_static_state)
        return THRONG_OK;
    unload(program);
    TRY(load(program, simd, true, program->queue.threads));
    program->queue.threads = program->copies.threads;
    program->residuals = (fit_residuals){rss_in_own_copy, linearise_in_own_copy};
    return THRONG_OK;
}

/* ---- Opening ---- */

static throng_status open_on(fit_program *program, const throng_backend *backend)
{
    const fit_model *model = program->model;
    const row_layout *layout = program->layout;
    const fit_purpose purpose = program->purpose;
    const fit_request *request = model->request;
    const throng_setting *threads = &request->options[FIT_OPTION_THREADS];
    TRY(check_source(model));
    if (!backend->queue)
        return fail(THRONG_ERROR_UNAVAILABLE, "the back end '%s' cannot fit models", backend->name);
    program->backend = backend;
    program->is_on_cpu = backend->queue == cpu_backend.queue;
    /* An integration is one chain from its first row to its last. */
    program->chunk_rows =
        model->state_count > 0 ? INT_MAX : CHUNK_ROWS_PER_LANE * backend->queue->lanes;
    program->files[0] =
        (throng_source){"throng_fit.h", program_text(program, model, layout, purpose)};
    if (!program->files[0].text)
        return fail_memory();
    throng_queue *queue = &program->queue;
    *queue = (throng_queue){.host = &host_table,
                            .toolchain = &toolchain,
                            .task_files = program->files,
                            .subject = request->source.text ? request->source.name : "the model",
                            .threads =
                                threads->present ? (int)threads->integer : throng_default_threads(),
                            .device = (int)request->options[FIT_OPTION_DEVICE].integer,
                            .is_repetitive = true,
                            .operations = backend->queue};
    if (program->is_on_cpu)
        TRY(load_on_cpu(request, program));
    if (purpose == TO_CHECK)
        return queue->operations->compile ? queue->operations->compile(queue) : THRONG_OK;
    if (!program->is_on_cpu) { /* the card's name comes before its first comma */
        TRY(backend->describe(&host_table, queue->device, program->device, sizeof program->device));
        program->device[strcspn(program->device, ",")] = '\0';
    }
    TRY(queue->operations->open(queue));
    program->is_open = true;
    return THRONG_OK;
}

throng_status open_program(void *subject, const throng_backend *backend)
{
    const throng_status status = open_on(subject, backend);
    if (status != THRONG_OK)
        close_program(subject);
    return status;
}

void close_program(fit_program *program)
{
    if (program->is_open)
        program->queue.operations->close(&program->queue);
    unload(program);
    free((char *)program->files[0].text);
    *program = (fit_program){program->model, program->layout, .purpose = program->purpose};
}
