#include "checkpoint.h"

#include <throng/fit.h>
#include <throng/support/text.h>

_Static_assert(sizeof(fit_group) == 280, "a change needs a new version of its section");

void describe_fit(const void *subject, FILE *out)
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
    }
    throng_write_digest(out, "the start", request->start,
                        (size_t)request->start_count * sizeof *request->start);
    throng_write_digest(out, "the data, or a weight,", layout->cells,
                        (size_t)layout->stride * (size_t)layout->column_count * sizeof(double));
    throng_write_digest(out, "the division into groups", layout->groups,
                        (size_t)layout->group_count * sizeof *layout->groups);
    for (int i = 0; i < FIT_OPTION_COUNT; i++)
        if (i != FIT_OPTION_BACKEND && i != FIT_OPTION_THREADS && i != FIT_OPTION_DEVICE)
            fprintf(out, "%s: %s\n", throng_fit_option(i)->name,
                    request->options[i].present ? request->options[i].text : "none");
}

/* The host's copy of a search. */
typedef struct saved_search {
    const row_layout *layout;
    fit_group *groups;
    double *points;
    size_t group_bytes, point_bytes;
    throng_section sections[5];
} saved_search;

static saved_search make_room(const throng_checkpoint *checkpoint, throng_queue *queue,
                              const fit_work *work, fit_progress *progress)
{
    const row_layout *layout = ((const fit_program *)checkpoint->subject)->layout;
    const size_t count = (size_t)layout->group_count;
    const size_t group_bytes = count * sizeof(fit_group);
    const size_t point_bytes = count * FIT_KEPT * (size_t)work->parameter_count * sizeof(double);
    fit_group *groups = throng_queue_allocate_on_host(queue, 1, group_bytes);
    double *points = throng_queue_allocate_on_host(queue, 1, point_bytes);
    return (saved_search){layout,
                          groups,
                          points,
                          group_bytes,
                          point_bytes,
                          {{"fit groups", 1, groups, group_bytes},
                           {"fit points", 1, points, point_bytes},
                           {"fit groups searched", 1, progress->is_searched, count},
                           {"fit seconds", 1, &progress->seconds, sizeof progress->seconds}}};
}

throng_status save_groups(throng_checkpoint *checkpoint, throng_queue *queue, const fit_work *work,
                          fit_progress *progress)
{
    const saved_search own = make_room(checkpoint, queue, work, progress);
    throng_queue_read(queue, own.groups, work->groups, own.group_bytes);
    throng_queue_read(queue, own.points, work->elite_points, own.point_bytes);
    const size_t n = (size_t)work->parameter_count;
    /* Points that were never set hold whatever was in that memory. */
    for (size_t at = 0;
         throng_queue_works(queue) && at < (size_t)own.layout->group_count * FIT_KEPT; at++) {
        const fit_group *group = &own.groups[at / FIT_KEPT];
        if (at % FIT_KEPT < FIT_ELITES ? !(group->elites[at % FIT_KEPT].rss < INFINITY)
                                       : !(group->twins_distance > 0))
            memset(own.points + at * n, 0, n * sizeof(double));
    }
    const throng_status status = throng_queue_works(queue)
                                     ? throng_checkpoint_write(checkpoint, own.sections)
                                     : queue->status;
    free(own.groups);
    free(own.points);
    return status;
}

throng_status restore_groups(throng_checkpoint *checkpoint, throng_queue *queue,
                             const fit_work *work, fit_progress *progress)
{
    const saved_search own = make_room(checkpoint, queue, work, progress);
    bool is_found = false;
    const throng_status status = throng_queue_works(queue)
                                     ? throng_checkpoint_read(checkpoint, own.sections, &is_found)
                                     : queue->status;
    if (status == THRONG_OK && is_found) {
        for (int g = 0; g < own.layout->group_count; g++) { /* no file may say where rows lie */
            own.groups[g].first_row = own.layout->groups[g].first_row;
            own.groups[g].rows = own.layout->groups[g].rows;
        }
        progress->seconds = fmax(progress->seconds, 0);
        throng_queue_write(queue, work->groups, own.groups, own.group_bytes);
        throng_queue_write(queue, work->elite_points, own.points, own.point_bytes);
    }
    free(own.groups);
    free(own.points);
    return status == THRONG_OK ? queue->status : status;
}
