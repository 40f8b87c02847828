#include "program_text.h"

#include <stdio.h>
#include <stdlib.h>

#include "sizes.h"

#define KERNEL_FILES(X)                                                                            \
    X(arguments, "arguments.h")                                                                    \
    X(batch, "batch.cuh")                                                                          \
    X(complex, "complex.cuh")                                                                      \
    X(dialect, "dialect.cuh")                                                                      \
    X(exchange, "exchange.cuh")                                                                    \
    X(fused, "fused.cuh")                                                                          \
    X(generation, "generation.cuh")                                                                \
    X(keywords, "keywords.cuh")                                                                    \
    X(maths, "maths.cuh")                                                                          \
    X(method, "method.cuh")                                                                        \
    X(prelude, "prelude.cuh")                                                                      \
    X(resident, "resident.cuh")                                                                    \
    X(score, "score.cuh")                                                                          \
    X(sine, "sine.cuh")                                                                            \
    X(split, "split.cuh")                                                                          \
    X(spread, "spread.cuh")                                                                        \
    X(spread_score, "spread_score.cuh")                                                            \
    X(stages, "stages.cuh")                                                                        \
    X(standard, "standard.cuh")                                                                    \
    X(streaming, "streaming.cuh")                                                                  \
    X(team, "team.cuh")                                                                            \
    X(constraints, "constraints.cuh")                                                              \
    X(texture, "texture.cuh")                                                                      \
    X(translated, "translated.cuh")                                                                \
    X(tile, "tile.cuh")

#define EMBED(name, file) THRONG_EMBED(kernel_##name, "gpu/kernels/" file);
KERNEL_FILES(EMBED)
THRONG_EMBED(kernel_entry, "gpu/kernels/entry.cuh");
THRONG_EMBED(curand_philox, CUDA_INCLUDE "/curand_philox4x32_x.h");

/* clang-format off */
const throng_source program_headers[] = {
#define LIST(name, file) {"throng_cuda/" file, kernel_##name},
    KERNEL_FILES(LIST)
    {"curand_philox4x32_x.h", curand_philox},
    {"nv/target", "#undef NV_IF_ELSE_TARGET\n"
                  "#define NV_IF_ELSE_TARGET(is_host, on_host, on_device) on_device\n"},

    /* NVRTC and the prelude have declared what these would. */
    {"assert.h", ""}, {"float.h", ""}, {"inttypes.h", ""}, {"limits.h", ""}, {"math.h", ""},
    {"omp.h", ""}, {"stdalign.h", ""}, {"stdbool.h", ""}, {"stddef.h", ""}, {"stdint.h", ""},
    {"stdio.h", ""}, {"stdlib.h", ""}, {"string.h", ""}, {"tgmath.h", ""}, {"complex.h", ""},
    {NULL, NULL},
};
/* clang-format on */

static bool has_same_bounds(const throng_job *job)
{
    for (int d = 1; d < job->dim; d++)
        if (job->lower[d] != job->lower[0] || job->upper[d] != job->upper[0])
            return false;
    return true;
}

static void define(FILE *out, const char *name, size_t value)
{
    fprintf(out, "#define THRONG_%s %zu\n", name, value);
}

static void define_layout(FILE *out, const throng_job *job, const gpu_layout *layout)
{
    define_sizes(out, job, layout);
    define(out, "GENERIC", layout->is_generic);
    define(out, "WITH_GRADIENT", job->with_gradient);
    define(out, "FURTHER_VALUES", (size_t)job->objective->further_values);
    define(out, "INSTANCED", job->instances > 1);
    define(out, "STRIP", (size_t)layout->strip);
    define(out, "MOST_THREADS",
           layout->is_generic ? LARGEST_GENERIC_BLOCK : (size_t)layout->threads);
    define(out, "BLOCKS_PER_PROCESSOR",
           layout->is_generic ? 1 : (size_t)layout->blocks_per_processor);
}

static void define_stages(FILE *out, const throng_job *job, const gpu_layout *layout)
{
    size_t meetings = 0;
    bool charges = false;
    fputs("#define THRONG_STAGES", out);
    for (const throng_stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        fprintf(out, " {%d, %d, %d, %d, %d},", stage->kind, stage->input, stage->output,
                stage->once, stage->tuned);
        meetings += !stage->once;
        charges |= stage->kind == THRONG_STAGE_CHARGE;
    }
    fputc('\n', out);
    define(out, "STAGE_COUNT", (size_t)job->stage_count);
    define(out, "STAGE_MEETINGS", meetings);
    define(out, "TUNED_THREADS", (size_t)layout->tuned_threads);
    define(out, "TUNED_SHARED", layout->tuned_shared_bytes > 0);
    define(out, "CHARGES", charges);
}

