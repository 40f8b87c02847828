/* One pass of Lloyd's algorithm or of EM, for several partitions at once. Each is a set of
 * components. The points are summed in chunks that depend on their number alone, so threads do not
 * change the bits. */
#ifndef CLUSTERS_COMPONENT_TASKS_H
#define CLUSTERS_COMPONENT_TASKS_H

#include "components.h"

/* Down to about 1e-300, to 9 digits. Unlike exp it is sure to vectorise. */
THRONG_TASK_FUNCTION double decay_of(double exponent)
{
    const double shift = 0x1.8p52;
    const double halvings = throng_greatest(exponent, -690) * 1.4426950408889634;
    const double shifted = halvings + shift;
    const double f = (halvings - (shifted - shift)) * 0.6931471805599453;
    const double series =
        1 + f * (1 + f * (1 / 2.0 +
                          f * (1 / 6.0 +
                               f * (1 / 24.0 +
                                    f * (1 / 120.0 + f * (1 / 720.0 + f * (1 / 5040.0 +
                                                                           f * (1 / 40320.0))))))));
    return series * throng_double_of_bits((throng_bits_of_double(shifted) + 1023) << 52);
}

/* A cloud is tiles of points, each with a row for every coordinate and then one of weights. */
THRONG_TASK_FUNCTION const double *tile_at(const component_work *work, int first)
{
    const int within = first % CLOUD_TILE;
    return work->cloud + (int64_t)(first - within) * (work->dim + 1) + within;
}

/* Squared, and in the component's own deviations unless it is a centre alone. */
THRONG_TASK_FUNCTION void measure_tile(const double *tile, int dim, component_form form,
                                       const double *component, double *distances)
{
    const double *mean = component + COMPONENT_MEAN, *factors = mean + dim;
    for (int first = 0; first < TILE; first += STRIP) {
        double sums[STRIP] = {0};
        for (int i = 0; i < dim; i++) {
            const double *row = tile + first + i * CLOUD_TILE;
            double along[STRIP];
            const double factor = form == FORM_DIAGONAL ? factors[i] : form != FORM_FULL;
            EACH_OF(t, STRIP)
            along[t] = (row[t] - mean[i]) * factor;
            for (int j = 0; form == FORM_FULL && j < dim; j++) {
                const double share = factors[i * dim + j];
                if (share != 0)
                    EACH_OF(t, STRIP)
                along[t] += (tile[first + j * CLOUD_TILE + t] - mean[j]) * share;
            }
            EACH_OF(t, STRIP)
            sums[t] += along[t] * along[t];
        }
        EACH_OF(t, STRIP)
        distances[first + t] = sums[t];
    }
}

/* Each point goes to its nearest centre. The sums are about that, so that little cancels. */
THRONG_TASK_FUNCTION void assign_tile(const component_work *work, const partition_head *head,
                                      const double *components, int first, double *sums)
{
    const int dim = work->dim;
    const double *tile = tile_at(work, first);
    double nearest[TILE], second[TILE], owners[TILE];
    EACH_OF(t, TILE)
    nearest[t] = second[t] = INFINITY, owners[t] = 0;
    for (int c = 0; c < head->count; c++) {
        double distances[TILE];
        measure_tile(tile, dim, FORM_CENTRE, components + c * work->size, distances);
        EACH_OF(t, TILE)
        {
            second[t] = throng_least(second[t], throng_greatest(nearest[t], distances[t]));
            owners[t] = distances[t] < nearest[t] ? c : owners[t];
            nearest[t] = throng_least(nearest[t], distances[t]);
        }
    }
    for (int t = 0; t < TILE; t++) {
        const double weight = tile[dim * CLOUD_TILE + t];
        const double *mean = components + (int)owners[t] * work->size + COMPONENT_MEAN;
        double *own = sums + SUM_TOTALS + (int)owners[t] * work->size;
        sums[SUM_FIT] -= weight * nearest[t];
        own[COMPONENT_WEIGHT] += weight;
        own[COMPONENT_HEIGHT] += weight * nearest[t];
        for (int i = 0; i < dim; i++)
            own[COMPONENT_MEAN + i] += weight * (tile[i * CLOUD_TILE + t] - mean[i]);
        if (work->labels) {
            work->labels[first + t] = (int32_t)owners[t];
            work->strengths[first + t] =
                (float)(second[t] > 0 ? 1 - sqrt(nearest[t] / second[t]) : 0);
        }
    }
}

THRONG_TASK_FUNCTION double tile_product(const double *a, const double *b, double shift)
{
    double sums[THRONG_LANES] = {0}, total = 0;
    for (int first = 0; first < TILE; first += THRONG_LANES)
        THRONG_EACH_LANE (t)
            sums[t] += a[first + t] * (b[first + t] - shift);
    for (int t = 0; t < THRONG_LANES; t++)
        total += sums[t];
    return total;
}

