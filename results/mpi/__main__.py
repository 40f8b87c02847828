"""Speed-ups on the MPI ranks of one machine, and what islands find beside independent runs."""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from results.harness import machine
from results.harness.benchmark import Answer, Benchmark, verdict
from results.harness.command import MeasurementError, run_json
from results.harness.tables import figure, markdown_table

SUITE = "bench bbob --dim 20 --algorithm auto --target none --backend cpu"
SEEDS = range(5)
GOAL, GOAL_RANKS = 12, 16


def timed(benchmark: Benchmark, ranks: int, arguments: str) -> Answer:
    """Adds the key `wall`: the seconds of the whole job. No ranks means the plain command."""
    launcher = ["mpirun", "-n", str(ranks), f"{benchmark.throng}-mpi"]
    command = [*(launcher if ranks else [str(benchmark.throng)]), *arguments.split(), "--json"]
    began = time.perf_counter()
    answer = run_json(command, 1800)
    answer["wall"] = time.perf_counter() - began
    kept = {key: answer.get(key) for key in ("seconds", "wall", "best_value")}
    untied = arguments.replace(tempfile.gettempdir(), "TMP")
    benchmark.samples.append({"arguments": untied, "ranks": ranks, **kept})
    return answer


def outcomes(answer: Answer) -> list[tuple[float, int]]:
    return [(run["best_value"], run["evaluations"]) for run in answer["runs"]]


def suite(benchmark: Benchmark) -> list[str]:
    cores = machine.usable_threads()
    jobs = {
        "1 rank": [timed(benchmark, 1, f"{SUITE} --threads 1")],
        f"{cores} ranks": [timed(benchmark, cores, f"{SUITE} --threads 1") for _ in range(3)],
        f"{cores} threads, without MPI": [timed(benchmark, 0, SUITE) for _ in range(3)],
    }
    alone = jobs["1 rank"][0]
    if any(outcomes(answer) != outcomes(alone) for answers in jobs.values() for answer in answers):
        raise MeasurementError("the results differ")

    def cells(answers: list[Answer], key: str) -> list[str]:
        seconds = median(answer[key] for answer in answers)
        return [figure(seconds), f"{alone[key] / seconds:.1f}x"]

    rows = [[name, *cells(each, "wall"), *cells(each, "seconds")] for name, each in jobs.items()]
    gain = alone["wall"] / median(answer["wall"] for answer in jobs[f"{cores} ranks"])
    goal = f"The whole job at {GOAL}x on {GOAL_RANKS} ranks"
    return [
        "## A suite",
        f"`throng-mpi {SUITE}`: {len(alone['runs'])} runs, with one thread on each rank. The whole "
        "job includes starting and ending MPI. One rank was timed once, and the others are medians "
        "of three. All gave the same values.",
        markdown_table(["On", "Whole job, s", "Speed-up", "The suite alone, s", "Speed-up"], rows),
        f"{verdict(goal, gain >= GOAL)}." if cores == GOAL_RANKS else f"{goal}: not tried.",
    ]


def evaluations(benchmark: Benchmark) -> list[str]:
    cores = machine.usable_threads()
    seconds_each, count = 0.05, 32 * cores
    program = Path(tempfile.gettempdir()) / f"throng-sleeper-{os.getpid()}"
    program.write_text(f"#!/bin/sh\nsleep {seconds_each}\nread -r x y < \"$1\"\necho \"$x\"\n")
    program.chmod(0o700)
    search = (
        f"solve --command {program} --lower -1,-1 --upper 1 --algorithm pso "
        f"--population {4 * cores} --evals {count}"
    )
    try:
        answers = {
            f"{cores} ranks": timed(benchmark, cores, search),
            f"{cores} workers, without MPI": timed(benchmark, 0, f"{search} --workers {cores}"),
        }
    finally:
        program.unlink()
    rows = [
        [name, figure(answer["seconds"]), f"{seconds_each * count / answer['seconds']:.1f}x"]
        for name, answer in answers.items()
    ]
    return [
        "## Farmed evaluations",
        f"{count} evaluations of a program that sleeps for {seconds_each} s, in generations of "
        f"{4 * cores}; one sample each. The speed-up is against the sum of that sleep.",
        markdown_table(["On", "The search, s", "Speed-up"], rows),
    ]


def islands(benchmark: Benchmark) -> list[str]:
    ranks = min(machine.usable_threads(), 8)
    cases = [("pso", "bbob:f8:i1"), ("de", "bbob:f17:i1"), ("auto", "bbob:f15:i1")]
    rows = []
    for method, problem in cases:
        search = f"solve {problem} --dim 40 --algorithm {method} --evals 1e5 --threads 1"
        row = [f"`{method}` on `{problem}`"]
        for count, flags in ((ranks, ""), (0, f"--runs {ranks}")):
            answers = [timed(benchmark, count, f"{search} --seed {n} {flags}") for n in SEEDS]
            row.append(figure(median(answer["error"] for answer in answers)))
        rows.append(row)
    return [
        "## Islands",
        f"The error of the best of {ranks} runs of 100,000 evaluations in 40-D, as a median of "
        f"{len(SEEDS)} seeds.",
        markdown_table(["Search", "As islands", "Independent"], rows),
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("mpi", "Searches on MPI ranks").run(suite, evaluations, islands))
