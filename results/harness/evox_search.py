"""An algorithm of EvoX on Rastrigin, with its step compiled."""

from collections.abc import Callable
from typing import Any

import evox
import torch
from evox.problems.numerical import Rastrigin
from evox.workflows import StdWorkflow

WARM_UP_STEPS = 3
STEPS_PER_GRAPH = 100  # each replay ends with a copy of the state, which this makes negligible


class Search:
    def __init__(self, backend: str, precision: str, make_algorithm: Callable[[Any], Any]) -> None:
        """`make_algorithm` takes the device."""
        torch.set_grad_enabled(False)
        torch.set_default_dtype({"f32": torch.float32, "f64": torch.float64}[precision])
        torch.manual_seed(0)
        self.device = torch.device(backend)
        workflow = StdWorkflow(make_algorithm(self.device), Rastrigin(), device=self.device)
        self.algorithm = workflow.algorithm
        workflow.init_step()
        self._initial_state = {name: tensor.clone() for name, tensor in self.state().items()}
        # Some of these alias each other at first, which would cost a second compilation.
        for name, tensor in self._initial_state.items():
            setattr(self.algorithm, name, tensor.clone())
        # Plain torch.compile breaks this step into several graphs, and is slower.
        self.step = evox.compile(workflow.step, dynamic=False)
        for _ in range(WARM_UP_STEPS):
            self.step()
        self.wait()

    def state(self) -> dict[str, Any]:
        return dict(self.algorithm.named_buffers(remove_duplicate=False))

    def restart(self) -> None:
        """In place, since a graph holds the tensors' addresses."""
        for name, tensor in self.state().items():
            tensor.copy_(self._initial_state[name])
        self.wait()

    def wait(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()

    def runner(self, generations: int, from_graph: bool) -> Callable[[], None]:
        """A function that takes so many steps: called from Python, or replayed from a graph."""
        advance, steps = (self._capture(), STEPS_PER_GRAPH) if from_graph else (self.step, 1)
        if generations % steps:
            raise ValueError(f"the generations must be a multiple of {steps}")

        def run() -> None:
            for _ in range(generations // steps):
                advance()
            self.wait()

        return run

    def _capture(self) -> Callable[[], None]:
        inputs = self.state()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(STEPS_PER_GRAPH):
                self.step()
            # A step makes new tensors, but the next replay will read the old ones.
            for name, tensor in inputs.items():
                tensor.copy_(getattr(self.algorithm, name))
                setattr(self.algorithm, name, tensor)
        graph.replay()  # the first replay uploads the graph
        replay: Callable[[], None] = graph.replay
        return replay
