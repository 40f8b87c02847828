/* The problems that --problems and --dim pick. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "flags.h"

/* Marks each name that the flag picks, or all if it is absent. An item that picks
 * none is refused. */
exit_status select_problems(const arguments *args, const throng_list *names, bool **chosen);
/* None if the flag is absent. */
exit_status select_dims(const arguments *args, count_list *dims);

#endif
