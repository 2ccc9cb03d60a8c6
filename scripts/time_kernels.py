#!/usr/bin/env python3
"""Run the kernels that compare_kernels.py has built on a GPU, for values and times.

docs/kernel-speed.md describes the file of launches. This needs the CUDA
toolkit, but not LLVM, so the work folder may come from another machine.
"""

import argparse
import multiprocessing
import re
import struct
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import geometric_mean, median

from cuda_driver import DriverError, Gpu
from machine_code import common_symbol, print_table, short_name
from toolchain import ROOT, Toolchain, is_stale, run

# The builds are named after their PTX files.
OURS, REFERENCE = "ours", "nvcc"
ELEMENTS = ["u32", "f16", "bf16", "f32", "f64"]
BUFFER_BYTES = 128 << 20
MOST_BUFFERS = 16
ROUNDS = 5
MICROSECONDS_PER_ROUND = 1000
CYCLES_TO_QUEUE_A_LAUNCH = 40_000
SECONDS_PER_KERNEL = 20
# Two builds that are closer than this count as equally fast.
MARGIN = 1.05


@dataclass
class Launch:
    folder: Path
    symbol: str
    grid: list[int]
    block: list[int]
    shared: int
    arguments: list[str]


@dataclass
class Result:
    microseconds: float
    # "equal", "close" or "DIFFERENT", beside the reference.
    values: str


@cache
def symbols_in(ptx: Path) -> dict[str, str]:
    return {common_symbol(symbol): symbol
            for symbol in re.findall(r"\.entry\s+([\w$]+)", ptx.read_text())}


def encode(argument: str, size: int) -> bytes:
    if ":" in argument:
        fields = argument.split(":")
        return b"".join(encode(field, size // len(fields)) for field in fields)
    if re.fullmatch(r"-?\d+", argument):
        return (int(argument) % (1 << 8 * size)).to_bytes(size, "little")
    return struct.pack({2: "e", 4: "f", 8: "d"}[size], float(argument))


class Bench:
    """Buffers on the GPU, and a copy of what the reference left in them."""

    def __init__(self, work: Path) -> None:
        self.gpu = Gpu()
        self.helpers = work / "buffers.cubin"
        # Some kernels read a little ahead of their first element.
        start = self.gpu.allocate((2 * MOST_BUFFERS + 1) * BUFFER_BYTES)
        self.counts, *slots = range(start, start + (2 * MOST_BUFFERS + 1) * BUFFER_BYTES, BUFFER_BYTES)
        self.buffers, self.expected = slots[:MOST_BUFFERS], slots[MOST_BUFFERS:]

    def helper(self, name: str, *arguments: float) -> None:
        kernel = self.gpu.kernel(self.helpers, name)
        parameters = list(map(encode, map(str, arguments), self.gpu.parameter_sizes(kernel)))
        self.gpu.launcher(kernel, [1024], [256], 0, parameters)()

    def compare(self, elements: list[int]) -> str:
        self.helper("fill", self.counts, 0, 8, 0.0, 0)
        for element, got, want in zip(elements, self.buffers, self.expected):
            self.helper("compare", got, want, element, BUFFER_BYTES, self.counts)
        unequal, far = struct.unpack("II", self.gpu.read(self.counts, 8))
        return "DIFFERENT" if far else "close" if unequal else "equal"

    def measure(self, launch: Launch) -> dict[str, Result]:
        arguments, elements, bounds = [], list[int](), []
        for argument in launch.arguments:
            element, _, bound = argument.partition("<")
            if element in ELEMENTS:
                argument = str(self.buffers[len(elements)])
                elements.append(ELEMENTS.index(element))
                bounds.append(float(bound or 1))
            arguments.append(argument)

        def launcher(ptx: Path) -> Callable[[], None]:
            kernel = self.gpu.kernel(ptx.with_suffix(".cubin"), symbols_in(ptx)[launch.symbol])
            sizes = self.gpu.parameter_sizes(kernel)
            if len(sizes) != len(arguments):
                raise DriverError(f"it has {len(sizes)} parameters, not {len(arguments)}")
            return self.gpu.launcher(kernel, launch.grid, launch.block, launch.shared,
                                     list(map(encode, arguments, sizes)))

        def run_afresh(start: Callable[[], None], times: int) -> float:
            for seed, (buffer, element, bound) in enumerate(zip(self.buffers, elements, bounds)):
                self.helper("fill", buffer, element, BUFFER_BYTES, bound, seed)
            self.helper("idle", times * CYCLES_TO_QUEUE_A_LAUNCH)
            return self.gpu.microseconds(start, times)

        builds = {ptx.stem: launcher(ptx) for ptx in sorted(launch.folder.glob("*.ptx"))}
        once = run_afresh(builds[REFERENCE], 1)
        self.gpu.copy(self.expected[0], self.buffers[0], len(elements) * BUFFER_BYTES)
        values = {}
        for name, start in builds.items():
            run_afresh(start, 1)
            values[name] = self.compare(elements)
        times = 1 + min(30, int(MICROSECONDS_PER_ROUND / once))
        rounds = [[run_afresh(start, times) for start in builds.values()] for _ in range(ROUNDS)]
        return {name: Result(median(column), values[name]) for name, column in zip(builds, zip(*rounds))}


@cache
def bench_for(work: Path) -> Bench:
    return Bench(work)


def measure(launch: Launch) -> dict[str, Result]:
    return bench_for(launch.folder.parent).measure(launch)


def read_launches(path: Path, work: Path) -> list[Launch]:
    launches = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not (words := line.partition("#")[0].split()):
            continue
        try:
            stem, pattern, grid, block, shared, *arguments = words
            found = [Launch(folder, symbol, [*map(int, grid.split(","))], [*map(int, block.split(","))],
                            int(shared), arguments)
                     for folder in sorted(work.glob(f"{stem}-{'?' * 8}"))
                     for symbol in symbols_in(folder / f"{OURS}.ptx") if re.search(pattern, symbol)]
        except (ValueError, re.error) as problem:
            sys.exit(f"{path}:{number}: {problem}")
        if not found:
            sys.exit(f"{path}:{number}: {work} has no kernel of {stem} that matches {pattern}")
        launches += found
    return launches


def assemble(options: argparse.Namespace, folders: set[Path]) -> None:
    programs, arch = options.cuda / "bin", f"-arch={options.arch}"
    commands = [[programs / "ptxas", arch, ptx, "-o", ptx.with_suffix(".cubin")]
                for folder in folders for ptx in folder.glob("*.ptx")
                if is_stale(ptx.with_suffix(".cubin"), ptx)]
    commands.append([programs / "nvcc", "-std=c++17", "-cubin", arch,
                     ROOT / "inputs" / "kernels" / "buffers.cu", "-o", options.work / "buffers.cubin"])
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda command: run(*command), reversed(commands)))


