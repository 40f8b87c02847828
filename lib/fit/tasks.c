#include "tasks.h"

#include <throng/detail/philox_cpu.h>

#include "kernels/work.h"

#include "kernels/descent.h"
#include "kernels/search.h"

#include "kernels/polish.h"

const throng_task *const fit_tasks[TASK_COUNT] = {[TASK_EXPLORE] = &fit_explore,
                                                  [TASK_JUDGE] = &fit_judge,
                                                  [TASK_POLISH] = &fit_polish,
                                                  [TASK_PREDICT] = &fit_predict};
