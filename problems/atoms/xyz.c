#include "xyz.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>
#include <throng/support/words.h>

enum { MOST_ATOMS = 333333 };

static throng_status refuse_word(const throng_word_reader *file, const char *expected)
{
    return throng_words_refuse(file, "expected is %s, not '%.40s'", expected,
                               *file->word ? file->word : "the end of the file");
}

/* Further columns, such as forces, are passed over. */
static throng_status take_atom(throng_word_reader *file, double *position)
{
    if (!throng_words_next(file, THRONG_SPACES))
        return refuse_word(file, "one more atom");
    const char *line_end = file->at + strcspn(file->at, "\r\n");
    for (int axis = 0; axis < 3; axis++)
        if (!throng_words_next(file, THRONG_SPACES) || file->at > line_end ||
            !throng_words_number(file, &position[axis]))
            return refuse_word(file, "an element and three coordinates on each line");
    throng_words_skip_line(file);
    return THRONG_OK;
}

throng_status throng_parse_xyz(const throng_file *content, double **positions, int *dim)
{
    *positions = NULL;
    throng_word_reader file;
    TRY(throng_words_open(content, &file));
    throng_words_next(&file, THRONG_SPACES);
    if ((*dim = 3 * (throng_parse_position(file.word, MOST_ATOMS) + 1)) == 0)
        return refuse_word(&file, "the number of atoms");
    throng_words_skip_line(&file);
    file.at += throng_has_prefix(file.at, "\r\n") ? 2 : *file.at != '\0';
    throng_words_skip_line(&file);
    if (!(*positions = calloc((size_t)*dim, sizeof **positions)))
        return fail_memory();
    for (int d = 0; d < *dim; d += 3)
        TRY(take_atom(&file, *positions + d));
    return throng_words_next(&file, THRONG_SPACES)
               ? refuse_word(&file, "the end, since a solution is one frame")
               : THRONG_OK;
}

throng_status read_xyz(const throng_problem *problem, const throng_file *file, double *point)
{
    double *positions = NULL;
    int dim = 0;
    throng_status status = throng_parse_xyz(file, &positions, &dim);
    if (status == THRONG_OK && dim != throng_problem_dim(problem))
        status = fail_input("%s has %d atoms, but the problem has %d", file->path, dim / 3,
                            throng_problem_atom_count(problem));
    for (int d = 0; status == THRONG_OK && d < dim; d++)
        point[d] = positions[d];
    free(positions);
    return status;
}

/* Viewers want an element, and argon is the one that such clusters stand for. */
throng_status write_xyz(const throng_problem *problem, const char *path, const double *point,
                        double energy, FILE *out)
{
    (void)path;
    const int atoms = throng_problem_atom_count(problem);
    fprintf(out, "%d\nenergy=%s\n", atoms, throng_spell(energy).text);
    for (int i = 0; i < atoms; i++, point += 3)
        fprintf(out, "Ar %s %s %s\n", throng_spell(point[0]).text, throng_spell(point[1]).text,
                throng_spell(point[2]).text);
    return THRONG_OK;
}
