"""Labelled point sets, `throng cluster` on them, and how well two labellings agree."""

import csv
import math
import random
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import run_json

Point = Sequence[float]


@dataclass(frozen=True)
class PointSet:
    """The file holds the coordinates alone, so that no solver can see the labels."""

    name: str
    path: Path
    dim: int
    labels: Sequence[int]

    def agreement(self, found: Sequence[int]) -> float:
        """The adjusted Rand index, leaving out the points whose own label is noise."""
        both = [pair for pair in zip(self.labels, found, strict=True) if pair[0] != 0]
        stated, made = (_pairs(pair[side] for pair in both) for side in (0, 1))
        chance = stated * made / math.comb(len(both), 2)
        room = (stated + made) / 2 - chance
        return (_pairs(both) - chance) / room if room else 1.0


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(math.comb(count, 2) for count in Counter(labels).values())


def write(folder: Path, name: str, points: Sequence[Point], labels: Sequence[int]) -> PointSet:
    path = folder / f"{name}.csv"
    row = ",".join(["%.6f"] * len(points[0])) + "\n"
    path.write_text("".join(row % tuple(point) for point in points))
    return PointSet(name, path, len(points[0]), labels)


def copy_without_labels(source: Path, folder: Path) -> PointSet:
    rows = list(csv.reader(source.read_text().splitlines()))[1:]
    path = folder / source.name
    path.write_text("".join(",".join(row[:-1]) + "\n" for row in rows))
    return PointSet(source.stem, path, len(rows[0]) - 1, [int(row[-1]) for row in rows])


def blobs(folder: Path, count: int, dim: int, groups: int, gap: float) -> PointSet:
    """Unit normal groups, whose centres are random but at least `gap` apart."""
    rng = random.Random(dim)
    side = 1.3 * gap * groups ** (1 / dim) / math.sqrt(max(1, dim / 5))
    centres: list[Point] = []
    while len(centres) < groups:
        centre = [rng.uniform(0, side) for _ in range(dim)]
        if all(math.dist(centre, other) >= gap for other in centres):
            centres.append(centre)
    labels = [rng.randrange(groups) + 1 for _ in range(count)]
    points = [[rng.gauss(mean) for mean in centres[label - 1]] for label in labels]
    return write(folder, f"blobs_{count}x{dim}_gap{gap:g}", points, labels)


def cluster(benchmark: Benchmark, points: PointSet, flags: str = "") -> Answer:
    """Adds `fit_seconds`, which is all but reading and printing, and `process_seconds`."""
    command = [str(benchmark.throng), "cluster", str(points.path), *flags.split(), "--json"]
    began = time.perf_counter()
    answer = run_json(command, TIMEOUT)
    answer["process_seconds"] = time.perf_counter() - began
    answer["fit_seconds"] = sum(
        answer[key] for key in ("neighbours_seconds", "setup_seconds", "seconds")
    )
    answer["agreement"] = points.agreement(answer["labels"])
    kept = ("clusters", "fitness", "agreement", "fit_seconds", "process_seconds")
    benchmark.samples.append(
        {"arguments": f"{points.name} {flags}".strip(), **{key: answer[key] for key in kept}}
    )
    return answer
