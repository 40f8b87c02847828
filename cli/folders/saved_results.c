#include "saved_results.h"

#include <math.h>
#include <string.h>

#include <throng/support/text.h>

static exit_status take_targets(saved_folder *folder, const char *name, bool *are_relative)
{
    const json_t *suite = json_object_get(folder->manifest, "suite");
    const json_t *targets = json_object_get(suite, "targets");
    *are_relative = json_is_true(json_object_get(suite, "relative_targets"));
    folder->target_count = (int)json_array_size(targets);
    folder->targets = allocate((size_t)folder->target_count, sizeof *folder->targets);
    for (int i = 0; i < folder->target_count; i++) {
        if (!json_is_number(json_array_get(targets, (size_t)i)))
            return refuse("%s: target %d is not a number", name, i + 1);
        folder->targets[i] = json_number_value(json_array_get(targets, (size_t)i));
    }
    return DONE;
}

static exit_status take_objectives(const json_t *entry, const char *name, saved_search *search)
{
    search->objectives = json_object_get(entry, "objectives");
    search->objective_count = (int)json_array_size(search->objectives);
    search->knee = json_object_get(entry, "knee");
    search->ideal = json_object_get(entry, "ideal");
    search->nadir = json_object_get(entry, "nadir");
    bool is_whole = !search->objectives || search->objective_count > 1;
    for (int m = 0; m < search->objective_count; m++)
        is_whole &= text_at(json_array_get(search->objectives, (size_t)m), "name") &&
                    (!search->knee || json_is_number(json_array_get(search->knee, (size_t)m)));
    return is_whole
               ? DONE
               : refuse("%s: the objectives or the knee of %s are damaged", name, search->problem);
}

exit_status take_manifest(saved_folder *folder, const char *name)
{
    bool is_relative = false;
    TRY(take_targets(folder, name, &is_relative));
    json_t *entries = json_object_get(folder->manifest, "searches");
    folder->search_count = (int)json_array_size(entries);
    if (folder->search_count == 0)
        return refuse("%s lists no searches", name);
    folder->searches = allocate((size_t)folder->search_count, sizeof *folder->searches);
    for (int i = 0; i < folder->search_count; i++) {
        saved_search *search = &folder->searches[i];
        json_t *entry = json_array_get(entries, (size_t)i);
        int maximize = 0;
        json_t *optimum = NULL;
        const char *kind = "real"; /* older folders have no other, and do not say so */
        json_error_t error;
        if (json_unpack_ex(entry, &error, 0,
                           "{s:s, s:i, s:b, s:o, s:s, s:o, s?s, s?s, s?s, s?{s:s}}", "problem",
                           &search->problem, "dim", &search->dim, "maximize", &maximize, "optimum",
                           &optimum, "algorithm", &search->algorithm, "options", &search->options,
                           "kind", &kind, "group", &search->group, "label", &search->label,
                           "clustering", "fitness", &search->fitness) != 0)
            return refuse("%s, search %d: %s", name, i + 1, error.text);
        search->group = search->group ? search->group : search->problem;
        search->maximize = maximize;
        const char *space = text_at(entry, "space");
        search->is_permutation =
            throng_is_among(space ? space : kind, "permutation|assignment|tour|deadlines");
        search->is_route = strcmp(kind, "tour") == 0 || strcmp(kind, "deadlines") == 0;
        search->is_constrained = json_object_get(entry, "constraint_count");
        search->optimum = json_is_number(optimum) ? json_number_value(optimum) : NAN;
        search->is_relative = is_relative;
        TRY(take_objectives(entry, name, search));
    }
    for (int i = 0; i < folder->run_count; i++)
        folder->runs[i].of = &folder->searches[folder->runs[i].search];
    return DONE;
}

saved_run copy_run(const throng_result *result)
{
    trace_step *trace = allocate((size_t)result->trace_length, sizeof *trace);
    for (int i = 0; i < result->trace_length; i++)
        trace[i] = (trace_step){(double)result->trace_evaluations[i], result->trace_values[i],
                                result->trace_seconds[i]};
    const size_t numbers = (size_t)result->front_size * (size_t)result->objective_count;
    const saved_front front = {result->front_size, result->objective_count,
                               allocate(numbers, sizeof(double))};
    if (numbers > 0)
        memcpy(front.values, result->front_values, numbers * sizeof(double));
    return (saved_run){.number = (double)result->run,
                       .evaluations = (double)result->evaluations,
                       .invalid_evaluations = (double)result->invalid_evaluations,
                       .best_value = result->feasible ? result->best_value : NAN,
                       .violation = result->violation,
                       .seconds = result->seconds,
                       .stop = result->stop,
                       .trace = trace,
                       .trace_length = result->trace_length,
                       .front = front,
                       .igd_plus = result->igd_plus};
}

const double *front_row(const saved_front *front, int row)
{
    return front->values + (size_t)row * (size_t)front->objective_count;
}

throng_stop stop_named(const char *name)
{
    for (throng_stop stop = 0; strcmp(throng_stop_name(stop), "unknown") != 0; stop++)
        if (strcmp(throng_stop_name(stop), name) == 0)
            return stop;
    return THRONG_STOP_NONE;
}

double absolute_error(const saved_search *search, double value)
{
    if (isnan(value))
        return INFINITY;
    return fmax(search->maximize ? search->optimum - value : value - search->optimum, 0);
}

static double unit_of_error(const saved_search *search)
{
    return search->is_relative && search->optimum != 0 ? fabs(search->optimum) : 1;
}

double scaled_error(const saved_search *search, double value)
{
    return absolute_error(search, value) / unit_of_error(search);
}

double scaled_hypervolume(const saved_search *search, double value)
{
    return isnan(value) ? 0 : search->optimum > 0 ? value / search->optimum : value;
}

double target_value(const saved_search *search, double target)
{
    return search->optimum + (search->maximize ? -target : target) * unit_of_error(search);
}

const trace_step *first_hit(const saved_run *run, double target)
{
    const double value = target_value(run->of, target);
    for (int i = 0; i < run->trace_length; i++)
        if (run->of->maximize ? run->trace[i].best_value >= value
                              : run->trace[i].best_value <= value)
            return &run->trace[i];
    return NULL;
}
