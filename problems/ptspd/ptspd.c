#include <throng/plugin.h>

THRONG_EMBED(ptspd_kernel_text, "problems/ptspd/ptspd_kernel.h");

/* The problem comes with its customers and scenarios. */
static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    (void)family, (void)variant, (void)dim;
    return host->set_source(problem, &(throng_source){"ptspd_kernel.h", ptspd_kernel_text},
                            "sampled_cost");
}

static const throng_family ptspd = {
    .size = sizeof ptspd,
    .name = "ptspd",
    .help = "a tour whose customers may be absent and have deadlines",
    .kind = "deadlines",
    .default_dim = 1,
    .min_dim = 1,
    .max_dim = 1024,
    .define = define,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &ptspd);
}
