/* A kind of problem from outside throng's tree, with its files and a method of its own: choose the
 * items whose weights add up to a target. A point has a 1 for each chosen item and a 0 for the
 * others. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <throng/plugin.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

enum { MAX_ITEMS = 1000 };

/* ---- The type: a solution is the numbers of its items, from 1 ---- */

static void write_subset(const throng_problem *problem, const double *point, FILE *out)
{
    const char *gap = "";
    fputc('{', out);
    for (int i = 0; i < throng_problem_dim(problem); i++)
        if (point[i] != 0) {
            fprintf(out, "%s%d", gap, i + 1);
            gap = " ";
        }
    fputc('}', out);
}

static throng_status parse_subset(const throng_problem *problem, const char *text, double *point)
{
    while (*(text += strspn(text, "{}, "))) {
        char *end = NULL;
        const long item = strtol(text, &end, 10);
        if (item < 1 || item > throng_problem_dim(problem))
            return fail(THRONG_ERROR_INPUT, "there is no item '%s'", text);
        point[item - 1] = 1;
        text = end;
    }
    return THRONG_OK;
}

static const throng_problem_type subset_type = {
    .size = sizeof subset_type,
    .name = "subset",
    .noun = "a subset",
    .plural = "subsets",
    .space = THRONG_BOX,
    .owns_objective = true,
    .owns_variables = true,
    .write_solution = write_subset,
    .parse_solution = parse_subset,
};

/* ---- The family: instances by size, and from files ---- */

static const throng_source miss = {
    "miss", "#include <throng/objective.h>\n"
            "throng_real miss(const throng_real *x, int n, const throng_data *data)\n"
            "{\n"
            "    throng_real sum = 0;\n"
            "    for (int i = 0; i < n; i++)\n"
            "        sum += x[i] * data->weights.values[i];\n"
            "    return fabs(sum - data->target.values[0]);\n"
            "}\n"};

static throng_status pose(throng_problem *problem, double target, const double *weights)
{
    const int n = throng_problem_dim(problem);
    TRY(throng_problem_set_box(problem, 0, 1));
    for (int i = 0; i < n; i++) TRY(throng_problem_set_variable(problem, i, NULL, THRONG_INTEGER));
    TRY(throng_problem_add_data(problem, "target", &target, 1, 1));
    TRY(throng_problem_add_data(problem, "weights", weights, n, 1));
    return throng_problem_set_entry(problem, &miss, "miss");
}

/* Every third item adds up to the target, so the least miss is 0. */
static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    if (*variant)
        return fail(THRONG_ERROR_INPUT, "%s has no variants", family->name);
    double weights[MAX_ITEMS];
    double target = 0;
    for (int i = 0; i < dim; i++) {
        weights[i] = 1 + (i + 7) * (i + 7) * 1009 % 9973;
        target += i % 3 == 0 ? weights[i] : 0;
    }
    TRY(pose(problem, target, weights));
    host->set_optimum(problem, 0);
    return THRONG_OK;
}

/* A file has the target and then the weights. */
static throng_status read_numbers(FILE *file, const char *path, double *numbers, int *count)
{
    for (char word[64]; fscanf(file, "%63s", word) == 1; ++*count) {
        if (*count > MAX_ITEMS)
            return fail(THRONG_ERROR_INPUT, "%s has more than %d items", path, MAX_ITEMS);
        if (!throng_parse_number(word, &numbers[*count]))
            return fail(THRONG_ERROR_INPUT, "%s: '%s' is not a number", path, word);
    }
    return *count < 2 ? fail(THRONG_ERROR_INPUT, "%s needs a target and weights", path) : THRONG_OK;
}

static throng_status read_file(const throng_host *host, throng_context *context, const char *path,
                               throng_problem **problem)
{
    (void)host;
    double numbers[1 + MAX_ITEMS];
    int count = 0;
    FILE *file = fopen(path, "r");
    if (!file)
        return fail(THRONG_ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    const throng_status status = read_numbers(file, path, numbers, &count);
    fclose(file);
    TRY(status);
    TRY(throng_problem_create(context, count - 1, problem));
    TRY(throng_problem_set_type(*problem, &subset_type, NULL));
    return pose(*problem, numbers[0], numbers + 1);
}

static const throng_family subset_sum = {
    .size = sizeof subset_sum,
    .name = "subset-sum",
    .help = "the items whose weights add up to a target",
    .kind = "subset",
    .type = &subset_type,
    .default_dim = 20,
    .min_dim = 1,
    .max_dim = MAX_ITEMS,
    .define = define,
    .endings = ".subset",
    .read = read_file,
};

/* ---- The method: a (1 + lambda) evolutionary algorithm ---- */

enum { FLIPS };               /* options */
enum { PARENT, PARENT_COST }; /* state arrays */

static const throng_option options[] = {[FLIPS] = {"flips", THRONG_OPTION_REAL, "3", 0, MAX_ITEMS,
                                                   NULL, "mean number of changed items"}};
static const char *const state_names[] = {[PARENT] = "parent", [PARENT_COST] = "parent cost"};

static size_t state_bytes(const throng_shape *shape, int array)
{
    return (array == PARENT ? (size_t)shape->dim : 1) * sizeof(double);
}

static int ask(throng_host_search *search, double *rows)
{
    const throng_shape *shape = search->shape;
    const double *parent = search->state[PARENT];
    const double rate = search->generation == 0 ? 0.5 : shape->options[FLIPS] / shape->dim;
    for (int child = 0; child < shape->population; child++)
        for (int i = 0; i < shape->dim; i++)
            *rows++ = search->uniform(search) < rate ? 1 - parent[i] : parent[i];
    return shape->population;
}

static void tell(throng_host_search *search, int row, const double *coordinates,
                 const throng_evaluation *evaluation)
{
    (void)coordinates;
    double *parent_cost = search->state[PARENT_COST];
    if ((search->generation == 0 && row == 0) || evaluation->cost <= *parent_cost) {
        *parent_cost = evaluation->cost;
        memcpy(search->state[PARENT], evaluation->point, state_bytes(search->shape, PARENT));
    }
}

static int default_population(int dim)
{
    return dim < 10 ? 10 : dim;
}

static const throng_method flip = {
    .size = sizeof flip,
    .name = "flip",
    .help = "(1 + lambda) evolutionary algorithm for subsets",
    .kind = "subset",
    .priority = 1,
    .options = options,
    .option_count = 1,
    .min_population = 1,
    .default_population = default_population,
    .state_names = state_names,
    .state_count = 2,
    .state_bytes = state_bytes,
    .ask = ask,
    .tell = tell,
};

THRONG_PLUGIN(host, context)
{
    TRY(host->add_family(context, &subset_sum));
    return host->add_method(context, &flip);
}
