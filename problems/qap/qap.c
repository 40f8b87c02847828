#include <throng/plugin.h>

#include "qaplib.h"

THRONG_EMBED(qap_kernel_text, "problems/qap/qap_kernel.h");

/* The problem comes with its two matrices. */
static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    (void)family, (void)variant, (void)dim;
    return host->set_source(problem, &(throng_source){"qap_kernel.h", qap_kernel_text},
                            "assignment_cost");
}

static const throng_family qap = {
    .size = sizeof qap,
    .name = "qap",
    .help = "quadratic assignment, from a QAPLIB file or two matrices",
    .kind = "assignment",
    .default_dim = 1,
    .min_dim = 1,
    .max_dim = 4096,
    .define = define,
    .endings = ".dat|.qap",
    .read = read_qaplib,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &qap);
}
