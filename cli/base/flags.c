#include "flags.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "text.h"

const flag flags[FLAG_COUNT] = {
    [FLAG_EXPR] = {"expr", "FORMULA",
                   "in place of PROBLEM: a formula of x1, x2.. or of the variables' names, for "
                   "each objective",
                   .repeats = true},
    [FLAG_COMMAND] = {"command", "PROGRAM",
                      "in place of PROBLEM: a program, with any arguments, that reads a point from "
                      "the file named last, and prints its values and then any constraints"},
    [FLAG_VARIABLE] = {"variable", "NAME=LOW:HIGH[:integer][:log]",
                       "the next variable, in place of --lower and --upper", .repeats = true},
    [FLAG_INTEGER] =
        {"integer", "I,I..",
         "these variables are whole: names, numbers from 1, ranges such as 2-5, or all"},
    [FLAG_LOG] = {"log", "I,I..", "search these on a logarithmic scale"},
    [FLAG_CONSTRAINT] = {"constraint", "FORMULA", "such as 'x1+x2 <= 1' or 'x1*x2 = 4'",
                         .repeats = true},
    [FLAG_INEQUALITIES] = {"inequalities", "N",
                           "the .c file or the program also gives N values that must be at most 0"},
    [FLAG_EQUALITIES] = {"equalities", "N", "and then N that must be 0"},
    [FLAG_WORKERS] = {"workers", "N", .option = "workers"},
    [FLAG_TIMEOUT] = {"timeout", "SECONDS",
                      "limit of one evaluation: past it a program has failed, and any other "
                      "objective ends the command",
                      .option = "timeout"},
    [FLAG_RETRIES] = {"retries", "N", .option = "retries"},
    [FLAG_DIM] =
        {"dim", "N",
         "number of variables or items; by default the length of a list, or the problem's own"},
    [FLAG_LOWER] = {"lower", "V[,V..]", "lower bounds: one for all variables, or one each"},
    [FLAG_UPPER] = {"upper", "V[,V..]", "upper bounds, likewise; equal bounds fix a variable"},
    [FLAG_MAXIMIZE] = {"maximize", NULL, "seek the greatest value, of each objective"},
    [FLAG_OBJECTIVES] = {"objectives", "N|NAME[:max],..",
                         "how many values the .c file or the program gives; or a name for each, "
                         "with :max or :min for its direction"},
    [FLAG_FRONT_SIZE] = {"front-size", "N", .option = "front_size"},
    [FLAG_IDEAL] = {"ideal", "V,V..",
                    "the best value to expect of each objective. With --nadir it fixes the "
                    "hypervolume's scale, so that separate searches can be compared"},
    [FLAG_NADIR] = {"nadir", "V,V..", "the worst value of interest, likewise"},
    [FLAG_DATA] = {"data", "NAME=FILE", "a table of numbers that a .c file reads as data->NAME",
                   .repeats = true},
    [FLAG_SCRATCH] = {"scratch", "N", "give each evaluation N numbers to work in: data->scratch"},
    [FLAG_INCLUDE_FOLDER] = {"I", "DIR", "seek headers here", .repeats = true},
    [FLAG_DEFINE] = {"D", "NAME[=VALUE]", "define a macro in every .c file", .repeats = true},
    [FLAG_LIBRARY_FOLDER] = {"L", "DIR", "seek libraries here", .repeats = true},
    [FLAG_LIBRARY] = {"l", "NAME", "link with libNAME, on the CPU", .repeats = true},
    [FLAG_PERMUTATION] = {"permutation", NULL, "the .c file scores permutations of --dim items"},
    [FLAG_DISTANCES] = {"distances", "FILE",
                        "a square table of the distances between places; PROBLEM is one of the "
                        "flows between items"},
    [FLAG_PIN] = {"pin", "ITEM=PLACE", "keep an item at a place, by labels or numbers from 1",
                  .repeats = true},
    [FLAG_METRIC] = {"metric", "NAME",
                     "of a table: euclidean, manhattan, maximum, great-circle (km), one of "
                     "TSPLIB's such as EUC_2D, or matrix if it holds the distances themselves"},
    [FLAG_OPEN] = {"open", NULL, "the tour does not return"},
    [FLAG_FROM] = {"from", "CITY", "begin at this city, by name or by number from 1"},
    [FLAG_TO] = {"to", "CITY", "end at this city"},
    [FLAG_DEADLINES] = {"deadlines", "MODEL", "fixed, or proportional to the lateness"},
    [FLAG_DUE] = {"due", "T[,T..]", "the deadline: one for all customers, or one each"},
    [FLAG_PROBABILITY] = {"probability", "P[,P..]",
                          "that a customer is present: one for all, or one each"},
    [FLAG_PENALTY] = {"penalty", "H[,H..]", "for a late arrival, or for each unit of lateness"},
    [FLAG_SCENARIOS] = {"scenarios", "N", "that the search goes by; 1,024 by default"},
    [FLAG_WINDOW] = {"window", "END", "latest (the default) or earliest, as the deadline"},
    [FLAG_ATOMS] = {"atoms", NULL, "the variables are x, y and z of each atom of a cluster"},
    [FLAG_MODES] = {"modes", NULL,
                    "find the Hessian's eigenvalues: is the point a true minimum, and which "
                    "directions are flat?"},
    [FLAG_GRADIENT] = {"gradient", NULL,
                       "check the objective's gradient against finite differences"},
    [FLAG_AT] = {"at", "V,V..",
                 "the point, where with --dim one value may stand for all; the place of each "
                 "item, from 1; or the cities in order"},
    [FLAG_SOLUTION] = {"solution", "FILE",
                       "read the point from a file: one row, one column, the solution.csv of a "
                       "result folder, a table of items and places, or a .sln, .tour or .xyz file"},
    [FLAG_COLUMNS] = {"columns", "NAME,NAME..",
                      "the points' coordinates, by name or by number from 1"},
    [FLAG_STANDARDIZE] =
        {"standardize", NULL,
         "give every column the same variance; by default only if their units seem to differ"},
    [FLAG_KEEP_UNITS] = {"keep-units", NULL, "never do that"},
    [FLAG_LIKE] = {"like", "DIR", "label each row as the nearest one of an earlier result is"},
    [FLAG_MEMBERSHIP] = {"membership", NULL, "also say how strongly each row belongs, from 0 to 1"},
    [FLAG_FITNESS] = {"fitness", "NAME",
                      "auto (the default, which chooses one of the next two), density, mixture, "
                      "sse (as k-means), dunn or dbcv"},
    [FLAG_CLUSTERS] = {"clusters", "N", "exactly this many; by default the search decides"},
    [FLAG_MIN_CLUSTERS] = {"min-clusters", "N", "at least this many"},
    [FLAG_MAX_CLUSTERS] = {"max-clusters", "N", "at most this many"},
    [FLAG_NOISE] = {"noise", NULL,
                    "give the label 0 to points that are far sparser than their cluster"},
    [FLAG_MODEL] = {"model", "EQUATIONS|FILE",
                    "equations between ';', a file of them, or a .c file", .repeats = true},
    [FLAG_PARAM] = {"param", "NAME=LOW:HIGH[:log]",
                    "a parameter and its range; NAME=VALUE fixes it", .repeats = true},
    [FLAG_COLUMN] = {"column", "NAME=COLUMN",
                     "a name for the column with this header, or this number from 1",
                     .repeats = true},
    [FLAG_WEIGHTS] = {"weights", "[COLUMN=]FORMULA",
                      "multiplies each squared residual, or those of one measured column: such as "
                      "w, 1/sigma^2 or 1/fitted^2",
                      .repeats = true},
    [FLAG_DERIVE] = {"derive", "NAME=FORMULA",
                     "report a formula of the parameters too, with its standard error",
                     .repeats = true},
    [FLAG_INTERVALS] = {"intervals", "profile|bootstrap",
                        "give each parameter and derived quantity a 95% confidence interval",
                        "intervals"},
    [FLAG_LOSS] = {"loss", "NAME",
                   "squares (the default); soft-l1, huber or cauchy against outliers; or poisson "
                   "for counts",
                   "loss"},
    [FLAG_BY] = {"by", "COLUMN", "fit the rows of each label in this column separately"},
    [FLAG_SHARE] = {"share", "NAME,NAME..", "make these parameters common to all groups",
                    .repeats = true},
    [FLAG_INTEGRATOR] = {"integrator", "NAME",
                         "of rate equations: auto (the default), cash-karp or rkc", "integrator"},
    [FLAG_GROUPS] = {"groups", "LABEL,LABEL..", "these groups of a fit; by default the first 12"},
    [FLAG_PROBLEMS] =
        {"problems", "NAME,NAME..",
         "only these problems: names, patterns such as 'tai*', or BBOB's numbers such as 1-5,15"},
    [FLAG_INSTANCES] = {"instances", "N-N,N..", "of bbob; 1-15 by default"},
    [FLAG_EVALS_PER_DIM] =
        {"evals-per-dim", "N",
         "evaluations per run and variable; 1e4 for a built-in suite without another limit"},
    [FLAG_KIND] = {"kind", "NAME",
                   "convergence, front, or targets: the share of a suite's targets reached"},
    [FLAG_AGAINST] = {"against", "NAME", "evaluations (the default) or seconds"},
    [FLAG_TERMINAL] = {"terminal", NULL, "draw in characters on standard output"},
    [FLAG_ALGORITHM] = {"algorithm", "NAME", "one of the algorithms below"},
    [FLAG_POPULATION] = {"population", "N", .option = "population"},
    [FLAG_SET] = {"set", "OPTION=VALUE", "set one of the options below", .repeats = true},
    [FLAG_START] = {"start", "V,V..",
                    "evaluate this point first, so the result is never worse; for a permutation, "
                    "the place of each item, from 1; for a tour, the cities in order"},
    [FLAG_STARTS] = {"starts", "FILE", "the same for each row of a table: a first population"},
    [FLAG_SEED] = {"seed", "N", .option = "seed"},
    [FLAG_RUNS] = {"runs", "N", .option = "runs"},
    [FLAG_FIRST_RUN] = {"first-run", "K",
                        "number of the first run; without --runs, replays run K of a batch",
                        "first_run"},
    [FLAG_EVALS] = {"evals", "N", .option = "evals"},
    [FLAG_TIME] = {"time", "SECONDS", .option = "time"},
    [FLAG_TARGET] = {"target", "VALUE", .option = "target"},
    [FLAG_STAGNATION] = {"stagnation", "N", .option = "stagnation"},
    [FLAG_BACKEND] = {"backend", "NAME", "cpu, cuda, or auto: the GPU for large searches only",
                      "backend"},
    [FLAG_PRECISION] = {"precision", "f64|f32", "double or single precision", "precision"},
    [FLAG_THREADS] = {"threads", "N", .option = "threads"},
    [FLAG_DEVICE] = {"device", "N", .option = "device"},
    [FLAG_SPREAD] = {"spread", "runs|islands|evaluations", .option = "spread"},
    [FLAG_MIGRATION] = {"migration", "N", .option = "migration"},
    [FLAG_PLUGIN] = {"plugin", "FILE.so", "load more algorithms, problems or back ends",
                     .repeats = true},
    [FLAG_OUT] = {"out", "DIR", "save settings, trace and solution in a new or empty folder"},
    [FLAG_CHECKPOINT] =
        {"checkpoint", "SECONDS|none",
         "how often to save the search in DIR, for 'throng resume'; by default every minute"},
    [FLAG_OUTPUT] = {"output", "FILE", "the file to write, as described above"},
    [FLAG_JSON] = {"json", NULL, "print one JSON document"},
    [FLAG_CHECK] = {"check", NULL,
                    "check the settings and compile, but do not search; needs no GPU"},
    [FLAG_HELP] = {"help", NULL, "print this help"},
};

