/* Real variables that are the positions of atoms. */
#include <stdlib.h>
#include <string.h>

#include <throng/plugin.h>
#include <throng/support/error.h>
#include <throng/support/text.h>
#include <throng/support/words.h>

/* ---- The XYZ format: their number, a comment line, and then an element, x, y and z each ---- */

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

static throng_status read_xyz(const throng_problem *problem, const throng_file *file, double *point)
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
static throng_status write_xyz(const throng_problem *problem, const char *path, const double *point,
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

/* ---- The type ---- */

static void describe(const throng_problem *problem, throng_shape *shape)
{
    (void)problem;
    shape->has_atoms = true;
}

/* Any method for real variables searches them, so they keep that name. */
static const throng_problem_type atoms_type = {.size = sizeof atoms_type,
                                               .name = "real",
                                               .noun = "a cluster of atoms",
                                               .plural = "real variables",
                                               .describe = describe,
                                               .solution_endings = ".xyz",
                                               .read_solution_file = read_xyz,
                                               .write_solution_file = write_xyz,
                                               .solution_files =
                                                   (const char *const[]){"solution.xyz", NULL},
                                               .solution_columns = 3};

throng_status throng_problem_set_atoms(throng_problem *problem, int are_atoms)
{
    if (!problem)
        return fail_null();
    if (strcmp(throng_problem_kind(problem), atoms_type.name) != 0)
        return fail_input("a problem of the kind '%s' takes no atoms",
                          throng_problem_kind(problem));
    if (are_atoms && throng_problem_dim(problem) % 3 != 0)
        return fail_input("atoms have three coordinates each, so not %d in all",
                          throng_problem_dim(problem));
    return throng_problem_set_type(problem, are_atoms ? &atoms_type : NULL, NULL);
}

int throng_problem_atom_count(const throng_problem *problem)
{
    return throng_problem_has_type(problem, &atoms_type) ? throng_problem_dim(problem) / 3 : 0;
}
