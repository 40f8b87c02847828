"""throng, through its command."""

import tempfile
import time
from pathlib import Path
from typing import Any

from results.harness.command import REPOSITORY, Deadline, MeasurementError, run_json
from results.pso.job import BOUND, CACHED_PROCESS, INERTIA, PLAIN_FILE, PULL, Job, Outcome

PLAIN_OBJECTIVE = REPOSITORY / "examples" / "rastrigin.c"
TIMEOUT = 20


def caches_in(folder: str) -> dict[str, str]:
    """The environment that moves throng's cache, and the CUDA driver's own, to a folder."""
    return {"XDG_CACHE_HOME": folder, "CUDA_CACHE_PATH": f"{folder}/cuda"}


def _solve(
    throng: Path,
    problem: str,
    job: Job,
    deadline: Deadline,
    environment: dict[str, str] | None = None,
) -> dict[str, Any]:
    budget = job.population * (job.generations + 1)
    command = f"""
        --algorithm pso --set topology=global --set restart=0 --set straight=0
        --set inertia={INERTIA} --set cognitive={PULL} --set social={PULL}
        --dim {job.dim} --lower {-BOUND} --upper {BOUND} --population {job.population}
        --evals {budget} --runs {job.runs} --precision {job.precision} --backend {job.backend}
        --json""".split()
    if job.threads:
        command += ["--threads", str(job.threads)]
    answer = run_json(
        [str(throng), "solve", problem, *command], deadline.allow(TIMEOUT), environment
    )
    expected = {
        "evaluations": budget * job.runs,
        "backend": job.backend,
        "precision": job.precision,
    }
    for key, value in expected.items():
        if answer.get(key) != value:
            raise MeasurementError(f"{key} is {answer.get(key)}, not {value}")
    return answer


def _outcome(seconds: list[float], answer: dict[str, Any]) -> Outcome:
    details = ("best_value", "device", "schedule", "memory_bytes")
    return Outcome(seconds, **{key: answer.get(key) for key in details})


def time_search(throng: Path, job: Job, deadline: Deadline) -> Outcome:
    """The command's own clock, which leaves out the device's start and compilation."""
    problem = str(PLAIN_OBJECTIVE) if job.solver == PLAIN_FILE else "rastrigin"
    answers = [_solve(throng, problem, job, deadline) for _ in range(job.repeats)]
    return _outcome([answer["seconds"] for answer in answers], answers[-1])


def time_process(throng: Path, job: Job, deadline: Deadline) -> Outcome:
    """From the start of the process to its exit, with empty caches or with warm ones."""
    seconds = []
    with tempfile.TemporaryDirectory() as warm:
        if job.solver == CACHED_PROCESS:
            _solve(throng, str(PLAIN_OBJECTIVE), job, deadline, caches_in(warm))
        for _ in range(job.repeats):
            with tempfile.TemporaryDirectory() as cold:
                caches = caches_in(warm if job.solver == CACHED_PROCESS else cold)
                start = time.perf_counter()
                answer = _solve(throng, str(PLAIN_OBJECTIVE), job, deadline, caches)
                seconds.append(time.perf_counter() - start)
    return _outcome(seconds, answer)
