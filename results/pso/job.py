"""What a solver is asked to do, and what it reports."""

import statistics
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field

from results.harness import worker

BOUND = 5.12
# Standard PSO 2006's coefficients: 1 / (2 ln 2), and 1/2 + ln 2 for both pulls.
INERTIA = 0.7213475204444817
PULL = 1.1931471805599454

BUILT_IN = "throng"
PLAIN_FILE = "throng, plain file"
NEW_PROCESS = "throng, new objective"
CACHED_PROCESS = "throng, cached objective"
MEMORY_FLOOR = "memory floor"
EVOSAX = "evosax"
EVOSAX_PROCESS = "evosax, new process"
EVOX = "EvoX"
EVOX_GRAPH = "EvoX, CUDA graph"
PAGMO = "pagmo"

STATE_ARRAYS = 3  # positions, velocities, best points
FLOOR_ARRAYS = 5  # a generation reads all three and writes the first two


@dataclass(frozen=True)
class Job:
    solver: str
    backend: str
    precision: str
    population: int
    dim: int
    generations: int  # after the initial population
    runs: int = 1
    threads: int | None = None  # on the CPU
    repeats: int = 3

    @property
    def array_bytes(self) -> int:
        return self.runs * self.population * self.dim * {"f32": 4, "f64": 8}[self.precision]

    @property
    def size(self) -> str:
        swarm = f"{self.population:,} x {self.dim}"
        return swarm if self.runs == 1 else f"{self.runs:,} runs of {swarm}"

    def __str__(self) -> str:
        threads = f", {self.threads} threads" if self.threads and self.threads > 1 else ""
        return f"{self.solver}: {self.backend}, {self.size}, {self.precision}{threads}"


@dataclass(frozen=True)
class Outcome:
    seconds: list[float] = field(default_factory=list)  # of each repeat
    initial_value: float | None = None
    best_value: float | None = None
    device: str | None = None
    schedule: str | None = None
    memory_bytes: int | None = None
    error: str | None = None

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def check_precision(job: Job, *item_sizes: int) -> None:
    """Array libraries change precision silently, so peers pass the item size of their state."""
    if {f"f{8 * size}" for size in item_sizes} != {job.precision}:
        raise TypeError(f"asked for {job.precision}, but the reals have {item_sizes} bytes")


def serve(prepare: Callable[[Job], Callable[[], Outcome]]) -> None:
    """Makes the calling module a worker that takes `Job`s and replies with `Outcome`s."""

    def prepare_message(message: worker.Message) -> worker.PreparedJob:
        measure = prepare(Job(**message))
        return lambda: {key: value for key, value in asdict(measure()).items() if key != "error"}

    worker.serve(prepare_message)
