"""The time of a whole BBOB suite on the GPU, with and without its kernels in the cache."""

import sys
import tempfile
from statistics import median

from results.harness.benchmark import Benchmark
from results.harness.suites import bench, shares
from results.harness.tables import figure, markdown_table

SUITE = "bbob --dim 10 --algorithm pso --target none"


def time(benchmark: Benchmark) -> list[str]:
    with tempfile.TemporaryDirectory() as cache:
        environment = {"XDG_CACHE_HOME": cache, "CUDA_CACHE_DISABLE": "1"}

        def run(flags: str) -> tuple[float, float]:
            answer = bench(benchmark, f"{SUITE} {flags}", environment=environment)
            return answer["wall"], shares(answer)["pso"]

        samples = {
            "GPU, cold cache": [run("--backend cuda")],
            "GPU, warm cache": [run("--backend cuda") for _ in range(3)],
            "All CPU threads": [run("--backend cpu") for _ in range(3)],
            "GPU, 100 runs on each instance": [run("--backend cuda --runs 100") for _ in range(2)][
                1:
            ],
        }
    seconds = {name: median(wall for wall, _ in runs) for name, runs in samples.items()}
    rows = [[name, figure(seconds[name]), f"{runs[0][1]:.3f}"] for name, runs in samples.items()]
    return [
        "## PSO on 24 functions and 15 instances",
        "10-D, with 100,000 evaluations in every run. A time is that of the whole process, which "
        "starts the GPU and saves the results: a median of three, but one sample for the cold "
        "cache and the 100 runs.",
        markdown_table(["Where", "Seconds", "Share of targets reached"], rows),
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("bbob_gpu", "The BBOB suite on a GPU").run(time))
