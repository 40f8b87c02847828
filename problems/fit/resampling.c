#include "resampling.h"

#include <throng/kernel/philox.h>

/* A robust fit is not drawn to the residuals' mean, so they stay as they are. */
void take_pool(resampler *own, group_pool pool, double inflation)
{
    const fit_model *model = own->model;
    const double *measured = measured_of(model, own->layout);
    double sums[MAX_RESPONSES] = {0};
    own->pool = pool;
    memset(own->counts, 0, sizeof own->counts);
    for (measurement_walk at = walk_measurements(model, own->layout, pool);
         next_measurement(&at);) {
        const double residual = at.roots[at.cell] * (measured[at.cell] - own->fitted[at.cell]);
        own->residuals[at.response * own->layout->stride + own->counts[at.response]++] = residual;
        sums[at.response] += is_robust(model->request) ? 0 : residual;
    }
    for (int r = 0; r < model->response_count; r++) {
        double *residuals = own->residuals + r * own->layout->stride;
        for (int i = 0; i < own->counts[r]; i++)
            residuals[i] = inflation * (residuals[i] - sums[r] / own->counts[r]);
    }
}

static double uniform_of(uint32_t word)
{
    return (word + 0.5) * 0x1p-32;
}

static double normal_of(const uint32_t *words)
{
    return sqrt(-2 * log(uniform_of(words[0]))) * cos(2 * M_PI * uniform_of(words[1]));
}

/* By inversion, or for a large mean by Cornish and Fisher's expansion. */
static double poisson_of(double mean, const uint32_t *words)
{
    if (mean > 100) {
        const double z = normal_of(words);
        return round(mean + sqrt(mean) * z + (z * z - 1) / 6);
    }
    double left = uniform_of(*words);
    int count = 0;
    double chance = exp(-mean);
    while (left > chance && chance > 0) {
        left -= chance;
        chance *= mean / ++count;
    }
    return count;
}

void draw_measurements(const resampler *own, int resample, double *columns, int64_t stride,
                       int64_t shift)
{
    enum { STREAM = 1 }; /* a search draws from 0 */
    const fit_request *request = own->model->request;
    const uint64_t seed = (uint64_t)request->options[FIT_OPTION_SEED].integer;
    const bool are_counts = loss_of(request) == FIT_POISSON;
    const bool are_known = errors_are_absolute(request);
    throng_words block = {{0}};
    uint64_t drawn = 0;
    for (measurement_walk at = walk_measurements(own->model, own->layout, own->pool);
         next_measurement(&at); drawn += are_known ? 2 : 1) {
        if (drawn % 4 == 0)
            block = throng_philox(seed, (uint32_t)(drawn / 4), (uint32_t)resample, 0, STREAM);
        const uint32_t *words = block.word + drawn % 4;
        const double root = at.roots[at.cell];
        const double fitted = own->fitted[at.cell];
        const double *residuals = own->residuals + at.response * own->layout->stride;
        const uint64_t picked = (uint64_t)*words * (uint64_t)own->counts[at.response] >> 32;
        columns[at.response * stride + at.row + shift] =
            are_counts ? poisson_of(root * root * fitted, words) / (root * root)
                       : fitted + (are_known ? normal_of(words) : residuals[picked]) / root;
    }
}
