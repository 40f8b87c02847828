/* A third party's methods, problems and back ends, sound and unsound. */
#include <unistd.h>

#include "harness.h"
#include "relay.h"
#include "solving.h"

static const throng_entry *entry_named(throng_category category, const char *name)
{
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(own_context(), category, i)); i++)
        if (strcmp(entry->name, name) == 0)
            break;
    return entry;
}

static void load_built(const char *name)
{
    assert_ok(throng_context_load_plugin(own_context(), build_path(name)));
}

START_TEST(a_method_a_problem_and_a_back_end_work_together)
{
    load_built("examples/de.so");
    load_built("tests/fixtures/third_party_plugin.so");
    ck_assert_str_eq(entry_named(THRONG_ALGORITHMS, "example-de")->options[0].name, "weight");
    ck_assert_str_eq(entry_named(THRONG_PROBLEMS, "valley")->variants, "shifted");
    char line[32];
    assert_ok(throng_context_describe(own_context(), "borrowed", 3, line, sizeof line));
    ck_assert_str_eq(line, "borrowed device 3");

    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_named(own_context(), "valley:shifted", 0, &problem));
    ck_assert_int_eq(throng_problem_dim(problem), 3);
    const throng_result *result =
        solved(solver_with(problem, "example-de", "backend=borrowed weight=0.7"));
    ck_assert_str_eq(result->backend, "borrowed");
    ck_assert_double_eq_tol(result->best_value, throng_problem_optimum(problem), 1e-9);
    ck_assert_double_eq_tol(result->best_point[2], 0.5, 1e-9);
    throng_problem_free(problem);
    ck_assert_str_ne(solved(solver_with(bowl_problem(1), NULL, ""))->algorithm, "example-de");
}
END_TEST

START_TEST(a_familys_limits_and_refusals_reach_the_caller)
{
    load_built("tests/fixtures/third_party_plugin.so");
    throng_problem *problem = NULL;
    assert_status(throng_problem_create_named(own_context(), "valley", 5, &problem),
                  THRONG_ERROR_INPUT, "2 to 4 dimensions, not 5");
    assert_status(throng_problem_create_named(own_context(), "valley:deep:er", 0, &problem),
                  THRONG_ERROR_INPUT, "no variant 'deep:er'");
    ck_assert_ptr_null(problem);
}
END_TEST

START_TEST(changing_a_registered_problem_forgets_its_optimum)
{
    load_built("tests/fixtures/third_party_plugin.so");
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_named(own_context(), "valley", 0, &problem));
    ck_assert_double_eq(throng_problem_optimum(problem), 7);
    assert_ok(_i == 0   ? throng_problem_set_box(problem, 1, 2)
              : _i == 1 ? throng_problem_set_maximize(problem, 1)
                        : throng_problem_set_function(problem, bowl_at_ones, 0));
    ck_assert_double_nan(throng_problem_optimum(problem));
    throng_problem_free(problem);
}
END_TEST

static double trough_with_slopes(const double *x, int dim, double *gradient, void *centre)
{
    (void)dim;
    gradient[0] = 2 * (x[0] - *(double *)centre);
    return gradient[0] * gradient[0] / 4;
}

static double trough(const double *x, int dim, void *centre)
{
    return trough_with_slopes(x, dim, &(double){0}, centre);
}

static throng_status define_trough(const throng_host *host, const throng_family *own,
                                   const char *variant, int dim, throng_problem *problem)
{
    (void)own, (void)variant, (void)dim;
    static double centre = 0.25;
    assert_ok(host->set_bounds(problem, &(double){-1}, &(double){1}));
    assert_ok(host->set_callback(problem, trough, &centre, 0));
    return host->set_gradient(problem, trough_with_slopes, &centre);
}

static throng_status add_trough(const throng_host *host, throng_context *context)
{
    return host->add_family(context, &(throng_family){sizeof(throng_family), "trough", "a parabola",
                                                      "real", .default_dim = 1, .min_dim = 1,
                                                      .max_dim = 1, .define = define_trough});
}

START_TEST(a_family_may_be_a_callback_with_a_gradient)
{
    assert_ok(load_as_plugin(add_trough));
    const throng_result *result =
        solved(solver_with(named_problem("trough", 0), NULL, "evals=500"));
    ck_assert_str_eq(result->algorithm, "hopping");
    ck_assert_double_eq_tol(result->best_point[0], 0.25, 1e-12);
}
END_TEST

