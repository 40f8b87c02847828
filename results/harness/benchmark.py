"""The frame of a benchmark that only runs commands: its flags, its solves and its two files."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

from results.harness import machine
from results.harness.command import REPOSITORY, MeasurementError, run_json
from results.harness.energy import Meter
from results.harness.tables import csv_table, markdown_table, replace_file

Answer = dict[str, Any]
TIMEOUT = 300


class Benchmark:
    def __init__(self, name: str, title: str, packages: Iterable[str] = (), data: str = "") -> None:
        """`data` describes the folder of input files, if the benchmark needs one."""
        command = f"python3 -m results.{name}"
        parser = argparse.ArgumentParser(prog=command, description=title)
        parser.add_argument("--throng", type=Path, default=REPOSITORY / "build/bin/throng")
        parser.add_argument("--output", type=Path, default=REPOSITORY / "build/results" / name)
        if data:
            parser.add_argument("--data", type=Path, required=True, help=data)
        arguments = parser.parse_args()
        self.data: Path = arguments.data.resolve() if data else REPOSITORY
        self.throng: Path = arguments.throng.resolve()
        self.output: Path = arguments.output
        self.output.mkdir(parents=True, exist_ok=True)
        command += " --data DIR" if data else ""
        setting = {**machine.describe(self.throng, packages), "Command": f"`{command}`"}
        self._parts = [
            f"# {title}",
            "Every sample is in [measurements.csv](measurements.csv).",
            markdown_table(["Setting", "Value"], list(setting.items())),
        ]
        self.samples: list[Answer] = []

    def solve(self, arguments: str) -> Answer:
        """Runs `throng solve` and records the sample. DIR/ stands for the folder of data."""
        words = [word.replace("DIR/", f"{self.data}/") for word in arguments.split()]
        answer = run_json([str(self.throng), "solve", *words, "--json"], TIMEOUT)
        kept = (
            "best_value",
            "error",
            "evaluations",
            "generations",
            "seconds",
            "joules",
            "schedule",
            "memory",
        )
        self.samples.append({"arguments": arguments, **{key: answer.get(key) for key in kept}})
        return answer

    def solve_all(self, jobs: Sequence[str]) -> list[Answer]:
        """Side by side on a CPU thread each, for figures that are not times."""
        with ThreadPoolExecutor(machine.usable_threads()) as pool:
            return list(pool.map(self.solve, [f"{job} --backend cpu --threads 1" for job in jobs]))

    def run(self, *sections: Callable[["Benchmark"], Sequence[str]]) -> int:
        """Each section returns its paragraphs. One that fails does not lose the others."""
        failed = False
        for section in sections:
            meter = Meter()
            try:
                paragraphs = [*section(self), *meter.sentences()]
            except MeasurementError as error:
                paragraphs, failed = [f"Not measured: {section.__name__}: {error}"], True
            print("\n\n".join(paragraphs), end="\n\n", file=sys.stdout, flush=True)
            self._parts += paragraphs
            replace_file(self.output / "README.md", "\n\n".join(self._parts) + "\n")
            samples = sorted(self.samples, key=lambda sample: sample["arguments"])
            replace_file(self.output / "measurements.csv", csv_table(samples))
        return int(failed)


def evaluation_rate(answers: Sequence[Answer]) -> float:
    """The median of the evaluations a second."""
    return float(median(answer["evaluations"] / answer["seconds"] for answer in answers))
