"""Global fits, losses and intervals: their agreement with lmfit and scipy, and their speed."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy starts its threads

import math
import sys
import tempfile
import time
from collections.abc import Iterable
from statistics import median
from typing import Any

import lmfit
import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

from results.fit_studies.curves import MODEL, NOISE, Study, response
from results.harness.benchmark import Answer, Benchmark
from results.harness.command import REPOSITORY
from results.harness.fits import fit
from results.harness.tables import figure, markdown_table

SEEDS = range(3)
RESAMPLES = 10_000
PATIENCE = 20
TIGHT = {"xtol": 1e-14, "ftol": 1e-14}
ONE_CORE = ["--backend=cpu", "--threads=1"]
COMPARTMENTS = (
    "c' = -(k + k12)*c + k21*tissue; tissue' = k12*c - k21*tissue;"
    "c(0) = 0; tissue(0) = 0; c += dose/V"
)


def digits(pairs: Iterable[tuple[float, float]]) -> str:
    return f"{-math.log10(max(1e-16, *(abs(a / b - 1) for a, b in pairs))):.1f}"


def beside_lmfit(residuals: Any, own: dict[str, tuple[Answer, str]]) -> list[str]:
    """`own` has throng's group and name for each of lmfit's parameters, which start 5% off."""
    start = lmfit.create_params(**{k: 1.05 * g["parameters"][n] for k, (g, n) in own.items()})
    minimizer = lmfit.Minimizer(lambda p: residuals(p.valuesdict()), start)
    found = minimizer.minimize(**TIGHT)
    ends = lmfit.conf_interval(minimizer, found, sigmas=[0.95])
    return [
        digits((g["parameters"][n], found.params[k].value) for k, (g, n) in own.items()),
        digits((g["standard_errors"][n], found.params[k].stderr) for k, (g, n) in own.items()),
        digits(
            (g["intervals"][n][side], ends[k][2 * side][1])
            for k, (g, n) in own.items()
            for side in (0, 1)
        ),
    ]


def dose_response(benchmark: Benchmark) -> list[str]:
    study = Study.draw(4, 0)
    with tempfile.TemporaryDirectory() as folder:
        groups = fit(benchmark, "curves", [*study.words(folder), "--intervals=profile"])["groups"]
    own = {name: (groups[0], name) for name in ("bottom", "hill")}
    own |= {f"{name}{i}": (g, name) for name in ("top", "ec50") for i, g in enumerate(groups)}

    def residuals(p: dict[str, float]) -> Any:
        point = np.array(list(p.values()))
        point[-study.count :] = np.log(point[-study.count :])
        return study.residuals(point)

    return ["Four dose-response curves that share two parameters", *beside_lmfit(residuals, own)]


def compartments(benchmark: Benchmark) -> list[str]:
    table = REPOSITORY / "examples/doses.csv"
    words = [str(table), "--model", COMPARTMENTS, "--intervals=profile"]
    words += [f"--param={each}" for each in ("k=0:5", "k12=0:5", "k21=0:5", "V=1:100")]
    answer = fit(benchmark, "compartments", words)
    rows = np.genfromtxt(table, delimiter=",", names=True)

    def residuals(p: dict[str, float]) -> Any:
        rates = np.array([[-p["k"] - p["k12"], p["k21"]], [p["k12"], -p["k21"]]])
        state, now, misses = np.zeros(2), 0.0, []
        for row in rows:
            if row["t"] > now:
                span = (now, now := row["t"])
                steps = solve_ivp(
                    lambda _, y: rates @ y, span, state, "DOP853", rtol=1e-12, atol=1e-14
                )
                state = steps.y[:, -1]
            misses += [] if np.isnan(row["c"]) else [state[0] - row["c"]]
            state[0] += np.nan_to_num(row["dose"]) / p["V"]
        return np.array(misses)

    own = {name: (answer, name) for name in answer["parameters"]}
    return ["Two compartments, with three doses", *beside_lmfit(residuals, own)]


def loss_row(benchmark: Benchmark, loss: str) -> list[str]:
    study = Study.draw(4, 0)
    study.y[::7] += 40
    with tempfile.TemporaryDirectory() as folder:
        answer = fit(benchmark, loss, [*study.words(folder), f"--loss={loss}"])
    found = least_squares(
        study.residuals,
        study.guess(),
        lambda point: study.slopes(point).toarray(),
        loss=loss.replace("-", "_"),
        f_scale=answer["loss_scale"],
        gtol=1e-14,
        **TIGHT,
    )
    own = [answer["shared"][name]["value"] for name in ("bottom", "hill")]
    own += [g["parameters"][name] for name in ("top", "ec50") for g in answer["groups"]]
    theirs = [*found.x[: -study.count], *np.exp(found.x[-study.count :])]
    return [loss, digits(zip(own, theirs, strict=True)), digits([(answer["loss"], 2 * found.cost)])]


def agreement(benchmark: Benchmark) -> list[str]:
    return [
        "## Agreement",
        f"The curves are `{MODEL}`, at 12 doses, with normal noise of deviation {NOISE}. They "
        "share `bottom` and `hill`. The compartments are those of the "
        "[manual](../../docs/fitting.md#doses-and-other-events). Figures are the fewest digits in "
        "which any number agrees with lmfit's.",
        markdown_table(
            ["Fit", "Values", "Standard errors", "Profile intervals"],
            [dose_response(benchmark), compartments(benchmark)],
        ),
        "The same four curves, with 40 added to every seventh row, beside scipy's `least_squares` "
        "at the scale that throng found.",
        markdown_table(
            ["Loss", "Values", "The sum"],
            [loss_row(benchmark, loss) for loss in ("soft-l1", "huber", "cauchy")],
        ),
    ]


def bootstrap_with_lmfit(study: Study) -> tuple[float, Any]:
    """Returns the seconds and the interval of ec50."""

    def fit_curve(y: Any, start: Any) -> Any:
        def residuals(p: Any) -> Any:
            bottom, hill, top, logarithm = p.valuesdict().values()
            return response(study.dose, bottom, hill, top, math.exp(logarithm)) - y

        return lmfit.minimize(residuals, start)

    began = time.perf_counter()
    best = fit_curve(study.y, lmfit.create_params(bottom=0, hill=1, top=100, log=0))
    inflation = math.sqrt(12 / 8) * 2.306004 / 1.959964  # as throng's, for 8 degrees of freedom
    draws = np.random.default_rng(0).choice(-inflation * best.residual, (RESAMPLES, len(study.y)))
    values = [fit_curve(study.y + best.residual + e, best.params).params["log"] for e in draws]
    ends = np.exp(np.percentile([each.value for each in values], [2.5, 97.5]))
    return time.perf_counter() - began, ends


def bootstrap(benchmark: Benchmark) -> list[str]:
    rows = []
    for seed in SEEDS:
        study = Study.draw(1, seed)
        with tempfile.TemporaryDirectory() as folder:
            words = [*study.words(folder), *ONE_CORE, "--intervals=bootstrap"]
            answer = fit(benchmark, f"bootstrap {seed}", [*words, f"--set=resamples={RESAMPLES}"])
        seconds, ends = bootstrap_with_lmfit(study)
        benchmark.samples.append({"arguments": f"bootstrap {seed}, lmfit", "seconds": seconds})
        times = (answer["seconds"], seconds, seconds / answer["seconds"])
        intervals = (answer["intervals"]["ec50"], ends)
        rows.append([*map(figure, times), *(f"{a:.4g} to {b:.4g}" for a, b in intervals)])
    return [
        f"## {RESAMPLES:,} bootstrap fits",
        "Each row is one curve of four parameters, on one core. throng's time includes its search. "
        "lmfit starts from a guess, and then from the best fit. Neither includes compiling or "
        "importing.",
        markdown_table(["throng, s", "lmfit, s", "Ratio", "throng's ec50", "lmfit's"], rows),
    ]


def global_with_scipy(study: Study, least: float, *, is_exact: bool) -> float:
    """Seconds until its sum is within 1e-9 of the least."""

    def stop_there(intermediate_result: Any) -> None:
        if (
            2 * intermediate_result.cost <= least * (1 + 1e-9)
            or time.perf_counter() > began + PATIENCE
        ):
            raise StopIteration

    slopes = {"jac": study.slopes} if is_exact else {"jac_sparsity": study.pattern()}
    began = time.perf_counter()
    found = least_squares(study.residuals, study.guess(), callback=stop_there, **slopes, **TIGHT)
    return time.perf_counter() - began if 2 * found.cost <= least * (1 + 1e-9) else math.inf


def spell(seconds: float, own: float) -> str:
    if math.isinf(seconds):
        return f"not in {PATIENCE}"
    return f"{figure(seconds)} ({figure(seconds / own, 2)}x)"


def global_row(benchmark: Benchmark, count: int) -> list[str]:
    samples = []
    for seed in SEEDS:
        study = Study.draw(count, seed)
        label = f"{count} groups, seed {seed}"
        with tempfile.TemporaryDirectory() as folder:
            answer = fit(benchmark, label, [*study.words(folder), *ONE_CORE])
        peers = [global_with_scipy(study, answer["rss"], is_exact=each) for each in (False, True)]
        for name, seconds in zip(("differences", "exact slopes"), peers, strict=True):
            benchmark.samples.append({"arguments": f"{label}, scipy, {name}", "seconds": seconds})
        samples.append([answer["seconds"], *peers])
    own, *others = map(median, zip(*samples, strict=True))
    return [f"{count:,}", figure(own), *(spell(seconds, own) for seconds in others)]


def global_fits(benchmark: Benchmark) -> list[str]:
    return [
        "## Global fits",
        "The curves share two parameters, and have two of their own. throng searches the ranges "
        "and finds the standard errors. scipy's `least_squares` descends from a good guess, with "
        "a sparse Jacobian, and is stopped within 1e-9 of throng's sum. Seconds are medians of "
        f"{len(SEEDS)} data sets, on one core.",
        markdown_table(
            ["Groups", "throng", "scipy, differences", "scipy, exact slopes"],
            [global_row(benchmark, count) for count in (10, 100, 1000, 10_000)],
        ),
    ]


if __name__ == "__main__":
    BENCHMARK = Benchmark("fit_studies", "Global fits, losses and intervals", ["lmfit", "scipy"])
    sys.exit(BENCHMARK.run(agreement, bootstrap, global_fits))
