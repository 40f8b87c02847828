"""Speed-ups on the MPI ranks of one machine."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from results.harness import machine
from results.harness.benchmark import Answer, Benchmark
from results.harness.command import MeasurementError
from results.harness.ranks import on_ranks
from results.harness.tables import figure, markdown_table

SUITE = "bench bbob --dim 20 --algorithm auto --target none --backend cpu"


def outcomes(answer: Answer) -> list[tuple[float, int]]:
    return [(run["best_value"], run["evaluations"]) for run in answer["runs"]]


def suite(benchmark: Benchmark) -> list[str]:
    cores = machine.usable_threads()
    jobs = {
        "1 rank": [on_ranks(benchmark, 1, f"{SUITE} --threads 1")],
        f"{cores} ranks": [on_ranks(benchmark, cores, f"{SUITE} --threads 1") for _ in range(3)],
        f"{cores} threads, without MPI": [on_ranks(benchmark, 0, SUITE) for _ in range(3)],
    }
    alone = jobs["1 rank"][0]
    if any(outcomes(answer) != outcomes(alone) for answers in jobs.values() for answer in answers):
        raise MeasurementError("the results differ")

    def cells(answers: list[Answer], key: str) -> list[str]:
        seconds = median(answer[key] for answer in answers)
        return [figure(seconds), f"{alone[key] / seconds:.1f}x"]

    rows = [[name, *cells(each, "wall"), *cells(each, "seconds")] for name, each in jobs.items()]
    return [
        "## A suite",
        f"`throng-mpi {SUITE}`: {len(alone['runs'])} runs, with one thread on each rank. The whole "
        "job includes starting and ending MPI. One rank was timed once, and the others are medians "
        "of three. All gave the same values.",
        markdown_table(["On", "Whole job, s", "Speed-up", "The suite alone, s", "Speed-up"], rows),
    ]


def evaluations(benchmark: Benchmark) -> list[str]:
    cores = machine.usable_threads()
    seconds_each, count = 0.05, 32 * cores
    search = (
        "solve --command DIR/sleeper --lower -1,-1 --upper 1 --algorithm pso "
        f"--population {4 * cores} --evals {count}"
    )
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "sleeper"
        program.write_text(f'#!/bin/sh\nsleep {seconds_each}\nread -r x y < "$1"\necho "$x"\n')
        program.chmod(0o700)
        workers = f"{search} --workers {cores}"
        answers = {
            f"{cores} ranks": on_ranks(benchmark, cores, search, folder),
            f"{cores} workers, without MPI": on_ranks(benchmark, 0, workers, folder),
        }
    rows = [
        [name, figure(answer["seconds"]), f"{seconds_each * count / answer['seconds']:.1f}x"]
        for name, answer in answers.items()
    ]
    return [
        "## Shared evaluations",
        f"{count} evaluations of a program that sleeps for {seconds_each} s, in generations of "
        f"{4 * cores}; one sample each. The speed-up is against the sum of that sleep.",
        markdown_table(["On", "The search, s", "Speed-up"], rows),
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("mpi", "Searches on MPI ranks").run(suite, evaluations))
