/* Lopez-Ibanez and Blum's format: the number of stops, a matrix of travel times, and each stop's
 * earliest and latest time. */
#include <stdlib.h>
#include <string.h>

#include "customers.h"

static bool next_past_comments(throng_word_reader *file)
{
    while (throng_words_next(file, THRONG_SPACES) && *file->word == '#')
        throng_words_skip_line(file);
    return *file->word;
}

bool has_time_windows(throng_input *input)
{
    const throng_file *content = NULL;
    throng_word_reader file;
    return !throng_input_option(input, "metric") &&
           throng_input_file(input, NULL, &content) == THRONG_OK &&
           throng_words_open(content, &file) == THRONG_OK && next_past_comments(&file) &&
           !file.word[strspn(file.word, "0123456789")] &&
           !throng_words_take(&file, THRONG_BLANKS, THRONG_SPACES);
}

static throng_status read_time(throng_word_reader *file, double *time)
{
    if (!next_past_comments(file))
        return throng_words_refuse(file, "the file ends before the last stop's time window");
    return throng_words_number(file, time) && *time >= 0
               ? THRONG_OK
               : throng_words_reject(file, "is not a time");
}

static throng_status read_stops(throng_word_reader *file, int n, bool is_due_earliest,
                                double *times, double *deadlines)
{
    for (int i = 0; i < n * n; i++)
        TRY(read_time(file, &times[i]));
    for (int stop = 0; stop < n; stop++) {
        double earliest = 0;
        TRY(read_time(file, &earliest));
        TRY(read_time(file, &deadlines[stop]));
        if (earliest > deadlines[stop])
            return throng_words_refuse(file, "the window closes before it opens");
        if (is_due_earliest && earliest > 0)
            deadlines[stop] = earliest;
    }
    return next_past_comments(file) ? throng_words_reject(file, "follows the last time window")
                                    : THRONG_OK;
}

throng_status read_time_windows(throng_input *input, double deadlines[MAX_STOPS],
                                throng_problem **tour)
{
    if (throng_input_option(input, "map_only"))
        return fail_input("%s has time windows, and no coordinates to draw a tour by", input->path);
    if (!throng_input_option(input, "deadlines"))
        return fail_input("%s begins as a file of time windows does; such a one needs --deadlines",
                          input->path);
    if (throng_input_option(input, "columns"))
        return fail_input("a file of time windows has no --metric or --columns to choose");
    const char *side = throng_input_option(input, "window");
    if (side && !throng_is_among(side, "latest|earliest"))
        return fail_input(
            "--window takes latest (the default) or earliest, as the deadline; not '%s'", side);
    const throng_file *content = NULL;
    throng_word_reader file;
    double count = 0;
    TRY(throng_input_file(input, NULL, &content));
    TRY(throng_words_open(content, &file));
    TRY(read_time(&file, &count));
    if (count < 1 || count > MAX_STOPS)
        return fail_input("%s has %g stops, and must have 1 to 1,024", input->path, count);

    const int n = (int)count;
    double *times = calloc((size_t)n * (size_t)n, sizeof *times);
    throng_status status =
        times ? read_stops(&file, n, side && throng_same_name(side, "earliest"), times, deadlines)
              : fail_memory();
    if (status == THRONG_OK)
        status = throng_problem_create_tour(input->context, n, times, n, "matrix", tour);
    free(times);
    TRY(status);
    return throng_tour_choose_ends(input, *tour);
}
