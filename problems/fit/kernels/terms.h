/* What the sum has of a measurement, and of a derived quantity. It follows the model's code. */

THRONG_FUNCTION fit_term fit_row_term(const fit_subject *subject, int response, int row,
                                      double value)
{
    const double measured = fit_measured(subject, response, row);
    const fit_term plain = {fit_weighted(subject, response, row, measured - value), 1};
    const double root = fit_weighted(subject, response, row, 1);
    if (FIT_LOSS == FIT_SQUARES)
        return plain;
    fit_term term =
        fit_term_of((fit_loss)FIT_LOSS, measured, value, root, subject->work->wants_information);
    term.residual = root > 0 ? term.residual : 0;
    term.steepness = root > 0 ? term.steepness : 0;
    return term;
}

FIT_ROUTINE double fit_derive(const fit_subject *subject, int quantity, const double *point,
                              double *slopes)
{
    (void)subject;
    double values[FIT_DERIVED + 1] = {0}, all_slopes[(FIT_DERIVED + 1) * FIT_PARAMETERS] = {0};
    fit_derived_and_slopes(point, values, all_slopes);
    FIT_EACH_PARAMETER (j)
        slopes[j] = all_slopes[quantity * FIT_PARAMETERS + j];
    return values[quantity];
}
