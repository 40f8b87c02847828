"""One run of LKH, by elkai: python -m results.harness.run_lkh FILE SIZE TARGET TIME SEED.

LKH stops only at an exact length, and its time limit leaves out its preparation. So it runs in a
child that writes each better tour to a file, and that ends at the target or at an alarm.
"""

import json
import os
import re
import signal
import sys
import tempfile
import time
from pathlib import Path

from elkai import _elkai

# As LKH's manual advises for large instances, whose usual preparation takes many minutes.
LARGE = 5000
FOR_LARGE = "CANDIDATE_SET_TYPE = POPMUSIC\nINITIAL_PERIOD = 100\n"


def in_full(problem: str, size: int) -> str:
    """elkai reads no triangular matrix."""
    layout = re.search(r"(UPPER|LOWER)(_DIAG)?_ROW", problem)
    if not layout:
        return problem
    head, numbers = problem.split("EDGE_WEIGHT_SECTION")
    entries = iter(numbers.split())
    matrix = [["0"] * size for _ in range(size)]
    for i in range(size):
        for j in range(size):
            if (j > i if layout[1] == "UPPER" else j < i) or (i == j and layout[2]):
                matrix[i][j] = matrix[j][i] = next(entries)
    rows = "\n".join(" ".join(row) for row in matrix)
    return f"{head.replace(layout[0], 'FULL_MATRIX')}EDGE_WEIGHT_SECTION\n{rows}\nEOF\n"


def start(parameters: str, problem: str, seconds: float) -> tuple[int, int]:
    """The child's id, and the pipe that it reports on. LKH returns if its preparation proves a
    tour optimal, and writes no file then."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.dup2(writing, sys.stdout.fileno())
            signal.setitimer(signal.ITIMER_REAL, seconds)
            print("\nTOUR_SECTION", *_elkai.solve_problem(parameters, problem), flush=True)
        finally:
            os._exit(1)
    os.close(writing)
    return child, reading


def main(path: str, size: str, target: str, seconds: str, seed: str) -> None:
    problem = re.sub(r"DISPLAY_DATA_TYPE.*\n", "", Path(path).read_text())
    problem = in_full(problem.split("DISPLAY_DATA_SECTION")[0], int(size))
    with tempfile.TemporaryDirectory() as folder:
        parameters = (
            f"RUNS = 1\nMAX_TRIALS = 1000000000\nSEED = {int(seed) + 1}\nTRACE_LEVEL = 1\n"
            f"OUTPUT_TOUR_FILE = {folder}/$.tour\n{FOR_LARGE if int(size) > LARGE else ''}"
            "PROBLEM_FILE = :stdin:\n"
        )
        began = time.perf_counter()
        child, pipe = start(parameters, problem, float(seconds))
        best = ""
        with os.fdopen(pipe) as reports:
            for line in reports:
                written = re.search(r'"(.*/(\d+)\.tour)" \.\.\. done', line)
                best = Path(written[1]).read_text() if written else best
                best = line if line.startswith("TOUR_SECTION") else best
                if written and int(written[2]) <= int(target):
                    break
            taken = time.perf_counter() - began
            os.kill(child, signal.SIGKILL)
        if os.WIFEXITED(os.waitpid(child, 0)[1]) and not best:
            sys.exit("LKH failed")
    listed = best.partition("TOUR_SECTION")[2].split()[: int(size)]
    json.dump({"tour": [int(city) for city in listed], "seconds": taken}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
