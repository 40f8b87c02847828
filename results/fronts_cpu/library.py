"""throng's C API, in the process of its peers."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from results.harness.command import REPOSITORY, MeasurementError

DOUBLES = ctypes.POINTER(ctypes.c_double)
BATCH = ctypes.CFUNCTYPE(
    ctypes.c_int, DOUBLES, ctypes.c_int64, ctypes.c_int, DOUBLES, ctypes.c_void_p
)
FRONT_SIZE = 100


def pointer(array: Any) -> Any:
    return array.ctypes.data_as(DOUBLES)


class Library:
    def __init__(self, throng: Path) -> None:
        folder = throng.parent.parent / "lib"
        with tempfile.TemporaryDirectory() as scratch:
            build = ["cc", "-O2", "-shared", "-fPIC", "-Ilib/include", "-o", f"{scratch}/own.so"]
            build += ["results/fronts_cpu/searches.c", f"-L{folder}", f"-Wl,-rpath,{folder}"]
            subprocess.run([*build, "-lthrong"], cwd=REPOSITORY, check=True)
            self._own = ctypes.CDLL(f"{scratch}/own.so")
        self._own.throng_last_error.restype = ctypes.c_char_p

    def _checked(self, outcome: int) -> int:
        if outcome < 0:
            raise MeasurementError(self._own.throng_last_error().decode())
        return outcome

    def search_named(
        self, name: str, objectives: int, method: str, population: int, evals: int, seed: int
    ) -> Any:
        values = np.empty((FRONT_SIZE, objectives))
        head = name.encode(), method.encode(), population
        size = self._own.search_named(*head, ctypes.c_double(evals), seed, pointer(values))
        return values[: self._checked(size)]

    def search_pymoo(self, problem: Any, evals: int, seed: int) -> Any:
        """The default method, on a problem that pymoo evaluates."""
        width = problem.n_obj + problem.n_ieq_constr

        def evaluate(points: Any, count: int, dim: int, numbers: Any, _: Any) -> int:
            rows = np.ctypeslib.as_array(points, (count, dim))
            parts = problem.evaluate(rows, return_values_of=["F", "G"])
            np.ctypeslib.as_array(numbers, (count, width))[:] = np.hstack(parts)
            return 0

        lower, upper = (np.ascontiguousarray(side, float) for side in problem.bounds())
        values = np.empty((FRONT_SIZE, problem.n_obj))
        box = problem.n_var, pointer(lower), pointer(upper)
        outputs = problem.n_obj, problem.n_ieq_constr, BATCH(evaluate)
        size = self._own.search_callback(
            *box, *outputs, ctypes.c_double(evals), seed, pointer(values)
        )
        return values[: self._checked(size)]

    def rank(self, costs: Any) -> Any:
        ranks = np.empty(len(costs), np.intc)
        where = ranks.ctypes.data_as(ctypes.c_void_p)
        self._checked(-self._own.throng_rank_fronts(pointer(costs), *costs.shape, where))
        return ranks

    def hypervolume(self, costs: Any, reference: Any) -> float:
        volume = ctypes.c_double()
        ends = pointer(reference), ctypes.byref(volume)
        self._checked(-self._own.throng_hypervolume(pointer(costs), *costs.shape, *ends))
        return volume.value
