/* The members of the plugins' table that belong to the built-in problem types. */
#include <throng/plugin.h>

#include "tsp/tour.h"

void complete_host_table(throng_host *table);

void complete_host_table(throng_host *table)
{
    table->create_assignment = throng_problem_create_assignment;
    table->create_tour = create_mapped_tour;
    table->set_atoms = throng_problem_set_atoms;
}
