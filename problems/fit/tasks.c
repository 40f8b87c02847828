#include "tasks.h"

#include <throng/kernel/philox.h>

#include "kernels/work.h"

#include "kernels/pass.h"

#include "kernels/descent.h"
#include "kernels/search.h"

#include "kernels/polish.h"
#include "kernels/predict.h"
#include "kernels/serial.h"
#include "kernels/spread.h"

const throng_task *const fit_tasks[TASK_COUNT] = {
    [TASK_EXPLORE] = &fit_explore,      [TASK_JUDGE] = &fit_judge,
    [TASK_POLISH] = &fit_polish,        [TASK_PREDICT] = &fit_predict,
    [TASK_ADVANCE] = &fit_advance,      [TASK_SUM_CHUNKS] = &fit_sum_chunks,
    [TASK_ADD_CHUNKS] = &fit_add_chunks};

const size_t fit_descent_bytes = sizeof(fit_descent);
