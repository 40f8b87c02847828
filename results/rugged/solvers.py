"""minionpy's CEC functions under throng and under minionpy's own L-SRTDE."""

import ctypes
from array import array
from ctypes import POINTER, byref, c_double, c_int, c_int64, c_void_p
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

PEER = "L-SRTDE"
BOUND = 100.0
SOLVED = 1e-8  # the error at which the competitions end a run

Doubles = POINTER(c_double)
BatchCallback = ctypes.CFUNCTYPE(c_int, Doubles, c_int64, c_int, Doubles, c_void_p)


class Suite(NamedTuple):
    year: int
    dim: int
    budget: int
    functions: list[int]


class Judge:
    """Keeps the least error within the budget, since the peer may finish a generation past it."""

    def __init__(self, suite: Suite, function: int) -> None:
        import minionpy

        self._function = getattr(minionpy, f"CEC{suite.year}Functions")(function, suite.dim)
        self._left = suite.budget
        self.error = inf

    def __call__(self, points: list[list[float]]) -> list[float]:
        values: list[float] = self._function(points)
        if self._left > 0:
            self.error = min(self.error, min(values[: self._left]) - self._function.f_opt)
        self._left -= len(values)
        return values


def run_throng(judge: Judge, suite: Suite, library_path: Path, seed: int) -> None:
    library = ctypes.CDLL(str(library_path))

    def score(points: Any, rows: int, dim: int, values: Any, _user: int | None) -> int:
        flat = points[: rows * dim]
        found = judge([flat[at : at + dim] for at in range(0, len(flat), dim)])
        ctypes.memmove(values, array("d", found).tobytes(), 8 * rows)
        return judge.error <= SOLVED

    callback = BatchCallback(score)
    context, problem, solver = c_void_p(), c_void_p(), c_void_p()
    library.throng_context_create(byref(context))
    library.throng_problem_create(context, suite.dim, byref(problem))
    library.throng_problem_set_box(problem, c_double(-BOUND), c_double(BOUND))
    library.throng_problem_set_batch_callback(problem, callback, None, 0)
    library.throng_solver_create(problem, b"auto", byref(solver))
    for name, value in (("evals", suite.budget), ("seed", seed), ("threads", 1)):
        library.throng_solver_set(solver, name.encode(), str(value).encode())
    library.throng_solver_run(solver)
    library.throng_solver_free(solver)
    library.throng_problem_free(problem)
    library.throng_context_free(context)


def final_error(library: Path, suite: Suite, solver: str, function: int, seed: int) -> float:
    judge = Judge(suite, function)
    if solver == PEER:
        import minionpy

        bounds = [(-BOUND, BOUND)] * suite.dim
        minionpy.LSRTDE(judge, bounds, maxevals=suite.budget, seed=seed).optimize()
    else:
        run_throng(judge, suite, library, seed)
    return judge.error
