"""Fronts on one core: their quality and their time, beside pymoo, pagmo and moocore."""

import csv
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import mean, median
from typing import Any

import moocore
import numpy as np
import pygmo
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.optimize import minimize
from pymoo.problems import get_problem

from results.fronts_cpu.library import Library
from results.harness.benchmark import Benchmark
from results.harness.tables import figure, markdown_table

EVALUATIONS = 25_000
SEEDS = (1, 2, 3)
REFERENCE = 1.1
# None of these had a part in choosing the default method's constants.
HELD_OUT = ("truss2d", "carside", "bnh", "kursawe", "ctp2", "mw3", "mw8", "c2dtlz2")


def hypervolume(values: Any, ideal: Any, nadir: Any) -> float:
    scaled = (values - ideal) / (nadir - ideal)
    inside = scaled[(scaled < REFERENCE).all(axis=1)]
    return float(moocore.hypervolume(inside, ref=REFERENCE)) if len(inside) else 0.0


def noted(benchmark: Benchmark, label: str, key: str, samples: list[float]) -> float:
    benchmark.samples += [{"arguments": label, key: sample} for sample in samples]
    return median(samples)


def suite(benchmark: Benchmark) -> list[str]:
    library = Library(benchmark.throng)
    rows = []
    with (benchmark.data / "suite.csv").open() as table:
        for row in csv.DictReader(table):
            objectives = int(row["objectives"])
            name = row["problem"].replace("welded_", "") + (":m5" if objectives == 5 else "")
            ideal, nadir = (np.array(row[end].split(), float) for end in ("ideal", "nadir"))
            shares = []
            for method in ("emoa", "nsga2", "nsga3"):
                search = partial(library.search_named, name, objectives, method, 100, EVALUATIONS)
                volumes = [hypervolume(search(seed), ideal, nadir) for seed in SEEDS]
                samples = [volume / float(row["hypervolume"]) for volume in volumes]
                shares.append(noted(benchmark, f"{name}, {method}", "share", samples))
            rows.append((name, [*shares, float(row["nsga2"]), float(row["best_peer_ratio"])]))
    rows.append(("Mean", [mean(shares[i] for _, shares in rows) for i in range(5)]))
    return [
        "## The share of the true front's hypervolume",
        f"Each is the median of {len(SEEDS)} seeds at {EVALUATIONS:,} evaluations, of at most 100 "
        "points, and measured by moocore. The peers' figures are those of `suite.csv`, measured in "
        "the same way: the last is the best of pymoo's NSGA-II, NSGA-III and SMS-EMOA and pagmo's "
        "MOEA/D for each problem. `emoa` was tuned on these problems, with other seeds.",
        markdown_table(
            ["Problem", "`emoa`", "`nsga2`", "`nsga3`", "pymoo's NSGA-II", "Best peer"],
            [[name, *(f"{share:.4f}" for share in shares)] for name, shares in rows],
        ),
    ]


def by_pymoo(problem: Any, method: Any, population: int, evals: int, seed: int) -> Any:
    values = minimize(problem, method(pop_size=population), ("n_eval", evals), seed=seed).F
    return np.empty((0, problem.n_obj)) if values is None else values


def held_out(benchmark: Benchmark) -> list[str]:
    library = Library(benchmark.throng)
    rows = []
    for name in HELD_OUT:
        problem = get_problem(name)
        searches: dict[str, Callable[[int], Any]] = {
            "emoa": partial(library.search_pymoo, problem, EVALUATIONS),
            "pymoo's NSGA-II": partial(by_pymoo, problem, NSGA2, 100, EVALUATIONS),
            "pymoo's SMS-EMOA": partial(by_pymoo, problem, SMSEMOA, 100, EVALUATIONS),
        }
        fronts = {label: [search(seed) for seed in SEEDS] for label, search in searches.items()}
        best = moocore.filter_dominated(np.vstack([f for own in fronts.values() for f in own]))
        measure = partial(hypervolume, ideal=best.min(axis=0), nadir=best.max(axis=0))
        shares = [
            noted(benchmark, f"{name}, {label}", "share", [measure(f) / measure(best) for f in own])
            for label, own in fronts.items()
        ]
        sizes = f"{problem.n_obj}, {problem.n_ieq_constr}"
        rows.append([name, sizes, *(f"{share:.4f}" for share in shares)])
    return [
        "## Problems that it was not tuned on",
        "These are pymoo's own, and pymoo evaluates them for throng too. A share is of the "
        "hypervolume of all nine fronts together, on their scale. When to begin correcting "
        "inequalities was tuned on others of the families `mw` and `ctp`, after a first run here.",
        markdown_table(["Problem", "Objectives, constraints", *searches], rows),
    ]


