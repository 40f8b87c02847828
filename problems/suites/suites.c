#include <throng/suites.h>

#include <math.h>
#include <string.h>

#include <throng/support/options.h>
#include <throng/support/text.h>

/* clang-format off */
#define LIST(...) (const char *const[]){__VA_ARGS__, NULL}
#define CLASSIC(v) LIST(                                                                           \
    "sphere" v, "schwefel-2.22" v, "schwefel-1.2" v, "schwefel-2.21" v, "rosenbrock" v, "step" v,  \
    "quartic" v, "schwefel-2.26" v, "rastrigin" v, "ackley" v, "griewank" v, "penalized-1" v,      \
    "penalized-2" v, "foxholes" v, "kowalik" v, "six-hump-camel" v, "branin" v,                    \
    "goldstein-price" v, "hartmann-3" v, "hartmann-6" v, "shekel-5" v, "shekel-7" v, "shekel-10" v)

static const throng_suite suites[] = {
    {"bbob", "the 24 noiseless functions of COCO, with its instances",
     LIST("bbob:f1", "bbob:f2", "bbob:f3", "bbob:f4", "bbob:f5", "bbob:f6", "bbob:f7", "bbob:f8",
          "bbob:f9", "bbob:f10", "bbob:f11", "bbob:f12", "bbob:f13", "bbob:f14", "bbob:f15",
          "bbob:f16", "bbob:f17", "bbob:f18", "bbob:f19", "bbob:f20", "bbob:f21", "bbob:f22",
          "bbob:f23", "bbob:f24"), 15, 1},
    {"constrained", "seven problems of CEC 2006, and three of engineering design",
     LIST("g01", "g04", "g06", "g07", "g08", "g09", "g11", "welded-beam", "spring",
          "pressure-vessel"), 0, 15},
    {"lj", "Lennard-Jones clusters, from the easy to the hard",
     LIST("lj:13", "lj:19", "lj:26", "lj:38", "lj:55", "lj:75", "lj:98", "lj:147"), 0, 15},
    {"zdt", "five problems of two objectives, by Zitzler, Deb and Thiele",
     LIST("zdt1", "zdt2", "zdt3", "zdt4", "zdt6"), 0, 15},
    {"dtlz", "seven of three objectives, by Deb, Thiele, Laumanns and Zitzler",
     LIST("dtlz1", "dtlz2", "dtlz3", "dtlz4", "dtlz5", "dtlz6", "dtlz7"), 0, 15},
    {"wfg", "nine of three objectives, by the Walking Fish Group",
     LIST("wfg1", "wfg2", "wfg3", "wfg4", "wfg5", "wfg6", "wfg7", "wfg8", "wfg9"), 0, 15},
    {"classic", "the 23 functions of Yao, Liu and Lin", CLASSIC(""), 0, 15},
    {"classic:shifted", "the same, with the minimum away from the centre", CLASSIC(":shifted"), 0, 15},
    {"classic:rotated", "the same, shifted and rotated", CLASSIC(":rotated"), 0, 15},
};
/* clang-format on */

const throng_suite *throng_suite_at(int index)
{
    return index >= 0 && index < (int)(sizeof suites / sizeof *suites) ? &suites[index] : NULL;
}

int throng_suite_dim(throng_context *context, const char *problem, int *is_fixed)
{
    throng_problem *created = NULL;
    if (throng_problem_create_named(context, problem, 0, &created) != THRONG_OK)
        return 0;
    const int dim = throng_problem_dim(created);
    throng_problem_free(created);
    char name[THRONG_NAME_LIMIT];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(problem, ":"), problem);
    const throng_entry *family = NULL;
    for (int i = 0; is_fixed && (family = throng_context_entry(context, THRONG_PROBLEMS, i)); i++)
        if (throng_same_name(family->name, name)) /* the variant N is a size */
            *is_fixed =
                family->min_dim == family->max_dim || throng_is_among("N", family->variants);
    return dim;
}

int throng_suite_targets(int are_shares, double last, double targets[THRONG_MAX_TARGETS])
{
    const int each = THRONG_TARGETS_PER_DECADE;
    int count = 0;
    for (int step = (are_shares ? 0 : 2) * each; step >= (are_shares ? -4 : -8) * each; step--) {
        targets[count] = pow(10, (double)step / each);
        count += targets[count] > last * (1 + 1e-9);
    }
    targets[count] = last;
    return count + 1;
}
