"""What a whole small search costs a C program, beside NLopt, and the memory of a run."""

import subprocess
import sys
import tempfile
from pathlib import Path

from results.harness.benchmark import TIMEOUT, Benchmark
from results.harness.command import run_json
from results.harness.tables import figure, markdown_table

CASES = [(2, 1), (2, 100), (5, 100), (20, 100)]  # variables and evaluations
BUDGETS = [1000, 5000, 50000]
RUNS = 1000


def searches(benchmark: Benchmark) -> list[str]:
    build = benchmark.throng.parent.parent
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/time_solves"
        source = Path(__file__).with_name("time_solves.c")
        flags = [f"-I{build}/include", f"-L{build}/lib", f"-Wl,-rpath,{build}/lib"]
        libraries = ["-lthrong", "-lnlopt", "-lm"]
        subprocess.run(["cc", "-O2", source, *flags, *libraries, "-o", program], check=True)
        for dim, evaluations in CASES:
            times = run_json([program, str(dim), str(evaluations)], TIMEOUT)
            benchmark.samples += [
                {"arguments": f"{name} {dim} {evaluations}", **each} for name, each in times.items()
            ]
            microseconds = [figure(each["microseconds"]) for each in times.values()]
            rows.append([str(dim), str(evaluations), *microseconds])
    return [
        "## Microseconds for a whole search",
        "[A program](time_solves.c) minimises Rosenbrock's function through a callback, from "
        "creating the solver to freeing it. throng is `throng_minimize` with its default method, "
        "and the others are methods of NLopt (`libnlopt-dev`). Each figure is the median of 15 "
        "batches of 200 searches. The work is the same number of evaluations, not the same answer.",
        markdown_table(["Variables", "Evaluations", *times], rows),
    ]


def memory(benchmark: Benchmark) -> list[str]:
    rows = []
    for budget in BUDGETS:
        answer = benchmark.solve(f"rastrigin --dim 5 --evals {budget} --runs {RUNS} --backend cpu")
        benchmark.samples[-1].update(memory_bytes=answer["memory_bytes"])
        rows.append([f"{budget:,}", figure(answer["memory_bytes"] / RUNS / 1000)])
    return [
        "## Memory of a run",
        f"`auto` in 5 variables, as a share of {RUNS:,} runs. A larger budget pays for larger "
        "populations. 50,000 evaluations are the default.",
        markdown_table(["Evaluations", "KB"], rows),
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("tiny_solves", "Small searches").run(searches, memory))
