/* A chunk's sums, by a warp of a GPU. Each thread works out the terms of one row, and then adds all
 * the warp's rows, in order, to its own tile of the sums. So the sums stay in registers however
 * many they are, and have the bits that one thread would give them. */

enum {
    FIT_TILES = 7,                              /* along a side: their triangle has 28 */
    FIT_STAGED_ROWS = FIT_WARP / FIT_RESPONSES, /* with a line of terms for each response */
    FIT_LINE = (FIT_PARAMETERS + 1) | 1 /* odd, so that the lines begin in different banks */
};

template <int count>
THRONG_FUNCTION void fit_sum_products(const fit_subject *chunk, const fit_pass *pass,
                                      double (*lines)[FIT_LINE], double *sums)
{
    constexpr int side = (count - 1) / FIT_TILES + 1;
    const int lane = threadIdx.x % FIT_WARP;
    int down = 0;
    while (FIT_SUMS(down + 1) <= lane)
        down++;
    const int top = side * down, left = side * (lane - FIT_SUMS(down));

    double p[FIT_PARAMETERS], tile[side][side] = {};
    FIT_EACH (j, FIT_PARAMETERS)
        p[j] = pass->point[j];
    for (int row = 0; row < chunk->rows; row += FIT_WARP) {
        const int rows = min(chunk->rows - row, (int)FIT_WARP);
        const int own_row = row + min(lane, rows - 1);
        fit_block terms[count];
        if constexpr (count > 1) {
            fit_block_terms(chunk, p, pass->reach, own_row, terms);
        } else {
            fit_block_values(chunk, p, own_row, terms);
            fit_block_residuals(chunk, own_row, 0, terms);
        }
        for (int first = 0; first < rows; first += FIT_STAGED_ROWS) {
            if (lane >= first && lane < first + FIT_STAGED_ROWS)
                FIT_EACH (r, FIT_RESPONSES)
                    FIT_EACH (i, count)
                        lines[(lane - first) * FIT_RESPONSES + r][i] = terms[i].values[r][0];
            __syncwarp();
            const int staged = min(rows - first, (int)FIT_STAGED_ROWS) * FIT_RESPONSES;
#pragma unroll 4
            for (int line = 0; line < staged; line++)
                FIT_EACH (i, side)
                    FIT_EACH (j, side)
                        tile[i][j] = fma(lines[line][min(top + i, count - 1)],
                                         lines[line][min(left + j, count - 1)], tile[i][j]);
            __syncwarp();
        }
    }
    FIT_EACH (i, side)
        FIT_EACH (j, side)
            if (top + i < count && left + j <= top + i)
                sums[FIT_SUMS(top + i) + left + j] = tile[i][j];
}

THRONG_FUNCTION void fit_sum_chunk(const fit_subject *chunk, const fit_pass *pass, double *sums)
{
    __shared__ double lines[THRONG_TASK_BLOCK_THREADS / FIT_WARP][FIT_WARP][FIT_LINE];
    if (pass->need == FIT_NEEDS_SLOPES)
        fit_sum_products<FIT_PARAMETERS + 1>(chunk, pass, lines[threadIdx.x / FIT_WARP], sums);
    else
        fit_sum_products<1>(chunk, pass, lines[threadIdx.x / FIT_WARP], sums);
}
