#include "placement.h"

#include <omp.h>

#include <throng/backend.h>

/* About what starting a GPU and compiling for it take. */
static const double seconds_that_repay_a_gpu = 2;

int fit_threads(const fit_request *request)
{
    return (int)integer_or(&request->options[FIT_OPTION_THREADS], omp_get_max_threads());
}

/* A GPU has a thread for each of their descents, so it needs many. */
static bool has_many_groups(const fit_model *model, const row_layout *layout)
{
    const double descents_that_fill_a_gpu = 16384;
    const double rows_that_repay_a_gpu = 2e5; /* several cores fit these while it starts */
    const double weight = model->state_count > 0 ? 20 : 1;
    const double population = model->request->options[FIT_OPTION_POPULATION].number;
    return layout->group_count * population >= descents_that_fill_a_gpu &&
           (double)layout->stride * weight * population / 64 >= rows_that_repay_a_gpu;
}

/* Of one group, as in results/fit_rows. */
static double expected_passes(const fit_request *request)
{
    const throng_setting *options = request->options;
    if (options[FIT_OPTION_EVALS].present)
        return (double)options[FIT_OPTION_EVALS].integer;
    return fmax(950 * fmax(free_parameter_count(request), 4),
                40 * options[FIT_OPTION_POPULATION].number);
}

/* On one CPU thread. A source is taken to have three operations for each parameter, and is called
 * again for each difference. */
static double seconds_per_row(const fit_model *model)
{
    const int n = model->request->parameter_count;
    double operations = model->calls_source ? 3 * n : 0;
    for (int i = 0; i < model->formulas.count; i++)
        operations += model->formulas.items[i].count;
    const int products = model->response_count * FIT_SUMS(n + 1);
    return 0.5e-9 * operations * (model->calls_source ? n + 1 : 1) + 0.04e-9 * products;
}

/* A GPU spreads their passes, and then takes a small part of the CPU's time. */
static bool has_long_groups(const fit_model *model, const row_layout *layout)
{
    const int rows_worth_spreading = 2048;
    double rows = 0;
    for (int g = 0; g < layout->group_count && model->state_count == 0; g++)
        rows += layout->groups[g].rows > rows_worth_spreading ? layout->groups[g].rows : 0;
    return expected_passes(model->request) * rows * seconds_per_row(model) >=
           seconds_that_repay_a_gpu * fit_threads(model->request);
}

bool repays_a_gpu(const fit_model *model, const row_layout *layout)
{
    const throng_setting *options = model->request->options;
    return options[FIT_OPTION_SIMD].integer == THRONG_SIMD_AUTO &&
           (!options[FIT_OPTION_TIME].present ||
            options[FIT_OPTION_TIME].number >= seconds_that_repay_a_gpu) &&
           (has_many_groups(model, layout) || has_long_groups(model, layout));
}
