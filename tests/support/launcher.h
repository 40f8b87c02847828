/* Tests on MPI ranks. They are skipped in a build without MPI. */
#ifndef THRONG_TESTS_LAUNCHER_H
#define THRONG_TESTS_LAUNCHER_H

#include "harness.h"

/* Lets the test's children start more ranks than there are cores, as any user. */
void allow_mpirun(void);

void add_mpi_test(void (*add)(const TTest *test, int count), const TTest *test, int count);

#endif
