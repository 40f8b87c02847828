/* Lopez-Ibanez and Blum's format: the number of stops, a matrix of travel times, and each stop's
 * earliest and latest time. */
#include <math.h>
#include <string.h>

#include "../base/words.h"
#include "cities.h"

enum { MOST_STOPS = 1024 };

/* In the order of the choices of --window. */
enum { LATEST, EARLIEST };

bool has_time_windows(const file_content *content)
{
    const char *at = content->bytes + strspn(content->bytes, "\xEF\xBB\xBF \t\r\n");
    while (*at == '#') {
        at += strcspn(at, "\r\n");
        at += strspn(at, " \t\r\n");
    }
    const size_t digits = strspn(at, "0123456789");
    return digits > 0 && strchr("\r\n", at[digits + strspn(at + digits, " \t")]);
}

static bool next_past_comments(word_reader *file)
{
    while (next_word(file, "") && *file->word == '#')
        skip_line(file);
    return *file->word;
}

static exit_status read_time(word_reader *file, double *time)
{
    if (!next_past_comments(file))
        return refuse("%s, line %d: the file ends before the last stop's time window", file->path,
                      line_of(file));
    return word_as_number(file, time) && *time >= 0 ? DONE
                                                    : refuse("%s, line %d: '%.40s' is not a time",
                                                             file->path, line_of(file), file->word);
}

exit_status read_time_windows(const arguments *args, const char *path, const file_content *content,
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
    word_reader file;
    double count = 0;
    TRY(open_words(path, content, &file));
    TRY(read_time(&file, &count));
    if (count < 1 || count > MOST_STOPS)
        return refuse("%s has %g stops, and must have 1 to 1,024", path, count);

    const int n = cities->count = cities->columns = (int)count;
    cities->labels = numbered_labels(n);
    cities->rows = allocate((size_t)n * (size_t)n, sizeof(double));
    double *deadlines = cities->terms[DEADLINE] = allocate((size_t)n, sizeof(double));
    for (int i = 0; i < n * n; i++)
        TRY(read_time(&file, &cities->rows[i]));
    for (int stop = 0; stop < n; stop++) {
        double earliest = 0;
        TRY(read_time(&file, &earliest));
        TRY(read_time(&file, &deadlines[stop]));
        if (earliest > deadlines[stop])
            return refuse("%s, line %d: the window closes before it opens", path, line_of(&file));
        if (side == EARLIEST && earliest > 0)
            deadlines[stop] = earliest;
    }
    return next_past_comments(&file) ? refuse("%s, line %d: '%.40s' follows the last time window",
                                              path, line_of(&file), file.word)
                                     : DONE;
}
