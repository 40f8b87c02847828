"""Times global-best PSO on Rastrigin: throng beside evosax, EvoX and pagmo."""

import argparse
import math
import sys
import time
from collections.abc import Callable, Collection
from pathlib import Path

from results.harness import machine
from results.harness.command import REPOSITORY, Deadline
from results.pso.measure import measure_all
from results.pso.plan import PEERS, SECTIONS, jobs_of, plan
from results.pso.report import Report, spell_time

PACKAGES = {"evosax": ["evosax", "jax"], "evox": ["evox", "torch"], "pagmo": ["pygmo"]}


def some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [] if text == "none" else text.lower().split(",")
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(choices)}")
        return names

    return parse


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m results.pso", description=__doc__)
    add = parser.add_argument
    add("--only", type=some_of(SECTIONS), default=SECTIONS, metavar=",".join(SECTIONS),
        help="the sections to measure (default: all)")  # fmt: skip
    add("--peers", type=some_of(PEERS), default=list(PEERS), metavar=",".join(PEERS) + "|none",
        help="the peers to measure (default: all)")  # fmt: skip
    add("--throng", type=Path, default=REPOSITORY / "build/bin/throng", metavar="PATH",
        help="the command (default: build/bin/throng)")  # fmt: skip
    add("--output", type=Path, default=REPOSITORY / "build/results/pso", metavar="DIR",
        help="for README.md and measurements.csv (default: build/results/pso)")  # fmt: skip
    add("--repeats", type=int, default=3, metavar="N",
        help="samples for each median (default: 3)")  # fmt: skip
    add("--time-limit", type=float, default=math.inf, metavar="SECONDS",
        help="skip whatever is left after this long")  # fmt: skip
    add("--compile-timeout", type=float, default=600, metavar="SECONDS",
        help="give up on peers that have not compiled in this long (default: 600)")  # fmt: skip
    add("--rehearse", action="store_true",
        help="check the set-up: shrink every case and run it on the CPU")  # fmt: skip
    arguments = parser.parse_args()
    if not arguments.only:
        parser.error("--only needs a section")
    if not all(n > 0 for n in (arguments.repeats, arguments.time_limit, arguments.compile_timeout)):
        parser.error("--repeats, --time-limit and --compile-timeout must be positive")
    if not arguments.throng.is_file():
        parser.error(f"{arguments.throng} does not exist: run make, or give --throng")
    try:
        arguments.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot create {arguments.output}: {error.strerror}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    start, deadline = time.monotonic(), Deadline(arguments.time_limit)
    throng = arguments.throng.resolve()
    comparisons = plan(arguments.only, arguments.peers, arguments.repeats, arguments.rehearse)
    setting = machine.describe(throng, [name for p in arguments.peers for name in PACKAGES[p]])
    setting["Command"] = (
        f"`python3 -m results.pso --only {','.join(arguments.only)} "
        f"--peers {','.join(arguments.peers) or 'none'} --repeats {arguments.repeats}`"
    )
    report = Report(comparisons, setting, arguments.rehearse)

    jobs = jobs_of(comparisons)
    for job, outcome in measure_all(jobs, throng, arguments.compile_timeout, deadline):
        report.outcomes[job] = outcome
        report.save(arguments.output)
        result = f"FAILED, {outcome.error}" if outcome.error else spell_time(job, outcome.median)
        print(f"[{time.monotonic() - start:4.0f} s] {job}: {result}", file=sys.stderr)
    print(report.summary())
    return int(any(outcome.error for outcome in report.outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
