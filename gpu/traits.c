#include "traits.h"

source_traits traits_of(const throng_job *job)
{
    const throng_prepared_source *source = job->source;
    if (!source)
        return (source_traits){0};
    return (source_traits){
        .long_form = source->long_form,
        .type_generic = source->type_generic,
        .shares_loops =
            source->uses_team && !job->objective->has_swap_delta, /* a delta has one thread */
        .allocates = source->allocates,
    };
}
