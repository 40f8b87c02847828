"""The memory floor: a device copy that moves as many bytes as a generation must.

It calls the CUDA driver directly, so that it needs none of the peers.
"""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

from results.pso.job import FLOOR_ARRAYS, Job, Outcome, seconds_for, serve


def prepare(job: Job) -> Callable[[], Outcome]:
    driver = ctypes.CDLL("libcuda.so.1")

    def call(function: str, *arguments: object) -> None:
        if status := getattr(driver, function)(*arguments):
            raise RuntimeError(f"{function} returned CUDA error {status}")

    device, context, name = c_int(), c_void_p(), ctypes.create_string_buffer(256)
    call("cuInit", 0)
    call("cuDeviceGet", byref(device), 0)
    call("cuDeviceGetName", name, len(name), device)
    call("cuDevicePrimaryCtxRetain", byref(context), device)
    call("cuCtxSetCurrent", context)

    size = c_size_t(FLOOR_ARRAYS * job.array_bytes // 2)  # each byte is read, then written
    source, destination = c_uint64(), c_uint64()
    call("cuMemAlloc_v2", byref(source), size)
    call("cuMemAlloc_v2", byref(destination), size)
    call("cuMemsetD8_v2", source, ctypes.c_ubyte(0x5A), size)

    def copy() -> None:
        for _ in range(job.generations):
            call("cuMemcpyDtoD_v2", destination, source, size)
        call("cuCtxSynchronize")

    def measure() -> Outcome:
        copy()  # warm-up
        return Outcome([seconds_for(copy) for _ in range(job.repeats)], device=name.value.decode())

    return measure


if __name__ == "__main__":
    serve(prepare)
