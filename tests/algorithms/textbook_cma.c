#include "textbook_cma.h"

#include <math.h>

#include "harness.h"

/* The diagonal form's rates are those of Akimoto and Hansen (2020), as pycma has them. */
static void set_rates(textbook_cma *cma)
{
    const double n = cma->n;
    const double mueff = cma->mueff;
    cma->cs = (mueff + 2) / (n + mueff + 3);
    cma->ds = 1 + 2 * fmax(0, sqrt((mueff - 1) / (n + 1)) - 1) + cma->cs;
    if (cma->diagonal) {
        cma->cc = (1 + 1 / n + mueff / n) / (sqrt(n) + 1 / n + 2 * mueff / n);
        cma->c1 = 1 / (n + 2 * sqrt(n) + mueff / n);
        cma->cmu = (0.25 + mueff + 1 / mueff - 2) / (n + 4 * sqrt(n) + mueff / 2);
    } else {
        cma->cc = (4 + mueff / n) / (n + 4 + 2 * mueff / n);
        cma->c1 = 2 / (pow(n + 1.3, 2) + mueff);
        cma->cmu = 2 * (0.25 + mueff + 1 / mueff - 2) / (pow(n + 2, 2) + mueff);
    }
    cma->cmu = fmin(cma->cmu, 0.99 - cma->c1);
}

textbook_cma *open_textbook_cma(int n, int lambda, double sigma, bool diagonal, bool active)
{
    textbook_cma *cma = lasting(1, sizeof *cma);
    cma->n = n;
    cma->lambda = lambda;
    cma->sigma = sigma;
    cma->diagonal = diagonal;
    double sums[2] = {0, 0};
    double squares[2] = {0, 0};
    for (int i = 0; i < lambda; i++) {
        cma->weights[i] = log((lambda + 1) / 2.0) - log(i + 1);
        sums[i >= lambda / 2] += fabs(cma->weights[i]);
        squares[i >= lambda / 2] += pow(cma->weights[i], 2);
    }
    cma->mueff = pow(sums[0], 2) / squares[0];
    set_rates(cma);
    const double alpha_mu = 1 + cma->c1 / cma->cmu;
    const double alpha_mueff = 1 + 2 * pow(sums[1], 2) / squares[1] / (cma->mueff + 2);
    const double alpha_posdef = (1 - cma->c1 - cma->cmu) / (n * cma->cmu);
    const double alpha = active ? fmin(alpha_mu, fmin(alpha_mueff, alpha_posdef)) : 0;
    for (int i = 0; i < lambda; i++)
        cma->weights[i] *= i < lambda / 2 ? 1 / sums[0] : alpha / sums[1];
    for (int d = 0; d < n; d++)
        cma->c[d][d] = cma->a[d][d] = 1;
    return cma;
}

static void factorise(textbook_cma *cma)
{
    for (int i = 0; i < cma->n; i++)
        for (int j = 0; j <= i; j++) {
            double rest = cma->c[i][j];
            for (int k = 0; k < j; k++)
                rest -= cma->a[i][k] * cma->a[j][k];
            cma->a[i][j] = i == j ? sqrt(rest) : rest / cma->a[j][j];
        }
}

/* Returns the variates' squared length. */
static double recover_variates(textbook_cma *cma, int k, const double *point)
{
    double squared = 0;
    for (int i = 0; i < cma->n; i++) {
        double rest = cma->y[k][i] = (point[i] - cma->mean[i]) / cma->sigma;
        for (int j = 0; j < i; j++)
            rest -= cma->a[i][j] * cma->z[k][j];
        cma->z[k][i] = rest / cma->a[i][i];
        squared += pow(cma->z[k][i], 2);
    }
    return squared;
}

static void adapt_covariance(textbook_cma *cma, const double *weights, bool is_steady)
{
    double keep = 1 - cma->c1 + (is_steady ? 0 : cma->c1 * cma->cc * (2 - cma->cc));
    for (int i = 0; i < cma->lambda; i++)
        keep -= cma->cmu * cma->weights[i];
    for (int i = 0; i < cma->n; i++)
        for (int j = cma->diagonal ? i : 0; j <= i; j++) {
            cma->c[i][j] = keep * cma->c[i][j] + cma->c1 * cma->pc[i] * cma->pc[j];
            for (int k = 0; k < cma->lambda; k++)
                cma->c[i][j] += cma->cmu * weights[k] * cma->y[k][i] * cma->y[k][j];
        }
    const int gap = cma->diagonal ? 1 : (int)fmax(1, 0.5 / cma->n / (cma->c1 + cma->cmu));
    if (cma->generation % gap == 0)
        factorise(cma);
}

void follow_generation(textbook_cma *cma, const double *points, const double *values)
{
    const double n = cma->n;
    double weights[TEXTBOOK_OFFSPRING] = {0};
    double yw[TEXTBOOK_DIM] = {0};
    double zw[TEXTBOOK_DIM] = {0};
    for (int k = 0; k < cma->lambda; k++) {
        int rank = 0;
        for (int other = 0; other < cma->lambda; other++)
            rank += values[other] < values[k];
        const double weight = cma->weights[rank];
        const double squared = recover_variates(cma, k, points + (size_t)k * cma->n);
        weights[k] = weight >= 0 || squared == 0 ? weight : weight * n / squared;
        for (int d = 0; d < cma->n; d++) {
            yw[d] += fmax(weight, 0) * cma->y[k][d];
            zw[d] += fmax(weight, 0) * cma->z[k][d];
        }
    }
    cma->generation++;
    double length = 0;
    for (int d = 0; d < cma->n; d++) {
        cma->mean[d] += cma->sigma * yw[d];
        cma->ps[d] =
            (1 - cma->cs) * cma->ps[d] + sqrt(cma->cs * (2 - cma->cs) * cma->mueff) * zw[d];
        length = hypot(length, cma->ps[d]);
    }
    const bool is_steady =
        length * length / (1 - pow(1 - cma->cs, 2 * cma->generation)) / n < 2 + 4 / (n + 1);
    for (int d = 0; d < cma->n; d++)
        cma->pc[d] = (1 - cma->cc) * cma->pc[d] +
                     is_steady * sqrt(cma->cc * (2 - cma->cc) * cma->mueff) * yw[d];
    const double expected = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    cma->sigma *= exp(fmin(1, cma->cs / cma->ds * (length / expected - 1)));
    adapt_covariance(cma, weights, is_steady);
}
