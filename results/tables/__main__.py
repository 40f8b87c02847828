"""Reading tables beside pandas, and the whole process of 100,000 fits."""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from results.fit_gpu import sines
from results.harness import machine
from results.harness.benchmark import TIMEOUT, Benchmark
from results.harness.command import REPOSITORY, run_json
from results.harness.tables import figure, markdown_table

FITS = 100_000
EVALUATIONS = 40
REPEATS = 7

# The first call imports more, so it reads a table of one row.
PANDAS = """
import io, json, sys, time, pandas
pandas.read_csv(io.StringIO("a,b,c\\nx,1,2.5"))
began = time.perf_counter()
frame = pandas.read_csv(sys.argv[1], sep=sys.argv[2], decimal=sys.argv[3])
print(json.dumps({"seconds": time.perf_counter() - began}))
"""


class Shape(NamedTuple):
    name: str
    rows: int
    cells: Callable[[int, random.Random], Sequence[str]]
    separator: str = ","
    decimal_mark: str = "."
    text_columns: int = 0

    def write(self, path: Path) -> None:
        generator = random.Random(0)
        with path.open("w") as table:
            names = [f"c{i}" for i, _ in enumerate(self.cells(0, generator))]
            table.write(self.separator.join(names) + "\n")
            for row in range(self.rows):
                line = self.separator.join(self.cells(row, generator))
                table.write(line.replace(".", self.decimal_mark) + "\n")


def readings(row: int, generator: random.Random) -> list[str]:
    return [str(row // 32), str(row % 32 / 4), f"{generator.gauss():.6f}"]


def labelled(row: int, generator: random.Random) -> list[str]:
    return [f'"well {row // 32}"', *readings(row, generator)[1:]]


def coordinates(_: int, generator: random.Random) -> list[str]:
    return [repr(generator.gauss()) for _ in range(10)]


SHAPES = [
    *(Shape("3 short numbers", rows, readings) for rows in (100, 10_000, 3_200_000)),
    Shape("The same, with decimal commas", 3_200_000, readings, ";", ","),
    Shape("A quoted label and 2 numbers", 3_200_000, labelled, text_columns=1),
    Shape("10 numbers of 17 digits", 300_000, coordinates),
]


def reading(benchmark: Benchmark) -> list[str]:
    library = benchmark.throng.parent.parent / "lib"
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        program, table = f"{folder}/time_reading", Path(folder) / "table.csv"
        build = ["cc", "-O2", "-Ilib/include", "-Iproblems/include"]
        build += ["results/tables/time_reading.c", f"-L{library}", f"-Wl,-rpath,{library}"]
        subprocess.run([*build, "-lthrong", "-o", program], cwd=REPOSITORY, check=True)
        for shape in SHAPES:
            shape.write(table)
            marks = [shape.separator, shape.decimal_mark]
            commands = {
                "throng": [program, str(table), str(shape.text_columns)],
                "pandas": [sys.executable, "-c", PANDAS, str(table), *marks],
            }
            times: dict[str, list[float]] = {reader: [] for reader in commands}
            for _ in range(REPEATS):
                for reader, command in commands.items():
                    times[reader].append(run_json(command, TIMEOUT)["seconds"])
                    label = f"{shape.name}, {shape.rows} rows, {reader}"
                    benchmark.samples.append({"arguments": label, "seconds": times[reader][-1]})
            ours, theirs = (median(seconds) for seconds in times.values())
            figures = [table.stat().st_size / 1e6, 1e3 * ours, 1e3 * theirs, ours / theirs]
            rows.append([shape.name, f"{shape.rows:,}", *(figure(each, 2) for each in figures)])
    return [
        "## Reading",
        "Times run from a file in the page cache to every column of numbers as an array, in a new "
        "process whose start and imports are left out. throng finds the separator, the decimal "
        "mark and the header itself, and looks for comments and summaries. `pandas.read_csv` is "
        f"told the first two. Both may use every core. Figures are medians of {REPEATS}.",
        markdown_table(["Each row", "Rows", "MB", "throng, ms", "pandas, ms", "Ratio"], rows),
    ]


def time_fit(command: Sequence[str], printed: Path) -> float:
    with printed.open("w") as stream:
        began = time.perf_counter()
        subprocess.run(command, stdout=stream, check=True, timeout=TIMEOUT)
        return time.perf_counter() - began


def search_seconds(printed: Path) -> float:
    """From the report or the JSON document, which both end with it."""
    found = re.findall(r'^ *"?seconds"?:? +([^,]+),', printed.read_text()[-2000:], re.MULTILINE)
    return float(found[-1])


def many_fits(benchmark: Benchmark) -> list[str]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        table, printed = Path(folder) / "sines.csv", Path(folder) / "printed"
        sines.write(table, FITS)
        command = [str(benchmark.throng), "fit", str(table), "--by=group", "--model", sines.MODEL]
        command += [f"--param={name}={low}:{high}" for name, (low, high) in sines.RANGES.items()]
        command += ["--seed=1", *([] if machine.has_gpu() else [f"--evals={EVALUATIONS}"])]
        time_fit([*command, "--check"], printed)  # fills the cache of code
        output = f"--output={folder}/fits.csv"
        forms = {"CSV": [output], "JSON": ["--json"], "Both": [output, "--json"]}
        for name, flags in forms.items():
            samples = []
            for _ in range(REPEATS):
                whole = time_fit([*command, *flags], printed)
                search = search_seconds(printed)
                samples.append((whole, search, whole - search))
                sample = {"seconds": search, "process_seconds": whole}
                benchmark.samples.append({"arguments": f"fits, {name}", **sample})
            whole, search, rest = map(median, zip(*samples, strict=True))
            rows.append([name, *map(figure, (whole, search, rest)), f"{search / whole:.0%}"])
    header = ["Results as", "Whole process, s", "Search, s", "The rest, s", "The search's share"]
    return [
        f"## {FITS:,} fits",
        "The data and the model are those of [`fit_gpu`](../fit_gpu/README.md). Without a GPU, "
        f"`--evals={EVALUATIONS}` cuts the search short, to about the time that the whole of it "
        "takes on an H100. The rest is starting, reading the table, and writing the results to a "
        f"file. Figures are medians of {REPEATS}.",
        markdown_table(header, rows),
    ]


if __name__ == "__main__":
    BENCHMARK = Benchmark("tables", "Reading tables and writing results", ["pandas"])
    sys.exit(BENCHMARK.run(reading, many_fits))
