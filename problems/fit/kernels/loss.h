/* A loss turns each residual into the root of its term in the sum, so that any fit is one of least
 * squares. The robust ones have the scale 1: the host puts the real one into the weights. */
#ifndef THRONG_FIT_KERNELS_LOSS_H
#define THRONG_FIT_KERNELS_LOSS_H

/* Of a term rho(r^2). */
typedef struct fit_bend {
    double share;     /* of r^2 that it is */
    double pull;      /* rho', which is the weight that r keeps */
    double curvature; /* half of its second derivative by r */
} fit_bend;

THRONG_FUNCTION fit_bend fit_robust_bend(fit_loss loss, double residual)
{
    const double size = fabs(residual), more = 1 + size * size;
    fit_bend bend = {1, 1, 1};
    if (loss == FIT_SOFT_L1) {
        bend.pull = 1 / sqrt(more);
        bend.share = 2 * bend.pull / (1 + bend.pull);
        bend.curvature = bend.pull / more;
    } else if (loss == FIT_HUBER) {
        bend.pull = 1 / throng_greatest(size, 1);
        bend.share = (2 - bend.pull) * bend.pull;
        bend.curvature = size <= 1;
    } else {
        const double above_one = throng_greatest(more, 1 + 0x1p-52);
        bend.pull = 1 / more;
        bend.share = log(above_one) / (above_one - 1);
        bend.curvature = (2 * bend.pull - 1) * bend.pull;
    }
    return bend;
}

/* The deviance of a count above 0, over the square of its residual. */
THRONG_FUNCTION double fit_poisson_share(double count, double mean)
{
    const double ratio = mean / count, u = ratio - 1;
    const double near = 1 - u * (2 / 3.0 - u * (0.5 - u * (0.4 - u / 3)));
    const double far = 2 * (u - log(ratio)) / (u * u);
    return (fabs(u) < 1e-3 ? near : far) / count;
}

typedef struct fit_term {
    double residual;
    double steepness; /* a factor for the weighted slopes */
} fit_term;

/* A count of 0 has the root of twice its mean. Just above a mean of 0 that goes on as its tangent,
 * which holds the mean there, where a descent would stall at a wall without values. Such a mean is
 * like a parameter on a bound, and gives no information. */
THRONG_FUNCTION fit_term fit_poisson_term(double count, double mean, bool wants_information)
{
    const double least = 1e-6, held = sqrt(2 * throng_greatest(least, mean));
    const double root = sqrt(fit_poisson_share(count, mean));
    const double information = count > 0 || mean > 100 * least ? 1 / sqrt(mean) : 0;
    const fit_term term = {count > 0 ? (count - mean) * root
                                     : -(throng_greatest(least, mean) + mean) / held,
                           wants_information ? information : 1 / (count > 0 ? mean * root : held)};
    return term;
}

/* `root` is that of the weight. A term is NaN where a count's mean is not positive, or where a
 * square overflows. */
THRONG_FUNCTION fit_term fit_term_of(fit_loss loss, double measured, double value, double root,
                                     bool wants_information)
{
    const double residual = root * (measured - value);
    fit_term term = {residual, 1};
    if (loss == FIT_POISSON) {
        term = fit_poisson_term(root * root * measured, root * root * value, wants_information);
        term.steepness *= root;
    } else if (loss != FIT_SQUARES) {
        const fit_bend bend = fit_robust_bend(loss, residual);
        const double kept = sqrt(bend.share);
        term.residual = kept > 0 ? residual * kept : NAN;
        term.steepness = wants_information ? 1 : bend.pull / kept;
    }
    return term;
}

#endif
