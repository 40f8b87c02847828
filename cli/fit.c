#include <math.h>

#include <throng/support/clock.h>

#include "base/interrupt.h"
#include "base/progress.h"
#include "base/ranks.h"
#include "fits/fit_folder.h"
#include "fits/fit_report.h"
#include "folders/result_folder.h"
#include "folders/result_format.h"
#include "help.h"
#include "searches/resumable.h"

/* Most groups need about the same rounds, so their share says little of the time that is left. */
static int draw_progress(int searched, int total, void *last_drawn)
{
    if (throng_seconds() - *(double *)last_drawn >= seconds_between_updates) {
        draw_progress_bar((double)searched / total, searched, total, "fits", NAN);
        *(double *)last_drawn = throng_seconds();
    }
    return 0;
}

static exit_status explain_failure(const fit_input *fit)
{
    complain("%s", throng_last_error());
    const throng_fit_state state = throng_fit_group_result(fit->handle, 0)->state;
    const int left_out = throng_fit_result(fit->handle)->incomplete_rows;
    if (left_out > 0)
        complain("rows left out for an empty input or weight: %d", left_out);
    return state == THRONG_FIT_INVALID_DATA || state == THRONG_FIT_TOO_FEW_POINTS ? BAD_INPUT
                                                                                  : FAILED;
}

/* Saves before it prints, since a closed pipe would end the process; and prints whether or not it
 * could save. */
static exit_status deliver(const arguments *args, const fit_input *fit)
{
    const char *output = given(args, FLAG_OUTPUT);
    const char *folder = given(args, FLAG_OUT);
    const exit_status written = output ? write_file(output, write_parameter_table, fit) : DONE;
    const exit_status saved = folder ? save_fit_folder(folder, args, fit) : DONE;
    if (given(args, FLAG_JSON))
        print_fit_json(fit);
    else
        print_fit(fit, !output || written != DONE);
    fflush(stdout);
    return saved != DONE ? saved : written;
}

static exit_status fit_and_report(const arguments *args, const fit_input *fit)
{
    double last_drawn = throng_seconds();
    if (can_show_progress())
        throng_fit_set_progress(fit->handle, draw_progress, &last_drawn);
    const throng_status status = throng_fit_run(fit->handle);
    draw_progress_line("");
    if (status != THRONG_OK && status != THRONG_ERROR_NO_VALID_POINT)
        return from_library(status);
    const char *warnings = throng_fit_result(fit->handle)->warnings;
    if (warnings)
        complain("the compiler warned:\n%s", warnings);
    return status == THRONG_OK ? deliver(args, fit) : explain_failure(fit);
}

static exit_status set_checkpoint(const arguments *args, const fit_input *fit)
{
    double interval = 0;
    TRY(plan_checkpoints(args, given(args, FLAG_OUT), &interval));
    char *path =
        interval == NO_CHECKPOINTS ? NULL : path_in(given(args, FLAG_OUT), CHECKPOINT_FILE);
    return from_library(throng_fit_set_checkpoint(fit->handle, path, fmax(interval, 0)));
}

/* A fit that has ended cannot be taken further, and a new one that left nothing is begun anew. */
static void settle_checkpoint(const arguments *args, const char *folder, exit_status status)
{
    const bool has_left_any =
        exists_in(folder, CHECKPOINT_FILE) || exists_in(folder, MANIFEST_FILE);
    if ((status == DONE && !was_interrupted()) || (!args->resumed_by && !has_left_any)) {
        remove_in(folder, COMMAND_FILE);
        remove_in(folder, CHECKPOINT_FILE);
    } else if (was_interrupted() && exists_in(folder, COMMAND_FILE)) {
        complain("'throng resume %s' continues this fit", folder);
    }
}

