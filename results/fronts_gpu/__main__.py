"""Large populations on a GPU, beside EvoX."""

import sys
from statistics import median

from results.harness.benchmark import Benchmark
from results.harness.command import MeasurementError, run_json
from results.harness.tables import figure, markdown_table

GENERATIONS = 40
BESIDE_EVOX = 16_384
EVOX_SECONDS = 150
CASES = [
    ("dtlz2", "nsga2", BESIDE_EVOX),
    ("dtlz2", "nsga2", 100_000),
    ("dtlz2", "emoa", 100_000),
    ("zdt1", "nsga2", 100_000),
    ("dtlz2:m5", "nsga3", 100_000),
]


def generations(benchmark: Benchmark) -> list[str]:
    rows = []
    for problem, method, population in CASES:
        options = f"{problem} --algorithm {method} --population {population} --backend cuda"
        options += f" --evals {GENERATIONS * population}"
        answers = [benchmark.solve(f"{options} --seed {seed}") for seed in (1, 2, 3)]
        seconds = median(answer["seconds"] for answer in answers) / GENERATIONS
        rows.append((problem, f"`{method}`", population, seconds, answers[0]["memory_bytes"]))
    verdicts = []
    for form in ("eager", "compiled"):
        command = [sys.executable, "-m", "results.fronts_gpu.run_evox", str(BESIDE_EVOX), form]
        try:
            answer = run_json(command, EVOX_SECONDS)
        except MeasurementError as error:
            verdicts.append(f"EvoX, {form}, is not measured: {error}.")
            continue
        benchmark.samples.append({"arguments": f"EvoX, {form}", **answer})
        label = f"EvoX's NSGA-II, {form}"
        rows.append(("dtlz2", label, BESIDE_EVOX, answer["seconds"], answer["memory_bytes"]))
        speed_up = figure(answer["seconds"] / rows[0][3], 2)
        verdicts.append(f"`nsga2` is {speed_up} times as fast as EvoX, {form}.")
    return [
        "## A generation",
        f"throng works in f64, and its times are of the first {GENERATIONS} generations: the "
        "median of 3 seeds. EvoX works in f32, and its times are of 20 generations after the "
        "first 3. Neither includes compiling. Memory is what each allocates on the card.",
        markdown_table(
            ["Problem", "Method", "Population", "Milliseconds", "MB"],
            [
                [problem, label, f"{size:,}", figure(1e3 * seconds), figure(memory / 1e6)]
                for problem, label, size, seconds, memory in rows
            ],
        ),
        " ".join(verdicts),
    ]


if __name__ == "__main__":
    BENCHMARK = Benchmark("fronts_gpu", "Fronts on a GPU", ["evox", "torch"])
    sys.exit(BENCHMARK.run(generations))
