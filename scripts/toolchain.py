"""The compilers that the benchmarks run, and where they are."""

import argparse
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command: object) -> str:
    """Return all that a command prints, or exit with it if the command fails."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, stdout=subprocess.PIPE, text=True,
                              stderr=subprocess.STDOUT, check=False)
    except OSError as problem:
        sys.exit(f"cannot run {words[0]}: {problem.strerror}")
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}")
    return done.stdout


def is_stale(product: Path, *inputs: Path) -> bool:
    return not product.exists() or any(
        path.stat().st_mtime > product.stat().st_mtime for path in inputs)


@dataclass
class Toolchain:
    tool: Path
    llvm: Path
    cuda: Path
    arch: str

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        llc = shutil.which("llc-22")
        parser.add_argument("--tool", type=Path,
                            default=ROOT / "build" / "bin" / "nvptx-opt",
                            help="default: the one in build/")
        parser.add_argument("--llvm", type=Path, required=not llc,
                            default=llc and Path(llc).resolve().parent,
                            help="the folder of LLVM 22's clang++, opt and llc")
        Toolchain.add_cuda_options(parser)

    @staticmethod
    def add_cuda_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--cuda", type=Path, default="/usr/local/cuda",
                            help="the CUDA 13 toolkit (default: %(default)s)")
        parser.add_argument("--arch", default="sm_90",
                            help="default: %(default)s")

    @staticmethod
    def from_options(options: argparse.Namespace) -> "Toolchain":
        if not options.tool.is_file():
            sys.exit(f"{options.tool} is missing; build it, or give --tool")
        return Toolchain(options.tool, options.llvm, options.cuda, options.arch)

    def clang(self, source: Path, *flags: object) -> None:
        run(self.llvm / "clang++", "-x", "cuda", "-std=c++17", "-O3", "-w",
            f"--cuda-path={self.cuda}", f"--cuda-gpu-arch={self.arch}",
            "-isystem", self.cuda / "include" / "cccl", *flags, source)

    def raw_bitcode(self, source: Path, product: Path, *flags: object) -> None:
        """Compile CUDA to device IR that has not been optimised yet."""
        self.clang(source, "--cuda-device-only", "-Xclang",
                   "-disable-llvm-passes", "-emit-llvm", "-c", "-o", product,
                   *flags)

    def nvcc(self, source: Path, product: Path, *flags: object) -> None:
        run(self.cuda / "bin" / "nvcc", "-std=c++17", "-O3", "-w",
            f"-arch={self.arch}", *flags, source, "-o", product)

    def ptxas(self, ptx: Path, cubin: Path) -> str:
        """Assemble, and return the report that `kernel_resources` reads."""
        return run(self.cuda / "bin" / "ptxas", "-v", f"-arch={self.arch}",
                   ptx, "-o", cubin)


def kernel_resources(report: str) -> dict[str, tuple[int, int]]:
    """The stack bytes and registers of each kernel, by its symbol."""
    found = re.findall(r"Compiling entry function '(\S+)'.*?(\d+) bytes "
                       r"stack frame.*?Used (\d+) registers", report, re.S)
    return {name: (int(stack), int(used)) for name, stack, used in found}
