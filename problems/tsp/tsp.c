#include "tsplib.h"

THRONG_PLUGIN(host, context)
{
    const throng_family tsp = {
        .size = sizeof tsp,
        .name = "tsp",
        .help = "travelling salesman, from a TSPLIB file, coordinates or a matrix",
        .kind = "tour",
        .default_dim = 1,
        .min_dim = 1,
        .max_dim = MAX_CITIES,
        .endings = ".tsp|.atsp",
        .read = read_tsplib,
        .type = throng_tour_type(),
    };
    return host->add_family(context, &tsp);
}
