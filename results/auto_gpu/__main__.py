"""What `auto` solves in a second, and the speed of `cmaes` and `de` beside evosax and EvoX."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from statistics import median

from results.harness.benchmark import Benchmark
from results.harness.command import MeasurementError
from results.harness.suites import SEEDS
from results.harness.tables import figure, markdown_table
from results.harness.worker import Worker

PEER_TIMEOUT = 240
SOLVED = 1e-8


@dataclass(frozen=True)
class Work:
    population: int
    dim: int
    generations: int
    runs: int = 1
    bound: float = 5.12
    repeats: int = 3

    def __str__(self) -> str:
        runs = f"{self.runs:,} runs of " if self.runs > 1 else ""
        return f"{runs}{self.population:,} x {self.dim}, {self.generations:,} generations"


MANY_DESCENTS = Work(10, 10, 200, runs=4096)
ONE_DESCENT = Work(64, 32, 500)
CLASSIC_DE = Work(16384, 128, 1000)
CMAES = "rosenbrock --algorithm cmaes --set restart_strategy=none"
DE = "rastrigin --algorithm de --set variant=rand1bin --precision f32"


def own_time(benchmark: Benchmark, method: str, work: Work) -> tuple[float, float]:
    """The median seconds, and the best value."""
    budget = work.population * work.generations
    arguments = (
        f"{method} --dim {work.dim} --lower {-work.bound} --upper {work.bound} --backend cuda "
        f"--population {work.population} --evals {budget} --runs {work.runs}"
    )
    answers = [benchmark.solve(arguments) for _ in range(work.repeats)]
    if answers[0]["evaluations"] != budget * work.runs:
        raise MeasurementError(f"{arguments} ended early")
    return median(answer["seconds"] for answer in answers), answers[0]["best_value"]


def compare(
    benchmark: Benchmark, method: str, work: Work, peer: Worker, names: Sequence[str]
) -> list[list[str]]:
    """A row for each of the peer's next jobs, under these names."""
    seconds, best = own_time(benchmark, method, work)
    rows = []
    for name in names:
        reply = peer.run_next(PEER_TIMEOUT)
        benchmark.samples += [
            {"arguments": f"{name}: {work}", "best_value": reply["best_value"], "seconds": each}
            for each in reply["seconds"]
        ]
        theirs = median(reply["seconds"])
        rows.append(
            [
                f"`{method.split()[2]}`, {work}",
                name,
                f"{figure(1e6 * seconds / work.generations)} ({best:.3g})",
                f"{figure(1e6 * theirs / work.generations)} ({reply['best_value']:.3g})",
                f"{figure(theirs / seconds)}x",
            ]
        )
    return rows


def speed(benchmark: Benchmark) -> list[str]:
    descents = [asdict(MANY_DESCENTS), asdict(ONE_DESCENT)]
    forms = [{**asdict(CLASSIC_DE), "from_graph": graph} for graph in (False, True)]
    frugal = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    with (
        closing(Worker("results.auto_gpu.run_evosax", descents, frugal)) as evosax,
        closing(Worker("results.auto_gpu.run_evox", forms, {})) as evox,
    ):
        evosax.wait_until_ready(PEER_TIMEOUT)
        evox.wait_until_ready(PEER_TIMEOUT)
        rows = [
            *compare(benchmark, CMAES, MANY_DESCENTS, evosax, ["evosax, vmap"]),
            *compare(benchmark, CMAES, ONE_DESCENT, evosax, ["evosax"]),
            *compare(benchmark, DE, CLASSIC_DE, evox, ["EvoX", "EvoX, CUDA graph"]),
        ]
    return [
        "## Time per generation",
        "In microseconds, as a median of three, without set-up or compilation; the best value "
        "found is in brackets. `cmaes` makes one descent on Rosenbrock in f64, with the active "
        "update and the same first step as evosax. It renews a Cholesky factor where evosax takes "
        "eigenvectors, and unlike evosax it keeps to the bounds. `de` is rand/1/bin on Rastrigin "
        "in f32. EvoX's step is compiled, and called from Python or replayed from a graph.",
        markdown_table(["Work", "Peer", "throng", "The peer", "Lead"], rows),
    ]


def one_second(benchmark: Benchmark) -> list[str]:
    def seconds_or_error(function: int, seed: int) -> tuple[bool, str]:
        answer = benchmark.solve(
            f"bbob:f{function}:i{seed + 1} --dim 10 --backend cuda --time 1 --seed {seed} "
            f"--set target_error={SOLVED}"
        )
        solved = answer["stop_reason"] == "target"
        return solved, figure(answer["seconds"]) if solved else f"error {answer['error']:.2g}"

    outcomes = {f: [seconds_or_error(f, seed) for seed in SEEDS] for f in range(1, 25)}
    counts = [sum(runs[seed][0] for runs in outcomes.values()) for seed in SEEDS]
    return [
        "## `auto` with a second for each BBOB function",
        "10-D, to an error of 1e-8. A cell has the seconds of the search, or the error that was "
        "left after one.",
        markdown_table(
            ["Function", *(f"Instance {seed + 1}, seed {seed}" for seed in SEEDS)],
            [[f"f{f}", *(cell for _, cell in runs)] for f, runs in outcomes.items()]
            + [["Solved", *map(str, counts)]],
        ),
    ]


if __name__ == "__main__":
    packages = ["evosax", "jax", "evox", "torch"]
    title = "`auto`, `cmaes` and `de` on a GPU"
    sys.exit(Benchmark("auto_gpu", title, packages).run(speed, one_second))
