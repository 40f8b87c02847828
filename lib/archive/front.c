#include "front.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

static throng_status make_room(number_log *log, size_t more)
{
    if (log->count + more <= log->room)
        return THRONG_OK;
    const size_t room = log->count + log->count / 2 + more;
    double *numbers = realloc(log->numbers, room * sizeof *numbers);
    if (!numbers)
        return fail_memory();
    log->numbers = numbers;
    log->room = room;
    return THRONG_OK;
}

/* It may be from within the log itself. */
static void append(number_log *log, const double *numbers, size_t count)
{
    if (count > 0)
        memmove(log->numbers + log->count, numbers, count * sizeof *numbers);
    log->count += count;
}

void release_front_archive(front_archive *own)
{
    free(own->costs.numbers);
    free(own->points.numbers);
    free(own->history.numbers);
}

throng_status make_room_in_archive(front_archive *own, int rows)
{
    TRY(make_room(&own->costs, (size_t)rows * (size_t)own->objectives));
    return make_room(&own->points, (size_t)rows * (size_t)own->dim);
}

void add_to_archive(front_archive *own, const double *point, const double *costs)
{
    append(&own->costs, costs, (size_t)own->objectives);
    append(&own->points, point, (size_t)own->dim);
}

/* ---- Sifting ---- */

/* Sifting more than 3 objectives takes time as the square of this. */
static int most_rows(const front_archive *own)
{
    const double by_memory = 0x1p25 / sizeof(double) / (own->dim + own->objectives);
    return (int)fmax(fmin(own->objectives <= 3   ? 0x1p16
                          : own->objectives <= 5 ? 0x1p14
                                                 : 0x1p12,
                          by_memory),
                     4.0 * own->front_size);
}

double likely_archive_bytes(const front_archive *own, int64_t evaluations)
{
    return fmin((double)evaluations / 2, 2.0 * most_rows(own)) * (own->dim + own->objectives) *
           sizeof(double);
}

bool is_sifting_due(const front_archive *own)
{
    return archived_rows(own).count >= 2 * own->sifted + fmin(1024, most_rows(own));
}

throng_status sift_archive(front_archive *own)
{
    const cost_rows rows = archived_rows(own);
    int32_t *kept = NULL;
    int count = 0;
    bool *is_kept = calloc((size_t)rows.count + 1, sizeof *is_kept);
    const throng_status status =
        is_kept ? choose_subset(rows, most_rows(own), BY_DIRECTIONS, &kept, &count) : fail_memory();
    if (status == THRONG_OK) {
        for (int i = 0; i < count; i++)
            is_kept[kept[i]] = true;
        own->costs.count = own->points.count = 0;
        for (int i = 0; i < rows.count; i++)
            if (is_kept[i])
                add_to_archive(own, own->points.numbers + (size_t)i * (size_t)own->dim,
                               row_at(rows, i));
        own->sifted = count;
    }
    free(kept);
    free(is_kept);
    return status;
}

/* ---- The history ---- */

enum { HEAD_NUMBERS = 3 };

throng_status add_to_history(front_archive *own, int64_t evaluations, double seconds,
                             cost_rows rows, const int32_t *listed, int count)
{
    TRY(make_room(&own->history, HEAD_NUMBERS + (size_t)count * (size_t)own->objectives));
    append(&own->history, (double[]){(double)evaluations, seconds, count}, HEAD_NUMBERS);
    for (int i = 0; i < count; i++)
        append(&own->history, row_at(rows, listed[i]), (size_t)own->objectives);
    own->noted = evaluations;
    return THRONG_OK;
}

bool next_entry(number_log history, int objectives, size_t *place, history_entry *entry)
{
    if (*place + HEAD_NUMBERS > history.count)
        return false;
    const double *head = history.numbers + *place;
    const double room = (double)(history.count - *place - HEAD_NUMBERS);
    if (!(head[0] >= 0 && head[0] < 0x1p62 && head[2] >= 0 && head[2] * objectives <= room))
        return false;
    *entry =
        (history_entry){(int64_t)head[0], head[1], {head + HEAD_NUMBERS, (int)head[2], objectives}};
    *place += HEAD_NUMBERS + (size_t)entry->front.count * (size_t)objectives;
    return true;
}

/* ---- Checkpoints ---- */

static const section_id fronts_section = {"fronts", 1};

/* Each run has this, and then its costs, its points and its history. */
typedef struct saved_head {
    int64_t rows, sifted, history_count, noted;
} saved_head;

void save_front_archives(checkpoint_writer *writer, const front_archive *archives, int count)
{
    size_t size = 0;
    for (const front_archive *own = archives; own < archives + count; own++)
        size += sizeof(saved_head) +
                (own->costs.count + own->points.count + own->history.count) * sizeof(double);
    begin_section(writer, fronts_section, size);
    for (const front_archive *own = archives; own < archives + count; own++) {
        const saved_head head = {archived_rows(own).count, own->sifted, (int64_t)own->history.count,
                                 own->noted};
        write_bytes(writer, &head, sizeof head);
        const number_log logs[] = {own->costs, own->points, own->history};
        for (size_t i = 0; i < sizeof logs / sizeof *logs; i++)
            if (logs[i].count > 0)
                write_bytes(writer, logs[i].numbers, logs[i].count * sizeof(double));
    }
}

/* Takes them off the rest of the section. */
static throng_status load_log(const checkpoint_file *file, section *rest, double count,
                              number_log *log)
{
    if (count < 0 || count * sizeof(double) > (double)rest->size)
        return fail_as_damaged(file->path);
    TRY(make_room(log, (size_t)count));
    append(log, (const double *)rest->bytes, (size_t)count);
    rest->bytes += log->count * sizeof(double);
    rest->size -= log->count * sizeof(double);
    for (size_t i = 0; i < log->count; i++)
        if (!isfinite(log->numbers[i]))
            return fail_as_damaged(file->path);
    return THRONG_OK;
}

throng_status load_front_archives(const checkpoint_file *file, front_archive *archives, int count)
{
    section rest;
    TRY(read_section(file, fronts_section, &rest));
    for (front_archive *own = archives; own < archives + count; own++) {
        saved_head head = {.sifted = -1};
        if (rest.size >= sizeof head)
            memcpy(&head, rest.bytes, sizeof head);
        if (head.sifted < 0 || head.sifted > head.rows || head.noted < 0)
            return fail_as_damaged(file->path);
        rest.bytes += sizeof head;
        rest.size -= sizeof head;
        TRY(load_log(file, &rest, (double)head.rows * own->objectives, &own->costs));
        TRY(load_log(file, &rest, (double)head.rows * own->dim, &own->points));
        TRY(load_log(file, &rest, (double)head.history_count, &own->history));
        own->sifted = (int)head.sifted;
        own->noted = head.noted;
    }
    return THRONG_OK;
}
