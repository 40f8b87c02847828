"""Runs of `throng-mpi`, under mpirun on this machine."""

import time

from results.harness.benchmark import Answer, Benchmark
from results.harness.command import run_json

TIMEOUT = 1800


def on_ranks(benchmark: Benchmark, ranks: int, arguments: str, folder: str = "") -> Answer:
    """Adds the key `wall`: the seconds of the whole job. No ranks means the plain command.

    DIR/ stands for the folder, or else for that of the data.
    """
    launcher = ["mpirun", "-n", str(ranks), f"{benchmark.throng}-mpi"]
    words = [word.replace("DIR/", f"{folder or benchmark.data}/") for word in arguments.split()]
    began = time.perf_counter()
    answer = run_json(
        [*(launcher if ranks else [str(benchmark.throng)]), *words, "--json"], TIMEOUT
    )
    answer["wall"] = time.perf_counter() - began
    kept = {key: answer.get(key) for key in ("seconds", "wall", "best_value")}
    benchmark.samples.append({"arguments": arguments, "ranks": ranks, **kept})
    return answer