static exit_status carry_out(const arguments *args, const fit_input *fit)
{
    if (given(args, FLAG_CHECK))
        return from_library(throng_fit_check(fit->handle));
    const char *path = given(args, FLAG_OUT);
    result_folder folder = {0};
    stop_fit_on_signal(fit->handle);
    exit_status status = open_result_folder(path, args->resumed_by, &folder);
    if (status == DONE) {
        status = set_checkpoint(args, fit);
        if (status == DONE)
            status = fit_and_report(args, fit);
        if (path)
            settle_checkpoint(args, path, status);
    }
    stop_fit_on_signal(NULL);
    release_result_folder(&folder);
    return unless_interrupted(status);
}

static exit_status run(throng_context *context, const arguments *args)
{
    mention_idle_ranks("a fit");
    if (given(args, FLAG_OUTPUT))
        TRY(check_rows_output(args));
    fit_input fit;
    TRY(read_fit_input(context, args, &fit));
    return carry_out(args, &fit);
}

static void print_options(throng_context *context, const arguments *args)
{
    (void)context, (void)args;
    puts("\nOptions for --set:");
    const throng_option *option = NULL;
    for (int i = 0; (option = throng_fit_option(i)); i++)
        print_option(2, option);
}

const subcommand fit_subcommand = {
    .name = "fit",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "fit a formula or rate equations to a table, without a starting guess",
    .description =
        "Finds the parameters with the least sum of squared residuals within their ranges,\n"
        "and their uncertainty. The model names the columns of a CSV or TSV file:\n\n"
        "  log(y) = a - b*x      what is measured, and what should give it\n"
        "  c' = -k*c             a rate, by the column t; or dc/dhours = -k*c\n"
        "  c(0) = c0             a state's initial value; a column named c measures it\n"
        "  c += dose/V           an event, in each row that has a dose\n"
        "  k = k0*exp(-E/T)      a name for other equations to use\n\n"
        "An empty cell is a missing measurement. Without --evals or --time, a group's\n"
        "search ends once new starts have long found nothing better.",
    .groups = {{"Model", {FLAG_MODEL, FLAG_PARAM, FLAG_DERIVE, FLAG_INTEGRATOR}},
               {"Data", {FLAG_COLUMN, FLAG_WEIGHTS, FLAG_LOSS, FLAG_BY, FLAG_SHARE}},
               {"Search",
                {FLAG_START, FLAG_POPULATION, FLAG_SEED, FLAG_EVALS, FLAG_TIME, FLAG_TARGET,
                 FLAG_SET}},
               {"Hardware", {FLAG_BACKEND, FLAG_THREADS, FLAG_DEVICE, FLAG_PLUGIN}},
               {"Output",
                {FLAG_INTERVALS, FLAG_OUTPUT, FLAG_JSON, FLAG_OUT, FLAG_CHECKPOINT, FLAG_CHECK}}},
    .wordings = {[FLAG_START] = {"V,V..", "a guess to descend from too, in the order of --param"},
                 [FLAG_POPULATION] = {"N", "descents in each round of a group's search"},
                 [FLAG_EVALS] = {"N", "search on, for at most N passes over each group's rows"},
                 [FLAG_TIME] = {"SECONDS", "search on, and end the whole fit after this long"},
                 [FLAG_TARGET] = {"VALUE", "end a group's search at this sum of squares"},
                 [FLAG_OUTPUT] = {"FILE",
                                  "write a CSV row for each group, in place of listing them"},
                 [FLAG_OUT] = {"DIR", "save parameters, residuals and curves in a new or empty "
                                      "folder, for 'throng plot'"}},
    .print_more_help = print_options,
    .examples =
        "  throng fit data.csv --model 'y = b1*(1-exp(-b2*x))' --param b1=0:1000 --param b2=0:5\n"
        "  throng fit wells.csv --model 'v = top*s/(km+s)' --param top=0:100 \\\n"
        "      --param km=1e-3:1e3:log --by well --output fits.csv\n"
        "  throng fit drugs.csv --model 'y = top/(1 + ec50/dose)' --param top=0:200 \\\n"
        "      --param ec50=1e-3:1e3:log --by drug --share top --loss huber\n"
        "  throng fit batch.csv --model \"a' = -k*a^2; a(0) = a0\" --param k=0:10 \\\n"
        "      --param a0=0:2 --out batch && throng plot batch",
    .run = run,
};