/* ---- Parsing ---- */

static void append(throng_list *list, const char *word)
{
    list->items = grow(list->items, list->count, sizeof word);
    list->items[list->count++] = word;
}

const char *dashes_of(const flag *shown)
{
    return shown->name[1] ? "--" : "-";
}

/* The flag of more than a letter that `text` names, up to any '='. */
static flag_id named_by(const char *text)
{
    for (int id = END_OF_FLAGS + 1; id < FLAG_COUNT; id++) {
        const size_t length = strlen(flags[id].name);
        if (length > 1 && strcspn(text, "=") == length &&
            strncmp(text, flags[id].name, length) == 0)
            return (flag_id)id;
    }
    return END_OF_FLAGS;
}

/* getopt_long also takes abbreviations, which would stop working whenever a flag is added. */
static flag_id spelled_in_full(const char *word)
{
    if (strncmp(word, "--", 2) == 0)
        return named_by(word + 2);
    return strcmp(word, "-h") == 0 ? FLAG_HELP : END_OF_FLAGS;
}

/* -lower lacks a dash, and is no library. */
static flag_id spelled_by_letter(const char *word)
{
    for (int id = END_OF_FLAGS + 1; id < FLAG_COUNT && named_by(word + 1) == END_OF_FLAGS; id++)
        if (!flags[id].name[1] && word[1] == flags[id].name[0])
            return (flag_id)id;
    return END_OF_FLAGS;
}