def by_pagmo(name: str, population: int, evals: int, seed: int) -> None:
    problem = pygmo.zdt(1, 30) if name == "zdt1" else pygmo.dtlz(2, 12, 3)
    method = pygmo.algorithm(pygmo.nsga2(gen=evals // population - 1, seed=seed))
    method.evolve(pygmo.population(problem, population, seed=seed))


def timed(benchmark: Benchmark, label: str, search: Callable[[int], Any]) -> float:
    samples = []
    for seed in SEEDS:
        began = time.perf_counter()
        search(seed)
        samples.append(time.perf_counter() - began)
    return noted(benchmark, label, "seconds", samples)


def pymoo_problem(name: str) -> Any:
    return get_problem(name) if name == "zdt1" else get_problem(name, n_var=12, n_obj=3)


def by_command(benchmark: Benchmark, name: str, seed: int) -> None:
    options = f"{name} --evals {EVALUATIONS} --threads 1 --seed {seed} --json"
    subprocess.run([benchmark.throng, "solve", *options.split()], check=True, capture_output=True)


def whole_runs(benchmark: Benchmark) -> list[str]:
    library = Library(benchmark.throng)
    rows = []
    for name, objectives in (("zdt1", 2), ("dtlz2", 3)):
        searches: dict[str, Callable[[int], Any]] = {
            "`emoa` from C": partial(
                library.search_named, name, objectives, "emoa", 100, EVALUATIONS
            ),
            "The command": partial(by_command, benchmark, name),
            "pagmo's NSGA-II": partial(by_pagmo, name, 100, EVALUATIONS),
            "pymoo's NSGA-II": partial(by_pymoo, pymoo_problem(name), NSGA2, 100, EVALUATIONS),
        }
        times = [timed(benchmark, f"{name}, {label}", own) for label, own in searches.items()]
        speed_ups = (figure(peer / times[0], 2) for peer in times[2:])
        rows.append([name, *(figure(1e3 * seconds) for seconds in times), *speed_ups])
    return [
        f"## Milliseconds for a run of {EVALUATIONS:,} evaluations",
        "throng's include choosing the front, and the command's its process too.",
        markdown_table(["Problem", *searches, "Against pagmo", "Against pymoo"], rows),
    ]


def generations(benchmark: Benchmark) -> list[str]:
    library = Library(benchmark.throng)
    rows = []
    for population, count, of_peers in ((100, 250, 250), (1000, 40, 10), (10_000, 20, 2)):
        label = f"dtlz2, population {population}"
        options = f"dtlz2 --algorithm nsga2 --population {population} --threads 1 --backend cpu"
        searching = median(
            benchmark.solve(f"{options} --evals {population * count} --seed {seed}")["seconds"]
            for seed in SEEDS
        )
        own = partial(library.search_named, "dtlz2", 3, "nsga2", population, population * count)
        evals = population * (of_peers + 1)
        peers = {
            "pagmo": partial(by_pagmo, "dtlz2", population, evals),
            "pymoo": partial(by_pymoo, pymoo_problem("dtlz2"), NSGA2, population, evals),
        }
        times = [searching / count, timed(benchmark, f"{label}, with the front", own) / count]
        times += [timed(benchmark, f"{label}, {peer}", peers[peer]) / of_peers for peer in peers]
        speed_up = figure(min(times[2:]) / times[0], 2)
        cells = (figure(1e3 * seconds) for seconds in times)
        rows.append([f"{population:,}", f"{count}, {of_peers}", *cells, speed_up])
    return [
        "## Milliseconds for a generation of NSGA-II on dtlz2",
        "throng's include its archive. `With the front` adds the choice of the final front, "
        "shared among the generations. Those are throng's, and then the peers'.",
        markdown_table(
            ["Population", "Generations", "`nsga2`", "With the front", *peers, "Speed-up"],
            rows,
        ),
    ]


def measures(benchmark: Benchmark) -> list[str]:
    library = Library(benchmark.throng)
    generator = np.random.default_rng(0)
    rows = []
    for objectives, count in ((2, 32_768), (3, 32_768), (4, 2000), (5, 500), (7, 60)):
        cloud = generator.integers(0, 1000, (count, objectives)).astype(float)
        sphere = generator.random((count, objectives))
        sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
        reference = np.full(objectives, REFERENCE)
        ranks = moocore.pareto_rank(cloud)
        differing = int((library.rank(cloud) != ranks - ranks.min()).sum())
        error = library.hypervolume(sphere, reference) / moocore.hypervolume(sphere, ref=reference)
        rows.append([str(objectives), f"{count:,}", str(differing), f"{abs(error - 1):.0e}"])
    return [
        "## Agreement with moocore",
        "Ranks are of whole numbers with many ties, and hypervolumes of points on a sphere.",
        markdown_table(["Objectives", "Points", "Ranks that differ", "Relative difference"], rows),
    ]


if __name__ == "__main__":
    PEERS = ["pymoo", "pygmo", "moocore"]
    BENCHMARK = Benchmark("fronts_cpu", "Fronts on one core", PEERS, "the folder of suite.csv")
    sys.exit(BENCHMARK.run(whole_runs, generations, measures, suite, held_out))
