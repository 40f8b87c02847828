"""What `throng cluster` finds on two cores and how fast, beside HDBSCAN, Genie and k-means."""

import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import mean, median

from results.clusters_cpu import other_sets
from results.harness import point_sets
from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import run_json
from results.harness.point_sets import PointSet, cluster
from results.harness.tables import figure, markdown_table

PEERS = ["scikit-learn", "fast_hdbscan"]
NUMBERED_PEERS = ["Genie", "k-means", "mixture"]
LARGE = "worms_2"
DRAWS = 100
ON_CPU = "--backend cpu --threads 2"
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
PEAK_MEMORY = (
    "import json, resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(json.dumps({'kib': resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}))"
)


def public_set(benchmark: Benchmark, name: str) -> PointSet:
    return point_sets.copy_without_labels(benchmark.data / f"{name}.csv", FOLDER)


def peer_command(peer: str, sets: Sequence[PointSet]) -> list[str]:
    paths = (f"{max(each.labels)}:{each.path}" for each in sets)
    return [sys.executable, "-m", "results.clusters_cpu.run_peer", peer, *paths]


def peer_on(benchmark: Benchmark, peer: str, sets: Sequence[PointSet]) -> list[Answer]:
    found = run_json(peer_command(peer, sets), 2 * TIMEOUT)
    answers = [
        {
            "arguments": f"{peer} {each.name}",
            "clusters": max(found[str(each.path)]["labels"]) + 1,
            "agreement": each.agreement(found[str(each.path)]["labels"]),
            "fit_seconds": found[str(each.path)]["fit_seconds"],
            "inertia": found[str(each.path)]["inertia"],
        }
        for each in sets
    ]
    benchmark.samples += answers
    return answers


def cell(answer: Answer) -> str:
    return f"{answer['agreement']:.3f} ({answer['clusters']})"


def compare(benchmark: Benchmark, sets: Sequence[PointSet]) -> str:
    own = []
    for each in sets:
        seeds = [cluster(benchmark, each, f"{ON_CPU} --seed {seed}") for seed in range(3)]
        own.append(sorted(seeds, key=lambda answer: answer["agreement"])[1])
    columns = [own, *(peer_on(benchmark, peer, sets) for peer in PEERS)]
    rows = [
        [each.name, f"{len(each.labels):,} x {each.dim}", str(max(each.labels)), *map(cell, row)]
        for each, *row in zip(sets, *columns, strict=True)
    ]
    means = [mean(answer["agreement"] for answer in column) for column in columns]
    rows.append(["**Mean**", "", "", *(f"**{value:.3f}**" for value in means)])
    return markdown_table(["Set", "Points", "Groups", "throng", *PEERS], rows)


def with_number(benchmark: Benchmark, sets: Sequence[PointSet]) -> str:
    rows = []
    for each in sets:
        flags = f"{ON_CPU} --clusters {max(each.labels)}"
        seeds = [cluster(benchmark, each, f"{flags} --seed {seed}") for seed in range(3)]
        rows.append([median(answer["agreement"] for answer in seeds)])
    for peer in NUMBERED_PEERS:
        for row, answer in zip(rows, peer_on(benchmark, peer, sets), strict=True):
            row.append(answer["agreement"])
    names = [*(each.name for each in sets), "**Mean**"]
    rows.append([mean(column) for column in zip(*rows, strict=True)])
    cells = [[name, *(f"{v:.3f}" for v in row)] for name, row in zip(names, rows, strict=True)]
    return markdown_table(["Set", "throng", *NUMBERED_PEERS], cells)


