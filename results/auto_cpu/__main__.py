"""Search quality of `auto`, `cmaes` and `de` beside pycma and pagmo, and the speed of `cmaes`."""

import sys
from collections.abc import Sequence
from statistics import mean, median

from results.harness.bbob_peers import peer_hits, share_reached
from results.harness.benchmark import TIMEOUT, Answer, Benchmark, evaluation_rate
from results.harness.command import run_json
from results.harness.suites import SEEDS, bench, shares
from results.harness.tables import figure, markdown_table

OWN = ["auto", "cmaes", "de"]
OTHERS = ["aco-ps", "aco", "pso", "pattern", "tabu"]
PEERS = ["pycma BIPOP", "pagmo de1220"]
INSTANCES_PER_SEED = {5: 2, 10: 5, 20: 1}  # by dimension; pycma takes minutes for each
BUDGETS_PER_DIM = [1_000, 10_000]
GROUPS = {
    "Separable": range(1, 6),
    "Valleys": range(6, 10),
    "Ill-conditioned": range(10, 15),
    "Ripples on a bowl": range(15, 20),
    "Weak structure": range(20, 25),
}
REPEATS = 3


def with_range(samples: Sequence[float]) -> str:
    return f"{median(samples):.3f} ({min(samples):.3f} to {max(samples):.3f})"


def group_share(answer: Answer, method: str, functions: range) -> float:
    names = {f"bbob:f{function}" for function in functions}
    rows = (row for row in answer["summary"] if row["algorithm"] == method)
    return float(mean(row["targets_reached"] for row in rows if row["problem"] in names))


def by_group(benchmark: Benchmark) -> list[str]:
    suite = f"bbob --dim 10 --backend cpu --algorithm {','.join(OWN + OTHERS)}"
    answers = [bench(benchmark, f"{suite} --seed {seed}") for seed in SEEDS]
    rows = [
        [f"`{method}`", with_range([shares(answer)[method] for answer in answers])]
        + [
            f"{median(group_share(answer, method, functions) for answer in answers):.2f}"
            for functions in GROUPS.values()
        ]
        for method in OWN + OTHERS
    ]
    return [
        "## BBOB in 10-D, by group of functions",
        "The share of the 51 targets from 1e2 to 1e-8 reached in 100,000 evaluations, over "
        "instances 1 to 15. Here and below a figure is the median of three seeds, with their range "
        "in brackets. The constants of `auto` were chosen in 10-D, on instances from 16 on.",
        markdown_table(["Method", "All 24", *GROUPS], rows),
    ]


def shares_by_seed(benchmark: Benchmark, dim: int, budget: int) -> dict[str, list[float]]:
    samples: dict[str, list[float]] = {name: [] for name in OWN + PEERS}
    for seed in SEEDS:
        instances = range(5 * seed + 1, 5 * seed + 1 + INSTANCES_PER_SEED[dim])
        arguments = (
            f"bbob --dim {dim} --instances {instances[0]}-{instances[-1]} --evals {budget} "
            f"--algorithm {','.join(OWN)} --seed {seed} --backend cpu"
        )
        for name, share in shares(bench(benchmark, arguments)).items():
            samples[name].append(share)
        for peer in PEERS:
            share = share_reached(peer_hits(peer, dim, instances, seed), budget)
            samples[peer].append(share)
            row = {"algorithm": peer, "dim": dim, "targets_reached": share}
            benchmark.samples.append({"arguments": arguments, **row})
    return samples


def beside_peers(benchmark: Benchmark) -> list[str]:
    cases = {
        (dim, per_dim * dim): shares_by_seed(benchmark, dim, per_dim * dim)
        for dim in INSTANCES_PER_SEED
        for per_dim in BUDGETS_PER_DIM
    }
    pycma = PEERS[0]
    gaps = [median(case["cmaes"]) - median(case[pycma]) for case in cases.values()]
    return [
        "## Beside pycma and pagmo",
        "The same share, with every solver on the same instances: for each seed, two in 5-D, five "
        "in 10-D and one in 20-D. The peers run on COCO's own functions. pycma has the bounds, "
        "random starts in [-4, 4] and a first step of 2, as `cmaes` does; de1220 has 40 members. "
        "Neither plans by its budget, so their smaller one is the start of the larger one's run.",
        markdown_table(
            ["Dimension", "Evaluations", *(f"`{name}`" for name in OWN), *PEERS],
            [
                [str(dim), f"{budget:,}", *map(with_range, case.values())]
                for (dim, budget), case in cases.items()
            ],
        ),
        f"`cmaes` differs from pycma by {min(gaps):+.3f} to {max(gaps):+.3f}.",
    ]


def many_variables(benchmark: Benchmark) -> list[str]:
    problems = [
        f"{name} --dim {dim}"
        for dim in (100, 1000)
        for name in ("sphere:shifted", "rosenbrock:shifted", "rastrigin:shifted", "ackley:shifted")
    ]
    methods = [*OWN, "aco-ps", "pso"]

    def error(problem: str, method: str) -> str:
        job = f"{problem} --algorithm {method} --evals 3e5 --set target_error=1e-8"
        answers = benchmark.solve_all([f"{job} --seed {seed}" for seed in SEEDS])
        left = median(answer["error"] for answer in answers)
        return "solved" if left <= 1e-8 else f"{left:.2g}"

    return [
        "## Many variables",
        "The error after 300,000 evaluations; solved means 1e-8.",
        markdown_table(
            ["Problem", *(f"`{method}`" for method in methods)],
            [[f"`{p}`", *(error(p, method) for method in methods)] for p in problems],
        ),
    ]


def speed(benchmark: Benchmark) -> list[str]:
    job = "rosenbrock --dim 10 --lower -5 --upper 10 --backend cpu --threads 1 --runs 100"
    options = {
        "cmaes": "--population 10 --set restart_strategy=none",
        "auto": "",
        "de": "",
        "pso": "",
    }
    rates = {
        f"`{name}`": evaluation_rate(
            [
                benchmark.solve(f"{job} --evals 2000 --algorithm {name} {own}")
                for _ in range(REPEATS)
            ]
        )
        for name, own in options.items()
    }
    peer = [sys.executable, "-m", "results.auto_cpu.run_pagmo", "10", "10", "200", "100"]
    answers = [run_json(peer, TIMEOUT) for _ in range(REPEATS)]
    benchmark.samples += [{"arguments": "pagmo cmaes", **answer} for answer in answers]
    rates["pagmo cmaes"] = evaluation_rate(answers)
    lead = rates["`cmaes`"] / evaluation_rate(answers)
    return [
        "## Evaluations a second",
        "100 runs of 2,000 evaluations on 10-D Rosenbrock, on one thread, in f64. Both CMA-ES have "
        "10 offspring; pagmo's runs on its own C++ function, timed over each `evolve`.",
        markdown_table(
            ["Solver", "Evaluations a second"], [[n, f"{r:.3g}"] for n, r in rates.items()]
        ),
        f"`cmaes` leads pagmo's by {figure(lead)}x.",
    ]


if __name__ == "__main__":
    benchmark = Benchmark(
        "auto_cpu", "`auto`, `cmaes` and `de` on the CPU", ["cma", "pygmo", "coco-experiment"]
    )
    sys.exit(benchmark.run(by_group, beside_peers, many_variables, speed))
