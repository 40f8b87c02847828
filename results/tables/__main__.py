"""Reading tables beside pandas."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from results.harness.benchmark import TIMEOUT, Benchmark
from results.harness.command import REPOSITORY, run_json
from results.harness.tables import figure, markdown_table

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


if __name__ == "__main__":
    BENCHMARK = Benchmark("tables", "Reading tables", ["pandas"])
    sys.exit(BENCHMARK.run(reading))
