"""Generated sets, in other draws than those on which the default fitness was chosen."""

import math
import random
from collections.abc import Callable
from pathlib import Path

from results.harness import point_sets
from results.harness.point_sets import Point, PointSet


def _moon(group: int, along: float) -> Point:
    angle, sign = math.pi * along, 1 - 2 * group
    return [group + sign * math.cos(angle), group / 2 + sign * math.sin(angle)]


def _ring(group: int, along: float) -> Point:
    return [(1 + group) * turn(math.tau * along) for turn in (math.cos, math.sin)]


def _spiral(group: int, along: float) -> Point:
    radius = 10 * math.sqrt(0.03 + along)
    return [radius * turn(radius + math.pi * group) for turn in (math.cos, math.sin)]


def _curves(
    folder: Path, name: str, curve: Callable[[int, float], Point], groups: int, noise: float
) -> PointSet:
    rng = random.Random(name)
    labels = [rng.randrange(groups) + 1 for _ in range(1500)]
    points = [[rng.gauss(x, noise) for x in curve(label - 1, rng.random())] for label in labels]
    return point_sets.write(folder, name, points, labels)


def uniform(folder: Path, name: str, sides: Point, count: int = 2000) -> PointSet:
    rng = random.Random(name)
    points = [[rng.uniform(0, side) for side in sides] for _ in range(count)]
    return point_sets.write(folder, name, points, [1] * len(points))


def plain(folder: Path, seed: int, count: int, dim: int, *, is_normal: bool) -> PointSet:
    rng = random.Random(seed)
    draw = rng.gauss if is_normal else rng.uniform
    points = [[draw(0, 1) for _ in range(dim)] for _ in range(count)]
    return point_sets.write(folder, "plain", points, [1] * count)


def generate(folder: Path) -> list[PointSet]:
    return [
        *(point_sets.blobs(folder, 5000, dim, 10, gap) for dim in (10, 50) for gap in (5, 8)),
        _curves(folder, "two_moons", _moon, 2, 0.09),
        _curves(folder, "three_rings", _ring, 3, 0.08),
        _curves(folder, "two_spirals", _spiral, 2, 0.2),
        _curves(folder, "one_ring", _ring, 1, 0.05),
        uniform(folder, "uniform_line", [1]),
        uniform(folder, "uniform_strip", [20, 1]),
        uniform(folder, "uniform_square", [1, 1]),
        uniform(folder, "uniform_10d", [1] * 10),
    ]
