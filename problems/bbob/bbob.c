/* Registers the BBOB functions as one family, whose variants are such as f15:i1. */
#include <ctype.h>
#include <stdlib.h>

#include <throng/plugin.h>
#include <throng/support/error.h>

#include "instance.h"

THRONG_EMBED(bbob_kernel_text, "problems/bbob/bbob_kernel.h");

enum { MAX_DIM = 1000000, MAX_ROTATED_DIM = 1024 };

/* Reads the letter and a number from 1 to `most`, and moves past them. Gives 0 for anything else.
 */
static int take_number(const char **text, char letter, int most)
{
    if (tolower((unsigned char)**text) != letter || !isdigit((unsigned char)(*text)[1]))
        return 0;
    char *end = NULL;
    const long number = strtol(*text + 1, &end, 10);
    *text = end;
    return number <= most ? (int)number : 0;
}

static throng_status set_instance(const throng_host *host, const bbob_instance *made,
                                  throng_problem *problem)
{
    static const char *const names[BBOB_ARRAYS] = {"shift",  "weights", "first",
                                                   "second", "peaks",   "offset"};
    TRY(throng_problem_set_box(problem, -5, 5));
    for (int i = 0; i < BBOB_ARRAYS; i++)
        TRY(host->add_data(problem, names[i], made->arrays[i].values, made->arrays[i].rows,
                           made->arrays[i].columns));
    TRY(host->set_scratch(problem, made->scratch));
    TRY(host->set_source(problem, &(throng_source){"bbob_kernel.h", bbob_kernel_text},
                         made->entry));
    host->set_optimum(problem, made->optimum);
    return THRONG_OK;
}

static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    (void)family;
    const char *rest = variant;
    const int function = take_number(&rest, 'f', BBOB_FUNCTIONS);
    int instance = 1;
    if (*rest == ':') {
        rest++;
        instance = take_number(&rest, 'i', BBOB_INSTANCES);
    }
    if (!function || !instance || *rest)
        return fail_input("bbob takes a function from 1 to %d and an instance from 1 to %d, as in "
                          "bbob:f15:i1, not 'bbob:%s'",
                          BBOB_FUNCTIONS, BBOB_INSTANCES, variant);
    if (bbob_is_rotated(function) && dim > MAX_ROTATED_DIM)
        return fail_input("bbob:f%d is rotated, and takes at most %d dimensions, not %d", function,
                          MAX_ROTATED_DIM, dim);
    bbob_instance made;
    const throng_status status = bbob_make_instance(function, instance, dim, &made)
                                     ? set_instance(host, &made, problem)
                                     : fail_memory();
    bbob_release(&made);
    return status;
}

static const throng_family bbob = {
    .size = sizeof bbob,
    .name = "bbob",
    .help = "the 24 noiseless functions of COCO, by number and instance",
    .kind = "real",
    .variants = "f1..24:i1..100000",
    .default_dim = 10,
    .min_dim = 2,
    .max_dim = MAX_DIM,
    .define = define,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &bbob);
}
