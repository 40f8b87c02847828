#include "options.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "memory.h"

#define INTEGER THRONG_OPTION_INTEGER
#define REAL THRONG_OPTION_REAL
#define CHOICE THRONG_OPTION_CHOICE

const throng_option common_options[COMMON_OPTION_COUNT] = {
    [OPTION_EVALS] =
        {"evals", INTEGER, NULL, 1, 1e18, NULL,
         "evaluations per run; without this or a time limit, the method's choice: for "
         "real variables usually 10,000 each, at most 1e6 but at least 100 generations"},
    [OPTION_TIME] = {"time", REAL, NULL, 1e-9, 1e9, NULL, "time limit of the search, in seconds"},
    [OPTION_TARGET] = {"target", REAL, NULL, -DBL_MAX, DBL_MAX, NULL,
                       "end a run at a value this good"},
    [OPTION_TARGET_ERROR] = {"target_error", REAL, NULL, 0, DBL_MAX, NULL,
                             "end a run this close to a built-in problem's optimum"},
    [OPTION_STAGNATION] = {"stagnation", INTEGER, NULL, 1, 1e18, NULL,
                           "end a run after this many evaluations without a new best"},
    [OPTION_CONFIRM] = {"confirm", CHOICE, NULL, 0, 0, "off|on",
                        "end a run once restarts keep confirming its best point; by default on, "
                        "where there is no other limit and the method counts them"},
    [OPTION_SEED] = {"seed", INTEGER, "0", 0, 0x1p63, NULL, "selects the random numbers"},
    [OPTION_POPULATION] = {"population", INTEGER, NULL, 1, 1e8, NULL,
                           "candidates per generation; by default the method's choice"},
    [OPTION_LOCAL] =
        {"local", CHOICE, NULL, 0, 0, "none|pattern|lbfgs",
         "a local search that improves every candidate; by default the method's own, if any"},
    [OPTION_LOCAL_EVALS] = {"local_evals", INTEGER, NULL, 2, 1e6, NULL,
                            "evaluations of each local search; by default 4 per variable, at most "
                            "1,024, and 20 more for lbfgs"},
    [OPTION_RUNS] = {"runs", INTEGER, "1", 1, 1e6, NULL, "independent runs, side by side"},
    [OPTION_FIRST_RUN] = {"first_run", INTEGER, "0", 0, 4e9, NULL,
                          "number of the first run; with runs=1, replays that run of a batch"},
    [OPTION_PRECISION] = {"precision", CHOICE, "f64", 0, 0, "f64|f32", "of points and state"},
    [OPTION_BACKEND] = {"backend", THRONG_OPTION_TEXT, "auto", 0, 0, NULL,
                        "auto, cpu, cuda or a plugin's"},
    [OPTION_THREADS] = {"threads", INTEGER, NULL, 1, 1024, NULL,
                        "most CPU threads to use; by default OpenMP's number"},
    [OPTION_DEVICE] = {"device", INTEGER, "0", 0, 1023, NULL,
                       "which GPU; under MPI, by default each rank's own"},
    [OPTION_SCHEDULE] = {"schedule", CHOICE, "auto", 0, 0, "auto|resident|streaming|split",
                         "how generations are launched; the CPU has only auto and split"},
    [OPTION_MEMORY] = {"memory", CHOICE, "auto", 0, 0, "auto|texture|global",
                       "how the GPU reads what a generation gathers; the results are the same"},
    [OPTION_SIMD] = {"simd", CHOICE, "auto", 0, 0, "auto|portable|avx2|avx512",
                     "the CPU's instruction set"},
    [OPTION_TRACE] = {"trace", CHOICE, "off", 0, 0, "off|on", "record each run's improvements"},
    [OPTION_EQUALITY_TOLERANCE] =
        {"equality_tolerance", REAL, NULL, 0, DBL_MAX, NULL,
         "how far from 0 an equality may be; by default a small share of its own scale"},
    [OPTION_FRONT_SIZE] =
        {"front_size", INTEGER, NULL, 1, 1e6, NULL,
         "with several objectives, the most points of the result; by default 100"},
    [OPTION_WORKERS] = {"workers", INTEGER, NULL, 1, 256, NULL,
                        "how many copies of an external program run at once; by default 1"},
    [OPTION_TIMEOUT] = {"timeout", REAL, NULL, 1e-3, 1e9, NULL,
                        "end one run of the program after this many seconds, as a failure"},
    [OPTION_RETRIES] = {"retries", INTEGER, NULL, 0, 100, NULL,
                        "how often to try a failed evaluation of the program again; by default 0"},
    [OPTION_SPREAD] = {"spread", CHOICE, NULL, 0, 0, "runs|islands|evaluations",
                       "what MPI ranks divide; by default a program's evaluations, or else several "
                       "runs, or else one run's search as islands"},
    [OPTION_MIGRATION] = {"migration", INTEGER, NULL, 1, 1e9, NULL,
                          "generations between the trades of islands; by default 200. Setting it "
                          "makes islands the default spread"},
};