def measure_all(launches: list[Launch]) -> list[tuple[str, dict[str, Result]]]:
    """A kernel that faults or hangs takes its process with it, and is left out."""
    measured, pool = [], multiprocessing.Pool(1)
    for launch in launches:
        name = f"{launch.folder.name[:-9]}: {short_name(launch.symbol)}"
        try:
            measured.append((name, pool.apply_async(measure, [launch]).get(SECONDS_PER_KERNEL)))
        except (DriverError, multiprocessing.TimeoutError) as problem:
            print(f"left out {name}: {str(problem) or 'out of time'}", file=sys.stderr)
            pool.terminate()
            pool = multiprocessing.Pool(1)
    pool.terminate()
    return measured


def report(measured: list[tuple[str, dict[str, Result]]]) -> None:
    peers = sorted(set(measured[0][1]) - {OURS})

    def speed_up(results: dict[str, Result], peer: str) -> float:
        return results[peer].microseconds / results[OURS].microseconds

    print(f"microseconds, each peer's time over that, and the builds whose values are not {REFERENCE}'s\n")
    print_table(["kernel", OURS, *peers, "values"], [
        [name, f"{results[OURS].microseconds:.1f}", *(f"{speed_up(results, peer):.3f}" for peer in peers),
         ", ".join(f"{build} {result.values}" for build, result in results.items()
                   if result.values != "equal")]
        for name, results in measured])
    rows = []
    for peer in peers:
        ratios = [speed_up(results, peer) for _, results in measured]
        rows.append([peer, f"{geometric_mean(ratios):.3f}", str(sum(ratio > MARGIN for ratio in ratios)),
                     str(sum(ratio < 1 / MARGIN for ratio in ratios)),
                     f"{min(ratios):.2f}", f"{max(ratios):.2f}"])
    print(f"{len(measured)} kernels\n")
    print_table(["against", "geometric mean", "5% faster", "5% slower", "worst", "best"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launches", type=Path, help="the file that says how to launch each kernel")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "compare-kernels",
                        help="where compare_kernels.py keeps its products")
    Toolchain.add_cuda_options(parser)
    options = parser.parse_args()
    launches = read_launches(options.launches, options.work)
    assemble(options, {launch.folder for launch in launches})
    if not (measured := measure_all(launches)):
        sys.exit("no kernel ran")
    report(measured)
    # A kernel that differs from itself has a race, and proves nothing.
    wrong = any(results[OURS].values == "DIFFERENT" != results[REFERENCE].values for _, results in measured)
    return int(wrong or len(measured) < len(launches))


if __name__ == "__main__":
    sys.exit(main())
