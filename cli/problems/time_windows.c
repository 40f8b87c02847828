/* Lopez-Ibanez and Blum's format: the number of stops, a matrix of travel times, and each stop's
 * earliest and latest time. */
#include <math.h>
#include <string.h>

#include <throng/support/table.h>

#include "cities.h"

enum { MOST_STOPS = 1024 };

/* In the order of the choices of --window. */
enum { LATEST, EARLIEST };

bool has_time_windows(const throng_file *content)
{
    const char *at = content->bytes + strspn(content->bytes, "\xEF\xBB\xBF \t\r\n");
    while (*at == '#') {
        at += strcspn(at, "\r\n");
        at += strspn(at, " \t\r\n");
    }
    const size_t digits = strspn(at, "0123456789");
    return digits > 0 && strchr("\r\n", at[digits + strspn(at + digits, " \t")]);
}

static bool next_past_comments(throng_word_reader *file)
{
    while (throng_words_next(file, THRONG_SPACES) && *file->word == '#')
        throng_words_skip_line(file);
    return *file->word;
}

static exit_status read_time(throng_word_reader *file, double *time)
{
    if (!next_past_comments(file))
        return from_library(
            throng_words_refuse(file, "the file ends before the last stop's time window"));
    return throng_words_number(file, time) && *time >= 0
               ? DONE
               : from_library(throng_words_refuse(file, "'%.40s' is not a time", file->word));
}

exit_status read_time_windows(const arguments *args, const char *path, const throng_file *content,
                              city_list *cities)
{
    *cities = (city_list){.metric = "matrix"};
    if (is_subcommand(args, "plot"))
        return refuse("%s has time windows, and no coordinates to draw a tour by", path);
    if (!given(args, FLAG_DEADLINES))
        return refuse("%s begins as a file of time windows does; such a one needs --deadlines",
                      path);
    if (given(args, FLAG_METRIC) || given(args, FLAG_COLUMNS))
        return refuse("a file of time windows has no --metric or --columns to choose");
    int side = LATEST;
    TRY(given_choice(args, FLAG_WINDOW, (const char *[]){"latest", "earliest", NULL}, &side));
    throng_word_reader file;
    double count = 0;
    TRY(from_library(throng_words_open(content, &file)));
    TRY(read_time(&file, &count));
    if (count < 1 || count > MOST_STOPS)
        return refuse("%s has %g stops, and must have 1 to 1,024", path, count);

    const int n = cities->count = cities->columns = (int)count;
    TRY(from_library(throng_labels_create(n, &cities->labels)));
    cities->rows = allocate((size_t)n * (size_t)n, sizeof(double));
    double *deadlines = cities->terms[DEADLINE] = allocate((size_t)n, sizeof(double));
    for (int i = 0; i < n * n; i++)
        TRY(read_time(&file, &cities->rows[i]));
    for (int stop = 0; stop < n; stop++) {
        double earliest = 0;
        TRY(read_time(&file, &earliest));
        TRY(read_time(&file, &deadlines[stop]));
        if (earliest > deadlines[stop])
            return from_library(throng_words_refuse(&file, "the window closes before it opens"));
        if (side == EARLIEST && earliest > 0)
            deadlines[stop] = earliest;
    }
    return next_past_comments(&file)
               ? from_library(
                     throng_words_refuse(&file, "'%.40s' follows the last time window", file.word))
               : DONE;
}
