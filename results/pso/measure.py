"""Runs the jobs, never two timed sections at once."""

import json
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from results.harness.command import Deadline, MeasurementError, run_json
from results.harness.worker import Worker
from results.pso import run_throng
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
    Outcome,
)

PEER_TIMEOUT = 40
PEER_ENVIRONMENT = {
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",  # the workers share the card's memory
    "TORCHINDUCTOR_COMPILE_THREADS": "1",  # they already compile side by side
}
WORKER_MODULES = {
    EVOSAX: "results.pso.run_evosax",
    PAGMO: "results.pso.run_pagmo",
    EVOX: "results.pso.run_evox",
    EVOX_GRAPH: "results.pso.run_evox",
    MEMORY_FLOOR: "results.pso.run_memory_floor",
}

Measurements = Iterator[tuple[Job, Outcome]]


def _attempt(measure: Callable[[], Outcome]) -> Outcome:
    try:
        outcome = measure()
    except MeasurementError as error:
        return Outcome(error=str(error))
    initial, best = outcome.initial_value, outcome.best_value
    if initial is not None and not (best is not None and best < initial):
        return replace(outcome, error="no better than its initial population")
    return outcome


def _share_workers(jobs: list[Job]) -> list[list[Job]]:
    """A process for each peer and precision; for EvoX, which compiles slowly, for each case."""
    shares = defaultdict(list)
    for job in jobs:
        case = job.size if job.solver in (EVOX, EVOX_GRAPH) else None
        precision = None if job.solver == MEMORY_FLOOR else job.precision
        shares[WORKER_MODULES[job.solver], precision, case].append(job)
    return list(shares.values())


def _run_next(worker: Worker, deadline: Deadline) -> Outcome:
    return Outcome(**worker.run_next(deadline.allow(PEER_TIMEOUT)))


def _in_workers(jobs: list[Job], compile_timeout: float, deadline: Deadline) -> Measurements:
    ready_by = time.monotonic() + min(compile_timeout, deadline.left())
    with ExitStack() as cleanup:
        workers = []
        for share in _share_workers(jobs):
            messages = [asdict(job) for job in share]
            worker = Worker(WORKER_MODULES[share[0].solver], messages, PEER_ENVIRONMENT)
            cleanup.callback(worker.close)
            workers.append((worker, share))
        for worker, _ in workers:
            worker.wait_until_ready(max(0, ready_by - time.monotonic()))
        for worker, share in workers:
            for job in share:
                yield job, _attempt(partial(_run_next, worker, deadline))
            worker.close()


def _time_evosax_process(job: Job, deadline: Deadline) -> Outcome:
    command = [sys.executable, "-m", "results.pso.run_evosax_once", json.dumps(asdict(job))]
    seconds = []
    for _ in range(job.repeats):
        with tempfile.TemporaryDirectory() as folder:
            environment = PEER_ENVIRONMENT | run_throng.caches_in(folder)
            start = time.perf_counter()
            answer = run_json(command, deadline.allow(PEER_TIMEOUT), environment)
            seconds.append(time.perf_counter() - start)
    return Outcome(seconds, **answer)


def measure_all(
    jobs: list[Job], throng: Path, compile_timeout: float, deadline: Deadline
) -> Measurements:
    """Yields each outcome as it comes. Those that most comparisons need come first."""

    def jobs_for(*solvers: str) -> list[Job]:
        return [job for solver in solvers for job in jobs if job.solver == solver]

    for job in jobs_for(BUILT_IN, PLAIN_FILE):
        yield job, _attempt(partial(run_throng.time_search, throng, job, deadline))
    yield from _in_workers(jobs_for(MEMORY_FLOOR), compile_timeout, deadline)
    # Whole processes are timed while no worker keeps the GPU awake.
    for job in jobs_for(NEW_PROCESS, CACHED_PROCESS):
        yield job, _attempt(partial(run_throng.time_process, throng, job, deadline))
    yield from _in_workers(jobs_for(EVOSAX, PAGMO, EVOX, EVOX_GRAPH), compile_timeout, deadline)
    for job in jobs_for(EVOSAX_PROCESS):
        yield job, _attempt(partial(_time_evosax_process, job, deadline))
