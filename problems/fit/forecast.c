/* How long a fit should take. */
#include <unistd.h>

#include "program.h"

/* On several cores. A GPU has a thread for each descent, so it only gains where there are many. */
static double seconds_for_many_groups(const fit_model *model, const row_layout *layout)
{
    const double descents_that_fill_a_gpu = 16384;
    const double seconds_per_row = model->state_count > 0 ? 70e-6 : 3.5e-6;
    const double population = model->request->options[FIT_OPTION_POPULATION].number;
    return layout->group_count * population < descents_that_fill_a_gpu
               ? 0
               : (double)layout->stride * seconds_per_row * population / 64;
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
static double seconds_per_row_of_a_pass(const fit_model *model)
{
    const int n = model->request->parameter_count;
    double operations = model->calls_source ? 3 * n : 0;
    for (int i = 0; i < model->formulas.count; i++)
        operations += model->formulas.items[i].count;
    const int products = model->response_count * FIT_SUMS(n + 1);
    return 0.5e-9 * operations * (model->calls_source ? n + 1 : 1) + 0.04e-9 * products;
}

/* On all cores. A GPU spreads their passes, and then takes a small part of the CPU's time. */
static double seconds_for_long_groups(const fit_model *model, const row_layout *layout)
{
    const int rows_worth_spreading = 2048;
    const double passes_after_a_sample = 12;
    const double passes = expected_passes(model->request);
    double rows = 0;
    for (int g = 0; g < layout->group_count && model->state_count == 0; g++) {
        const fit_group *group = &layout->groups[g];
        rows += is_sampled(model, group)
                    ? 2 * passes * SAMPLED_ROWS + passes_after_a_sample * group->rows
                : group->rows > rows_worth_spreading ? passes * group->rows
                                                     : 0;
    }
    return rows * seconds_per_row_of_a_pass(model) / (double)sysconf(_SC_NPROCESSORS_ONLN);
}

throng_forecast forecast_fit(const fit_model *model, const row_layout *layout)
{
    const double compiling_spread_passes = 1.3;
    const double shortest_time_on_a_gpu = 2;
    if (model->request->options[FIT_OPTION_SIMD].integer != THRONG_SIMD_AUTO ||
        time_limit(model->request) < shortest_time_on_a_gpu)
        return (throng_forecast){0};
    const double for_many = seconds_for_many_groups(model, layout);
    const double for_long = seconds_for_long_groups(model, layout);
    return for_long - compiling_spread_passes > for_many
               ? (throng_forecast){for_long, compiling_spread_passes}
               : (throng_forecast){for_many, 0};
}
