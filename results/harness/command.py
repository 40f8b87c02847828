"""Running a program to its end, under a time limit."""

import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]


class MeasurementError(Exception):
    """One figure could not be had. A benchmark records the reason and carries on."""


class Deadline:
    """The time limit of a whole benchmark, which shortens the limit of each of its steps."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return self._end - time.monotonic()

    def allow(self, seconds: float) -> float:
        """How long a step that asks for `seconds` may take."""
        left = self.left()
        if left <= 0:
            raise MeasurementError("skipped: out of time")
        return min(seconds, left)


def failure(status: int, log: str) -> MeasurementError:
    """Shows a failed process's whole log, and keeps its last line as the reason."""
    sys.stderr.write(log)
    last_line = log.strip().rpartition("\n")[2]
    return MeasurementError(f"exit status {status}: {last_line}".removesuffix(": "))


def run_json(
    command: Sequence[str], timeout: float, environment: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The JSON object that a command prints. It runs in the repository's root."""
    try:
        process = subprocess.run(
            command,
            cwd=REPOSITORY,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise MeasurementError(f"timed out after {timeout:.3g} s") from None
    except OSError as error:
        raise MeasurementError(f"cannot run {Path(command[0]).name}: {error.strerror}") from None
    if process.returncode != 0:
        raise failure(process.returncode, process.stderr)
    try:
        return dict(json.loads(process.stdout))
    except (TypeError, ValueError) as error:
        raise MeasurementError(f"the output is not a JSON object: {error}") from None
