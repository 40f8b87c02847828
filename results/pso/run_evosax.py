"""evosax's PSO, with the whole search compiled into one XLA program."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from evosax.algorithms import PSO

from results.pso.job import BOUND, INERTIA, PULL, Job, Outcome, check_precision, seconds_for, serve


def rastrigin(points: Any) -> Any:
    return jnp.sum(points * points - 10 * jnp.cos(2 * jnp.pi * points) + 10, axis=-1)


def compile_search(job: Job) -> Callable[[], tuple[float, float]]:
    """A function that runs the search, and returns the initial and the final best value."""
    if job.backend == "cpu":
        jax.config.update("jax_platforms", "cpu")
    elif jax.default_backend() != "gpu":
        raise RuntimeError("JAX found no GPU")
    jax.config.update("jax_enable_x64", job.precision == "f64")
    pso = PSO(population_size=job.population, solution=jnp.zeros(job.dim))
    params = pso.default_params.replace(
        inertia_coeff=INERTIA, cognitive_coeff=PULL, social_coeff=PULL
    )

    def generation(state: Any, key: Any) -> tuple[Any, None]:
        points, state = pso.ask(key, state, params)
        points = jnp.clip(points, -BOUND, BOUND)  # evosax has no bounds of its own
        state, _ = pso.tell(key, points, rastrigin(points), state, params)  # draws nothing
        return state, None

    def one_run(key: Any) -> tuple[Any, Any]:
        start_key, search_key = jax.random.split(key)
        shape = (job.population, job.dim)
        points = jax.random.uniform(start_key, shape, minval=-BOUND, maxval=BOUND)
        first = pso.init(start_key, points, rastrigin(points), params)
        last, _ = jax.lax.scan(generation, first, jax.random.split(search_key, job.generations))
        arrays = (last.population, last.velocity, last.population_best, last.fitness)
        check_precision(job, *(array.dtype.itemsize for array in arrays))
        return first.best_fitness, last.best_fitness

    def all_runs(key: Any) -> tuple[Any, Any]:
        initial, best = jax.vmap(one_run)(jax.random.split(key, job.runs))
        return initial.min(), best.min()

    key = jax.random.key(0)
    compiled = jax.jit(one_run if job.runs == 1 else all_runs).lower(key).compile()

    def search() -> tuple[float, float]:
        initial, best = compiled(key)
        return float(initial), float(best)  # waits for the device

    return search


def device_name() -> str:
    return str(jax.devices()[0].device_kind)


def prepare(job: Job) -> Callable[[], Outcome]:
    search = compile_search(job)

    def measure() -> Outcome:
        initial, best = search()  # also the warm-up
        seconds = [seconds_for(search) for _ in range(job.repeats)]
        return Outcome(seconds, initial, best, device_name())

    return measure


if __name__ == "__main__":
    serve(prepare)
