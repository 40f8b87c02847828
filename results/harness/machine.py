"""The hardware and software that a figure was measured on."""

import datetime
import os
import platform
import re
import subprocess
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path


def usable_threads() -> int:
    return len(os.sched_getaffinity(0))


def _first_line_from(*command: str) -> str:
    try:
        output = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return output.stdout.partition("\n")[0].strip()


def _cpu() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text()
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", cpuinfo, re.MULTILINE))
    flags = fields.get("flags", "").split()
    parts = [fields.get("model name", platform.machine()), f"{usable_threads()} threads"]
    if "siblings" in fields and "cpu cores" in fields:
        parts.append(f"{int(fields['siblings']) // int(fields['cpu cores'])} per core")
    if "avx2" in flags:
        parts.append("AVX-512" if "avx512f" in flags else "AVX2")
    if "hypervisor" in flags:
        parts.append("virtual machine")
    return ", ".join(parts)


def _gpu() -> str:
    query = "--query-gpu=name,driver_version"
    line = _first_line_from("nvidia-smi", query, "--format=csv,noheader")
    return line.replace(", ", ", driver ") or "none found"


def has_gpu() -> bool:
    return bool(_first_line_from("nvidia-smi", "--list-gpus"))


def _package_version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"


def describe(throng: Path, packages: Iterable[str]) -> dict[str, str]:
    return {
        "Date": datetime.date.today().isoformat(),
        "GPU": _gpu(),
        "CPU": _cpu(),
        "throng": _first_line_from(str(throng), "--version") or "unknown",
        "C compiler": _first_line_from("cc", "--version") or "none found",
        "Python": platform.python_version(),
        **{name: _package_version(name) for name in packages},
    }
