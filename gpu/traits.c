#include "traits.h"

source_traits traits_of(const throng_job *job)
{
    const throng_objective *objective = job->objective;
    bool (*mentions)(const char *, const char *) = job->toolchain->mentions;
    if (objective->form != THRONG_FORM_SOURCE)
        return (source_traits){0};
    const char *text = objective->source.text;
    const bool long_form = mentions(text, "throng/objective.h");
    return (source_traits){
        .long_form = long_form,
        .type_generic = long_form || mentions(text, "tgmath.h"),
        .shares_loops = (mentions(text, "THRONG_TEAM_") || mentions(text, "detail/scenarios.h")) &&
                        !objective->has_swap_delta, /* a delta has one thread */
        .allocates = mentions(text, "malloc") || mentions(text, "calloc"),
    };
}
