"""Peers in processes of their own, so that one's crash or hang costs only its own figures.

A worker prepares all its jobs (imports, compilation), says that it is ready, and then runs one
job each time it is told to. So workers can prepare side by side and still be timed one at a time.
Jobs and replies are JSON, one to a line.
"""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from results.harness.command import REPOSITORY, MeasurementError, failure

Message = dict[str, Any]
PreparedJob = Callable[[], Message]


class Worker:
    """The driver's end: starts a module that calls `serve`."""

    def __init__(
        self, module: str, jobs: Sequence[Message], environment: Mapping[str, str]
    ) -> None:
        self._log = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115 (see close)
        self._process = subprocess.Popen(
            [sys.executable, "-m", module, json.dumps(jobs)],
            cwd=REPOSITORY,
            env={**os.environ, **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            bufsize=0,
            process_group=0,  # so that its compilers can be stopped with it
        )
        self._error: MeasurementError | None = None
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_replies, daemon=True).start()

    def wait_until_ready(self, timeout: float) -> None:
        """A failure here is raised by each later `run_next`, as the reason for that job."""
        with suppress(MeasurementError):
            self._receive(timeout, "timed out while preparing")

    def run_next(self, timeout: float) -> Message:
        if self._error:
            raise self._error
        assert self._process.stdin
        with suppress(BrokenPipeError):  # the missing reply will tell why
            self._process.stdin.write(b"\n")
        reply = self._receive(timeout, f"timed out after {timeout:.3g} s")
        if "error" in reply:
            sys.stderr.write(reply["traceback"])
            raise MeasurementError(reply["error"])
        return reply

    def close(self) -> None:
        """Returns once the process is gone, and its hold on the GPU with it."""
        self._stop()
        self._log.close()

    def _stop(self) -> int:
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        return self._process.wait()

    def _read_replies(self) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            self._replies.put(line)
        self._replies.put(b"")

    def _receive(self, timeout: float, reason_if_late: str) -> Message:
        try:
            line = self._replies.get(timeout=timeout)
        except queue.Empty:
            self._stop()
            self._error = MeasurementError(reason_if_late)
        else:
            if line:
                return dict(json.loads(line))
            status = self._stop()
            self._log.seek(0)
            self._error = failure(status, self._log.read())
        raise self._error


def _error_reply(error: Exception) -> Message:
    first_line = str(error).strip().partition("\n")[0]
    return {"error": f"{type(error).__name__}: {first_line}", "traceback": traceback.format_exc()}


def _prepare_or_explain(prepare: Callable[[Message], PreparedJob], job: Message) -> PreparedJob:
    try:
        return prepare(job)
    except Exception as error:
        reply = _error_reply(error)
        return lambda: reply


def serve(prepare: Callable[[Message], PreparedJob]) -> None:
    """The worker's end. `prepare` does a job's slow set-up and returns its timed part."""
    # Whatever the peers print goes to the log, not among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    prepared = [_prepare_or_explain(prepare, job) for job in json.loads(sys.argv[1])]
    print(json.dumps({"ready": True}), file=replies)
    for run in prepared:
        if not sys.stdin.readline():
            return
        try:
            reply = run()
        except Exception as error:
            reply = _error_reply(error)
        print(json.dumps(reply), file=replies)
