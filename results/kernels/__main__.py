"""Times the ant colony, the forces of central force optimisation, and texture memory."""

import sys
from statistics import median

from results.harness import machine
from results.harness.benchmark import TIMEOUT, Answer, Benchmark, evaluation_rate
from results.harness.command import MeasurementError, run_json
from results.harness.tables import figure, markdown_table

REPEATS = 3
PLAIN_FILE = "examples/rastrigin.c --lower -5.12 --upper 5.12"


def repeated(benchmark: Benchmark, arguments: str) -> list[Answer]:
    return [benchmark.solve(arguments) for _ in range(REPEATS)]


def microseconds(answers: list[Answer]) -> float:
    return float(median(1e6 * answer["seconds"] / answer["generations"] for answer in answers))


def hybrid_colony(benchmark: Benchmark) -> list[str]:
    generation = 15360 * 121
    threads = machine.usable_threads()
    cases = {
        "GPU": ("rastrigin:shifted --backend cuda", 500),
        "GPU, plain file, unshifted": (f"{PLAIN_FILE} --backend cuda", 200),
        f"CPU, {threads} threads": (f"rastrigin:shifted --backend cpu --threads {threads}", 30),
        "CPU, 1 thread": ("rastrigin:shifted --backend cpu --threads 1", 4),
    }
    colony = "--algorithm aco-ps --dim 30 --population 15360"
    rates = {
        name: evaluation_rate(
            repeated(benchmark, f"{job} {colony} --evals {generations * generation}")
        )
        for name, (job, generations) in cases.items()
    }
    rows = [[name, f"{r:.3g}", f"{figure(rates['GPU'] / r)}x"] for name, r in rates.items()]
    return [
        "## `aco-ps`, 15,360 ants on shifted 30-D Rastrigin, f64",
        f"Here and below a figure is the median of {REPEATS} processes, by the command's own "
        "clock, which leaves out set-up. Every trial of a pattern search is a whole evaluation.",
        markdown_table(["Where", "Evaluations a second", "The GPU's lead"], rows),
    ]


def colony_on_one_thread(benchmark: Benchmark) -> list[str]:
    job = "rastrigin --algorithm aco --dim 32 --population 1024 --backend cpu --threads 1"
    own = evaluation_rate(repeated(benchmark, f"{job} --evals 1024000"))
    peer = [sys.executable, "-m", "results.kernels.run_gaco", "1024", "32"]
    answers = [run_json(peer, TIMEOUT) for _ in range(REPEATS)]
    benchmark.samples += [{"arguments": "pagmo gaco", **answer} for answer in answers]
    theirs = evaluation_rate(answers)
    return [
        "## `aco` beside pagmo's `gaco`, 1,024 x 32 on Rastrigin, one thread, f64",
        "Each has its defaults. pagmo runs on its own C++ function, timed over one `evolve`.",
        markdown_table(
            ["Solver", "Evaluations a second"],
            [["throng", f"{own:.3g}"], ["pagmo", f"{theirs:.3g}"]],
        ),
        f"throng leads by {figure(own / theirs)}x.",
    ]


def forces(benchmark: Benchmark) -> list[str]:
    probes, dim = 8192, 32
    job = f"sphere:shifted --algorithm cfo --set sweep=off --set tolerance=0 --dim {dim}"
    rows = []
    for precision in ("f32", "f64"):
        answers = repeated(
            benchmark, f"{job} --population {probes} --precision {precision} --backend cuda"
        )
        # The first two generations have no forces.
        step = median(a["seconds"] / (a["generations"] - 2) for a in answers)
        flops = 5 * dim * probes**2 / step
        mebibytes = answers[0]["memory_bytes"] / 2**20
        rows.append(
            [precision, f"{figure(1e3 * step)} ms", figure(flops / 1e12), figure(mebibytes)]
        )
    return [
        "## `cfo`, 8,192 probes in 32-D",
        "The time is a whole step's: the forces, and also the move, the objective and the search "
        "for the best. A pair counts as 5 operations per coordinate.",
        markdown_table(["Precision", "Step", "TFLOP/s", "GPU memory, MiB"], rows),
    ]


def textures(benchmark: Benchmark) -> list[str]:
    cases = [
        ("aco", 15360, 30, 1000),
        ("aco", 262144, 32, 200),
        ("aco-ps", 15360, 30, 200 * 121),
        ("pso", 16384, 128, 2000),
        ("pso", 1048576, 30, 200),
        ("pso", 1048576, 128, 100),
        ("cfo --set sweep=off", 8192, 32, 100),
    ]
    rows = []
    for method, population, dim, rounds in cases:
        for precision in ("f32", "f64"):
            job = (
                f"rastrigin:shifted --algorithm {method} --population {population} --dim {dim} "
                f"--evals {population * rounds} --precision {precision} --set schedule=streaming"
            )
            texture = repeated(benchmark, f"{job} --set memory=texture")
            plain = repeated(benchmark, f"{job} --set memory=global")
            if texture[0]["best_solution"] != plain[0]["best_solution"]:
                raise MeasurementError(f"the two memories disagree on {job}")
            times = microseconds(texture), microseconds(plain)
            case = f"`{method.split()[0]}`, {population:,} x {dim}, {precision}"
            rows.append([case, *map(figure, times), f"{times[0] / times[1]:.3f}"])
    return [
        "## Texture memory and plain loads",
        "Microseconds per generation of the streaming schedule, on shifted Rastrigin. Both found "
        "the same point in every case.",
        markdown_table(["Case", "`memory=texture`", "`memory=global`", "Ratio"], rows),
    ]


if __name__ == "__main__":
    benchmark = Benchmark("kernels", "Ant colony, forces and textures", ["pygmo"])
    sys.exit(benchmark.run(hybrid_colony, colony_on_one_thread, forces, textures))
