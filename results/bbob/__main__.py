"""Search quality and time on BBOB, beside pagmo, and the export as cocopp reads it."""

import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from results.harness.bbob_peers import peer_hits, share_reached
from results.harness.benchmark import Answer, Benchmark
from results.harness.suites import SEEDS, bench, shares
from results.harness.tables import figure, markdown_table

METHODS = ["pso", "aco-ps", "cfo", "aco", "pso-ps", "pattern", "tabu"]
DRAWN = METHODS[:3]
PEERS = ["pagmo pso", "pagmo gaco"]
SUITE = "bbob --dim 10 --backend cpu"


def share_row(name: str, samples: list[float]) -> list[str]:
    return [name, f"{median(samples):.3f}", f"{min(samples):.3f} to {max(samples):.3f}"]


def quality(benchmark: Benchmark) -> list[str]:
    algorithms = ",".join([*METHODS, "pso:straight=0"])
    runs = [shares(bench(benchmark, f"{SUITE} --algorithm {algorithms} --seed {s}")) for s in SEEDS]
    rows = [share_row(f"`{name}`", [run[name] for run in runs]) for name in runs[0]]
    for peer in PEERS:
        hits = [peer_hits(peer, 10, range(5 * s + 1, 5 * s + 6), s) for s in SEEDS]
        rows.append(share_row(peer, [share_reached(each, 100_000) for each in hits]))
    return [
        "## Share of the targets reached",
        "24 functions and instances 1 to 15 in 10-D, with 100,000 evaluations and 51 targets from "
        "1e2 to 1e-8. The median is of three seeds. A peer runs on COCO's own functions, with its "
        "defaults and 40 particles or 64 ants, and each of its seeds takes five of the instances. "
        "`pso:straight=0` is Standard PSO 2006 with restarts; the default of `straight` was chosen "
        "on instances 16 to 45.",
        markdown_table(
            ["Method", "Median", "Range"], sorted(rows, key=lambda r: r[1], reverse=True)
        ),
    ]


def time(benchmark: Benchmark) -> list[str]:
    arguments = f"{SUITE} --algorithm pso --target none --threads 2"
    seconds = median(bench(benchmark, arguments)["wall"] for _ in range(3))
    return [
        "## Time",
        f"`pso` on that work takes {figure(seconds)} s on two threads, with every run going on to "
        "its whole budget. That is the whole process, with saving, as a median of three. "
        "[On a GPU](../bbob_gpu/README.md).",
    ]


def cocopp_disagreements(answer: Answer, export: Path) -> tuple[int, int]:
    """How many expected running times were compared, and how many of them differ."""
    from cocopp import pproc

    compared = differing = 0
    for name in DRAWN:
        theirs = {f"bbob:f{data.funcId}": data for data in pproc.DataSetList(str(export / name))}
        for row in (row for row in answer["summary"] if row["algorithm"] == name):
            times = theirs[row["problem"]].detERT(answer["targets"])
            for ours, their in zip(row["ert_by_target"], times, strict=True):
                compared += 1
                differing += not math.isclose(ours or math.inf, their, rel_tol=1e-9)
    return compared, differing


def table_and_plots(benchmark: Benchmark) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "runs"
        answer = bench(benchmark, f"{SUITE} --algorithm {','.join(DRAWN)}", folder)
        printed = [
            subprocess.check_output([benchmark.throng, subcommand, folder], text=True)
            for subcommand in ("summary", "plot", "export")
        ]
        for name in ("convergence.png", "targets.png"):
            shutil.copy(folder / name, benchmark.output)
        compared, differing = cocopp_disagreements(answer, folder / "coco")
    return [
        "## One suite in full",
        f"`throng bench bbob --algorithm {','.join(DRAWN)} --dim 10 --out runs`, and then "
        "`throng plot runs`.",
        "![The share of targets reached](targets.png)",
        "![Convergence on each function](convergence.png)",
        f"```\n{printed[0]}```",
        f"cocopp reads `throng export runs`. Of its {compared:,} expected running times, one for "
        f"each method, function and target, {differing} differ from ours by more than 1e-9.",
    ]


if __name__ == "__main__":
    packages = ["pygmo", "coco-experiment", "cocopp"]
    sys.exit(Benchmark("bbob", "The BBOB suite", packages).run(quality, time, table_and_plots))
