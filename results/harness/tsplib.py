"""TSPLIB instances, and timed runs of `mmas` and of LKH on them."""

import csv
import math
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from results.harness import machine
from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import run_json
from results.harness.tables import figure, markdown_table

DATA = "a folder with tsplib/ (NAME.tsp, NAME.atsp and best-known.csv) and tsptw/NAME.txt"
SEEDS = range(3)
LARGE = 2000  # cities
HEADER = ["Instance", "Stops at", "throng", "LKH, to the optimum"]
METHOD = (
    "Default options. A run ends when it comes within the given percentage of the optimum, or at "
    f"its time limit. A cell is the median time to get that near over {len(SEEDS)} seeds or else "
    "the median gap and when the runs ended, and in brackets the seeds that got there. Times "
    "include preparing candidate lists and, for throng, starting the device. LKH 3 runs on one "
    "thread through `elkai`, with the same limit, which does not count its preparation. LKH can "
    "stop only at the optimum, so its cells are for reaching the optimum itself. throng scores "
    "LKH's tours."
)
CREDIT = (
    "The instances are from TSPLIB (Reinelt, 1991). linhp318 is left out for its fixed edge. The "
    "defaults were chosen on gr666, rat783, dsj1000, pr1002 and pr2392, and those of the deep "
    "search on fl1577, pr2392, pcb3038 and usa13509. d2103, rl5915 and d18512 were set aside."
)


@dataclass(frozen=True)
class Instance:
    name: str
    size: int
    optimum: int
    ending: str

    @property
    def file(self) -> str:
        return f"tsplib/{self.name}{self.ending}"


@dataclass(frozen=True)
class Trial:
    instance: Instance
    percent: float
    seconds: float

    @property
    def target(self) -> int:
        return math.floor(self.instance.optimum * (1 + self.percent / 100))

    def cell(self, answers: Sequence[Answer]) -> str:
        lengths = [answer["best_value"] for answer in answers]
        assert min(lengths) >= self.instance.optimum
        seconds = median(answer["seconds"] + answer.get("setup_seconds", 0) for answer in answers)
        gap = 100 * (median(lengths) / self.instance.optimum - 1)
        missed = "" if median(lengths) <= self.target else f"{gap:.3f}% after "
        outcome = f"{missed}{figure(seconds, 2)} s"
        return f"{outcome} ({sum(length <= self.target for length in lengths)} of {len(lengths)})"


def instances(folder: Path) -> list[Instance]:
    with (folder / "tsplib/best-known.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["name"] != "linhp318"]
    found = (
        Instance(row["name"], int(row["size"]), int(row["value"]), ending)
        for row in rows
        for ending in (".tsp", ".atsp")
    )
    present = [each for each in found if (folder / each.file).exists()]
    return sorted(present, key=lambda each: (each.ending == ".atsp", each.size))


def solve(benchmark: Benchmark, trial: Trial, where: str) -> list[Answer]:
    job = f"DIR/{trial.instance.file} {where} --time {trial.seconds:g} --target {trial.target}"
    return [benchmark.solve(f"{job} --seed {seed}") for seed in SEEDS]


def score(benchmark: Benchmark, problem: Sequence[str], tour: Sequence[int]) -> Answer:
    with tempfile.NamedTemporaryFile("w", suffix=".tour") as file:
        print(*tour, file=file, flush=True)
        words = ["eval", *problem, "--solution", file.name, "--json"]
        return run_json([str(benchmark.throng), *words], TIMEOUT)


def _run_lkh(benchmark: Benchmark, trial: Trial, seed: int) -> Answer:
    path = str(benchmark.data / trial.instance.file)
    settings = [trial.instance.size, trial.instance.optimum, trial.seconds, seed]
    peer = [sys.executable, "-m", "results.harness.run_lkh", path, *map(str, settings)]
    run = run_json(peer, TIMEOUT)
    answer = {
        "best_value": score(benchmark, [path], run["tour"])["value"],
        "seconds": run["seconds"],
    }
    label = f"LKH {trial.instance.name} for {trial.seconds:g} s, seed {seed}"
    benchmark.samples.append({"arguments": label, **answer})
    return answer


def _solve_by_lkh(
    benchmark: Benchmark, trials: Sequence[Trial], threads: int
) -> list[list[Answer]]:
    """Side by side on a thread each, the largest first."""
    with ThreadPoolExecutor(threads) as pool:
        runs = {
            trial: [pool.submit(_run_lkh, benchmark, trial, seed) for seed in SEEDS]
            for trial in sorted(trials, key=lambda trial: -trial.instance.size)
        }
        return [[run.result() for run in runs[trial]] for trial in trials]


def race(benchmark: Benchmark, trials: Sequence[Trial], where: str) -> list[list[str]]:
    """A row for each trial."""
    threads = machine.usable_threads()
    with ThreadPoolExecutor(1) as background:
        peer = background.submit(_solve_by_lkh, benchmark, trials, max(2, threads - 4))
        if "cuda" not in where:  # a GPU leaves the cores free
            peer.result()
        ours = [solve(benchmark, trial, where) for trial in trials]
    theirs = peer.result()
    return [
        [
            trial.instance.name,
            f"{trial.percent:g}% or {trial.seconds:g} s",
            trial.cell(own),
            replace(trial, percent=0).cell(other),
        ]
        for trial, own, other in zip(trials, ours, theirs, strict=True)
    ]


def large_tours(benchmark: Benchmark, where: str) -> list[str]:
    trials = [Trial(each, 0.1, 10) for each in instances(benchmark.data) if each.size >= LARGE]
    return ["## Large tours", markdown_table(HEADER, race(benchmark, trials, where))]
