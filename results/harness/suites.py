"""Runs of `throng bench`."""

import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from results.harness.benchmark import Answer, Benchmark
from results.harness.command import run_json

TIMEOUT = 1800
SEEDS = range(3)


def bench(
    benchmark: Benchmark,
    arguments: str,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> Answer:
    """Adds the key `wall`: the seconds of the whole process, which saves its results too."""
    with tempfile.TemporaryDirectory() as scratch:
        out = str(folder or Path(scratch) / "runs")
        command = [str(benchmark.throng), "bench", *arguments.split(), "--out", out, "--json"]
        began = time.perf_counter()
        answer = run_json(command, TIMEOUT, environment)
        answer["wall"] = time.perf_counter() - began
    kept = ("algorithm", "dim", "targets_reached", "success_rate")
    for row in answer["overall"]:
        sample = {key: row[key] for key in kept}
        benchmark.samples.append({"arguments": arguments, **sample, "seconds": answer["wall"]})
    return answer


def shares(answer: Answer) -> dict[str, float]:
    """Of the targets reached, by algorithm."""
    return {row["algorithm"]: row["targets_reached"] for row in answer["overall"]}
