"""Tours with deadlines for 100 customers, beside the two that a planner would try first."""

import random
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import median

from results.harness import tsplib
from results.harness.benchmark import TIMEOUT, Benchmark
from results.harness.command import run_json
from results.harness.tables import markdown_table

CUSTOMERS = 100


@dataclass(frozen=True)
class Case:
    name: str
    window: str
    probability: str
    model: str
    penalty: int

    @property
    def file(self) -> str:
        return f"tsptw/{self.name}.txt"

    def flags(self) -> str:
        draws = random.Random(0)
        uniform = ",".join(f"{draws.random():.2f}" for _ in range(CUSTOMERS))
        probability = uniform if self.probability == "uniform" else self.probability
        return (
            f"--window {self.window} --deadlines {self.model} --penalty {self.penalty} "
            f"--probability {probability}"
        )


CASES = [
    Case("n100w20.001", "earliest", "0.9", "fixed", 5),
    Case("n100w20.002", "earliest", "uniform", "proportional", 5),
    Case("n100w20.003", "latest", "0.9", "proportional", 50),
    Case("n100w20.004", "earliest", "0.1", "fixed", 50),
    Case("n100w20.005", "latest", "uniform", "fixed", 5),
    Case("n100w20.001", "latest", "0.1", "proportional", 5),
]


def _shortest_tour(benchmark: Benchmark, rows: Sequence[Sequence[str]]) -> list[int]:
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        file.writelines(",".join(row) + "\n" for row in rows)
        file.flush()
        words = ["solve", file.name, "--metric", "matrix", "--backend", "cpu", "--json"]
        return list(run_json([str(benchmark.throng), *words], TIMEOUT)["best_solution"])


def _baselines(benchmark: Benchmark, case: Case) -> tuple[float, float]:
    """The costs of the shortest tour in its better direction, and of the deadlines' order."""
    path = benchmark.data / case.file
    lines = [line.split() for line in path.read_text().splitlines()[1:] if line.strip()]
    shortest = _shortest_tour(benchmark, lines[: CUSTOMERS + 1])
    deadlines = [
        (float(earliest) if case.window == "earliest" else 0) or float(latest)
        for earliest, latest in lines[CUSTOMERS + 1 : 2 * CUSTOMERS + 2]
    ]
    by_deadline = [1, *sorted(range(2, CUSTOMERS + 2), key=lambda city: deadlines[city - 1])]
    problem = [str(path), *case.flags().split()]
    costs = [
        tsplib.score(benchmark, problem, tour)["value"]
        for tour in (shortest, shortest[::-1], by_deadline)
    ]
    return min(costs[:2]), costs[2]


def compare(benchmark: Benchmark, where: str, seconds: float) -> list[str]:
    def jobs(case: Case) -> list[str]:
        job = f"DIR/{case.file} {case.flags()} {where} --time {seconds:g}"
        return [f"{job} --seed {seed}" for seed in tsplib.SEEDS]

    with ThreadPoolExecutor(tsplib.runs_at_once(where)) as pool:
        runs = [pool.map(benchmark.solve, jobs(case)) for case in CASES]
    rows = []
    for case, answers in zip(CASES, map(list, runs), strict=True):
        cost = median(answer["best_value"] for answer in answers)
        error = max(answer["standard_error"] for answer in answers)
        others = _baselines(benchmark, case)
        setting = [case.name, case.window, case.probability, f"{case.model} {case.penalty}"]
        rows.append([*setting, f"{cost:.2f} ± {error:.2f}", *(f"{other:.2f}" for other in others)])
    header = ["Instance", "Deadline", "Presence", "Penalty", "ils", "Shortest tour", "By deadline"]
    return [
        f"## Deadlines for {CUSTOMERS} customers in {seconds:g} s",
        "The instances are those of Dumas, Desrosiers, Gelinas and Solomon (1995), with one end of "
        "each window as the deadline. All costs are means over the same 131,072 fresh scenarios. "
        f"That of `ils` is the median of {len(tsplib.SEEDS)} seeds, with its standard error. The "
        "shortest tour is that of `mmas`, in its cheaper direction. The defaults were chosen on "
        "the first three instances.",
        markdown_table(header, rows),
    ]
