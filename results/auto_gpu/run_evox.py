"""EvoX's DE, which is rand/1/bin with F = 0.5 and CR = 0.9, on Rastrigin in f32."""

import time
from functools import cache
from typing import Any

import torch
from evox.algorithms import DE

from results.harness.evox_search import Search
from results.harness.worker import Message, PreparedJob, serve


@cache  # both forms share one compilation
def compiled_search(population: int, dim: int, bound: float) -> Search:
    def make_de(device: Any) -> Any:
        upper = torch.full((dim,), bound, device=device)
        return DE(population, -upper, upper, device=device)

    return Search("cuda", "f32", make_de)


def prepare(job: Message) -> PreparedJob:
    search = compiled_search(job["population"], job["dim"], job["bound"])

    def measure() -> Message:
        run = search.runner(job["generations"], job["from_graph"])
        seconds = []
        for _ in range(job["repeats"]):
            search.restart()
            began = time.perf_counter()
            run()
            seconds.append(time.perf_counter() - began)
        return {"seconds": seconds, "best_value": float(search.algorithm.fit.min())}

    return measure


if __name__ == "__main__":
    serve(prepare)
