"""evosax's CMA-ES on Rosenbrock in f64, with the whole search compiled into one XLA program."""

import time
from typing import Any

import jax
import jax.numpy as jnp
from evosax.algorithms import CMA_ES

from results.harness.worker import Message, PreparedJob, serve


def rosenbrock(points: Any) -> Any:
    head, tail = points[:, :-1], points[:, 1:]
    return jnp.sum(100 * (tail - head * head) ** 2 + (head - 1) ** 2, axis=-1)


def prepare(job: Message) -> PreparedJob:
    if jax.default_backend() != "gpu":
        raise RuntimeError("JAX found no GPU")
    jax.config.update("jax_enable_x64", True)
    bound = job["bound"]
    strategy = CMA_ES(population_size=job["population"], solution=jnp.zeros(job["dim"]))
    params = strategy.default_params.replace(std_init=jnp.asarray(0.4 * bound))

    def generation(state: Any, key: Any) -> tuple[Any, None]:
        points, state = strategy.ask(key, state, params)
        state, _ = strategy.tell(key, points, rosenbrock(points), state, params)  # draws nothing
        return state, None

    def one_run(key: Any) -> Any:
        start_key, search_key = jax.random.split(key)
        mean = 0.8 * jax.random.uniform(start_key, (job["dim"],), minval=-bound, maxval=bound)
        first = strategy.init(start_key, mean, params)
        last, _ = jax.lax.scan(generation, first, jax.random.split(search_key, job["generations"]))
        return last.best_fitness

    def all_runs(key: Any) -> Any:
        return jax.vmap(one_run)(jax.random.split(key, job["runs"])).min()

    key = jax.random.key(0)
    compiled = jax.jit(one_run if job["runs"] == 1 else all_runs).lower(key).compile()

    def measure() -> Message:
        best = float(compiled(key))  # also the warm-up
        seconds = []
        for _ in range(job["repeats"]):
            began = time.perf_counter()
            compiled(key).block_until_ready()
            seconds.append(time.perf_counter() - began)
        return {"seconds": seconds, "best_value": best}

    return measure


if __name__ == "__main__":
    serve(prepare)
