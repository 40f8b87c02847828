/* Quadratic assignment, and its two kinds of files. */
#include <math.h>
#include <stdlib.h>

#include <throng/plugin.h>
#include <throng/support/error.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

THRONG_EMBED(qap_kernel_text, "problems/qap/qap_kernel.h");

enum { MAX_ITEMS = 4096, MOST_BYTES = 1 << 30 };

/* Under ask and tell the matrices need not be what the caller evaluates. */
static void describe(const throng_problem *problem, throng_shape *shape)
{
    if (!shape->caller_evaluates) {
        shape->kind = throng_problem_kind(problem);
        shape->matrices = throng_problem_data(problem);
    }
}

/* A method works from the matrices, so they must stay the whole objective. */
static const throng_problem_type assignment_type = {.size = sizeof assignment_type,
                                                    .name = "assignment",
                                                    .noun = "an assignment",
                                                    .plural = "permutations",
                                                    .space = THRONG_PERMUTATIONS,
                                                    .owns_objective = true,
                                                    .describe = describe};

static throng_status add_matrix(throng_problem *problem, const char *name, const double *values,
                                double *largest)
{
    const int n = throng_problem_dim(problem);
    for (int i = 0; i < n * n; i++) {
        if (!isfinite(values[i]))
            return fail_input("the %s must be finite, but row %d, column %d is %g", name, i / n + 1,
                              i % n + 1, values[i]);
        *largest = fmax(*largest, fabs(values[i]));
    }
    return throng_problem_add_data(problem, name, values, n, n);
}

static throng_status make_assignment(throng_problem *problem, const double *flows,
                                     const double *distances)
{
    double largest_flow = 1;
    double largest_distance = 1;
    TRY(throng_problem_set_type(problem, &assignment_type, NULL));
    TRY(add_matrix(problem, "flows", flows, &largest_flow));
    TRY(add_matrix(problem, "distances", distances, &largest_distance));
    if (largest_flow * largest_distance > 1e290)
        return fail_input("a flow times a distance must stay below 1e290");
    return throng_problem_set_entry(problem, &(throng_source){"qap_kernel.h", qap_kernel_text},
                                    "assignment_cost");
}

throng_status throng_problem_create_assignment(throng_context *context, int n, const double *flows,
                                               const double *distances, throng_problem **problem)
{
    TRY(throng_problem_create_permutation(context, n, problem));
    return throng_problem_keep_if(
        flows && distances ? make_assignment(*problem, flows, distances) : fail_null(), problem);
}

/* ---- QAPLIB's format: the number of items, and two square matrices whose rows wrap freely ---- */

static throng_status read_size(throng_word_reader *file, int *n)
{
    if (!throng_words_next(file, THRONG_SPACES))
        return throng_words_refuse(file, "the file is empty");
    double size = 0;
    if (!throng_words_number(file, &size) || size < 1 || size != floor(size))
        return throng_words_reject(file,
                                   "is not a number of items, which a QAPLIB file begins with");
    if (size > MAX_ITEMS)
        return throng_words_reject(file, "is more items than the limit of 4,096");
    *n = (int)size;

    throng_word_reader ahead = *file; /* some files state their optimum beside the size */
    if (throng_words_take(&ahead, THRONG_BLANKS, THRONG_SPACES) &&
        throng_words_number(&ahead, &size) &&
        !throng_words_take(&ahead, THRONG_BLANKS, THRONG_SPACES))
        *file = ahead;
    return THRONG_OK;
}

static throng_status read_entries(throng_word_reader *file, int n, double *entries)
{
    const int needed = 2 * n * n;
    int count = 0;
    while (throng_words_next(file, THRONG_SPACES)) {
        double entry = 0;
        if (!throng_words_number(file, &entry))
            return throng_words_reject(file, throng_parse_number(file->word, &entry)
                                                 ? "is not a finite number"
                                                 : "is not a number");
        if (count == needed)
            return throng_words_refuse(
                file, "more numbers than the %d of two square matrices with n = %d", needed, n);
        entries[count++] = entry;
    }
    if (count < needed)
        return throng_words_refuse(
            file, "the file ends after %d of the %d numbers of two square matrices with n = %d",
            count, needed, n);
    return THRONG_OK;
}

