"""The first GPU's energy counter, through NVML."""

import ctypes
import time

SHORTEST = 1.0  # seconds: the counter ticks about ten times in one


def _counter() -> float | None:
    try:
        nvml = ctypes.CDLL("libnvidia-ml.so.1")
    except OSError:
        return None
    card, millijoules = ctypes.c_void_p(), ctypes.c_ulonglong()
    failed = (
        nvml.nvmlInit_v2()
        or nvml.nvmlDeviceGetHandleByIndex_v2(0, ctypes.byref(card))
        or nvml.nvmlDeviceGetTotalEnergyConsumption(card, ctypes.byref(millijoules))
    )
    return None if failed else millijoules.value / 1000


class Meter:
    def __init__(self) -> None:
        self._joules = _counter()
        self._began = time.monotonic()

    def sentences(self) -> list[str]:
        """What the card has used since the meter was made; nothing if that cannot be known."""
        joules, seconds = _counter(), time.monotonic() - self._began
        if joules is None or self._joules is None or seconds < SHORTEST:
            return []
        used = joules - self._joules
        return [
            f"The card used {used:,.0f} J in the {seconds:.0f} s that this took, idling included."
        ]
