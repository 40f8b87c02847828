#include "xyz.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/table.h>

#include "../base/files.h"
#include "../base/text.h"

enum { MOST_ATOMS = 333333 };

static exit_status refuse_word(const throng_word_reader *file, const char *expected)
{
    return from_library(throng_words_refuse(file, "expected is %s, not '%.40s'", expected,
                                            *file->word ? file->word : "the end of the file"));
}

/* Further columns, such as forces, are passed over. */
static exit_status take_atom(throng_word_reader *file, double *position)
{
    if (!throng_words_next(file, THRONG_SPACES))
        return refuse_word(file, "one more atom");
    const char *line_end = file->at + strcspn(file->at, "\r\n");
    for (int axis = 0; axis < 3; axis++)
        if (!throng_words_next(file, THRONG_SPACES) || file->at > line_end ||
            !throng_words_number(file, &position[axis]))
            return refuse_word(file, "an element and three coordinates on each line");
    throng_words_skip_line(file);
    return DONE;
}

static exit_status take_atoms(const throng_file *content, number_list *point)
{
    throng_word_reader file;
    TRY(from_library(throng_words_open(content, &file)));
    throng_words_next(&file, THRONG_SPACES);
    const int atoms = throng_parse_position(file.word, MOST_ATOMS) + 1;
    if (atoms == 0)
        return refuse_word(&file, "the number of atoms");
    throng_words_skip_line(&file);
    file.at += strncmp(file.at, "\r\n", 2) == 0 ? 2 : *file.at != '\0';
    throng_words_skip_line(&file);
    *point = (number_list){allocate(3 * (size_t)atoms, sizeof(double)), 3 * atoms};
    for (double *position = point->values; position < point->values + point->count; position += 3)
        TRY(take_atom(&file, position));
    return throng_words_next(&file, THRONG_SPACES)
               ? refuse_word(&file, "the end, since a solution is one frame")
               : DONE;
}

exit_status read_xyz(const char *path, number_list *point)
{
    throng_file content;
    exit_status status = read_file(path, &content);
    if (status == DONE)
        status = take_atoms(&content, point);
    free(content.bytes);
    return status;
}

/* Viewers want an element, and argon is the one that such clusters stand for. */
void write_xyz(FILE *stream, const double *point, int atoms, double energy)
{
    fprintf(stream, "%d\nenergy=%s\n", atoms, throng_spell(energy).text);
    for (int i = 0; i < atoms; i++, point += 3)
        fprintf(stream, "Ar %s %s %s\n", throng_spell(point[0]).text, throng_spell(point[1]).text,
                throng_spell(point[2]).text);
}
