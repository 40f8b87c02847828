"""One fit of many rows, on a GPU and on the CPU's threads, beside scipy's local fit."""

import os
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from scipy.optimize import least_squares

from results.fit_rows.models import DECAY, NOISE, SPECTRUM, Model
from results.harness import machine
from results.harness.benchmark import Answer, Benchmark
from results.harness.fits import fit
from results.harness.tables import figure, markdown_table

HEADER = ["Where", "Seconds", "Speed-up", "Sum of squares"]


def table_row(label: str, answer: Answer, peer: Answer) -> list[str]:
    ratio = peer["seconds"] / answer["seconds"]
    return [label, figure(answer["seconds"]), figure(ratio, 2), f"{answer['rss']:.9g}"]


def fit_with_scipy(model: Model, measured: Sequence[float]) -> Answer:
    began = time.perf_counter()
    found = least_squares(
        lambda p: model.values(p, model.x) - measured,
        model.bounds().mean(axis=0),
        jac=lambda p: model.slopes(p, model.x),
        bounds=model.bounds(),
    )
    seconds = time.perf_counter() - began
    return {"seconds": seconds, "evaluations": found.nfev, "rss": float(2 * found.cost)}


def compare(benchmark: Benchmark, model: Model) -> list[str]:
    measured = model.measure()
    threads = machine.usable_threads()
    settings = {
        **({"GPU": ["--backend=cuda"]} if machine.has_gpu() else {}),
        f"{threads} CPU threads": ["--backend=cpu"],
        "1 CPU thread": ["--backend=cpu", "--threads=1"],
    }
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # so that each back end's first run compiles
        table = Path(folder) / "rows.csv"
        rows = zip(model.x.tolist(), measured.tolist(), strict=True)
        table.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in rows))
        words = [str(table), "--model", model.equation]
        words += [f"--param={name}={low}:{high}" for name, (low, high) in model.ranges.items()]
        answers = {
            label: fit(benchmark, f"{model.name}, {label}", [*words, *more])
            for label, more in settings.items()
        }
        chosen = fit(benchmark, f"{model.name}, auto", words)
    setups = [
        f"{figure(answer['setup_seconds'])} s on `{answer['backend']}`"
        for label, answer in answers.items()
        if label != "1 CPU thread"
    ]
    local = answers["scipy, one local fit"] = fit_with_scipy(model, measured)
    benchmark.samples.append({"arguments": f"{model.name}, scipy", **local})
    return [
        f"## {model.name}: {len(model.ranges)} parameters, {len(model.x):,} rows",
        f"The model is `{model.equation}`, with normal noise of deviation {NOISE}.",
        markdown_table(HEADER, [table_row(*each, local) for each in answers.items()]),
        f"Setting up with nothing cached took {' and '.join(setups)}. With the code cached, "
        f"`--backend auto` chose `{chosen['backend']}`, and the whole command took "
        f"{figure(chosen['process_seconds'])} s.",
    ]


def method(_: Benchmark) -> list[str]:
    return [
        "throng searches the whole ranges, with hundreds of descents on a sample of the rows, and "
        "ends on all of them. scipy's `least_squares` makes one descent, from the middle of the "
        "ranges, with exact slopes and its default threads. Seconds run from columns in host "
        "memory to the result there, and each is of one run."
    ]


def spectrum(benchmark: Benchmark) -> list[str]:
    return compare(benchmark, SPECTRUM)


def decay(benchmark: Benchmark) -> list[str]:
    return compare(benchmark, DECAY)


if __name__ == "__main__":
    sys.exit(Benchmark("fit_rows", "One fit of many rows", ["scipy"]).run(method, spectrum, decay))