def public_sets(benchmark: Benchmark) -> list[str]:
    index = csv.DictReader((benchmark.data / "index.csv").read_text().splitlines())
    names = [row["name"] for row in index]
    apart = [public_set(benchmark, name) for name in names[::3]]
    tuned = [public_set(benchmark, name) for name in names if name not in [LARGE, *names[::3]]]
    return [
        "## Public sets",
        "The adjusted Rand index, and in brackets the clusters found; for throng the median of 3 "
        "seeds. All run with their defaults, on the coordinates alone. Points that a set labels "
        "as noise are left out, and what HDBSCAN calls noise counts as one more cluster. The sets "
        "are from Gagolewski's benchmark suite (2022), which credits Ultsch; Fränti and "
        "Sieranoja; Karypis, Han and Kumar; McInnes; Graves and Pedrycz; and others.",
        "The default's choice between density and a mixture was tuned on these:",
        compare(benchmark, tuned),
        "Every third set was kept apart from that. Seven of them were among those that the "
        "density fitness was tuned on. One rule was tightened after a first run on them: that a "
        "mixture may not have fewer clusters than density finds. The rules for lines were made on "
        "generated curves, mk2 and mk4.",
        compare(benchmark, apart),
        "## With the number of clusters given",
        "k-means and the Gaussian mixture are scikit-learn's, with 10 starts. First the sets that "
        "were tuned on, and then those kept apart.",
        with_number(benchmark, tuned),
        with_number(benchmark, apart),
    ]


def sum_of_squares(benchmark: Benchmark) -> list[str]:
    sets = [public_set(benchmark, name) for name in ("d31", "chameleon_t7_10k", "yeast", LARGE)]
    shapes = ((10**5, 2, 20), (10**5, 10, 10), (10**5, 50, 10), (10**6, 5, 30))
    sets += [point_sets.blobs(FOLDER, *shape, 4) for shape in shapes]
    rows = []
    for each, peer in zip(sets, peer_on(benchmark, "k-means", sets), strict=True):
        flags = f"{ON_CPU} --fitness sse --clusters {max(each.labels)}"
        own = [cluster(benchmark, each, f"{flags} --seed {seed}") for seed in range(3)]
        excess = [-answer["fitness"] / peer["inertia"] - 1 for answer in own]
        seconds = median(answer["fit_seconds"] for answer in own)
        times = (seconds, peer["fit_seconds"], peer["fit_seconds"] / seconds)
        rows.append(
            [each.name, f"{median(excess):+.3%}", f"{max(excess):+.3%}", *map(figure, times)]
        )
    return [
        "## The sum of squares",
        "`--fitness sse` beside scikit-learn's k-means with 10 starts. The excess is that of "
        "throng's sum over the peer's, for 3 seeds.",
        markdown_table(["Set", "Median excess", "Worst", "throng, s", "k-means, s", "Ratio"], rows),
    ]


def generated_sets(benchmark: Benchmark) -> list[str]:
    return [
        "## Generated sets",
        "The same on [other draws](other_sets.py) than those used in choosing the fitness. A gap "
        "is the least distance between centres, in standard deviations. A set of one group scores "
        "1 if it is left whole and else 0; a result that is all noise counts as whole.",
        compare(benchmark, other_sets.generate(FOLDER)),
    ]


