/* Saves a search between its launches, and takes it up again. A round changes its groups only when
 * it is judged, and no group depends on another. So any moment before that is fit to go on from. */
#include <throng/support/text.h>

#include "handle.h"

_Static_assert(sizeof(fit_group) == 280, "a change needs a new version of its section");

static void describe_fit(const void *subject, FILE *out)
{
    const fit_program *program = subject;
    const fit_request *request = program->model->request;
    const row_layout *layout = program->layout;
    const char *source = request->source.text ? request->source.text : "";
    fprintf(out, "kind of problem: fit\nbackend: %s\nparameters: %d\n", program->backend->name,
            request->parameter_count);
    throng_write_digest(out, "the model", request->equations, strlen(request->equations));
    throng_write_digest(out, "the model's source", source, strlen(source));
    for (int j = 0; j < request->parameter_count; j++) {
        const fit_parameter *own = &request->parameters[j];
        fprintf(out, "parameter %d: %s=%s:%s%s\n", j + 1, own->name, throng_spell(own->lower).text,
                throng_spell(own->upper).text, own->is_logarithmic ? ":log" : "");
        if (own->is_shared)
            fprintf(out, "sharing of parameter %d: on\n", j + 1);
    }
    throng_write_digest(out, "the start", request->start,
                        (size_t)request->start_count * sizeof *request->start);
    throng_write_digest(out, "the data, or a weight,", layout->cells,
                        (size_t)layout->stride * (size_t)layout->column_count * sizeof(double));
    throng_write_digest(out, "the division into groups", layout->groups,
                        (size_t)layout->group_count * sizeof *layout->groups);
    /* Only those that were changed, so that a later release can add one. */
    for (int i = 0; i < FIT_OPTION_COUNT; i++) {
        const throng_option *option = throng_fit_option(i);
        throng_setting usual = {0};
        throng_parse_option(option, option->default_value, &usual);
        /* Integrators of one accuracy can take up each other's search. */
        const bool is_free = i == FIT_OPTION_BACKEND || i == FIT_OPTION_THREADS ||
                             i == FIT_OPTION_DEVICE ||
                             (i == FIT_OPTION_INTEGRATOR && integrator_of(request) != FIT_RKC);
        if (!is_free && strcmp(request->options[i].text, usual.text) != 0)
            fprintf(out, "%s: %s\n", option->name, request->options[i].text);
    }
}

/* Points that were never set hold whatever was in that memory. */
static void clear_unset_points(const fit_group *groups, size_t count, size_t n, double *points)
{
    for (size_t at = 0; at < count * FIT_KEPT; at++) {
        const fit_group *group = &groups[at / FIT_KEPT];
        if (at % FIT_KEPT < FIT_ELITES ? !(group->elites[at % FIT_KEPT].rss < INFINITY)
                                       : !(group->twins_distance > 0))
            memset(points + at * n, 0, n * sizeof(double));
    }
}

throng_status use_checkpoint(throng_checkpoint *checkpoint, checkpoint_action action,
                             fit_program *program, const fit_work *work, fit_progress *progress)
{
    throng_queue *queue = &program->queue;
    const size_t count = (size_t)program->layout->group_count;
    const size_t n = (size_t)work->parameter_count;
    const size_t group_bytes = count * sizeof(fit_group);
    const size_t point_bytes = count * FIT_KEPT * n * sizeof(double);
    fit_group *groups = throng_queue_export(queue, work->groups, 1, group_bytes);
    double *points = throng_queue_export(queue, work->elite_points, 1, point_bytes);
    const throng_section sections[] = {
        {"fit groups", 1, groups, group_bytes},
        {"fit points", 1, points, point_bytes},
        {"fit groups searched", 1, progress->is_searched, count},
        {"fit seconds", 1, &progress->seconds, sizeof progress->seconds},
        {0}};
    checkpoint->describe = describe_fit;
    checkpoint->subject = program;
    bool is_found = false;
    throng_status status = queue->status;
    if (status == THRONG_OK) {
        clear_unset_points(groups, count, n, points);
        status = action == SAVE ? throng_checkpoint_write(checkpoint, sections)
                                : throng_checkpoint_read(checkpoint, sections, &is_found);
    }
    if (status == THRONG_OK && is_found) {
        for (size_t g = 0; g < count; g++) { /* no file may say where rows lie */
            groups[g].first_row = program->layout->groups[g].first_row;
            groups[g].rows = program->layout->groups[g].rows;
        }
        progress->seconds = fmax(progress->seconds, 0);
        throng_queue_write(queue, work->groups, groups, group_bytes);
        throng_queue_write(queue, work->elite_points, points, point_bytes);
    }
    free(groups);
    free(points);
    return status == THRONG_OK ? queue->status : status;
}
