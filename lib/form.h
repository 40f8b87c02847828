/* What the core knows of each form that an objective can take. It asks these descriptors, and never
 * tells the forms apart itself. evaluators/forms.c lists them. */
#ifndef THRONG_LIB_FORM_H
#define THRONG_LIB_FORM_H

#include <throng/backend.h>

struct evaluator;
struct evaluator_settings;

/* Whether an objective gives constraints beside its value. */
typedef enum form_constraints {
    GIVES_NO_CONSTRAINTS,
    MAY_GIVE_CONSTRAINTS,
    MUST_GIVE_CONSTRAINTS,
    REVEALS_CONSTRAINTS /* its first replies may show some that nobody declared */
} form_constraints;

typedef struct objective_form {
    throng_status (*open)(const struct evaluator_settings *settings, struct evaluator **opened);
    const struct scorer_type *scorer; /* for this process's threads; NULL if they cannot call it */

    form_constraints constraints;
    bool is_callers;   /* there is no objective: the caller asks and tells */
    bool is_compiled;  /* C source, which any back end fuses with the method, scales and formulas */
    bool needs_device; /* its points never reach the host */
    bool is_external;  /* it runs in processes of its own, as the problem's words say */
    bool takes_gradient_callback;
    bool gives_one_value, gives_several_values; /* neither, if it can do either */
} objective_form;

const objective_form *form_of(const throng_objective *objective);

/* Whether it is no family's and no formula, so that nothing is known of how it behaves. */
static inline bool is_users_code(const throng_objective *objective)
{
    return objective->project || !form_of(objective)->is_compiled;
}

#endif
