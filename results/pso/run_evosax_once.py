"""One evosax search in a process of its own, which the driver times from outside."""

import json
import sys

from results.pso.job import Job
from results.pso.run_evosax import compile_search, device_name

if __name__ == "__main__":
    initial, best = compile_search(Job(**json.loads(sys.argv[1])))()
    print(json.dumps({"initial_value": initial, "best_value": best, "device": device_name()}))
