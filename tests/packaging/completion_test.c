/* What the Tab key offers at the end of a line. */
#include "harness.h"
#include "shell.h"

/* Calls the function as readline does, in a folder with my.c, 'my data.csv' and runs/. */
static const char press_tab[] =
    "source \"$1/share/bash-completion/completions/throng\"\n"
    "PATH=$1/bin:$PATH COMP_LINE=\"throng $2\" COMP_POINT=${#COMP_LINE}\n"
    "mkdir -p \"$0.d/runs\" && cd \"$0.d\" && touch my.c 'my data.csv'\n"
    "[[ $2 == *\\\"* ]] && word=${2##*\\\"} || word=${COMP_LINE##*[ =:]}\n"
    "_throng throng \"$word\"\n"
    "printf '%s\\n' \"${COMPREPLY[@]}\" | LC_ALL=C sort | paste -sd ' ' | tr -d '\\n'\n";

static const char *offered(const char *line)
{
    return shell_output(
        text("bash '%s' '%s' '%s'", write_scratch("tab", press_tab), build_path(""), line));
}

static const struct {
    const char *line, *offered;
} lines[] = {
    {"s", "solve summary"},
    {"--v", "--version"},
    {"solve --al", "--algorithm"},
    {"info ", "--device --help --json --plugin"},
    {"list ", "algorithms problems suites"},
    {"solve r", "rastrigin rosenbrock runs"},
    {"solve --json my", "my data.csv my.c"},
    {"solve my\\ ", "my data.csv"},
    {"solve \"my d", "my data.csv"},
    {"solve qa", ""},
    {"eval ackley:", "rotated shifted"},
    {"bench cl", "classic classic:rotated classic:shifted"},
    {"bench classic:s", "shifted"},
    {"resume ", "runs"},
    {"solve --algorithm ps", "pso pso-ps"},
    {"solve --algorithm=cm", "cmaes"},
    {"cluster --algorithm ", "ga"},
    {"bench --algorithm pso,ac", "pso,aco pso,aco-ps"},
    {"bench --algorithm de,pso:topology=r", "random ring"},
    {"solve --set ine", "inertia="},
    {"solve --algorithm pso --set ine", "inertia="},
    {"solve --algorithm cmaes --set ine", ""},
    {"solve --algorithm cmaes --set sim", "simd="},
    {"fit --set errors=", "absolute scaled"},
    {"solve --precision ", "f32 f64"},
    {"solve --backend c", "cpu cuda"},
    {"solve --data weights=my.", "my.c"},
    {"solve --out ", "runs"},
    {"solve my.c -I ", "runs"},
    {"fit --model my.", "my.c"},
    {"solve --dim ", ""},
    {"nonsense --", ""},
};

START_TEST(a_line_is_completed)
{
    ck_assert_str_eq(offered(lines[_i].line), lines[_i].offered);
}
END_TEST

START_TEST(throng_mpi_is_completed_by_the_same_function)
{
    ck_assert_str_eq(
        shell_output(text("cd '%s' && bash -c 'source share/bash-completion/completions/throng; "
                          "complete -p throng-mpi; COMP_LINE=\"bin/throng-mpi be\" COMP_POINT=17; "
                          "_throng bin/throng-mpi be; echo $COMPREPLY'",
                          build_path(""))),
        "complete -F _throng throng-mpi\nbench\n");
}
END_TEST

static const struct {
    const char *subcommand, *flag;
} choices_in_prose[] = {{"plot", "--against"},    {"solve", "--backend"},  {"solve", "--deadlines"},
                        {"cluster", "--fitness"}, {"fit", "--integrator"}, {"plot", "--kind"},
                        {"solve", "--metric"},    {"solve", "--window"}};

START_TEST(the_help_of_a_flag_has_each_choice_that_is_offered)
{
    const char *subcommand = choices_in_prose[_i].subcommand, *flag = choices_in_prose[_i].flag;
    const char *help = shell_output(text("'%s' %s --help | awk '!/^   / { on = $1 == \"%s\" } on'",
                                         build_path("bin/throng"), subcommand, flag));
    char *rest = (char *)offered(text("%s %s ", subcommand, flag));
    ck_assert_str_ne(rest, "");
    while (rest) {
        const char *choice = strsep(&rest, " ");
        assert_contains(help, choice);
    }
}
END_TEST

void add_tests(void)
{
    add_unsanitized_test(a_line_is_completed, COUNT_OF(lines));
    add_unsanitized_test(throng_mpi_is_completed_by_the_same_function, 1);
    add_unsanitized_test(the_help_of_a_flag_has_each_choice_that_is_offered,
                         COUNT_OF(choices_in_prose));
}