START_TEST(files_that_are_no_plugins_are_refused)
{
    throng_context *context = own_context();
    assert_status(throng_context_load_plugin(context, "absent.so"), THRONG_ERROR_INPUT,
                  "'absent.so': No such file");
    assert_status(throng_context_load_plugin(context, "Makefile"), THRONG_ERROR_INPUT,
                  "cannot load the plugin 'Makefile'");
    assert_status(throng_context_load_plugin(context, build_path("lib/libthrong.so")),
                  THRONG_ERROR_INPUT, "does not define THRONG_PLUGIN");
    ck_assert_int_eq(chdir(build_path("examples")), 0);
    assert_ok(throng_context_load_plugin(context, "de.so"));
    assert_status(throng_context_load_plugin(context, "de.so"), THRONG_ERROR_INPUT,
                  "'example-de' is already registered");
}
END_TEST

/* ---- Descriptors with one defect ---- */

static int population = 5;

static int default_population(int dim)
{
    (void)dim;
    return population;
}

static throng_option option = {"rate", THRONG_OPTION_REAL, "0.5", 0, 1, NULL, "help"};

/* Proposes what it should not, for the core to mend. */
static throng_method method = {
    .size = sizeof method,
    .name = "wild",
    .help = "help",
    .kind = "real",
    .kernel =
        {"wild.h",
         "#include <throng/method.h>\n"
         "THRONG_FUNCTION void throng_start(const throng_search *s, int c, throng_real *x)\n"
         "{ x[0] = NAN, x[1] = INFINITY, x[2] = -1e9; }\n"
         "THRONG_FUNCTION void throng_propose(const throng_search *s, int c, throng_real *x)\n"
         "{ throng_start(s, c, x); }\n"
         "THRONG_FUNCTION void throng_accept(const throng_search *s, int c,\n"
         "                                   const throng_real *x, double cost) {}\n"
         "THRONG_FUNCTION bool throng_conclude(const throng_search *s, int c, double cost)\n"
         "{ return false; }\n"},
    .options = &option,
    .option_count = 1,
    .default_population = default_population,
};

static throng_status add_the_method(const throng_host *host, throng_context *context)
{
    return host->add_method(context, &method);
}

#define assert_refused_with(defect, part_of_message)                                               \
    do {                                                                                           \
        defect;                                                                                    \
        assert_status(load_as_plugin(add_the_method), THRONG_ERROR_INPUT, part_of_message);        \
        method = sound_method;                                                                     \
        option = sound_option;                                                                     \
    } while (0)

START_TEST(unsound_methods_are_refused)
{
    const throng_method sound_method = method;
    const throng_option sound_option = option;
    const throng_option twins[] = {option, option};
    assert_refused_with(method.size = 0, "its own size");
    assert_refused_with(method.size += 8, "newer throng");
    assert_refused_with(method.name = NULL, "a name takes");
    assert_refused_with(method.name = "a:b", "a name takes");
    assert_refused_with(method.help = NULL, "no help");
    assert_refused_with(method.kind = "imaginary", "kind");
    assert_refused_with(method.kernel.text = NULL, "lacks");
    assert_refused_with(method.default_population = NULL, "lacks");
    assert_refused_with(method.options = NULL, "lacks");
    assert_refused_with(method.state_count = 1, "lacks");
    assert_refused_with(method.option_count = 17, "16 options");
    assert_refused_with(method.option_count = -1, "16 options");
    assert_refused_with(method.state_count = -1, "16 state arrays");
    assert_refused_with((method.options = twins, method.option_count = 2), "'rate' twice");
    assert_refused_with(option.default_value = NULL, "option 1");
    assert_refused_with(option.default_value = "2", "rate must be from 0 to 1");
    assert_refused_with(option.type = THRONG_OPTION_CHOICE, "option 1");
    assert_refused_with(option.type = THRONG_OPTION_TEXT, "option 1");
    assert_refused_with(option.type = (throng_option_type)9, "option 1");
    assert_ok(load_as_plugin(add_the_method));
}
END_TEST

START_TEST(an_older_descriptor_and_wild_points_do_no_harm)
{
    method.size = offsetof(throng_method, state_names);
    method.state_count = 99; /* past its size, so never read */
    assert_ok(load_as_plugin(add_the_method));
    const throng_result *result = solved(solver_with(bowl_problem(3), "wild", "evals=20"));
    ck_assert_mem_eq(result->best_point, ((double[]){-5, 5, -5}), 3 * sizeof(double));
}
END_TEST

