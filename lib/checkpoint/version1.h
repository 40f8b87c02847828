/* Format version 1, which had its parts in a fixed order and no names for them. */
#ifndef THRONG_LIB_CHECKPOINT_VERSION1_H
#define THRONG_LIB_CHECKPOINT_VERSION1_H

#include "file.h"

/* Gives the file the sections that its content amounts to, each in its own version 1. */
throng_status migrate_version1(checkpoint_file *file, const char *next, const char *end);

#endif
