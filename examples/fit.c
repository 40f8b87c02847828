/* Fits a saturating curve to each of two sensors' readings, without a starting guess. */
#include <math.h>
#include <stdio.h>

#include <throng/fit.h>

enum { ROWS = 12 };

static const double hours[ROWS] = {1, 2, 3, 5, 7, 10, 1, 2, 3, 5, 7, 10};
static const double level[ROWS] = {79, 128, 154, 185, 193, 199, 18, 34, NAN, 63, 76, 86};
static const int sensor[ROWS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1};

static void print_sensor(int number, const throng_fit_group *result)
{
    if (!result->standard_errors) {
        printf("sensor %d: %s\n", number, throng_fit_state_name(result->state));
        return;
    }
    printf("sensor %d: top %.0f +- %.1f, rate %.2f +- %.3f\n", number, result->parameters[0],
           result->standard_errors[0], result->parameters[1], result->standard_errors[1]);
}

int main(void)
{
    throng_context *context = NULL;
    throng_fit *fit = NULL;
    const int failed = throng_context_create(&context) ||
                       throng_fit_create(context, "level = top*(1 - exp(-rate*hours))", &fit) ||
                       throng_fit_add_parameter(fit, "top", 0, 1000, 0) ||
                       throng_fit_add_parameter(fit, "rate", 1e-3, 100, THRONG_LOG_SCALE) ||
                       throng_fit_set_column(fit, "hours", hours, ROWS) ||
                       throng_fit_set_column(fit, "level", level, ROWS) ||
                       throng_fit_set_groups(fit, sensor, ROWS) || throng_fit_run(fit);
    if (failed)
        fprintf(stderr, "%s\n", throng_last_error());
    for (int group = 0; !failed && group < throng_fit_result(fit)->group_count; group++)
        print_sensor(group, throng_fit_group_result(fit, group));
    throng_fit_free(fit);
    throng_context_free(context);
    return failed;
}
