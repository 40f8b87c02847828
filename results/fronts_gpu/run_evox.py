"""Times a generation of EvoX's NSGA-II on dtlz2. Usage: POPULATION eager|compiled"""

import json
import sys
import time

import evox
import torch
from evox.algorithms import NSGA2
from evox.problems.numerical import DTLZ2
from evox.workflows import StdWorkflow

WARM_UP_STEPS = 3
STEPS = 20


def main() -> None:
    torch.set_grad_enabled(False)
    torch.set_default_device("cuda")
    method = NSGA2(int(sys.argv[1]), 3, torch.zeros(12), torch.ones(12))
    workflow = StdWorkflow(method, DTLZ2(12, 3))
    workflow.init_step()
    torch.cuda.reset_peak_memory_stats()
    step = evox.compile(workflow.step) if sys.argv[2] == "compiled" else workflow.step
    for count in (WARM_UP_STEPS, STEPS):
        began = time.perf_counter()
        for _ in range(count):
            step()
        torch.cuda.synchronize()
    seconds = (time.perf_counter() - began) / STEPS
    print(json.dumps({"seconds": seconds, "memory_bytes": torch.cuda.max_memory_allocated()}))


if __name__ == "__main__":
    main()
