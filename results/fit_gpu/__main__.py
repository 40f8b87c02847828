"""100,000 fits of a damped sine, and 524,288 integrations, on a GPU."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from results.harness import machine
from results.harness.benchmark import TIMEOUT, Benchmark
from results.harness.command import REPOSITORY, run_json
from results.harness.fits import fit
from results.harness.tables import figure, markdown_table

FITS = 100_000
SEEDS = range(3)
LOOP_FLAGS = ["-O3", "-march=native", "-fno-math-errno"]


def time_process(benchmark: Benchmark, words: Sequence[str], printed: Path) -> float:
    with printed.open("w") as stream:
        began = time.perf_counter()
        subprocess.run([benchmark.throng, "fit", *words], stdout=stream, check=True)
        seconds = time.perf_counter() - began
    benchmark.samples.append({"arguments": f"whole process {words[-1][:8]}", "seconds": seconds})
    return seconds


def many_fits(benchmark: Benchmark) -> list[str]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy starts its threads
    from results.fit_gpu import sines

    with tempfile.TemporaryDirectory() as folder:
        table, output = Path(folder) / "sines.csv", Path(folder) / "fits.csv"
        groups = sines.write(table, FITS)
        began = time.perf_counter()
        local = sines.fit_all_locally(groups)
        local_seconds = time.perf_counter() - began
        benchmark.samples.append({"arguments": "scipy", "seconds": local_seconds})

        words = [str(table), "--by=group", "--model", sines.MODEL]
        words += [f"--param={name}={low}:{high}" for name, (low, high) in sines.RANGES.items()]
        rows = []
        for backend, seeds in (("cuda", SEEDS), ("cpu", SEEDS[:1])):
            own = [*words, f"--backend={backend}"]
            subprocess.run([benchmark.throng, "fit", *own, "--check"], check=True)
            answers, shares = [], []
            for seed in seeds:
                more = [f"--seed={seed}", f"--output={output}"]
                answers.append(fit(benchmark, f"sines {backend} seed {seed}", [*own, *more]))
                with output.open() as fits:
                    sums = [float(row["rss"] or "inf") for row in csv.DictReader(fits)]
                good = sum(a <= b * (1 + 1e-9) for a, b in zip(sums, local, strict=True))
                shares.append(good / FITS)
                benchmark.samples[-1]["no_worse"] = good
            times = [
                median(answer[key] for answer in answers) for key in ("seconds", "setup_seconds")
            ]
            printed = Path(folder) / "printed"
            wholes = [
                figure(median(time_process(benchmark, [*own, form], printed) for _ in seeds))
                if backend == "cuda"
                else ""
                for form in (f"--output={output}", "--json")
            ]
            rows.append(
                [
                    "GPU" if backend == "cuda" else f"{machine.usable_threads()} CPU threads",
                    *map(figure, times),
                    *wholes,
                    f"{median(shares):.3%}",
                ]
            )
    header = ["Back end", "Seconds", "Setting up", "Whole process", "With JSON", "No worse"]
    return [
        f"## {FITS:,} fits",
        f"The model is `{sines.MODEL}`, at x = 0, 0.25, .., 7.75, with normal noise of deviation "
        f"{sines.NOISE}. True values are uniform: a from 1 to 5, d from 0.05 to 0.8, w from 1 to "
        "10, and any phase. The ranges are 0:10, 0:2, 0:12 and -π:π, with default options. A fit "
        "is no worse if its sum is within 1e-9 of, or below, that of scipy's `least_squares` from "
        "the true values.",
        "Seconds run from columns in host memory to parameters and errors there. Setting up is "
        "starting the device and loading cached code. The whole process also reads the CSV file, "
        "and writes the results as CSV, or else as JSON. GPU figures are medians "
        f"of {len(SEEDS)} seeds, and the CPU's are of one.",
        markdown_table(header, rows),
        f"scipy's local fits alone took {figure(local_seconds)} s in "
        f"{machine.usable_threads()} processes.",
    ]


def integrations(benchmark: Benchmark) -> list[str]:
    library = benchmark.throng.parent.parent / "lib"
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/time_gas_oil"
        build = ["cc", *LOOP_FLAGS, "-Ibuild/include", "results/fit_gpu/time_gas_oil.c"]
        build += [f"-L{library}", f"-Wl,-rpath,{library}", "-lthrong", "-lm", "-o", program]
        subprocess.run(build, cwd=REPOSITORY, check=True)
        samples = run_json([program], TIMEOUT)["samples"]
    benchmark.samples += [{"arguments": "gas oil", **sample} for sample in samples]
    loop, fused, copying = (median(s[key] for s in samples) for key in ("loop", "fused", "copying"))
    rows = [
        ["A scalar loop on one core", figure(1e3 * loop), "1"],
        ["GPU, as a swarm's generation", figure(1e3 * fused), figure(loop / fused)],
        ["GPU, by `throng_solver_evaluate`", figure(1e3 * copying), figure(loop / copying)],
    ]
    return [
        "## 524,288 integrations",
        "`examples/gas_oil.c` integrates the gas oil system by Cash-Karp to t = 0.95, at a "
        "tolerance of 1e-8, with rate constants from 0 to 20. The loop is the same file, built "
        f"with `{' '.join(LOOP_FLAGS)}`, on the same points. A generation's time includes drawing "
        "them and reading the best back. `throng_solver_evaluate` also loads the code, and copies "
        f"the points in and all values out. Times are medians of {len(samples)}.",
        markdown_table(["Where", "Milliseconds", "Speed-up"], rows),
        "No value differs from the loop's by more than "
        f"{max(s['difference'] for s in samples):.0e}.",
    ]


if __name__ == "__main__":
    BENCHMARK = Benchmark("fit_gpu", "Fitting and integrating on the GPU", ["scipy"])
    sys.exit(BENCHMARK.run(many_fits, integrations))
