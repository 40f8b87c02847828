/* Follows a model's C source, whose macros are still in force. */
#ifdef __CUDACC_RTC__
} // namespace source
} // namespace throng_math
#endif

#if FIT_CALLS_SOURCE
THRONG_FUNCTION double fit_source_model(const double *fit_x, const double *fit_p)
{
    return FIT_IN_SOURCE model(fit_x, fit_p);
}
#endif

#if FIT_HAS_SOURCE_RATES
THRONG_FUNCTION void fit_source_rates(double fit_t, const double *fit_y, const double *fit_p,
                                      double *fit_dydt)
{
    FIT_IN_SOURCE rates(fit_t, fit_y, fit_p, fit_dydt);
}
#endif
