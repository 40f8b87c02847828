/* Residuals of a model that gives each row's values outright. The CPU takes a block of rows at a
 * time in its SIMD lanes. On the GPU a block is one row. */

#define FIT_ALIGNED __attribute__((aligned(THRONG_LANES * sizeof(double))))

typedef struct fit_block {
    FIT_ALIGNED double values[FIT_RESPONSES][THRONG_LANES];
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
    FIT_SIDE_BY_SIDE
    for (int lane = 0; lane < THRONG_LANES; lane++)
        fit_row_values(subject, p, row, lane, block);
}

/* Turns the model's values into residuals, and bends so many blocks of slopes before them. */
THRONG_FUNCTION void fit_block_residuals(const fit_subject *subject, int row, int slopes,
                                         fit_block *blocks)
{
    FIT_EACH (r, FIT_RESPONSES) {
        FIT_ALIGNED double steepness[THRONG_LANES];
        THRONG_EACH_LANE (lane) {
            const fit_term term =
                fit_row_term(subject, r, row + lane, blocks[slopes].values[r][lane]);
            blocks[slopes].values[r][lane] = term.residual;
            steepness[lane] = term.steepness;
        }
        FIT_EACH_TERM (j, FIT_LOSS == FIT_SQUARES ? 0 : slopes)
            THRONG_EACH_LANE (lane)
                blocks[j].values[r][lane] *= steepness[lane];
    }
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
        FIT_EACH (r, FIT_RESPONSES)
            for (int lane = 0; stores && lane < THRONG_LANES; lane++)
                fit_store(&subject, r, row + lane, block.values[r][lane]);
        fit_block_residuals(&subject, row, 0, &block);
        FIT_EACH (r, FIT_RESPONSES)
            THRONG_EACH_LANE (lane)
                sums[lane] = fma(block.values[r][lane], block.values[r][lane], sums[lane]);
    }
    return fit_lane_total(sums);
}

/* A block's weighted slopes by each parameter, and last its values. */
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
            blocks[j].values[r][lane] =
                fit_weighted(subject, r, row + lane, slopes[r * FIT_PARAMETERS + j]);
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
                blocks[j].values[r][lane] = fit_weighted(
                    subject, r, row + lane,
                    fit_chain(front.values[r][lane] - back.values[r][lane], by_distance));
    }
}

#endif

THRONG_FUNCTION void fit_combine_slopes(const double *shares, fit_slope_blocks terms)
{
    fit_slope_blocks slopes;
    FIT_EACH_TERM (j, FIT_PARAMETERS)
        slopes[j] = terms[j];
    FIT_EACH_TERM (i, FIT_PARAMETERS)
        FIT_EACH (r, FIT_RESPONSES)
            THRONG_EACH_LANE (lane) {
                double sum = 0;
                FIT_EACH_TERM (j, FIT_PARAMETERS)
                    sum = fma(shares[i * FIT_PARAMETERS + j], slopes[j].values[r][lane], sum);
                terms[i].values[r][lane] = sum;
            }
}

/* A block's weighted slopes, and last its residuals. */
THRONG_FUNCTION void fit_block_terms(const fit_subject *subject, double *p, const double *reach,
                                     int row, fit_slope_blocks terms)
{
    fit_block_slopes(subject, p, reach, row, terms);
    if (FIT_HAS_OFFSETS && subject->shares)
        fit_combine_slopes(subject->shares, terms);
    fit_block_residuals(subject, row, FIT_PARAMETERS, terms);
}

/* Where the sums are too many for a CPU's registers, each takes in several blocks once fetched. */
enum { FIT_DEPTH = THRONG_LANES > 1 && FIT_PARAMETERS > 5 && FIT_RESPONSES == 1 ? 8 : 1 };

THRONG_FUNCTION void fit_add_products(fit_slope_blocks *terms, int depth, int response,
                                      double (*sums)[THRONG_LANES])
{
    FIT_EACH_TERM (i, FIT_PARAMETERS + 1) {
        double own[FIT_DEPTH][THRONG_LANES]; /* copies, which no sum can alias */
        FIT_EACH (b, depth)
            THRONG_EACH_LANE (lane)
                own[b][lane] = terms[b][i].values[response][lane];
        FIT_EACH_TERM (j, i + 1)
            THRONG_EACH_LANE (lane) {
                double sum = sums[FIT_SUMS(i) + j][lane];
                FIT_EACH (b, depth)
                    sum = fma(own[b][lane], terms[b][j].values[response][lane], sum);
                sums[FIT_SUMS(i) + j][lane] = sum;
            }
    }
}

FIT_ROUTINE void fit_linearise(fit_subject *given, const double *point, const double *reach,
                               double *totals)
{
    enum { TERMS = FIT_PARAMETERS + 1 };
    const fit_subject subject = *given;
    double p[FIT_PARAMETERS];
    FIT_ALIGNED double sums[FIT_SUMS(TERMS)][THRONG_LANES] = {{0}};
    FIT_EACH (j, FIT_PARAMETERS)
        p[j] = point[j];
    fit_slope_blocks terms[FIT_DEPTH];
    int held = 0;
    for (int row = 0; row < subject.rows; row += THRONG_LANES) {
        fit_block_terms(&subject, p, reach, row, terms[held]);
        held = FIT_DEPTH > 1 ? (held + 1) % FIT_DEPTH : 0;
        if (held == 0)
            FIT_EACH (r, FIT_RESPONSES)
                fit_add_products(terms, FIT_DEPTH, r, sums);
    }
    for (int b = 0; b < held; b++)
        fit_add_products(terms + b, 1, 0, sums);
    FIT_EACH_TERM (k, FIT_SUMS(TERMS))
        totals[k] = fit_lane_total(sums[k]);
}

#ifndef __CUDACC_RTC__
__attribute__((visibility("default")))
const fit_residuals throng_unit = {fit_rss, fit_linearise, fit_derive};
#endif