static void take_operand(arguments *parsed, const char *word)
{
    append(&parsed->operands, word);
    append(&parsed->compiler_words, word);
}

/* `code` and `value` are what getopt_long made of `word`. */
static exit_status take_flag(arguments *parsed, const bool accepted[FLAG_COUNT], const char *word,
                             int code, const char *value)
{
    const char *subcommand = parsed->all.items[0];
    const flag_id by_letter = spelled_by_letter(word);
    const flag_id id = by_letter != END_OF_FLAGS ? by_letter : spelled_in_full(word);
    if (!accepted[id])
        return refuse("%s has no flag %.*s; see 'throng %s --help'", subcommand,
                      (int)strcspn(word, "="), word, subcommand);
    const flag *found = &flags[id];
    if (code == '?')
        return refuse("--%s takes no value", found->name);
    if (found->value && (!value || !*value || spelled_in_full(value) != END_OF_FLAGS))
        return refuse("%s%s needs a value: %s%s %s", dashes_of(found), found->name,
                      dashes_of(found), found->name, found->value);
    if (given(parsed, id) && !found->repeats)
        return refuse("--%s is given twice", found->name);
    append(&parsed->values[id], found->value ? value : "");
    if (by_letter != END_OF_FLAGS)
        append(&parsed->compiler_words, word);
    if (by_letter != END_OF_FLAGS && !word[2])
        append(&parsed->compiler_words, value);
    return DONE;
}