static throng_status take_instance(throng_context *context, const throng_file *content,
                                   throng_problem **problem)
{
    throng_word_reader file;
    int n = 1;
    TRY(throng_words_open(content, &file));
    TRY(read_size(&file, &n));
    /* A short file must not claim much memory. A number takes a digit and a space at least. */
    const size_t cells = (size_t)n * (size_t)n;
    const size_t room = content->size < 2 * cells ? content->size : 2 * cells;
    double *entries = calloc(room + 1, sizeof *entries);
    throng_status status = entries ? read_entries(&file, n, entries) : fail_memory();
    if (status == THRONG_OK)
        status = throng_problem_create_assignment(context, n, entries, entries + cells, problem);
    free(entries);
    return status;
}

static throng_status read_qaplib(const throng_input *input, throng_problem **problem)
{
    throng_file content;
    TRY(throng_file_read(input->path, MOST_BYTES, &content));
    for (size_t i = 0; i < content.size; i++) /* so that the line of a zero byte is named too */
        content.bytes[i] = (char)(content.bytes[i] ? content.bytes[i] : '?');
    const throng_status status = take_instance(input->context, &content, problem);
    free(content.bytes);
    return status;
}

/* ---- Two square tables, whose labels name the items and the places ---- */

static bool is_symmetric(const throng_matrix *square)
{
    const int n = square->size;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (square->values[i * n + j] != square->values[j * n + i])
                return false;
    return true;
}

static throng_status take_tables(throng_input *input, throng_matrix *flows,
                                 throng_matrix *distances, throng_problem **problem)
{
    const throng_file *file = NULL;
    TRY(throng_input_file(input, NULL, &file));
    TRY(throng_matrix_parse(file, THRONG_EMPTY_IS_ZERO, flows));
    TRY(throng_input_file(input, "distances", &file));
    TRY(throng_matrix_parse(file, THRONG_EMPTY_IS_MIRRORED, distances));
    if (flows->size != distances->size)
        return fail_input("%s has %d items, but %s has %d places%s", input->path, flows->size,
                          file->path, distances->size,
                          flows->size < distances->size
                              ? "; add an item without flows for each place that stays free"
                              : "");
    /* With symmetric distances, either reading has the same best layouts. */
    if (flows->is_triangular && !is_symmetric(distances))
        return fail_input("%s is empty on one side of its diagonal, and the distances differ by "
                          "direction. Do the flows go one way or both? Fill that side with 0, or "
                          "with the flows back",
                          input->path);
    TRY(throng_problem_create_assignment(input->context, flows->size, flows->values,
                                         distances->values, problem));
    return throng_problem_set_labels(*problem, &flows->labels, &distances->labels);
}

/* ---- The family ---- */

#define QAPLIB_ENDINGS ".dat|.qap"

/* Before tours, whose tables have the same endings. */
static int claim(throng_input *input)
{
    return throng_input_option(input, "distances") ? 3 : 0;
}

static throng_status load(throng_input *input, throng_problem **problem)
{
    if (!throng_input_option(input, "distances"))
        return read_qaplib(input, problem);
    if (throng_has_ending(input->path, QAPLIB_ENDINGS))
        return fail_input("--distances goes with a table of flows; %s would not use it",
                          input->path);
    throng_matrix flows = {0};
    throng_matrix distances = {0};
    const throng_status status = take_tables(input, &flows, &distances, problem);
    throng_matrix_free(&flows);
    throng_matrix_free(&distances);
    return status;
}

static const throng_family qap = {
    .size = sizeof qap,
    .name = "qap",
    .help = "quadratic assignment, from a QAPLIB file or two matrices",
    .kind = "assignment",
    .default_dim = 1,
    .min_dim = 1,
    .max_dim = MAX_ITEMS,
    .endings = QAPLIB_ENDINGS,
    .type = &assignment_type,
    .load_options = "distances",
    .load = load,
    .claim = claim,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &qap);
}
