"""EvoX's PSO with its step compiled: called from Python, or replayed from a CUDA graph."""

from collections.abc import Callable
from functools import cache
from typing import Any

import evox
import torch
from evox.algorithms import PSO
from evox.problems.numerical import Rastrigin
from evox.workflows import StdWorkflow

from results.pso.job import (
    BOUND,
    EVOX_GRAPH,
    INERTIA,
    PULL,
    Job,
    Outcome,
    check_precision,
    seconds_for,
    serve,
)

WARM_UP_STEPS = 3
STEPS_PER_GRAPH = 100  # each replay ends with a copy of the state, which this makes negligible


class Swarm:
    def __init__(self, backend: str, precision: str, population: int, dim: int) -> None:
        torch.set_grad_enabled(False)
        torch.set_default_dtype({"f32": torch.float32, "f64": torch.float64}[precision])
        torch.manual_seed(0)
        self.device = torch.device(backend)
        upper = torch.full((dim,), BOUND, device=self.device)
        pso = PSO(population, -upper, upper, w=INERTIA, phi_p=PULL, phi_g=PULL, device=self.device)
        workflow = StdWorkflow(pso, Rastrigin(), device=self.device)
        self.pso = workflow.algorithm
        workflow.init_step()
        self._initial_state = {name: tensor.clone() for name, tensor in self.state().items()}
        # Some of these alias each other at first, which would cost a second compilation.
        for name, tensor in self._initial_state.items():
            setattr(self.pso, name, tensor.clone())
        # Plain torch.compile breaks this step into several graphs, and is slower.
        self.step = evox.compile(workflow.step, dynamic=False)
        for _ in range(WARM_UP_STEPS):
            self.step()
        self.wait()

    def state(self) -> dict[str, Any]:
        return dict(self.pso.named_buffers(remove_duplicate=False))

    def restart(self) -> None:
        """In place, since a graph holds the tensors' addresses."""
        for name, tensor in self.state().items():
            tensor.copy_(self._initial_state[name])
        self.wait()

    def wait(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()

    def best_value(self) -> float:
        return min(float(self.pso.global_best_fit), float(self.pso.fit.min()))

    def capture(self) -> Callable[[], None]:
        """A function that takes STEPS_PER_GRAPH steps with no Python between them."""
        inputs = self.state()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(STEPS_PER_GRAPH):
                self.step()
            # A step makes new tensors, but the next replay will read the old ones.
            for name, tensor in inputs.items():
                tensor.copy_(getattr(self.pso, name))
                setattr(self.pso, name, tensor)
        graph.replay()  # the first replay uploads the graph
        replay: Callable[[], None] = graph.replay
        return replay


compiled_swarm = cache(Swarm)  # both forms share one compilation


def prepare(job: Job) -> Callable[[], Outcome]:
    swarm = compiled_swarm(job.backend, job.precision, job.population, job.dim)

    def measure() -> Outcome:
        # Captured only now, so that a failure cannot spoil the job before this one.
        advance, steps = (
            (swarm.capture(), STEPS_PER_GRAPH) if job.solver == EVOX_GRAPH else (swarm.step, 1)
        )
        if job.generations % steps:
            raise ValueError(f"the generations must be a multiple of {steps}")

        def search() -> None:
            for _ in range(job.generations // steps):
                advance()
            swarm.wait()

        seconds = []
        for _ in range(job.repeats):
            swarm.restart()
            initial = swarm.best_value()
            seconds.append(seconds_for(search))
        check_precision(job, *(tensor.element_size() for tensor in swarm.state().values()))
        device = torch.cuda.get_device_name() if job.backend == "cuda" else "cpu"
        return Outcome(seconds, initial, swarm.best_value(), device)

    return measure


if __name__ == "__main__":
    serve(prepare)
