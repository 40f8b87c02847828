#include "qaplib.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { MAX_ITEMS = 4096, MAX_WORD_LENGTH = 400, MAX_QUOTED_LENGTH = 40 };

/* Rows wrap freely, so the file is read as words, one ahead. */
typedef struct reader {
    const throng_host *host;
    const char *path;
    FILE *stream;
    int next;                       /* the byte after the word */
    long next_line, line;           /* of that byte, and of the latest word */
    char word[MAX_WORD_LENGTH + 2]; /* empty at the end of the file */
} reader;

/* ---- Words ---- */

static bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static void next_byte(reader *file)
{
    const int previous = file->next;
    file->next = getc_unlocked(file->stream);
    file->next_line += previous == '\n' || (previous == '\r' && file->next != '\n');
}

static void next_word(reader *file)
{
    while (is_space(file->next))
        next_byte(file);
    if (file->next != EOF)
        file->line = file->next_line;
    int length = 0;
    for (; file->next != EOF && !is_space(file->next) && length <= MAX_WORD_LENGTH; next_byte(file))
        file->word[length++] = (char)(file->next < ' ' ? '?' : file->next); /* fit to be quoted */
    file->word[length] = '\0';
}

static void first_word(reader *file)
{
    next_word(file);
    const size_t mark = strlen(BYTE_ORDER_MARK);
    if (strncmp(file->word, BYTE_ORDER_MARK, mark) != 0)
        return;
    memmove(file->word, file->word + mark, strlen(file->word + mark) + 1);
    if (!*file->word)
        next_word(file);
}

static throng_status refuse_word(const reader *file, const char *predicate)
{
    return file->host->fail(THRONG_ERROR_INPUT, "%s, line %ld: '%.*s%s' %s", file->path, file->line,
                            MAX_QUOTED_LENGTH, file->word,
                            strlen(file->word) > MAX_QUOTED_LENGTH ? "..." : "", predicate);
}

static throng_status word_as_number(const reader *file, double *number)
{
    if (strlen(file->word) > MAX_WORD_LENGTH || !file->host->parse_number(file->word, number))
        return refuse_word(file, "is not a number");
    return isfinite(*number) ? THRONG_OK : refuse_word(file, "is not a finite number");
}

/* ---- The instance ---- */

static throng_status read_size(reader *file, int *n)
{
    first_word(file);
    if (!*file->word)
        return file->host->fail(THRONG_ERROR_INPUT, "%s, line 1: the file is empty", file->path);
    double size = 0;
    if (word_as_number(file, &size) != THRONG_OK || size < 1 || size != floor(size))
        return refuse_word(file, "is not a number of items, which a QAPLIB file begins with");
    if (size > MAX_ITEMS)
        return refuse_word(file, "is more items than the limit of 4,096");
    *n = (int)size;
    return THRONG_OK;
}

/* Only counts and checks if `entries` is NULL. */
static throng_status read_entries(reader *file, int n, double *entries)
{
    const long size_line = file->line;
    const long needed = 2L * n * n;
    long count = 0;
    next_word(file);
    for (bool first = true; *file->word; first = false) {
        double entry = 0;
        const throng_status status = word_as_number(file, &entry);
        if (status != THRONG_OK)
            return status;
        if (count == needed)
            return file->host->fail(THRONG_ERROR_INPUT,
                                    "%s, line %ld: more numbers than the %ld of two square "
                                    "matrices with n = %d",
                                    file->path, file->line, needed, n);
        const bool beside_size = first && file->line == size_line;
        next_word(file);
        if (beside_size && file->line > size_line) /* some files state their optimum there */
            continue;
        if (entries)
            entries[count] = entry;
        count++;
    }
    if (count < needed || !entries)
        return file->host->fail(THRONG_ERROR_INPUT,
                                "%s, line %ld: the file ends after %ld of the %ld numbers of two "
                                "square matrices with n = %d",
                                file->path, file->line, count, needed, n);
    return THRONG_OK;
}

/* A number takes a digit and a space at least. */
static bool is_too_short(const reader *file, size_t numbers)
{
    struct stat about;
    return fstat(fileno(file->stream), &about) == 0 && S_ISREG(about.st_mode) &&
           (size_t)about.st_size < 2 * numbers;
}

static throng_status read_instance(reader *file, throng_context *context, throng_problem **problem)
{
    int n = 1;
    throng_status status = read_size(file, &n);
    if (status != THRONG_OK)
        return status;
    const size_t cells = (size_t)n * (size_t)n;
    if (is_too_short(file, 2 * cells))
        return read_entries(file, n, NULL); /* to name the line where it ends */
    double *entries = malloc(2 * cells * sizeof *entries);
    if (!entries)
        return file->host->fail(THRONG_ERROR_MEMORY, "no memory for the matrices of %s",
                                file->path);
    status = read_entries(file, n, entries);
    if (status == THRONG_OK)
        status = throng_problem_create_assignment(context, n, entries, entries + cells, problem);
    free(entries);
    return status;
}

static throng_status refuse_file(const reader *file)
{
    char reason[128];
    return file->host->fail(THRONG_ERROR_INPUT, "cannot read '%s': %s", file->path,
                            strerror_r(errno, reason, sizeof reason));
}

throng_status read_qaplib(const throng_host *host, throng_context *context, const char *path,
                          throng_problem **problem)
{
    reader file = {
        .host = host, .path = path, .stream = fopen(path, "re"), .next = ' ', .next_line = 1};
    if (!file.stream)
        return refuse_file(&file);
    throng_status status = read_instance(&file, context, problem);
    if (ferror(file.stream)) /* which looked like the end of the file */
        status = refuse_file(&file);
    fclose(file.stream);
    return status;
}
