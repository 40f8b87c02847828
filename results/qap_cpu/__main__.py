"""The speed of `tabu` on one core, what it finds on two, and its form for real vectors."""

import subprocess
import sys
import tempfile
from statistics import mean, median

from results.harness import qaplib
from results.harness.benchmark import TIMEOUT, Answer, Benchmark
from results.harness.command import REPOSITORY, run_json
from results.harness.tables import figure, markdown_table

REFERENCE = ["results/qap_cpu/time_taillard.c", "tests/algorithms/taillard.c"]
REFERENCE_FLAGS = ["-O3", "-march=native"]


def speed(benchmark: Benchmark) -> list[str]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/taillard"
        subprocess.run(
            ["cc", *REFERENCE_FLAGS, *REFERENCE, "-o", program], cwd=REPOSITORY, check=True
        )
        for name in ("tai100a", "tai100b"):
            own, reference = [], []
            for _ in range(3):
                own.append(benchmark.solve(f"DIR/{name}.dat --backend cpu --threads 1 --time 2"))
                reference.append(run_json([program, f"{benchmark.data}/{name}.dat"], TIMEOUT))
            benchmark.samples += [{"arguments": f"taillard {name}", **each} for each in reference]
            rates = qaplib.rate(own), qaplib.rate(reference)
            lead = rates[0] / rates[1]
            rows.append([name, *map(figure, rates), f"{figure(lead)}x"])
    return [
        "## Moves a second on one thread",
        "The median of 3 processes. Each move weighs all 4,950 swaps. The reference is [a direct "
        "transcription](../../tests/algorithms/taillard.c) of Taillard's formulas in 64-bit "
        f"integers, built with `{' '.join(REFERENCE_FLAGS)}`.",
        markdown_table(["Instance", "throng", "Reference", "Lead"], rows),
    ]


def scipy_on(benchmark: Benchmark, instance: qaplib.Instance, seed: int) -> Answer:
    job = [f"{benchmark.data}/{instance.name}.dat", instance.best_known, qaplib.SECONDS, seed]
    command = [sys.executable, "-m", "results.qap_cpu.run_scipy", *map(str, job)]
    answer = run_json(command, TIMEOUT, {"OPENBLAS_NUM_THREADS": "1"})
    benchmark.samples.append({"arguments": f"scipy {instance.name} --seed {seed}", **answer})
    return answer


def quality(benchmark: Benchmark) -> list[str]:
    instances, seeds = qaplib.instances(benchmark.data), range(qaplib.SEEDS)
    where = "--backend cpu --threads 2"
    own = {each: [qaplib.solve(benchmark, each, where, s) for s in seeds] for each in instances}
    peer = {each: [scipy_on(benchmark, each, s) for s in seeds] for each in instances}
    rows = [[i.name, f"{i.best_known:,}", i.cell(own[i]), i.cell(peer[i])] for i in instances]
    means = [mean(each.gap(answers[each]) for each in instances) for answers in (own, peer)]
    rows.append(["**Mean gap**", "", *(f"**{gap:.3f}%**" for gap in means)])
    return [
        f"## QAPLIB in {qaplib.SECONDS} s on two cores",
        "Default options. scipy's `quadratic_assignment` (FAQ) is restarted from random points in "
        "two processes. A run ends at the best known value. A cell is the median time to it or "
        "else the median gap, and in brackets the seeds that got there.",
        markdown_table(["Instance", "Best known", "throng", "scipy"], rows),
        qaplib.CREDIT,
    ]


def real_vectors(benchmark: Benchmark) -> list[str]:
    rows = []
    for name in ("sphere", "ackley", "rastrigin"):
        job = f"{name}:shifted --algorithm tabu --dim 30 --evals 1e7 --target 1e-6"
        answers = benchmark.solve_all([f"{job} --seed {seed}" for seed in range(11)])
        hits = sum(answer["error"] < 1e-6 for answer in answers)
        evaluations = median(answer["evaluations"] for answer in answers)
        rows.append([f"`{name}:shifted`", f"{hits} of 11", f"{evaluations:,}"])
    return [
        "## Real vectors in 30 dimensions",
        "Each seed has 1e7 evaluations, and ends at an error of 1e-6. These functions are "
        "separable or nearly so, which suits moves along the axes.",
        markdown_table(["Function", "Seeds that got there", "Median evaluations"], rows),
    ]


if __name__ == "__main__":
    frame = Benchmark("qap_cpu", "Tabu search on the CPU", ["scipy"], qaplib.DATA)
    sys.exit(frame.run(speed, real_vectors, quality))
