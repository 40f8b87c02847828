"""Runs of `throng fit`."""

import tempfile
import time
from collections.abc import Sequence

from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import run_json

KEPT = ("backend", "rss", "evaluations", "seconds", "setup_seconds", "process_seconds")


def fit(benchmark: Benchmark, label: str, words: Sequence[str], *, cold: bool = False) -> Answer:
    """Records the sample. A cold run has an empty code cache, so it compiles."""
    with tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        answer = run_json(
            [str(benchmark.throng), "fit", *words, "--json"],
            TIMEOUT,
            {"XDG_CACHE_HOME": cache} if cold else None,
        )
        answer["process_seconds"] = time.perf_counter() - began
    benchmark.samples.append({"arguments": label, **{key: answer[key] for key in KEPT}})
    return answer