static throng_setting common_defaults[COMMON_OPTION_COUNT];

static void parse_defaults(void)
{
    for (int i = 0; i < COMMON_OPTION_COUNT; i++)
        throng_parse_option(&common_options[i], common_options[i].default_value,
                            &common_defaults[i]);
}

void set_common_defaults(throng_setting *settings)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, parse_defaults);
    memcpy(settings, common_defaults, sizeof common_defaults);
}

const throng_option *throng_solver_option(int index)
{
    return index >= 0 && index < COMMON_OPTION_COUNT ? &common_options[index] : NULL;
}

int throng_find_option(const throng_option *options, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (throng_same_name(options[i].name, name))
            return i;
    return -1;
}

const throng_option *throng_common_option(const char *name)
{
    return throng_solver_option(throng_find_option(common_options, COMMON_OPTION_COUNT, name));
}

throng_setting integer_option(int64_t integer)
{
    throng_setting value = {.present = true, .number = (double)integer, .integer = integer};
    snprintf(value.text, sizeof value.text, "%" PRId64, integer);
    return value;
}

/* Digits first, since a double cannot hold every seed; then forms such as 1e6. */
static bool parse_whole_number(const char *text, int64_t *integer)
{
    char *end = NULL;
    errno = 0;
    *integer = strtoll(text, &end, 10);
    if (end != text && throng_is_blank(end))
        return errno == 0;
    double number = 0;
    if (!throng_parse_number(text, &number) || number != floor(number) || fabs(number) >= 0x1p63)
        return false;
    *integer = (int64_t)number;
    return true;
}

static throng_status parse_integer(const throng_option *option, const char *text,
                                   throng_setting *value)
{
    int64_t integer = 0;
    if (!parse_whole_number(text, &integer) || (double)integer < option->minimum ||
        (double)integer > option->maximum)
        return fail(THRONG_ERROR_INPUT,
                    "%s must be a whole number from %.0f to %" PRId64 ", not '%s'", option->name,
                    option->minimum,
                    option->maximum < 0x1p63 ? (int64_t)option->maximum : INT64_MAX, text);
    *value = integer_option(integer);
    return THRONG_OK;
}

static throng_status parse_real(const throng_option *option, const char *text,
                                throng_setting *value)
{
    double number = 0;
    if (!throng_parse_number(text, &number) || !isfinite(number))
        return fail(THRONG_ERROR_INPUT, "%s must be a finite number, not '%s'", option->name, text);
    if (number < option->minimum || number > option->maximum)
        return fail(THRONG_ERROR_INPUT, "%s must be from %g to %g, not '%s'", option->name,
                    option->minimum, option->maximum, text);
    *value = (throng_setting){.present = true, .number = number};
    snprintf(value->text, sizeof value->text, "%s", throng_spell(number).text);
    return THRONG_OK;
}

static throng_status parse_choice(const throng_option *option, const char *text,
                                  throng_setting *value)
{
    const char *choice = option->choices;
    for (int position = 0; *choice; position++) {
        const size_t length = strcspn(choice, "|");
        throng_setting offered = {.present = true, .number = position, .integer = position};
        copy_text(offered.text, length < sizeof offered.text ? length + 1 : sizeof offered.text,
                  choice);
        if (throng_same_name(offered.text, text)) {
            *value = offered;
            return THRONG_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return fail(THRONG_ERROR_INPUT, "%s must be one of %s, not '%s'", option->name, option->choices,
                text);
}

static throng_status parse_text(const throng_option *option, const char *text,
                                throng_setting *value)
{
    if (strlen(text) >= sizeof value->text)
        return fail(THRONG_ERROR_INPUT, "%s takes at most %d characters", option->name,
                    THRONG_NAME_LIMIT - 1);
    *value = (throng_setting){.present = true};
    snprintf(value->text, sizeof value->text, "%s", text);
    return THRONG_OK;
}

throng_status throng_parse_option(const throng_option *option, const char *text,
                                  throng_setting *value)
{
    if (!text) {
        *value = (throng_setting){.present = false};
        return THRONG_OK;
    }
    switch (option->type) {
    case THRONG_OPTION_INTEGER:
        return parse_integer(option, text, value);
    case THRONG_OPTION_REAL:
        return parse_real(option, text, value);
    case THRONG_OPTION_CHOICE:
        return parse_choice(option, text, value);
    default:
        return parse_text(option, text, value);
    }
}

throng_status throng_each_option(const char *list, throng_option_taker *take, void *subject)
{
    char *copy = strdup(list ? list : "");
    if (!copy)
        return fail_memory();
    throng_status status = THRONG_OK;
    for (char *rest = copy; rest && status == THRONG_OK;) {
        char *value = strsep(&rest, " \t\r\n,");
        const char *name = strsep(&value, "=");
        if (value)
            status = take(subject, name, value);
        else if (*name)
            status = fail(THRONG_ERROR_INPUT, "options are written NAME=VALUE, not '%s'", name);
    }
    free(copy);
    return status;
}
