"""Clusters on two cores, and checks of the energy, the dynamics and the modes."""

import math
import subprocess
import sys
import tempfile
from itertools import pairwise

from results.harness import atoms
from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import REPOSITORY, run_json
from results.harness.tables import markdown_table

DATA = "a folder with ljN.txt, which has x, y and z of each atom on a line"


def evaluate(benchmark: Benchmark, *words: str) -> Answer:
    return run_json([str(benchmark.throng), "eval", *words, "--modes", "--json"], TIMEOUT)


def records(benchmark: Benchmark) -> list[str]:
    return atoms.race(benchmark, [13, 19, 26, 38, 55], "--backend cpu --threads 2", 30)


def known_structures(benchmark: Benchmark) -> list[str]:
    rows = []
    for size in (13, 38, 55, 75, 98, 147):
        answer = evaluate(benchmark, f"lj:{size}", f"--solution={benchmark.data}/lj{size}.txt")
        miss, modes = abs(answer["value"] - atoms.RECORDS[size]), answer["modes"]
        counts = [str(modes["flat"]), str(modes["negative"])]
        rows.append([str(size), f"{answer['value']:.8f}", f"{miss:.1e}", *counts])
    bond = 2 ** (1 / 6)
    found = evaluate(benchmark, "lj:2", f"--at=0,0,0,{bond},0,0")["modes"]["frequencies"][-1]
    return [
        "## Known structures",
        "The coordinates and energies are those of the Cambridge Cluster Database (Wales, Doye and "
        "others).",
        markdown_table(["Atoms", "Energy", "Off the table", "Flat modes", "Negative"], rows),
        f"The dimer's frequency is {found:.8f}, and its closed form 12 / 2^(1/6) is "
        f"{12 / bond:.8f}.",
    ]


def dynamics(benchmark: Benchmark) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/verlet"
        build = ["cc", "-O2", "-Ilib/include", "results/lj_cpu/verlet.c", "-lm", "-o", program]
        subprocess.run(build, cwd=REPOSITORY, check=True)
        errors = run_json([program], TIMEOUT)["errors"]
    benchmark.samples += [{"arguments": f"verlet {step}", "error": error} for step, error in errors]
    orders = ["", *(f"{math.log2(a[1] / b[1]):.3f}" for a, b in pairwise(errors))]
    rows = [[f"{e[0]:g}", f"{e[1]:.3e}", order] for e, order in zip(errors, orders, strict=True)]
    return [
        "## Velocity Verlet",
        "The largest error of the total energy in one unit of time, as a stretched cube of eight "
        "atoms collapses from rest, with the steps of `hopping` and the forces of `lj`.",
        markdown_table(["Time step", "Error", "Order"], rows),
    ]


if __name__ == "__main__":
    BENCHMARK = Benchmark("lj_cpu", "Lennard-Jones clusters on the CPU", ["scipy"], DATA)
    sys.exit(BENCHMARK.run(records, known_structures, dynamics))
