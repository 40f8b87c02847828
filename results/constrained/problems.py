"""The constrained problems for the peer, on arrays with a row per variable.

Each gives its value and its constraints. The equality of g11 is an inequality on its size.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import pi, sqrt
from typing import Any

import numpy

Outcome = tuple[Any, list[Any]]
EQUALITY_TOLERANCE = 1e-4


def g01(x: Any) -> Outcome:
    pairs = [(0, 1), (0, 2), (1, 2)]
    return 5 * sum(x[:4] - x[:4] ** 2) - sum(x[4:]), [
        *(2 * x[i] + 2 * x[j] + x[9 + i] + x[9 + j] - 10 for i, j in pairs),
        *(x[9 + i] - 8 * x[i] for i in range(3)),
        *(x[9 + i] - 2 * x[3 + 2 * i] - x[4 + 2 * i] for i in range(3)),
    ]


def g04(x: Any) -> Outcome:
    a, b, c, d, e = x
    u = 85.334407 + 0.0056858 * b * e + 0.0006262 * a * d - 0.0022053 * c * e
    v = 80.51249 + 0.0071317 * b * e + 0.0029955 * a * b + 0.0021813 * c**2
    w = 9.300961 + 0.0047026 * c * e + 0.0012547 * a * c + 0.0019085 * c * d
    value = 5.3578547 * c**2 + 0.8356891 * a * e + 37.293239 * a - 40792.141
    return value, [u - 92, -u, v - 110, 90 - v, w - 25, 20 - w]


def g06(x: Any) -> Outcome:
    a, b = x
    return (a - 10) ** 3 + (b - 20) ** 3, [
        100 - (a - 5) ** 2 - (b - 5) ** 2,
        (a - 6) ** 2 + (b - 5) ** 2 - 82.81,
    ]


def g07(x: Any) -> Outcome:
    a, b, c, d, e, f, g, h, i, j = x
    terms = zip([1, 4, 1, 2, 5, 7, 2, 1], x[2:], [10, 5, 3, 1, 0, 11, 10, 7], strict=True)
    bowl = sum(weight * (own - centre) ** 2 for weight, own, centre in terms)
    return a**2 + b**2 + a * b - 14 * a - 16 * b + bowl + 45, [
        4 * a + 5 * b - 3 * g + 9 * h - 105,
        10 * a - 8 * b - 17 * g + 2 * h,
        -8 * a + 2 * b + 5 * i - 2 * j - 12,
        3 * (a - 2) ** 2 + 4 * (b - 3) ** 2 + 2 * c**2 - 7 * d - 120,
        5 * a**2 + 8 * b + (c - 6) ** 2 - 2 * d - 40,
        a**2 + 2 * (b - 2) ** 2 - 2 * a * b + 14 * e - 6 * f,
        0.5 * (a - 8) ** 2 + 2 * (b - 4) ** 2 + 3 * e**2 - f - 30,
        -3 * a + 6 * b + 12 * (i - 8) ** 2 - 7 * j,
    ]


def g08(x: Any) -> Outcome:
    a, b = x
    value = -(numpy.sin(2 * pi * a) ** 3) * numpy.sin(2 * pi * b) / (a**3 * (a + b))
    return value, [a**2 - b + 1, 1 - a + (b - 4) ** 2]


def g09(x: Any) -> Outcome:
    a, b, c, d, e, f, g = x
    bowl = (a - 10) ** 2 + 5 * (b - 12) ** 2 + c**4 + 3 * (d - 11) ** 2 + 10 * e**6
    return bowl + 7 * f**2 + g**4 - 4 * f * g - 10 * f - 8 * g, [
        2 * a**2 + 3 * b**4 + c + 4 * d**2 + 5 * e - 127,
        7 * a + 3 * b + 10 * c**2 + d - e - 282,
        23 * a + b**2 + 6 * f**2 - 8 * g - 196,
        4 * a**2 + b**2 - 3 * a * b + 2 * c**2 + 5 * f - 11 * g,
    ]


def g11(x: Any) -> Outcome:
    a, b = x
    return a**2 + (b - 1) ** 2, [abs(b - a**2) - EQUALITY_TOLERANCE]


def welded_beam(x: Any) -> Outcome:
    height, length, depth, width = x
    load, span, young, shear = 6000, 14, 30e6, 12e6
    radius = numpy.hypot(length, height + depth) / 2
    throat = sqrt(2) * height * length
    direct = load / throat
    polar_moment = 2 * throat * (length**2 / 12 + (height + depth) ** 2 / 4)
    twisting = load * (span + length / 2) * radius / polar_moment
    slenderness = 1 - depth / (2 * span) * sqrt(young / (4 * shear))
    bar = 0.04811 * depth * width * (span + length)
    return 1.10471 * height**2 * length + bar, [
        numpy.sqrt(direct**2 + direct * twisting * length / radius + twisting**2) - 13600,
        6 * load * span / (width * depth**2) - 30000,
        height - width,
        0.10471 * height**2 + bar - 5,
        0.125 - height,
        4 * load * span**3 / (young * depth**3 * width) - 0.25,
        load - 4.013 * young * depth * width**3 / 6 / span**2 * slenderness,
    ]


def spring(x: Any) -> Outcome:
    wire, coil, turns = x
    stress = (4 * coil**2 - wire * coil) / (12566 * wire**3 * (coil - wire))
    return (turns + 2) * coil * wire**2, [
        1 - coil**3 * turns / (71785 * wire**4),
        stress + 1 / (5108 * wire**2) - 1,
        1 - 140.45 * wire / (coil**2 * turns),
        (coil + wire) / 1.5 - 1,
    ]


def pressure_vessel(x: Any) -> Outcome:
    shell, head, radius, length = x[0] / 16, x[1] / 16, x[2], x[3]
    plates = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    return plates + shell**2 * (3.1661 * length + 19.84 * radius), [
        0.0193 * radius - shell,
        0.00954 * radius - head,
        1296000 - pi * radius**2 * (length + 4 * radius / 3),
        length - 240,
    ]


@dataclass(frozen=True)
class Problem:
    evaluate: Callable[[Any], Outcome]
    optimum: float
    bounds: Sequence[tuple[float, float]]
    integers: int = 0  # the first so many variables


PROBLEMS = {
    "g01": Problem(g01, -15, [(0, 1)] * 9 + [(0, 100)] * 3 + [(0, 1)]),
    "g04": Problem(g04, -30665.539, [(78, 102), (33, 45)] + [(27, 45)] * 3),
    "g06": Problem(g06, -6961.81388, [(13, 100), (0, 100)]),
    "g07": Problem(g07, 24.3062091, [(-10, 10)] * 10),
    "g08": Problem(g08, -0.09582504, [(0, 10)] * 2),
    "g09": Problem(g09, 680.6300574, [(-10, 10)] * 7),
    "g11": Problem(g11, 0.7499, [(-1, 1)] * 2),
    "welded-beam": Problem(welded_beam, 1.724852, [(0.1, 2), (0.1, 10), (0.1, 10), (0.1, 2)]),
    "spring": Problem(spring, 0.01266523, [(0.05, 2), (0.25, 1.3), (2, 15)]),
    "pressure-vessel": Problem(pressure_vessel, 6059.714, [(1, 99)] * 2 + [(10, 200)] * 2, 2),
}
