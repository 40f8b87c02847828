"""How long `throng cluster` takes on a GPU."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from results.harness import point_sets
from results.harness.benchmark import Benchmark
from results.harness.tables import figure, markdown_table

SIZES = [(1_000_000, 2), (100_000, 50)]


def speed(benchmark: Benchmark) -> list[str]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for count, dim in SIZES:
            points = point_sets.blobs(Path(folder), count, dim, 20, 6)
            point_sets.cluster(benchmark, points, "--backend cuda")  # fills the code cache
            on_gpu = [point_sets.cluster(benchmark, points, "--backend cuda") for _ in range(3)]
            on_cpu = point_sets.cluster(benchmark, points, "--backend cpu")
            seconds = median(answer["fit_seconds"] for answer in on_gpu)
            rows.append(
                [
                    f"{count:,} x {dim}",
                    figure(seconds),
                    figure(median(answer["process_seconds"] for answer in on_gpu)),
                    figure(on_cpu["fit_seconds"]),
                    f"{on_gpu[0]['agreement']:.3f} ({on_gpu[0]['clusters']})",
                    "yes" if on_gpu[0]["labels"] == on_cpu["labels"] else "**no**",
                ]
            )
    header = ["Points", "GPU", "Whole process", "All CPU cores", "Index (clusters)"]
    return [
        "## Seconds to cluster",
        "20 normal groups, with default options. A time runs from points in host memory to the "
        "answer, and includes starting the GPU, but not compiling, which is cached. The whole "
        "process also reads the CSV file and prints the labels. GPU times are medians of 3 "
        "processes, and the CPU's is of one. The index is the adjusted Rand index.",
        markdown_table([*header, "Same labels on both"], rows),
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("clusters_gpu", "Clustering on the GPU").run(speed))
