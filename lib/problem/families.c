/* Problems that a registered family makes from a name. */
#include <stdio.h>
#include <string.h>

#include <throng/support/error.h>

#include "../context.h"
#include "../options.h"
#include "../plugin.h"
#include "problem.h"

static throng_status check_family_dim(const throng_family *family, int dim)
{
    if (dim >= family->min_dim && dim <= family->max_dim)
        return THRONG_OK;
    if (family->min_dim == family->max_dim)
        return fail_input("%s has %d dimensions, not %d", family->name, family->min_dim, dim);
    return fail_input("%s takes %d to %d dimensions, not %d", family->name, family->min_dim,
                      family->max_dim, dim);
}

throng_status throng_problem_create_named(throng_context *context, const char *name, int dim,
                                          throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !name || !problem)
        return fail_null();
    const size_t length = strcspn(name, ":");
    char family_name[THRONG_NAME_LIMIT + 1];
    snprintf(family_name, sizeof family_name, "%.*s", (int)length, name);
    const registered *item = NULL;
    TRY(find_registered(context, THRONG_PROBLEMS, family_name, &item));

    const throng_family *family = &item->family;
    const throng_problem_type *type = family->type;
    if (!type)
        type = strcmp(family->kind, permutation_type.name) == 0 ? &permutation_type : &real_type;
    if (!item->entry.has_instances)
        return fail_input("%s has no instance of its own: give %s%s%s", family->name,
                          family->endings ? "a file (" : "the data of ",
                          family->endings ? family->endings : type->noun,
                          family->endings ? ")" : "");
    const char *variant = name + length + (name[length] == ':');
    const int named_dim = family->dim_of ? family->dim_of(variant) : 0;
    if (dim == 0)
        dim = named_dim                ? named_dim
              : family->default_dim_of ? family->default_dim_of(family, variant)
                                       : family->default_dim;
    if (named_dim && named_dim != dim)
        return fail_input("%s has %d dimensions, not %d", name, named_dim, dim);
    TRY(check_family_dim(family, dim));
    TRY(throng_problem_create(context, dim, problem));
    TRY(throng_problem_keep_if(throng_problem_set_type(*problem, type, NULL), problem));
    TRY(throng_problem_keep_if(family->define(&host_table, family, variant, dim, *problem),
                               problem));
    (*problem)->has_published_tolerance =
        count_equalities(*problem) > 0 && !isnan((*problem)->optimum);
    return THRONG_OK;
}
