"""Calls a library with libNVVM's interface as Numba does."""

import ctypes
import sys
from pathlib import Path


class LibNvvm:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.library = ctypes.CDLL(str(path))
        except OSError as problem:
            sys.exit(str(problem))

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            sys.exit(f"{name} of {self.path} failed with status {status}")

    def build(self, modules: list[bytes], libdevice: bytes, options: list[str]) -> bytes:
        """Verify and compile one program, and return its PTX."""
        program, size = ctypes.c_void_p(), ctypes.c_size_t()
        words = (ctypes.c_char_p * len(options))(*map(str.encode, options))
        self.call("nvvmCreateProgram", ctypes.byref(program))
        for module in modules:
            self.call("nvvmAddModuleToProgram", program, module, ctypes.c_size_t(len(module)), None)
        self.call("nvvmLazyAddModuleToProgram", program, libdevice, ctypes.c_size_t(len(libdevice)), None)
        self.call("nvvmVerifyProgram", program, len(words), words)
        self.call("nvvmCompileProgram", program, len(words), words)
        self.call("nvvmGetCompiledResultSize", program, ctypes.byref(size))
        ptx = ctypes.create_string_buffer(size.value)
        self.call("nvvmGetCompiledResult", program, ptx)
        self.call("nvvmDestroyProgram", ctypes.byref(program))
        return ptx.value
