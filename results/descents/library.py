"""One search of a Python function with constraints, through the C library."""

import ctypes
from collections.abc import Callable, Mapping
from contextlib import suppress
from ctypes import POINTER, byref, c_double, c_int, c_int64, c_void_p
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any

import numpy

Doubles = POINTER(c_double)
BatchCallback = ctypes.CFUNCTYPE(c_int, Doubles, c_int64, c_int, Doubles, c_void_p)


class RunEndedError(Exception):
    """The problem is solved, or the budget is spent."""


@dataclass
class Problem:
    numbers: Callable[[Any], Any]  # the value, the inequalities and the equalities
    lower: Any
    upper: Any
    inequalities: int
    equalities: int = 0


def search(library_path: Path, own: Problem, method: str, options: Mapping[str, float]) -> float:
    """The best feasible value; infinity without one, or if the function ended the run."""
    library = ctypes.CDLL(str(library_path))
    library.throng_solver_result.restype = Doubles  # the value comes first

    def score(points: Any, rows: int, dim: int, values: Any, _user: int | None) -> int:
        numbers = numpy.ctypeslib.as_array(values, (rows, 1 + own.inequalities + own.equalities))
        with suppress(RunEndedError):
            for row, x in enumerate(numpy.ctypeslib.as_array(points, (rows, dim))):
                numbers[row] = own.numbers(x)
            return 0
        return 1

    callback = BatchCallback(score)
    context, problem, solver = c_void_p(), c_void_p(), c_void_p()
    bounds = [side.ctypes.data_as(Doubles) for side in (own.lower, own.upper)]
    library.throng_context_create(byref(context))
    library.throng_problem_create(context, len(own.lower), byref(problem))
    library.throng_problem_set_bounds(problem, *bounds)
    library.throng_problem_set_constraints(problem, own.inequalities, own.equalities)
    library.throng_problem_set_batch_callback(problem, callback, None, 0)
    library.throng_solver_create(problem, method.encode(), byref(solver))
    for name, value in {"threads": 1, **options}.items():
        library.throng_solver_set(solver, name.encode(), str(value).encode())
    best = inf if library.throng_solver_run(solver) else library.throng_solver_result(solver)[0]
    library.throng_solver_free(solver)
    library.throng_problem_free(problem)
    library.throng_context_free(context)
    return float(best)
