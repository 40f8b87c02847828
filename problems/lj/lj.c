#include <math.h>
#include <stdlib.h>

#include <throng/plugin.h>
#include <throng/support/error.h>

THRONG_EMBED(lj_kernel_text, "problems/lj/lj_kernel.h");

enum { FEWEST_ATOMS = 2, MOST_ATOMS = 2048, PADDING = 16 };

/* The lowest known, from the Cambridge Cluster Database. The digits past its sixth decimal come
 * from relaxing those structures further. */
static const struct {
    int atoms;
    double energy;
} records[] = {{2, -1},
               {3, -3},
               {4, -6},
               {13, -44.326801419534},
               {19, -72.659782454392},
               {26, -108.315616231728},
               {38, -173.928426590629},
               {55, -279.248470463021},
               {75, -397.492330982876},
               {98, -543.665360770894},
               {147, -876.461207304314}};

/* 0 unless it is a number of atoms. */
static int dim_of(const char *variant)
{
    char *end = NULL;
    const long atoms = *variant >= '0' && *variant <= '9' ? strtol(variant, &end, 10) : 0;
    return atoms >= FEWEST_ATOMS && atoms <= MOST_ATOMS && !*end ? 3 * (int)atoms : 0;
}

static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    (void)family;
    if (*variant && dim_of(variant) == 0)
        return fail_input("lj takes 2 to 2,048 atoms, as in lj:38; not '%s'", variant);
    /* The box is half as wide again as the densest cluster, and then some. */
    const double reach = ceil(4 * (cbrt(dim / 3.0) + 0.5)) / 4;
    TRY(throng_problem_set_atoms(problem, 1));
    TRY(throng_problem_set_box(problem, -reach, reach));
    TRY(throng_problem_set_scratch(problem, 6 * (dim / 3 + PADDING)));
    TRY(throng_problem_set_entry(problem, &(throng_source){"lj_kernel.h", lj_kernel_text},
                                 "lj_energy"));
    for (size_t i = 0; i < sizeof records / sizeof *records; i++)
        if (3 * records[i].atoms == dim)
            host->set_optimum(problem, records[i].energy);
    return THRONG_OK;
}

static const throng_family lj = {
    .size = sizeof lj,
    .name = "lj",
    .help = "the energy of a Lennard-Jones cluster of N atoms, with its gradient",
    .kind = "real",
    .variants = "N",
    .default_dim = 3 * 13,
    .min_dim = 3 * FEWEST_ATOMS,
    .max_dim = 3 * MOST_ATOMS,
    .define = define,
    .dim_of = dim_of,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &lj);
}
