/* What the sum has of a measurement, and of a derived quantity. It follows the model's code. */

THRONG_FUNCTION fit_term fit_row_term(const fit_subject *subject, int response, int row,
                                      double value)
{
    const double measured = fit_measured(subject, response, row);
    return fit_term_of((fit_loss)FIT_LOSS, measured, value,
                       fit_weighted(subject, response, row, measured - value),
                       subject->work->wants_information);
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