def count_split(benchmark: Benchmark, count: int, dim: int, *, is_normal: bool) -> str:
    draws = max(DRAWS * 300 // max(count, 300), 3)
    sets = (other_sets.plain(FOLDER, i, count, dim, is_normal=is_normal) for i in range(draws))
    commands = ([str(benchmark.throng), "cluster", str(s.path), "--json"] for s in sets)
    split = sum(run_json(command, TIMEOUT)["clusters"] > 1 for command in commands)
    label = f"{'normal' if is_normal else 'uniform'} {count}x{dim}"
    benchmark.samples.append({"arguments": label, "split": split, "draws": draws})
    return f"{split} of {draws}"


def without_structure(benchmark: Benchmark) -> list[str]:
    dims = (1, 2, 10, 50)
    rows = [
        [
            "Normal" if is_normal else "Uniform",
            f"{count:,}",
            *(
                count_split(benchmark, count, dim, is_normal=is_normal)
                if count * dim < 10**6
                else ""
                for dim in dims
            ),
        ]
        for is_normal, count in product((False, True), (100, 300, 1000, 10_000, 100_000))
    ]
    return [
        "## Data without structure",
        "How many draws of one group throng splits, though it should not.",
        markdown_table(["Group", "Points", *(f"{dim}-D" for dim in dims)], rows),
    ]


def megabytes(command: Sequence[str]) -> float:
    return float(run_json([sys.executable, "-c", PEAK_MEMORY, *command], TIMEOUT)["kib"]) * 1024e-6


def speed(benchmark: Benchmark) -> list[str]:
    worms = public_set(benchmark, LARGE)
    own = [cluster(benchmark, worms, f"{ON_CPU} --seed {seed}") for seed in range(5)]
    fast = [peer_on(benchmark, PEERS[1], [worms])[0] for _ in range(3)]
    memory = megabytes([str(benchmark.throng), "cluster", str(worms.path), *ON_CPU.split()])
    contenders = [
        ("throng", own, figure(memory)),
        (PEERS[1], fast, figure(megabytes(peer_command(PEERS[1], [worms])))),
        (PEERS[0], peer_on(benchmark, PEERS[0], [worms]), "not measured"),
    ]
    rows = [
        [name, figure(median(each["fit_seconds"] for each in answers)), peak, cell(answers[0])]
        for name, answers, peak in contenders
    ]
    whole = median(answer["process_seconds"] for answer in own)
    return [
        f"## {LARGE}: {len(worms.labels):,} points in {max(worms.labels)} groups",
        "Seconds from points in memory to the answer: medians of 5, 3 and 1 processes. The peers' "
        "imports and compilation are not timed. Memory is the whole process's peak.",
        markdown_table(["Solver", "Seconds", "MB", "Index (clusters)"], rows),
        f"throng's whole process, with reading and printing, takes {figure(whole)} s.",
    ]


def scaling(benchmark: Benchmark) -> list[str]:
    sets = [point_sets.blobs(FOLDER, count, 2, 20, 6) for count in (10**4, 10**5, 10**6)]
    rounds = [[cluster(benchmark, each, ON_CPU) for each in sets] for _ in range(7)]
    times = [median(row[i]["fit_seconds"] for row in rounds) for i in range(len(sets))]
    growth = [times[i + 1] / times[i] for i in range(len(sets) - 1)]
    rows = [
        [f"{len(each.labels):,}", figure(seconds), factor, cell(answer)]
        for each, seconds, factor, answer in zip(
            sets, times, ["", *(f"{figure(each)}x" for each in growth)], rounds[0], strict=True
        )
    ]
    return [
        "## Ten times the points",
        "20 normal groups in 2-D; the median of 7 processes.",
        markdown_table(["Points", "Seconds", "Growth", "Index (clusters)"], rows),
    ]


def convergence(benchmark: Benchmark) -> list[str]:
    rows, folders = [], []
    for fitness, name in product(("dunn", "dbcv"), ("aggregation", "smile", "target")):
        points, flags = public_set(benchmark, name), f"{ON_CPU} --fitness {fitness} --runs 3"
        folders.append(f"{name}-{fitness}")
        first = cluster(benchmark, points, f"{flags} --evals 192")
        command = [str(benchmark.throng), "cluster", points.path.name, *flags.split()]
        subprocess.run([*command, "--out", folders[-1]], cwd=FOLDER, check=True, stdout=sys.stderr)
        runs = csv.DictReader((FOLDER / folders[-1] / "runs.csv").read_text().splitlines())
        values = (
            median(run["fitness"] for run in first["runs"]),
            median(float(run["best_value"]) for run in runs),
        )
        rows.append([name, fitness, *(f"{value:.4f}" for value in values)])
    picture = benchmark.output.resolve() / "convergence.png"
    plot = [str(benchmark.throng), "plot", *folders, "--output", str(picture)]
    subprocess.run(plot, cwd=FOLDER, check=True, stdout=sys.stderr)
    return [
        "## The search under Dunn and DBCV",
        "The median of 3 runs. The first generation is the first 192 evaluations. These sets were "
        "picked to show gains: on many others the first generation is already the best.",
        markdown_table(["Set", "Fitness", "First generation", "End"], rows),
        "![The clusters and the convergence](convergence.png)",
    ]


if __name__ == "__main__":
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    frame = Benchmark(
        "clusters_cpu", "Clustering on the CPU", [*PEERS, "genieclust"], "a folder of labelled sets"
    )
    with SCRATCH:
        sections = public_sets, generated_sets, without_structure, sum_of_squares
        sys.exit(frame.run(*sections, speed, scaling, convergence))