START_TEST(a_default_population_below_one_is_refused)
{
    assert_ok(load_as_plugin(add_the_method));
    population = 0;
    assert_status(throng_solver_step(solver_with(bowl_problem(3), "wild", "")), THRONG_ERROR_INPUT,
                  "population of at least 1");
}
END_TEST

START_TEST(a_mistake_in_a_kernel_names_its_file_and_line)
{
    method.kernel.text = "#include <throng/method.h>\nint wrong = undeclared;\n";
    assert_ok(load_as_plugin(add_the_method));
    assert_status(throng_solver_check(solver_with(bowl_problem(3), "wild", "")),
                  THRONG_ERROR_COMPILE, "wild.h:2:");
}
END_TEST

static throng_status add_unsound_others(const throng_host *host, throng_context *context)
{
    const throng_family family = {.size = sizeof family, .name = "f", .help = "", .kind = "real"};
    assert_status(host->add_family(context, &family), THRONG_ERROR_INPUT, "needs define");
    assert_status(host->add_family(context, NULL), THRONG_ERROR_INPUT, "descriptor");

    const throng_backend *cpu = NULL;
    assert_ok(host->find_backend(context, "cpu", &cpu));
    throng_backend backend = *cpu;
    backend.name = "Auto";
    assert_status(host->add_backend(context, &backend), THRONG_ERROR_INPUT, "cannot be named");
    backend.name = "b";
    backend.read = NULL;
    assert_status(host->add_backend(context, &backend), THRONG_ERROR_INPUT, "lacks an operation");
    return THRONG_OK;
}

START_TEST(unsound_families_and_back_ends_are_refused)
{
    assert_ok(load_as_plugin(add_unsound_others));
}
END_TEST

static throng_status add_and_then_fail(const throng_host *host, throng_context *context)
{
    assert_ok(add_the_method(host, context));
    return host->fail(THRONG_ERROR_UNAVAILABLE, "licence %d has expired", 7);
}

START_TEST(a_plugin_that_fails_leaves_nothing_behind)
{
    assert_status(load_as_plugin(add_and_then_fail), THRONG_ERROR_UNAVAILABLE,
                  "licence 7 has expired");
    ck_assert_ptr_null(entry_named(THRONG_ALGORITHMS, "wild"));
    assert_ok(load_as_plugin(add_the_method));
    ck_assert_ptr_nonnull(entry_named(THRONG_ALGORITHMS, "wild"));
}
END_TEST

/* As if this release had added them since the plugin was written. */
START_TEST(a_plugin_keeps_names_that_are_also_built_in)
{
    method.name = "pso";
    option.name = "stagnation";
    assert_status(load_as_plugin(add_and_then_fail), THRONG_ERROR_UNAVAILABLE, "licence");
    ck_assert_str_ne(entry_named(THRONG_ALGORITHMS, "pso")->help, method.help);
    assert_ok(load_as_plugin(add_the_method));
    ck_assert_str_eq(entry_named(THRONG_ALGORITHMS, "pso")->help, method.help);
    const throng_result *result =
        solved(solver_with(bowl_problem(3), "pso", "evals=20 stagnation=0.25"));
    ck_assert_mem_eq(result->best_point, ((double[]){-5, 5, -5}), 3 * sizeof(double));
    assert_status(load_as_plugin(add_the_method), THRONG_ERROR_INPUT, "already registered");
}
END_TEST

void add_tests(void)
{
    add_test(a_method_a_problem_and_a_back_end_work_together, 1);
    add_test(a_familys_limits_and_refusals_reach_the_caller, 1);
    add_test(changing_a_registered_problem_forgets_its_optimum, 3);
    add_test(a_family_may_be_a_callback_with_a_gradient, 1);
    add_test(files_that_are_no_plugins_are_refused, 1);
    add_test(unsound_methods_are_refused, 1);
    add_test(an_older_descriptor_and_wild_points_do_no_harm, 1);
    add_test(a_default_population_below_one_is_refused, 1);
    add_test(a_mistake_in_a_kernel_names_its_file_and_line, 1);
    add_test(unsound_families_and_back_ends_are_refused, 1);
    add_test(a_plugin_that_fails_leaves_nothing_behind, 1);
    add_test(a_plugin_keeps_names_that_are_also_built_in, 1);
}
