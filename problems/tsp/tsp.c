#include <throng/plugin.h>

#include "tsplib.h"

THRONG_EMBED(tsp_kernel_text, "problems/tsp/tsp_kernel.h");

/* The problem comes with its cities. */
static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    (void)family, (void)variant, (void)dim;
    return host->set_source(problem, &(throng_source){"tsp_kernel.h", tsp_kernel_text},
                            "tour_length");
}

static const throng_family tsp = {
    .size = sizeof tsp,
    .name = "tsp",
    .help = "travelling salesman, from a TSPLIB file, coordinates or a matrix",
    .kind = "tour",
    .default_dim = 1,
    .min_dim = 1,
    .max_dim = TSPLIB_MOST_CITIES,
    .define = define,
    .endings = ".tsp|.atsp",
    .read = read_tsplib,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &tsp);
}
