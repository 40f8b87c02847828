/* Real variables that are the positions of atoms. */
#include <string.h>

#include <throng/plugin.h>
#include <throng/support/error.h>

#include "xyz.h"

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
