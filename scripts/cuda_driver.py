"""The few calls of CUDA's driver that launching and timing a kernel takes."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import byref, c_float, c_size_t, c_uint64, c_void_p
from pathlib import Path

MAX_DYNAMIC_SHARED_BYTES = 8  # The number of that attribute of a function.


class DriverError(Exception):
    pass


class Gpu:
    """The first GPU. After a kernel's fault, only a new process can use it."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libcuda.so.1")
        context = c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.events = c_void_p(), c_void_p()
        for event in self.events:
            self.call("cuEventCreate", byref(event), 0)
        self.modules: dict[Path, c_void_p] = {}

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            raise DriverError(f"{name} failed with {status}")

    def allocate(self, size: int) -> int:
        address = c_uint64()
        self.call("cuMemAlloc_v2", byref(address), c_size_t(size))
        return address.value

    def read(self, address: int, size: int) -> bytes:
        content = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", content, c_uint64(address), c_size_t(size))
        return content.raw

    def copy(self, target: int, source: int, size: int) -> None:
        self.call("cuMemcpyDtoD_v2", c_uint64(target), c_uint64(source), c_size_t(size))

    def kernel(self, cubin: Path, symbol: str) -> c_void_p:
        if cubin not in self.modules:
            self.modules[cubin] = c_void_p()
            self.call("cuModuleLoadData", byref(self.modules[cubin]), cubin.read_bytes())
        kernel = c_void_p()
        self.call("cuModuleGetFunction", byref(kernel), self.modules[cubin], symbol.encode())
        return kernel

    def parameter_sizes(self, kernel: c_void_p) -> list[int]:
        sizes: list[int] = []
        offset, size = c_size_t(), c_size_t()
        while not self.library.cuFuncGetParamInfo(
                kernel, c_size_t(len(sizes)), byref(offset), byref(size)):
            sizes.append(size.value)
        return sizes

    def launcher(self, kernel: c_void_p, grid: Sequence[int], block: Sequence[int],
                 shared: int, parameters: Sequence[bytes]) -> Callable[[], None]:
        """Return a function that starts the kernel and does not wait for it."""
        self.call("cuFuncSetAttribute", kernel, MAX_DYNAMIC_SHARED_BYTES, shared)
        pointers = (ctypes.c_char_p * len(parameters))(*parameters)
        sizes = [*grid, 1, 1][:3] + [*block, 1, 1][:3]
        return lambda: self.call("cuLaunchKernel", kernel, *sizes, shared, None, pointers, None)

    def microseconds(self, launch: Callable[[], None], times: int) -> float:
        """The mean time of that many launches in a row."""
        start, stop = self.events
        self.call("cuEventRecord", start, None)
        for _ in range(times):
            launch()
        self.call("cuEventRecord", stop, None)
        self.call("cuEventSynchronize", stop)
        milliseconds = c_float()
        self.call("cuEventElapsedTime", byref(milliseconds), start, stop)
        return 1000 * milliseconds.value / times
