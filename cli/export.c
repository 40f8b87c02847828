/* Writes BBOB results as COCO's logger would, in its data format bbob-new2. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "folders/result_folder.h"
#include "folders/result_reader.h"
#include "subcommand.h"
#include "suites/comparison.h"

#define DATA_FILE "data_f%d/bbobexp_f%d_DIM%d.%s"

enum { FUNCTIONS = 24, MAX_NAME_LENGTH = 100 };

typedef struct exported_set {
    const run_set *set;
    int function;
    const char *name; /* of the algorithm */
} exported_set;

/* 0 for another problem. */
static int function_of(const saved_search *search)
{
    const char prefix[] = "bbob:f";
    return strncmp(search->group, prefix, strlen(prefix)) == 0
               ? throng_parse_position(search->group + strlen(prefix), FUNCTIONS) + 1
               : 0;
}

static int instance_of(const saved_search *search)
{
    const char *last = strrchr(search->problem, 'i');
    return last ? throng_parse_position(last + 1, INT_MAX) + 1 : 0;
}

static void write_step(FILE *stream, const saved_search *search, double evaluations, double value)
{
    fprintf(stream, "%.0f 0 %+.16e %+.9e %+.9e\n", evaluations, absolute_error(search, value),
            value, value);
}

/* A trace has the first hit of every target, as a .dat file must, and is thinned by evaluations, as
 * a .tdat file is. So it serves as both. */
static void write_traces(FILE *stream, const void *subject)
{
    const run_set *set = ((const exported_set *)subject)->set;
    for (int i = 0; i < set->run_count; i++) {
        const saved_run *run = set->runs[i];
        const saved_search *search = run->of;
        fprintf(stream,
                "%% f evaluations | g evaluations | best noise-free fitness - Fopt (%.12e) + sum "
                "g_i+ | measured fitness | best measured fitness or single-digit g-values | x1 | "
                "x2...\n",
                search->optimum);
        double written = 0;
        for (const trace_step *step = run->trace; step < run->trace + run->trace_length; step++)
            write_step(stream, search, written = step->evaluations, step->best_value);
        if (written < run->evaluations)
            write_step(stream, search, run->evaluations, run->best_value);
    }
}

static void write_index(FILE *stream, const void *subject)
{
    const exported_set *own = subject;
    const run_set *set = own->set;
    fprintf(stream,
            "suite = 'bbob', funcId = %d, DIM = %d, Precision = 1.000e-08, algId = '%s', "
            "coco_version = '', logger = 'bbob', data_format = 'bbob-new2'\n"
            "%% exported by throng %s\n" DATA_FILE,
            own->function, set->search->dim, own->name, throng_version(), own->function,
            own->function, set->search->dim, "dat");
    for (int i = 0; i < set->run_count; i++) {
        const saved_run *run = set->runs[i];
        fprintf(stream, ", %d:%.0f|%.1e", instance_of(run->of), run->evaluations,
                absolute_error(run->of, run->best_value));
    }
    fputc('\n', stream);
}

static exit_status export_set(const char *folder, const exported_set *own)
{
    const int function = own->function;
    const int dim = own->set->search->dim;
    TRY(make_folder(format_text("%s/data_f%d", folder, function)));
    TRY(write_in(folder, format_text(DATA_FILE, function, function, dim, "dat"), write_traces,
                 own));
    TRY(write_in(folder, format_text(DATA_FILE, function, function, dim, "tdat"), write_traces,
                 own));
    return write_in(folder, format_text("bbobexp_f%d_DIM%d.info", function, dim), write_index, own);
}

/* It names a folder, and cocopp puts it into LaTeX and HTML as it is. */
static char *plain_name(const char *output, const char *label)
{
    char *name = format_text("%.*s", MAX_NAME_LENGTH, label);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && (at == name || !strchr("-.", *at)))
            *at = '_';
    while (exists_in(output, name))
        name = format_text("%s_", name);
    return name;
}

static exit_status export_algorithm(const comparison *compared, int label, const char *output)
{
    char *name = plain_name(output, compared->labels[label]);
    char *folder = path_in(output, name);
    TRY(make_folder(folder));
    for (const run_set *set = compared->sets; set < compared->sets + compared->set_count; set++)
        if (set->label == label)
            TRY(export_set(folder, &(exported_set){set, function_of(set->search), name}));
    puts(folder);
    return DONE;
}

static exit_status export_all(const comparison *compared, const char *output)
{
    for (const run_set *set = compared->sets; set < compared->sets + compared->set_count; set++)
        if (!function_of(set->search))
            return refuse("COCO's format is for the suite bbob, and %s has %s", set->folder->path,
                          set->search->group);
    result_folder claimed;
    exit_status status = claim_result_folder(output, &claimed);
    for (int label = 0; label < compared->label_count && status == DONE; label++)
        status = export_algorithm(compared, label, output);
    release_result_folder(&claimed);
    return status;
}

static exit_status run(throng_context *context, const arguments *args)
{
    (void)context;
    folder_list folders;
    TRY(read_suite_folders(&args->operands, &folders));
    const comparison compared = compare_folders(&folders);
    TRY(check_comparison(&folders, &compared));
    const char *output = given(args, FLAG_OUT);
    if (!output && is_unfinished(folders.items))
        return refuse("an export in there would pass for the whole suite later: give --out DIR");
    return export_all(&compared, output ? output : path_in(args->operands.items[0], "coco"));
}

const subcommand export_subcommand = {
    .name = "export",
    .operands = "DIR..",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "write saved BBOB results in COCO's format",
    .description = "Writes the results of 'throng bench bbob' in the format of COCO, for cocopp:\n"
                   "a folder per algorithm, whose names it prints.",
    .groups = {{"Flags", {FLAG_OUT}}},
    .wordings = {[FLAG_OUT] = {"DIR", "a new or empty folder; by default coco in the first DIR"}},
    .examples = "  throng export runs && python3 -m cocopp runs/coco/*",
    .run = run,
};
