"""TSPLIB instances, and timed runs of `mmas` and of LKH on them."""

import csv
import math
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median

from results.harness import machine
from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import run_json
from results.harness.tables import figure

DATA = "a folder with tsplib/ (NAME.tsp, NAME.atsp and best-known.csv) and tsptw/NAME.txt"
SEEDS = range(3)
LARGE = 2000  # cities
HEADER = ["Instance", "Stops at", "throng", "LKH"]
METHOD = (
    "Default options. A run ends when it comes within the given percentage of the optimum, or at "
    f"its time limit. A cell is the median time to get that near over {len(SEEDS)} seeds or else "
    "the median gap and when the runs ended, and in brackets the seeds that got there. Times "
    "include preparing candidate lists and, for throng, starting the device. LKH 3 runs on one "
    "thread through `elkai`, to the same percentage, and throng scores its tours. Runs on the CPU "
    "go side by side where there are cores for them all."
)
CREDIT = (
    "The instances are from TSPLIB (Reinelt, 1991). linhp318 is left out for its fixed edge. The "
    "defaults were chosen on gr666, rat783, dsj1000, pr1002 and pr2392, and those of the deep "
    "search on fl1577, pr2392, pcb3038, rl5915, usa13509 and d18512. d2103 was set aside."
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
        missed = missed if math.isfinite(gap) else "no tour after "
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


def score(benchmark: Benchmark, problem: Sequence[str], tour: Sequence[int]) -> Answer:
    with tempfile.NamedTemporaryFile("w", suffix=".tour") as file:
        print(*tour, file=file, flush=True)
        words = ["eval", *problem, "--solution", file.name, "--json"]
        return run_json([str(benchmark.throng), *words], TIMEOUT)


def _run_lkh(benchmark: Benchmark, trial: Trial, seed: int) -> Answer:
    path = str(benchmark.data / trial.instance.file)
    settings = [trial.instance.size, trial.target, trial.seconds, seed]
    peer = [sys.executable, "-m", "results.harness.run_lkh", path, *map(str, settings)]
    run = run_json(peer, TIMEOUT)
    answer = {
        "best_value": score(benchmark, [path], run["tour"])["value"] if run["tour"] else math.inf,
        "seconds": run["seconds"],
    }
    label = f"LKH {trial.instance.name} to {trial.target} in {trial.seconds:g} s, seed {seed}"
    benchmark.samples.append({"arguments": label, **answer})
    return answer


def runs_at_once(where: str) -> int:
    """One core is left to start them. Beside a GPU, the deep search takes them all."""
    threads = re.search(r"--threads (\d+)", where)
    return max(1, (machine.usable_threads() - 1) // int(threads[1])) if threads else 1


def _cells(trials: Sequence[Trial], run: Callable[[Trial, int], Answer], at_once: int) -> list[str]:
    with ThreadPoolExecutor(at_once) as pool:
        runs = {
            trial: [pool.submit(run, trial, seed) for seed in SEEDS]
            for trial in sorted(trials, key=lambda trial: -trial.instance.size)
        }
        return [trial.cell([each.result() for each in runs[trial]]) for trial in trials]


def own_rows(benchmark: Benchmark, trials: Sequence[Trial], where: str) -> list[list[str]]:
    """A row for each trial, without LKH's cell."""

    def solve(trial: Trial, seed: int) -> Answer:
        limits = f"--time {trial.seconds:g} --target {trial.target}"
        return benchmark.solve(f"DIR/{trial.instance.file} {where} {limits} --seed {seed}")

    return [
        [trial.instance.name, f"{trial.percent:g}% or {trial.seconds:g} s", cell]
        for trial, cell in zip(trials, _cells(trials, solve, runs_at_once(where)), strict=True)
    ]


def race(
    benchmark: Benchmark, trials: Sequence[Trial], where: str, lkh_seconds: float = 0
) -> list[list[str]]:
    """A row for each trial. LKH has its time limit, unless it is given another."""
    rows = own_rows(benchmark, trials, where)
    for_lkh = [replace(each, seconds=lkh_seconds or each.seconds) for each in trials]
    cells = _cells(for_lkh, partial(_run_lkh, benchmark), machine.usable_threads())
    return [[*row, cell] for row, cell in zip(rows, cells, strict=True)]


def large_trials(benchmark: Benchmark) -> list[Trial]:
    return [Trial(each, 0.1, 10) for each in instances(benchmark.data) if each.size >= LARGE]
