/* Residuals of a model that gives each row's values outright. The CPU takes a block of rows at a
 * time in its SIMD lanes. On the GPU a warp's threads all read the same row. */

typedef struct fit_block {
    double values[FIT_RESPONSES][THRONG_LANES];
} fit_block;

THRONG_FUNCTION void fit_row_values(const fit_subject *subject, const double *p, int row, int lane,
                                    fit_block *block)
{
    double x[FIT_INPUTS + 1], values[FIT_RESPONSES];
    FIT_EACH (i, FIT_INPUTS)
        x[i] = fit_input(subject, i, row + lane);
    fit_values(p, x, 0, values);
    FIT_EACH (r, FIT_RESPONSES)
        block->values[r][lane] = values[r];
}

THRONG_FUNCTION void fit_block_values(const fit_subject *subject, const double *p, int row,
                                      fit_block *block)
{
    THRONG_EACH_LANE (lane)
        fit_row_values(subject, p, row, lane, block);
}

THRONG_FUNCTION double fit_lane_total(const double *lanes)
{
    double total = lanes[0];
    for (int lane = 1; lane < THRONG_LANES; lane++)
        total += lanes[lane];
    return total;
}

FIT_ROUTINE double fit_rss(fit_subject *given, const double *point, double enough, bool stores)
{
    const fit_subject subject = *given;
    double p[FIT_PARAMETERS], sums[THRONG_LANES] = {0};
    FIT_EACH (j, FIT_PARAMETERS)
        p[j] = point[j];
    for (int row = 0; row < subject.rows && (stores || sums[0] <= enough); row += THRONG_LANES) {
        fit_block block;
        fit_block_values(&subject, p, row, &block);
        FIT_EACH (r, FIT_RESPONSES) {
            THRONG_EACH_LANE (lane) {
                const double miss = fit_measured(&subject, r, row + lane) - block.values[r][lane];
                const double residual = fit_weighted(&subject, r, row + lane, miss);
                sums[lane] = fma(residual, residual, sums[lane]);
            }
            for (int lane = 0; stores && lane < THRONG_LANES; lane++)
                fit_store(&subject, r, row + lane, block.values[r][lane]);
        }
    }
    return fit_lane_total(sums);
}

/* A block's slopes by each parameter, and last its values. */
typedef fit_block fit_slope_blocks[FIT_PARAMETERS + 1];

#if FIT_HAS_SLOPES

THRONG_FUNCTION void fit_row_slopes(const fit_subject *subject, const double *p, int row, int lane,
                                    fit_slope_blocks blocks)
{
    double x[FIT_INPUTS + 1], values[FIT_RESPONSES], slopes[FIT_RESPONSES * FIT_PARAMETERS];
    FIT_EACH (i, FIT_INPUTS)
        x[i] = fit_input(subject, i, row + lane);
    fit_values_and_slopes(p, x, values, slopes);
    FIT_EACH (r, FIT_RESPONSES) {
        FIT_EACH (j, FIT_PARAMETERS)
            blocks[j].values[r][lane] = slopes[r * FIT_PARAMETERS + j];
        blocks[FIT_PARAMETERS].values[r][lane] = values[r];
    }
}

THRONG_FUNCTION void fit_block_slopes(const fit_subject *subject, double *p, const double *reach,
                                      int row, fit_slope_blocks blocks)
{
    (void)reach;
    THRONG_EACH_LANE (lane)
        fit_row_slopes(subject, p, row, lane, blocks);
}

#else

/* Forward differences in a search, and central ones in a polish. A side without a value is left
 * out. */
THRONG_FUNCTION void fit_block_slopes(const fit_subject *subject, double *p, const double *reach,
                                      int row, fit_slope_blocks blocks)
{
    const fit_work *work = subject->work;
    const fit_block *here = &blocks[FIT_PARAMETERS];
    fit_block_values(subject, p, row, &blocks[FIT_PARAMETERS]);
    FIT_EACH_PARAMETER (j) {
        const double value = p[j];
        const bool is_central = subject->is_precise && value - 4e-6 * reach[j] >= work->lower[j] &&
                                value + 4e-6 * reach[j] <= work->upper[j];
        const double ahead = is_central ? value + 4e-6 * reach[j]
                                        : fit_nudged_inwards(work, j, value, 2e-8 * reach[j]);
        const double behind = is_central ? value - 4e-6 * reach[j] : value;
        fit_block front = *here, back = *here;
        for (int side = is_central ? 0 : 1; side < 2 && ahead != behind; side++) {
            back = front;
            p[j] = side ? ahead : behind;
            fit_block_values(subject, p, row, &front);
        }
        p[j] = value;
        const double by_distance = 1 / (ahead - behind);
        FIT_EACH (r, FIT_RESPONSES)
            THRONG_EACH_LANE (lane)
                blocks[j].values[r][lane] =
                    fit_chain(front.values[r][lane] - back.values[r][lane], by_distance);
    }
}

#endif

FIT_ROUTINE void fit_linearise(fit_subject *given, const double *point, const double *reach,
                               fit_local *local)
{
    enum { SIDE = FIT_PARAMETERS + 1 }; /* the residual goes beside the slopes */
    const fit_subject subject = *given;
    double p[FIT_PARAMETERS], sums[SIDE * (SIDE + 1) / 2][THRONG_LANES] = {{0}};
    FIT_EACH (j, FIT_PARAMETERS)
        p[j] = point[j];
    for (int row = 0; row < subject.rows; row += THRONG_LANES) {
        fit_slope_blocks blocks;
        fit_block_slopes(&subject, p, reach, row, blocks);
        FIT_EACH (r, FIT_RESPONSES) {
            double terms[SIDE][THRONG_LANES];
            THRONG_EACH_LANE (lane)
                blocks[FIT_PARAMETERS].values[r][lane] =
                    fit_measured(&subject, r, row + lane) - blocks[FIT_PARAMETERS].values[r][lane];
            FIT_EACH_TERM (i, SIDE) {
                THRONG_EACH_LANE (lane)
                    terms[i][lane] =
                        fit_weighted(&subject, r, row + lane, blocks[i].values[r][lane]);
                FIT_EACH_TERM (j, i + 1) {
                    double *sum = sums[i * (i + 1) / 2 + j];
                    THRONG_EACH_LANE (lane)
                        sum[lane] = fma(terms[i][lane], terms[j][lane], sum[lane]);
                }
            }
        }
    }
    FIT_EACH_TERM (i, SIDE)
        FIT_EACH_TERM (j, i + 1)
            fit_set_product(local, i, j, fit_lane_total(sums[i * (i + 1) / 2 + j]));
}

#ifndef __CUDACC_RTC__
__attribute__((visibility("default"))) const fit_residuals throng_unit = {fit_rss, fit_linearise};
#endif
