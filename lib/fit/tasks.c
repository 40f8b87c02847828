#include "tasks.h"

#include <throng/detail/philox_cpu.h>

#include "kernels/work.h"
//TUNE
#include <stdlib.h>
static double LAG, SHRINK, DESCENT, VARY, DE, FRESHD, VARD, DAMP, CONF, PAT1, PAT2;
__attribute__((constructor)) static void tune(void){LAG=getenv("LAG")?atof(getenv("LAG")):0.5;
SHRINK=getenv("SHRINK")?atof(getenv("SHRINK")):0.1;
DESCENT=getenv("DESCENT")?atof(getenv("DESCENT")):40;
VARY=getenv("VARY")?atof(getenv("VARY")):0.6;
DE=getenv("DE")?atof(getenv("DE")):0.3;
FRESHD=getenv("FRESHD")?atof(getenv("FRESHD")):5;
VARD=getenv("VARD")?atof(getenv("VARD")):3;
DAMP=getenv("DAMP")?atof(getenv("DAMP")):0.1;
CONF=getenv("CONF")?atof(getenv("CONF")):8;
PAT1=getenv("PAT1")?atof(getenv("PAT1")):48;
PAT2=getenv("PAT2")?atof(getenv("PAT2")):256;
}
//END

#include "kernels/descent.h"
#include "kernels/search.h"

#include "kernels/polish.h"

const throng_task *const fit_tasks[TASK_COUNT] = {[TASK_EXPLORE] = &fit_explore, [TASK_JUDGE] = &fit_judge, [TASK_POLISH] = &fit_polish, [TASK_PREDICT] = &fit_predict};
