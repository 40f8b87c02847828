"""The speed of `mmas` and `ils` on a GPU, and how soon `mmas` comes near the optimum."""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from results.harness import deadlines, machine, tsplib
from results.harness.benchmark import TIMEOUT, Benchmark, evaluation_rate
from results.harness.command import REPOSITORY, run_json
from results.harness.tables import figure, markdown_table

WHERE = "--backend cuda"
LOOP_FLAGS = ["-std=c11", "-O3", "-march=native", "-fno-tree-vectorize"]
SCENARIOS = 4096
LKH_SECONDS = 60


def rate(benchmark: Benchmark, job: str) -> float:
    answers = [benchmark.solve(f"{job} {WHERE} --time 0.5") for _ in range(3)]
    return evaluation_rate(answers)


def tours_a_second(benchmark: Benchmark) -> list[str]:
    whole = rate(benchmark, "DIR/tsplib/pr1002.tsp --set local_search=none")
    focused = rate(benchmark, "DIR/tsplib/pr1002.tsp --set deep_search=0")
    rows = [
        ["Whole tours, no local search", f"{whole:.3g}"],
        ["Focused, with 3-opt and no deep search", f"{focused:.3g}"],
    ]
    return [
        "## Tours a second on pr1002",
        "Every tour is built, written out and scored, and the trail is updated after each "
        "generation. Figures are medians of 3 processes of 0.5 s from the start, without set-up. "
        "Skinderowicz (2020) reports 1e6 on a V100.",
        markdown_table(["Ants", "Tours a second"], rows),
    ]


def _fill_the_cache(benchmark: Benchmark, instances: list[tsplib.Instance]) -> None:
    jobs = [[str(benchmark.data / each.file), *WHERE.split()] for each in instances]
    commands = [[str(benchmark.throng), "solve", *job, "--evals=1", "--json"] for job in jobs]
    with ThreadPoolExecutor(machine.usable_threads()) as pool:
        list(pool.map(lambda command: run_json(command, TIMEOUT), commands))


def near_optima(benchmark: Benchmark) -> list[str]:
    symmetric = [each for each in tsplib.instances(benchmark.data) if each.ending == ".tsp"]
    _fill_the_cache(benchmark, symmetric)
    trials = [tsplib.Trial(each, 0.1, 10) for each in symmetric if each.size <= 1002]
    rows = tsplib.race(benchmark, trials, WHERE)
    return [
        "## TSPLIB",
        tsplib.METHOD + " throng's code comes from the cache; compiling it takes about 4 s.",
        markdown_table(tsplib.HEADER, rows),
    ]


def large_tours(benchmark: Benchmark) -> list[str]:
    rows = tsplib.race(benchmark, tsplib.large_trials(benchmark), WHERE, LKH_SECONDS)
    return [
        "## Large tours",
        f"The deep search runs on all the host's cores. LKH has {LKH_SECONDS} s, since its "
        "preparation alone can take over 10 s.",
        markdown_table(tsplib.HEADER, rows),
        tsplib.CREDIT,
    ]


def scenarios_a_second(benchmark: Benchmark) -> list[str]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/time_scenarios"
        build = ["cc", *LOOP_FLAGS, "results/tours_gpu/time_scenarios.c", "-o", program]
        subprocess.run(build, cwd=REPOSITORY, check=True)
        for probability in ("0.1", "0.9"):
            case = deadlines.Case("n100w20.001", "latest", probability, "proportional", 5)
            path = str(benchmark.data / case.file)
            loops = [run_json([program, path, probability], TIMEOUT) for _ in range(3)]
            benchmark.samples += [{"arguments": f"loop {probability}", **each} for each in loops]
            ours = tsplib.score(benchmark, [path, *case.flags().split()], range(1, 102))
            assert abs(loops[0]["mean"] - ours["value"]) < 5 * 2**0.5 * ours["standard_error"]
            loop = median(each["rate"] for each in loops)
            job = f"DIR/{case.file} {case.flags()} --scenarios {SCENARIOS} --set moves=1"
            gpu = SCENARIOS * rate(benchmark, job)
            rows.append([probability, f"{loop:.3g}", f"{gpu:.3g}", figure(gpu / loop)])
    return [
        "## Scenarios a second",
        "One scenario is one tour of 100 customers, with proportional penalties, in double "
        f"precision. The GPU runs `ils` without screening, on {SCENARIOS:,} scenarios. The loop is "
        f"built with `{' '.join(LOOP_FLAGS)}` and has its scenarios drawn beforehand; its mean "
        "agrees with throng's. Figures are medians of 3 processes.",
        markdown_table(["Presence", "A scalar loop on one core", "GPU", "Speed-up"], rows),
    ]


if __name__ == "__main__":
    BENCHMARK = Benchmark("tours_gpu", "Tours on the GPU", ["elkai"], tsplib.DATA)
    sys.exit(BENCHMARK.run(tours_a_second, near_optima, large_tours, scenarios_a_second))
