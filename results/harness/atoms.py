"""Races of `hopping` and scipy's `basinhopping` to the lowest known Lennard-Jones energies."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from results.harness import machine
from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import run_json
from results.harness.tables import figure, markdown_table

# From the Cambridge Cluster Database.
RECORDS = {
    13: -44.326801,
    19: -72.659782,
    26: -108.315616,
    38: -173.928427,
    55: -279.248470,
    75: -397.492331,
    98: -543.665361,
    147: -876.461207,
}
SEEDS = range(3)
TOLERANCE = 1e-6
PEER_TOLERANCE = 1e-3  # its relaxations stop early, and no other minimum is that near


def _cell(answers: Sequence[Answer], atoms: int, tolerance: float) -> str:
    excesses = [answer["best_value"] - RECORDS[atoms] for answer in answers]
    seconds = median(answer["seconds"] for answer in answers)
    excess = median(excesses)
    outcome = f"{figure(seconds, 2)} s" if excess <= tolerance else f"{excess:.2f} above"
    return f"{outcome} ({sum(each <= tolerance for each in excesses)} of {len(answers)})"


def _joules(answers: Sequence[Answer]) -> str:
    """Those of the run with the median time."""
    middle = sorted(answers, key=lambda answer: answer["seconds"])[len(answers) // 2]
    return f"{middle['joules']:,.0f}" if "joules" in middle else ""


def _run_peer(benchmark: Benchmark, atoms: int, seconds: float, seed: int) -> Answer:
    settings = [atoms, RECORDS[atoms] + PEER_TOLERANCE, seconds, seed]
    command = [sys.executable, "-m", "results.harness.run_basinhopping", *map(str, settings)]
    answer = run_json(command, TIMEOUT, {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
    benchmark.samples.append({"arguments": f"basinhopping {atoms} seed {seed}", **answer})
    return answer


def _solve(benchmark: Benchmark, atoms: int, where: str, seconds: float) -> list[Answer]:
    job = f"lj:{atoms} {where} --time {seconds:g} --target {RECORDS[atoms] + TOLERANCE:.6f} --modes"
    return [benchmark.solve(f"{job} --seed {seed}") for seed in SEEDS]


def race(benchmark: Benchmark, sizes: Sequence[int], where: str, seconds: float) -> list[str]:
    on_gpu = "cuda" in where
    with ThreadPoolExecutor(max(2, machine.usable_threads() - 4)) as pool:
        peers = [[pool.submit(_run_peer, benchmark, n, seconds, s) for s in SEEDS] for n in sizes]
        pool.shutdown(wait=not on_gpu)  # a GPU leaves the cores free
        ours = [_solve(benchmark, atoms, where, seconds) for atoms in sizes]
    rows = [
        [
            str(atoms),
            _cell(own, atoms, 1.001 * TOLERANCE),
            *([_joules(own)] if on_gpu else []),
            f"{median(answer['evaluations'] / answer['seconds'] for answer in own):.2g}",
            _cell([run.result() for run in peer], atoms, PEER_TOLERANCE),
        ]
        for atoms, own, peer in zip(sizes, ours, peers, strict=True)
    ]
    answers = [answer for own in ours for answer in own]
    modes = [answer["modes"] for answer in answers if answer["stop_reason"] == "target"]
    are_minima = all((each["verdict"], each["flat"]) == ("minimum", 6) for each in modes)
    header = ["Atoms", "throng", *(["Joules"] if on_gpu else []), "Gradients a second", "scipy"]
    return [
        f"## The lowest known energies in {seconds:g} s",
        f"Default options and random starts. A run ends within {TOLERANCE:g} of the energy in the "
        f"Cambridge Cluster Database. A cell is the median time to it over {len(SEEDS)} seeds, "
        "without set-up, or else the median excess, and in brackets the seeds that got there. "
        + ("Joules are the whole card's in the median run, if that took 1 s. " if on_gpu else "")
        + "scipy's `basinhopping` runs on one thread, with L-BFGS-B, a NumPy gradient, T = 0.8 and "
        f"steps from 0.4, and need only come within {PEER_TOLERANCE:g}. The defaults were chosen "
        "on 38 and 55 atoms.",
        markdown_table(header, rows),
        f"{'Every' if are_minima else 'Not every'} cluster with which throng reached that energy "
        "has exactly six flat modes and no negative one.",
    ]
