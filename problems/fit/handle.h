#ifndef THRONG_FIT_HANDLE_H
#define THRONG_FIT_HANDLE_H

#include "rounds.h"

struct throng_fit {
    throng_context *context;
    fit_request request;
    fit_watch watch;

    /* These follow from the request, and go when it changes. */
    fit_model *model; /* or NULL */
    throng_fit_outline outline;
    const char **names; /* behind the outline */
    fit_results results;
    bool has_results;
};

#endif