/* Numeric options stay arguments, so that tuning one does not compile anew. */
static void define_search(FILE *out, const throng_job *job, const gpu_layout *layout)
{
    const throng_method *method = job->method;
    define(out, "FUSED", layout->kind != PROGRAM_SPLIT);
    define(out, "SAME_BOUNDS", !layout->is_generic && has_same_bounds(job));
    define(out, "SHARED_STATE", layout->shared_state);
    define(out, "LOCAL_STEP", job->rules->rounds > 1);
    define(out, "MAXIMIZED", job->objective->further_values > 0 ? job->shape->maximized : 0);
    define(out, "DESCENDS", (size_t)job->rules->descends);
    define(out, "TEXEL_WORDS", (size_t)layout->texel_words);
    define_stages(out, job, layout);
    fputs("#define THRONG_CHOICES", out);
    for (int i = 0; i < method->option_count; i++)
        fprintf(out, " %d,",
                method->options[i].type == THRONG_OPTION_CHOICE ? (int)job->rules->options[i] : 0);
    fputc('\n', out);
}

static void define_objective(FILE *out, const throng_job *job, const gpu_layout *layout,
                             bool constant_dim)
{
    define(out, "OBJECTIVE_WIDTH", (size_t)layout->objective_width);
    define(out, "CONVERTED_OFFSET", layout->converted_offset);
    define(out, "SCRATCH_OFFSET", layout->scratch_offset);
    define(out, "TYPE_GENERIC", job->source && job->source->type_generic);
    define(out, "CONSTANT_DIM", constant_dim);
    define(out, "SCALES", job->scales && !layout->serves_host);
    define(out, "CONSTRAINTS", (size_t)job->objective->constraints);
    define(out, "INEQUALITIES", (size_t)job->objective->inequalities);
    define(out, "FORMULAS", job->formulas && !layout->serves_host);
    define(out, "JUDGES", job->rules->is_constrained && !layout->serves_host);
    if (layout->sharing) {
        define(out, "SPREAD_WIDTH", (size_t)layout->sharing->team_width);
        define(out, "CHUNKS", (size_t)layout->sharing->chunks);
        define(out, "REDUCTIONS", (size_t)layout->sharing->reductions);
        define(out, "TEAM_OFFSET", layout->team_offset);
    }
    fputs("#define THRONG_DATA_MEMBERS", out);
    for (int i = 0; i < job->objective->data_count; i++)
        fprintf(out, " THRONG_DATA_MEMBER(%d)", i);
    fputc('\n', out);
}

/* Writes and frees text that the host has made. Returns whether there was memory for it. */
static bool put_made(FILE *out, char *text)
{
    if (text)
        fputs(text, out);
    const bool made = text != NULL;
    free(text);
    return made;
}

/* Our own code comes first, where no macro of the method or the objective can reach it. */
static bool write_program(FILE *out, const throng_job *job, const gpu_layout *layout,
                          bool constant_dim)
{
    const throng_toolchain *toolchain = job->toolchain;
    const throng_source entry = {toolchain->signature_hint(job->objective), kernel_entry};
    const bool searches = layout->kind != PROGRAM_SCORE;
    const bool scores = layout->kind != PROGRAM_SPLIT;

    bool whole = put_made(out, toolchain->definitions(job->f32, scores ? job->objective : NULL));
    define_layout(out, job, layout);
    if (searches)
        define_search(out, job, layout);
    if (scores)
        define_objective(out, job, layout, constant_dim);
    fprintf(out, "#include <throng_cuda/prelude.cuh>\n#include <throng_cuda/%s.cuh>\n",
            layout->sharing ? "spread_score" : program_names[layout->kind]);
    if (searches) {
        if (job->stage_count > 0)
            fputs("#include <throng_cuda/stages.cuh>\n", out);
        fputs("namespace throng {\n", out);
        whole &= put_made(out, toolchain->cite_method(job->method));
        if (layout->tuned_threads)
            whole &= put_made(out, toolchain->cite(&job->method->gpu_kernel));
        fputs("}\n", out);
    }
    if (scores) {
        fputs("#include <throng_cuda/constraints.cuh>\n", out);
        if (job->formulas && !layout->serves_host)
            fprintf(out,
                    "template <class Real>\n__device__ __forceinline__ double "
                    "throng_formula_violation(const Real *x)\n"
                    "{\n    using throng::throng_excess;\n%s}\n",
                    job->formulas);
        fputs("#include <throng_cuda/dialect.cuh>\n", out);
        whole &= put_made(out, toolchain->cite_objective(job->objective, job->source));
        whole &= put_made(out, toolchain->cite(&entry));
    }
    return whole;
}

char *program_text(const throng_job *job, const gpu_layout *layout, bool constant_dim)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    const bool whole = write_program(out, job, layout, constant_dim);
    if (fclose(out) == 0 && whole)
        return text;
    free(text);
    return NULL;
}
