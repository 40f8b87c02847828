/* The number, names and directions that a command line gives to a problem's objectives. */
#ifndef CLI_OBJECTIVES_H
#define CLI_OBJECTIVES_H

#include "../base/json.h"
#include "problem.h"

/* The last step of read_problem_input, since any change would undo the hypervolume's scale. */
exit_status describe_objectives(const arguments *args, problem_input *problem);

/* Whether it has several objectives, so that a search of it returns a front. */
bool has_front(const throng_problem *handle);

/* An object for each, with `name` and `maximize`. */
json_t *objectives_json(const throng_problem *handle);

#endif