THRONG_TASK_FUNCTION void add_moments(const double *tile, int dim, component_form form,
                                      const double *mean, const double *shares, double *own)
{
    double *squares = own + COMPONENT_MEAN + dim;
    for (int i = 0; i < dim; i++) {
        const double *row = tile + i * CLOUD_TILE;
        double weighted[TILE];
        EACH_OF(t, TILE)
        weighted[t] = shares[t] * (row[t] - mean[i]);
        own[COMPONENT_MEAN + i] += tile_product(shares, row, mean[i]);
        for (int j = form == FORM_FULL ? 0 : i; j <= i; j++)
            squares[form == FORM_FULL ? i * dim + j : i] +=
                tile_product(weighted, tile + j * CLOUD_TILE, mean[j]);
    }
}

/* Each point is shared among the Gaussians by their densities there. */
THRONG_TASK_FUNCTION void share_tile(const component_work *work, const partition_head *head,
                                     const double *components, int first, double *sums)
{
    const int dim = work->dim;
    const double *tile = tile_at(work, first), *weights = tile + dim * CLOUD_TILE;
    const component_form form = head->form == FORM_FULL ? FORM_FULL : FORM_DIAGONAL;
    double shares[MAX_GAUSSIANS][TILE], highest[TILE], owners[TILE], totals[TILE];
    EACH_OF(t, TILE)
    highest[t] = -INFINITY, owners[t] = totals[t] = 0;
    for (int c = 0; c < head->count; c++) {
        const double *component = components + c * work->size;
        if (form == FORM_FULL)
            measure_tile(tile, dim, FORM_FULL, component, shares[c]);
        else
            measure_tile(tile, dim, FORM_DIAGONAL, component, shares[c]);
        EACH_OF(t, TILE)
        {
            shares[c][t] = component[COMPONENT_HEIGHT] - 0.5 * shares[c][t];
            owners[t] = shares[c][t] > highest[t] ? c : owners[t];
            highest[t] = throng_greatest(highest[t], shares[c][t]);
        }
    }
    for (int c = 0; c < head->count; c++)
        EACH_OF(t, TILE)
    totals[t] += shares[c][t] = decay_of(throng_greatest(shares[c][t] - highest[t], -100));
    double product = 1; /* of at most 64 totals, each at most MAX_GAUSSIANS */
    for (int t = 0; t < TILE; t++) {
        sums[SUM_FIT] += weights[t] * highest[t];
        product *= weights[t] > 0 ? totals[t] : 1;
        totals[t] = weights[t] / totals[t];
        if (work->labels) {
            work->labels[first + t] = (int32_t)owners[t];
            work->strengths[first + t] = (float)totals[t];
        }
    }
    sums[SUM_FIT] += log(product);
    sums[SUM_OVERLAP] += log(product);
    for (int c = 0; c < head->count; c++) {
        const double weight = tile_product(shares[c], totals, 0);
        if (weight < 1e-9)
            continue;
        double *own = sums + SUM_TOTALS + c * work->size;
        EACH_OF(t, TILE)
        shares[c][t] *= totals[t];
        own[COMPONENT_WEIGHT] += weight;
        add_moments(tile, dim, form, components + c * work->size + COMPONENT_MEAN, shares[c], own);
    }
}

THRONG_TASK_FUNCTION int64_t sum_count(const component_work *work)
{
    return SUM_TOTALS + (int64_t)work->room * work->size;
}

/* An item is a chunk of the points, for one partition. */
THRONG_TASK(pass_over_chunk, component_work)
{
    const int place = item % work->partition_count, chunk = item / work->partition_count;
    const partition_head *head = &work->heads[place];
    const double *components = work->components + (int64_t)place * work->room * work->size;
    double *sums = work->chunk_sums + item * sum_count(work);
    for (int64_t i = 0; i < SUM_TOTALS + (int64_t)head->count * work->size; i++)
        sums[i] = 0;
    const int64_t end = (int64_t)(chunk + 1) * work->chunk_points;
    for (int first = chunk * work->chunk_points; first < end && first < work->count; first += TILE)
        if (head->form == FORM_CENTRE)
            assign_tile(work, head, components, first, sums);
        else
            share_tile(work, head, components, first, sums);
}

/* An item is one sum of one partition. */
THRONG_TASK(add_chunk_sums, component_work)
{
    const int64_t each = sum_count(work), all = each * work->partition_count;
    const bool is_used =
        item % each < SUM_TOTALS + (int64_t)work->heads[item / each].count * work->size;
    double total = 0;
    for (int chunk = 0; is_used && chunk < work->chunk_count; chunk++)
        total += work->chunk_sums[chunk * all + item];
    work->sums[item] = total;
}

#endif
