/* QAPLIB's format: the number of items, and two square matrices whose rows wrap freely. */
#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/text.h>
#include <throng/support/words.h>

#include "readers.h"

enum { MAX_ITEMS = 4096, MOST_BYTES = 1 << 30 };

static throng_status read_size(throng_word_reader *file, int *n)
{
    if (!throng_words_next(file, THRONG_SPACES))
        return throng_words_refuse(file, "the file is empty");
    double size = 0;
    if (!throng_words_number(file, &size) || size < 1 || size != floor(size))
        return throng_words_reject(file,
                                   "is not a number of items, which a QAPLIB file begins with");
    if (size > MAX_ITEMS)
        return throng_words_reject(file, "is more items than the limit of 4,096");
    *n = (int)size;

    throng_word_reader ahead = *file; /* some files state their optimum beside the size */
    if (throng_words_take(&ahead, THRONG_BLANKS, THRONG_SPACES) &&
        throng_words_number(&ahead, &size) &&
        !throng_words_take(&ahead, THRONG_BLANKS, THRONG_SPACES))
        *file = ahead;
    return THRONG_OK;
}

static throng_status read_entries(throng_word_reader *file, int n, double *entries)
{
    const int needed = 2 * n * n;
    int count = 0;
    while (throng_words_next(file, THRONG_SPACES)) {
        double entry = 0;
        if (!throng_words_number(file, &entry))
            return throng_words_reject(file, throng_parse_number(file->word, &entry)
                                                 ? "is not a finite number"
                                                 : "is not a number");
        if (count == needed)
            return throng_words_refuse(
                file, "more numbers than the %d of two square matrices with n = %d", needed, n);
        entries[count++] = entry;
    }
    if (count < needed)
        return throng_words_refuse(
            file, "the file ends after %d of the %d numbers of two square matrices with n = %d",
            count, needed, n);
    return THRONG_OK;
}

static throng_status take_instance(throng_context *context, const throng_file *content,
                                   throng_problem **problem)
{
    throng_word_reader file;
    int n = 1;
    TRY(throng_words_open(content, &file));
    TRY(read_size(&file, &n));
    /* A short file must not claim much memory. A number takes a digit and a space at least. */
    const size_t cells = (size_t)n * (size_t)n;
    const size_t room = content->size < 2 * cells ? content->size : 2 * cells;
    double *entries = calloc(room + 1, sizeof *entries);
    throng_status status = entries ? read_entries(&file, n, entries) : fail_memory();
    if (status == THRONG_OK)
        status = throng_problem_create_assignment(context, n, entries, entries + cells, problem);
    free(entries);
    return status;
}

throng_status read_qaplib(const throng_input *input, throng_problem **problem)
{
    throng_file content;
    TRY(throng_file_read(input->path, MOST_BYTES, &content));
    for (size_t i = 0; i < content.size; i++) /* so that the line of a zero byte is named too */
        content.bytes[i] = (char)(content.bytes[i] ? content.bytes[i] : '?');
    const throng_status status = take_instance(input->context, &content, problem);
    free(content.bytes);
    return status;
}
