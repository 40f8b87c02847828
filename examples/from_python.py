"""Calls libthrong through ctypes, with a Python function as the objective.

After an install, run `python3 from_python.py`; before one, set LD_LIBRARY_PATH=build/lib.
"""

import ctypes
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_int64, c_uint, c_void_p

Doubles = POINTER(c_double)
Handle = POINTER(c_void_p)
# Unlike the callback for one point, a batch callback can fail the search.
BatchCallback = ctypes.CFUNCTYPE(c_int, Doubles, c_int64, c_int, Doubles, c_void_p)


class Result(ctypes.Structure):
    """The beginning of throng_result, which only ever grows at its end."""

    _fields_ = (("best_value", c_double), ("best_point", Doubles))


class ThrongError(Exception):
    """A call failed, with the library's message."""


library = ctypes.CDLL("libthrong.so.0")
library.throng_last_error.restype = c_char_p
library.throng_solver_result.restype = POINTER(Result)
library.throng_context_create.argtypes = (Handle,)
library.throng_problem_create.argtypes = (c_void_p, c_int, Handle)
library.throng_problem_set_bounds.argtypes = (c_void_p, Doubles, Doubles)
library.throng_problem_set_batch_callback.argtypes = (c_void_p, BatchCallback, c_void_p, c_uint)
library.throng_solver_create.argtypes = (c_void_p, c_char_p, Handle)
library.throng_solver_set.argtypes = (c_void_p, c_char_p, c_char_p)


def check(status: int) -> None:
    if status != 0:
        raise ThrongError(library.throng_last_error().decode(errors="replace"))


def minimize(
    objective: Callable[[list[float]], float],
    bounds: Sequence[tuple[float, float]],
    algorithm: str = "auto",
    **options: float | str,
) -> tuple[list[float], float]:
    """Returns the best point and its value. An exception of the objective ends the search."""
    dim = len(bounds)
    lower = (c_double * dim)(*(low for low, _ in bounds))
    upper = (c_double * dim)(*(high for _, high in bounds))
    raised: list[BaseException] = []

    def score(
        points: "ctypes._Pointer[c_double]",
        count: int,
        _dim: int,
        values: "ctypes._Pointer[c_double]",
        _user: int | None,
    ) -> int:
        try:
            for row in range(count):
                values[row] = objective(points[row * dim : (row + 1) * dim])
        except BaseException as error:  # It cannot pass through C: ctypes would print and drop it.
            raised.append(error)
            return 1
        return 0

    callback = BatchCallback(score)  # Named, since C does not keep it alive.
    context, problem, solver = c_void_p(), c_void_p(), c_void_p()
    with ExitStack() as cleanup:
        cleanup.callback(library.throng_context_free, context)  # Each accepts NULL.
        cleanup.callback(library.throng_problem_free, problem)
        cleanup.callback(library.throng_solver_free, solver)

        check(library.throng_context_create(byref(context)))
        check(library.throng_problem_create(context, dim, byref(problem)))
        check(library.throng_problem_set_bounds(problem, lower, upper))
        check(library.throng_problem_set_batch_callback(problem, callback, None, 0))
        check(library.throng_solver_create(problem, algorithm.encode(), byref(solver)))
        for name, value in options.items():
            check(library.throng_solver_set(solver, name.encode(), str(value).encode()))

        status = library.throng_solver_run(solver)
        if raised:
            raise raised[0]
        check(status)
        result = library.throng_solver_result(solver).contents
        return result.best_point[:dim], result.best_value


def booth(x: list[float]) -> float:
    return (x[0] + 2 * x[1] - 7) ** 2 + (2 * x[0] + x[1] - 5) ** 2


def main() -> None:
    point, value = minimize(booth, [(-10, 10), (-10, 10)], evals=1e4, seed=1)
    print(f"f({point[0]:.4f}, {point[1]:.4f}) = {value:.4f}")
    try:
        minimize(booth, [(-10, 10), (10, -10)])
    except ThrongError as error:
        print(f"refused: {error}")


if __name__ == "__main__":
    main()
