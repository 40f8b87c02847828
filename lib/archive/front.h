/* The archive of a run with several objectives: the feasible points that no other dominates. New
 * ones are only appended, and it is sifted once they outnumber the rest. It also has the history
 * from which the trace is made, since that needs a scale that is known only at the end. */
#ifndef THRONG_LIB_ARCHIVE_FRONT_H
#define THRONG_LIB_ARCHIVE_FRONT_H

#include "../checkpoint/file.h"
#include "../fronts/subset.h"

typedef struct number_log {
    double *numbers;
    size_t count, room;
} number_log;

/* Zeroed but for its first three members, it is empty. */
typedef struct front_archive {
    int dim, objectives;
    int front_size;
    number_log costs, points;
    int sifted; /* how many rows the last sifting left */
    /* Each entry is the evaluations, the seconds and a count, and then so many rows of costs. */
    number_log history;
    int64_t noted; /* the evaluations of the last */
} front_archive;

void release_front_archive(front_archive *own);

static inline cost_rows archived_rows(const front_archive *own)
{
    return (cost_rows){own->costs.numbers, (int)(own->costs.count / (size_t)own->objectives),
                       own->objectives};
}

/* Only so many may be added before the next call. */
throng_status make_room_in_archive(front_archive *own, int rows);
void add_to_archive(front_archive *own, const double *point, const double *costs);

double likely_archive_bytes(const front_archive *own, int64_t evaluations);

bool is_sifting_due(const front_archive *own);
throng_status sift_archive(front_archive *own);

/* Adds an entry with the rows that are listed. */
throng_status add_to_history(front_archive *own, int64_t evaluations, double seconds,
                             cost_rows rows, const int32_t *listed, int count);

typedef struct history_entry {
    int64_t evaluations;
    double seconds;
    cost_rows front;
} history_entry;

/* Reads the entry at `*place` and moves past it. False at the end, or if it is damaged. */
bool next_entry(number_log history, int objectives, size_t *place, history_entry *entry);

void save_front_archives(checkpoint_writer *writer, const front_archive *archives, int count);
throng_status load_front_archives(const checkpoint_file *file, front_archive *archives, int count);

#endif
