"""The benchmark's two files: every sample as CSV, and a Markdown page."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from results.harness.energy import Meter
from results.harness.tables import csv_table, figure, markdown_table, replace_file
from results.pso.job import (
    CACHED_PROCESS,
    EVOSAX_PROCESS,
    FLOOR_ARRAYS,
    MEMORY_FLOOR,
    NEW_PROCESS,
    STATE_ARRAYS,
    Job,
    Outcome,
)
from results.pso.plan import Comparison, jobs_of

METHOD = Path(__file__).with_name("method.md")
WHOLE_PROCESSES = (NEW_PROCESS, CACHED_PROCESS, EVOSAX_PROCESS)
NONE = "-"


def _case(job: Job) -> str:
    threads = f", {job.threads} thread{'s' * (job.threads > 1)}" if job.threads else ""
    return f"{'GPU' if job.backend == 'cuda' else 'CPU'}, {job.size}, {job.precision}{threads}"


def _cost(job: Job, seconds: float) -> float:
    """What solvers are compared by: the time of a generation, or of a whole process."""
    return seconds if job.solver in WHOLE_PROCESSES else seconds / job.generations


def spell_time(job: Job, seconds: float) -> str:
    cost = _cost(job, seconds)
    return f"{figure(cost)} s" if job.solver in WHOLE_PROCESSES else f"{figure(cost * 1e6)} µs"


@dataclass
class Report:
    comparisons: list[Comparison]
    setting: dict[str, str]
    is_rehearsal: bool
    outcomes: dict[Job, Outcome] = field(default_factory=dict)
    meter: Meter = field(default_factory=Meter)

    def save(self, folder: Path) -> None:
        replace_file(folder / "measurements.csv", csv_table(list(self._samples())))
        replace_file(folder / "README.md", self._page())

    def summary(self) -> str:
        header = ["Case", "Solver", "Time", "Against", "Its time", "Ratio"]
        tables = [markdown_table(header, map(self._comparison_row, self.comparisons))]
        if rows := list(self._memory_rows()):
            header = ["Case", "Copy bandwidth", "throng's memory", "Over the state arrays"]
            tables.append(markdown_table(header, rows))
        return "\n\n".join(tables)

    def _page(self) -> str:
        header = ["Case", "Solver", "Generations", "Median", "Range", "Best value", "Notes"]
        rehearsal = "**A rehearsal: shrunken cases on the CPU, whose figures mean nothing.**"
        parts = [
            "# Global-best PSO on Rastrigin",
            *[rehearsal] * self.is_rehearsal,
            "Sizes are population x dimension. Times in µs are for one generation (of all the "
            "runs),\nand times in s for a whole process. Every sample is in "
            "[measurements.csv](measurements.csv).",
            markdown_table(["Setting", "Value"], self.setting.items()),
            "## Comparisons",
            self.summary(),
            "## All measurements",
            markdown_table(header, map(self._measurement_row, self._jobs_by_case())),
            *self.meter.sentences(),
            METHOD.read_text(encoding="utf-8"),
        ]
        return "\n\n".join(parts)

    def _outcome(self, job: Job) -> Outcome:
        return self.outcomes.get(job, Outcome(error="not measured"))

    def _median_cost(self, job: Job) -> float:
        return _cost(job, self.outcomes[job].median)

    def _time(self, job: Job) -> str:
        outcome = self._outcome(job)
        return NONE if outcome.error else spell_time(job, outcome.median)

    def _jobs_by_case(self) -> list[Job]:
        jobs = jobs_of(self.comparisons)
        cases = [_case(job) for job in jobs]
        return sorted(jobs, key=lambda job: cases.index(_case(job)))

    def _comparison_row(self, comparison: Comparison) -> list[str]:
        subject = comparison.subject
        measured = [job for job in comparison.references if not self._outcome(job).error]
        reference = min(measured, key=self._median_cost, default=None)
        against = reference.solver if reference else NONE
        if reference and reference.threads != subject.threads:
            against += f", {reference.threads} thread"
        if missing := [job.solver for job in comparison.references if job not in measured]:
            against += f" (no figure for {'; '.join(missing)})"
        return [
            _case(subject),
            subject.solver,
            self._time(subject),
            against,
            self._time(reference) if reference else NONE,
            self._ratio(comparison, reference),
        ]

    def _ratio(self, comparison: Comparison, reference: Job | None) -> str:
        if reference is None or self._outcome(comparison.subject).error:
            return NONE
        overhead = self._median_cost(comparison.subject) / self._median_cost(reference)
        if comparison.is_overhead:
            return f"{figure(overhead)}x the time"
        return f"{figure(1 / overhead)}x the speed"

    def _memory_rows(self) -> Iterator[list[str]]:
        """For each case that is held against the memory floor."""
        for comparison in self.comparisons:
            job = comparison.subject
            for floor in (other for other in comparison.references if other.solver == MEMORY_FLOOR):
                bandwidth, memory = NONE, [NONE] * 2
                if not self._outcome(floor).error:
                    rate = FLOOR_ARRAYS * job.array_bytes / self._median_cost(floor)
                    bandwidth = f"{figure(rate / 1e12)} TB/s"
                if allocated := self._outcome(job).memory_bytes:
                    ratio = allocated / (STATE_ARRAYS * job.array_bytes)
                    memory = [f"{figure(allocated / 2**20)} MiB", f"{figure(ratio)}x"]
                yield [_case(job), bandwidth, *memory]

    def _measurement_row(self, job: Job) -> list[str]:
        outcome = self._outcome(job)
        spread = best = NONE
        if not outcome.error:
            fastest, slowest = min(outcome.seconds), max(outcome.seconds)
            spread = f"{spell_time(job, fastest)} to {spell_time(job, slowest)}"
        if outcome.best_value is not None:
            best = f"{outcome.best_value:.4g}"
        if outcome.initial_value is not None:
            best += f", from {outcome.initial_value:.4g}"
        notes = outcome.error or outcome.schedule or ""
        return [
            _case(job),
            job.solver,
            f"{job.generations:,}",
            self._time(job),
            spread,
            best,
            notes,
        ]

    def _samples(self) -> Iterator[dict[str, object]]:
        """A row for each repeat, or one without a time for a failure."""
        for job, outcome in self.outcomes.items():
            case, details = asdict(job), asdict(outcome)
            del case["repeats"], details["seconds"]
            for repeat, seconds in enumerate(outcome.seconds or [None], 1):
                yield {**case, "repeat": repeat, "seconds": seconds, **details}