exit_status parse_arguments(int argc, char **argv, const bool accepted[FLAG_COUNT],
                            arguments *parsed)
{
    *parsed = (arguments){.all = {(const char **)argv, argc}};
    struct option known[FLAG_COUNT] = {0};
    for (int id = END_OF_FLAGS + 1; id < FLAG_COUNT; id++)
        known[id - 1] = (struct option){
            .name = flags[id].name, .has_arg = flags[id].value ? required_argument : no_argument};

    optind = 1;           /* a resumed command is the second to be parsed */
    enum { OPERAND = 1 }; /* the leading '-' hands operands over in their turn */
    for (int word = optind, code;
         (code = getopt_long(argc, argv, "-:hI:D:L:l:", known, NULL)) != -1; word = optind) {
        if (code == OPERAND)
            take_operand(parsed, optarg);
        else
            TRY(take_flag(parsed, accepted, argv[word], code, optarg));
    }
    for (int word = optind; word < argc; word++) /* after "--" */
        take_operand(parsed, argv[word]);
    return DONE;
}

/* ---- Values ---- */

const char *given(const arguments *args, flag_id id)
{
    return args->values[id].count ? args->values[id].items[0] : NULL;
}

bool is_subcommand(const arguments *args, const char *name)
{
    return strcmp(args->all.items[0], name) == 0;
}

void replace_flag(arguments *args, flag_id id, const char *value)
{
    args->values[id].count = 0;
    if (value)
        append(&args->values[id], value);
}

exit_status given_count(const arguments *args, flag_id id, int minimum, int *count)
{
    const char *text = given(args, id);
    double number = 0;
    if (!text)
        return DONE;
    if (!throng_parse_number(text, &number) || number != floor(number) || number < minimum)
        return refuse("--%s must be a whole number, at least %d, not '%s'", flags[id].name, minimum,
                      text);
    if (number > INT_MAX)
        return refuse("--%s %s is too large", flags[id].name, text);
    *count = (int)number;
    return DONE;
}

exit_status given_numbers(const arguments *args, flag_id id, number_list *list)
{
    *list = (number_list){0};
    const char *text = given(args, id);
    if (!text)
        return DONE;
    const throng_status status = throng_parse_numbers(
        flags[id].name, text, id == FLAG_LOWER || id == FLAG_UPPER, &list->values, &list->count);
    keep(list->values);
    return from_library(status);
}

exit_status given_counts(const arguments *args, flag_id id, int most, count_list *list)
{
    *list = (count_list){0};
    if (!given(args, id))
        return DONE;
    bool *listed = allocate((size_t)most + 1, sizeof *listed);
    for (char *rest = copy_text(given(args, id)); rest;) {
        const char *item = strsep(&rest, ",");
        int first = 0;
        int last = 0;
        if (!parse_range(item, most, &first, &last))
            return refuse("--%s takes whole numbers from 1 to %d, or ranges such as 2-5, not '%s'",
                          flags[id].name, most, item);
        memset(listed + first, true, (size_t)(last - first) + 1);
    }
    for (int number = 1; number <= most; number++)
        if (listed[number]) {
            list->values = grow(list->values, list->count, sizeof number);
            list->values[list->count++] = number;
        }
    return DONE;
}

exit_status given_choice(const arguments *args, flag_id id, const char *const *choices, int *choice)
{
    const char *text = given(args, id);
    for (*choice = 0; text && choices[*choice]; ++*choice)
        if (strcasecmp(text, choices[*choice]) == 0)
            return DONE;
    return text ? refuse("--%s takes %s; not '%s'", flags[id].name, flags[id].help, text) : DONE;
}

exit_status split_assignment(flag_id id, const char *assignment, char **name, const char **value)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment || !equals[1])
        return refuse("--%s takes %s, not '%s'", flags[id].name, flags[id].value, assignment);
    *name = format_text("%.*s", (int)(equals - assignment), assignment);
    *value = equals + 1;
    return DONE;
}
