/* Opens compute queues, and compiles their programs for either kind of back end. */
#include <string.h>

#include <throng/queue.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/toolchain.h"
#include "../cpu/backend.h"
#include "../cpu/copies.h"
#include "../cpu/queue.h"
#include "../cpu/simd.h"
#include "../memory.h"
#include "../plugin.h"
#include "../source/prepare.h"

typedef struct loaded_program {
    loaded_code code;
    code_copies copies;
    char *warnings;
} loaded_program;

/* Translated as an objective's source is. Tasks have only a small heap, so one that would come to
 * need it is left as written. */
static char *cite_for_gpu(const throng_program *program)
{
    const throng_objective objective = {.form = THRONG_FORM_SOURCE,
                                        .source = program->source,
                                        .entry = "throng_no_objective",
                                        .project = &(throng_project){0}};
    const source_target target = {.objective = &objective, .dim = program->dim, .on_gpu = true};
    source_memo memo = {0};
    const throng_prepared_source *prepared = NULL;
    const bool is_translated =
        prepare_source(&memo, &target, &prepared) == THRONG_OK && !prepared->allocates;
    char *cited = toolchain.cite_objective(&objective, is_translated ? prepared : NULL);
    clear_memo(&memo);
    return cited;
}

/* NULL without memory. */
static char *program_text(const throng_queue *queue, const char *definitions)
{
    const throng_program *program = queue->program;
    char *cited = !program->source.text           ? strdup("")
                  : queue->operations->is_on_host ? toolchain.cite(&program->source)
                                                  : cite_for_gpu(program);
    char *text =
        cited ? throng_format("%s%s%s%s", definitions, program->head, cited, program->tail) : NULL;
    free(cited);
    return text;
}

/* ---- On the host ---- */

static void unload(throng_program *program)
{
    loaded_program *loaded = program ? program->loaded : NULL;
    if (!loaded)
        return;
    release_copies(&loaded->copies);
    unload_code(&loaded->code);
    free(loaded->warnings);
    free(loaded);
    program->loaded = NULL;
}

static throng_status load(throng_queue *queue, throng_simd simd, bool keeps_state)
{
    unload(queue->program);
    loaded_program *loaded = queue->program->loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return fail_memory();
    char *text = program_text(queue, keeps_state ? "#define THRONG_KEEPS_STATE\n" : "");
    const throng_source source = {queue->subject ? queue->subject : "a task", text};
    const throng_status status = load_text(&source, simd, &loaded->code, &loaded->warnings);
    free(text);
    TRY(status);
    return make_copies(&loaded->code, loaded->code.unit, keeps_state ? queue->threads : 1,
                       &loaded->copies);
}

/* Only compiled code shows whether a source keeps static state, such as a work array. SIMD lanes
 * would share that as threads would, so such a source is compiled again. */
static throng_status load_on_host(throng_queue *queue)
{
    throng_program *program = queue->program;
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(program->simd, &simd));
    copy_text(program->device, sizeof program->device, describe_processor(simd));
    TRY(load(queue, simd, false));
    program->unit = program->loaded->copies.unit;
    if (program->loaded->copies.has_static_state) {
        program->unit = NULL;
        TRY(load(queue, simd, true));
        queue->threads = program->loaded->copies.threads;
    }
    program->warnings = program->loaded->warnings;
    program->note = program->loaded->copies.note;
    return THRONG_OK;
}

const void *throng_program_enter(const throng_program *program)
{
    if (program->loaded->copies.takes_turns)
        take_turn();
    return unit_for(&program->loaded->copies, queue_thread());
}

void throng_program_leave(const throng_program *program)
{
    if (program->loaded->copies.takes_turns)
        end_turn();
}

/* ---- Opening ---- */

static throng_status open_or_check(throng_queue *queue)
{
    const throng_queue_operations *own = queue->operations;
    return !queue->only_checks ? own->open(queue) : own->compile ? own->compile(queue) : THRONG_OK;
}

static throng_status build_on_device(throng_queue *queue, const throng_backend *backend)
{
    char *device = queue->program->device;
    if (!queue->only_checks) { /* the card's name comes before its first comma */
        TRY(backend->describe(&host_table, queue->device, device, sizeof queue->program->device));
        device[strcspn(device, ",")] = '\0';
    }
    char *text = program_text(queue, "");
    queue->task_files = (const throng_source[]){{"throng_program.h", text}, {0}};
    const throng_status status = text ? open_or_check(queue) : fail_memory();
    queue->task_files = NULL;
    free(text);
    return status;
}

throng_status throng_queue_open(throng_queue *queue, const throng_backend *backend)
{
    const throng_backend *owner = backend->queue ? backend : &cpu_backend;
    queue->host = &host_table;
    queue->toolchain = &toolchain;
    queue->backend = owner->name;
    queue->operations = owner->queue;
    if (!queue->program)
        return open_or_check(queue);
    if (queue->program->size != sizeof *queue->program)
        return fail_input("a program's size must be sizeof(throng_program)");
    if (!owner->queue->is_on_host)
        return build_on_device(queue, owner);
    throng_status status = load_on_host(queue);
    if (status == THRONG_OK)
        status = open_or_check(queue);
    if (status != THRONG_OK || queue->only_checks)
        unload(queue->program);
    return status;
}

void throng_queue_close(throng_queue *queue)
{
    queue->operations->close(queue);
    unload(queue->program);
}
