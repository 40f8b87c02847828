"""The cases, and the comparisons that the benchmark makes between solvers on them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from results.harness.machine import usable_threads
from results.pso.job import (
    BUILT_IN,
    CACHED_PROCESS,
    EVOSAX,
    EVOSAX_PROCESS,
    EVOX,
    EVOX_GRAPH,
    MEMORY_FLOOR,
    NEW_PROCESS,
    PAGMO,
    PLAIN_FILE,
    Job,
)

SECTIONS = ("gpu", "runs", "plain", "startup", "cpu")
PEERS = {"evosax": (EVOSAX, EVOSAX_PROCESS), "evox": (EVOX, EVOX_GRAPH), "pagmo": (PAGMO,)}
PRECISIONS = ("f32", "f64")


@dataclass(frozen=True)
class Comparison:
    """A job of throng's against the fastest of some others."""

    section: str
    subject: Job
    references: tuple[Job, ...] = ()
    is_overhead: bool = False  # the ratio is the subject's time over theirs, not its speed-up


def _same_case(job: Job, solver: str, generations: int | None = None) -> Job:
    """Another solver on the job's case; a slow one may be given fewer generations."""
    return replace(job, solver=solver, generations=min(job.generations, generations or 10**9))


def _gpu_peers(job: Job) -> tuple[Job, ...]:
    # EvoX spends about 0.3 ms of Python on each generation, however small.
    return _same_case(job, EVOSAX), _same_case(job, EVOX, 1_000), _same_case(job, EVOX_GRAPH, 5_000)


def _comparisons() -> Iterator[Comparison]:
    # Enough generations to keep throng busy for 0.1 s or more, except in the last two cases.
    small = Job(BUILT_IN, "cuda", "f64", 1_024, 32, generations=50_000)
    medium = Job(BUILT_IN, "cuda", "f64", 16_384, 128, generations=10_000)
    large = Job(BUILT_IN, "cuda", "f64", 1_048_576, 128, generations=200)
    cpu_small = Job(BUILT_IN, "cpu", "f64", 1_024, 32, generations=500, threads=1)
    cpu_medium = Job(BUILT_IN, "cpu", "f64", 16_384, 128, generations=100, threads=1)
    many = Job(BUILT_IN, "cuda", "f64", 64, 10, generations=1_000, runs=4_096)
    brief = Job(NEW_PROCESS, "cuda", "f64", 64, 10, generations=1_000)

    for case, precision in product([small, medium, large], PRECISIONS):
        job = replace(case, precision=precision)
        yield Comparison("gpu", job, _gpu_peers(job))
    for precision in PRECISIONS:
        job = replace(large, precision=precision)
        floor = _same_case(job, MEMORY_FLOOR, 20)
        yield Comparison("gpu", job, (floor,), is_overhead=True)
    for precision in PRECISIONS:
        job = replace(many, precision=precision)
        yield Comparison("runs", job, (_same_case(job, EVOSAX),))

    for job in (small, medium, large, many, cpu_small, cpu_medium):
        yield Comparison("plain", _same_case(job, PLAIN_FILE), (job,), is_overhead=True)

    yield Comparison("startup", brief, (_same_case(brief, EVOSAX_PROCESS),))
    yield Comparison("startup", _same_case(brief, CACHED_PROCESS))

    yield Comparison("cpu", cpu_small, (_same_case(cpu_small, PAGMO),))
    yield Comparison("cpu", cpu_medium, (_same_case(cpu_medium, PAGMO, 20),))
    threaded = replace(cpu_medium, threads=min(16, usable_threads()))
    yield Comparison("cpu", threaded, (cpu_medium,))


def _shrunk_for_cpu(job: Job) -> Job:
    return replace(
        job,
        backend="cpu",
        population=min(job.population, 64),
        generations=min(job.generations, 100),
        runs=min(job.runs, 8),
    )


def plan(sections: list[str], peers: list[str], repeats: int, rehearse: bool) -> list[Comparison]:
    left_out = {solver for peer in PEERS if peer not in peers for solver in PEERS[peer]}
    if rehearse:
        left_out |= {MEMORY_FLOOR, EVOX_GRAPH}  # these have no CPU form

    def adapt(job: Job) -> Job:
        return replace(_shrunk_for_cpu(job) if rehearse else job, repeats=repeats)

    return [
        replace(
            comparison,
            subject=adapt(comparison.subject),
            references=tuple(
                adapt(job) for job in comparison.references if job.solver not in left_out
            ),
        )
        for comparison in _comparisons()
        if comparison.section in sections
    ]


def jobs_of(comparisons: list[Comparison]) -> list[Job]:
    """Each job once, though several comparisons may use it."""
    return list(dict.fromkeys(job for c in comparisons for job in (c.subject, *c.references)))
