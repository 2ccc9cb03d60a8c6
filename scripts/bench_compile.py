#!/usr/bin/env python3
"""Time nvptx-opt beside llvm-link | opt | llc, and print Markdown tables.

speed    -O3 to PTX on small, medium and large modules, with memory and kernel quality
cubin    -O3 to a cubin on the large modules
libnvvm  the C interface, in process and warm, beside NVIDIA's libNVVM on Numba's modules
paths    other ways to use the tool, each beside its peer
scaling  modules that grow tenfold in one direction
"""

import argparse
import multiprocessing
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Sequence

import synthetic
from libnvvm import LibNvvm
from toolchain import ROOT, Toolchain, is_stale, kernel_resources, run

INPUTS = ROOT / "inputs"
SMALL = ["plain-c/kernels.22.ll", "zig/kernels.fast.bc", "clang-cuda/elect.22.O2.ll"]
SMALL_WITH_LIBDEVICE = ["clang-cuda/toolkit.22.O2.ll", "ldc/kernels.O2.bc", "clang-cuda/math.22.O2.ll"]
INSTRUCTION_BYTES = 16

Pipeline = list[str]


@dataclass
class Sample:
    seconds: float
    processor_seconds: float = 0
    megabytes: float = 0


def measure(pipeline: Pipeline) -> Sample:
    """Run the commands joined by pipes, with no shell. Memory is the largest process's peak."""
    commands = [shlex.split(command) for command in pipeline]
    processes: list[subprocess.Popen[bytes]] = []
    start = time.perf_counter()
    for command in commands:
        processes.append(subprocess.Popen(
            command, stdin=processes[-1].stdout if processes else subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if command is commands[-1] else subprocess.PIPE,
            stderr=subprocess.DEVNULL))
    endings = [os.wait4(process.pid, 0) for process in processes]
    seconds = time.perf_counter() - start
    if any(status for _, status, _ in endings):
        sys.exit(f"failed: {' | '.join(pipeline)}")
    return Sample(seconds, sum(usage.ru_utime + usage.ru_stime for _, _, usage in endings),
                  max(usage.ru_maxrss for _, _, usage in endings) / 1024)


def measure_call(work: Callable[[], object]) -> Sample:
    start = time.perf_counter()
    work()
    return Sample(time.perf_counter() - start)


def medians(trials: Sequence[Callable[[], Sample]], budget: float) -> list[Sample]:
    """Each round runs every trial in turn, so that noise hits all alike."""
    rounds: list[list[Sample]] = []
    end = time.perf_counter() + budget
    while len(rounds) < 3 or time.perf_counter() < end:
        rounds.append([trial() for trial in trials])
    return [Sample(statistics.median(sample.seconds for sample in column),
                   statistics.median(sample.processor_seconds for sample in column),
                   statistics.median(sample.megabytes for sample in column))
            for column in zip(*rounds)]


def compare(pipelines: list[Pipeline], budget: float) -> list[Sample]:
    return medians([partial(measure, pipeline) for pipeline in pipelines], budget)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def quoted(path: Path) -> str:
    return shlex.quote(str(path))


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.chain = Toolchain.from_options(options)
        target = f"-mcpu={self.chain.arch} -mattr=+ptx88"
        self.tool = f"{quoted(self.chain.tool)} {target}"
        self.opt = f"{quoted(self.chain.llvm / 'opt')} -O3 {target}"
        self.llc = f"{quoted(self.chain.llvm / 'llc')} {target}"
        self.link = quoted(self.chain.llvm / "llvm-link")
        self.libdevice = self.chain.cuda / "nvvm/libdevice/libdevice.10.bc"
        self.work: Path = options.work
        self.budget: float = options.seconds
        self.work.mkdir(parents=True, exist_ok=True)

    def library_module(self, name: str) -> Path:
        source, bitcode = INPUTS / "bench" / f"{name}.cu", self.work / f"{name}.bc"
        if is_stale(bitcode, source, source.with_name("calls.h")):
            self.chain.raw_bitcode(source, bitcode)
        return bitcode

    def quality(self, ptx: Path) -> list[int]:
        """The number of kernels, and their registers, machine instructions and stack bytes in all."""
        cubin = ptx.with_suffix(".cubin")
        stacks, registers = zip(*kernel_resources(self.chain.ptxas(ptx, cubin)).values())
        sections = run(self.chain.llvm / "llvm-size", "-A", cubin)
        code_bytes = sum(map(int, re.findall(r"^\.text\.\S+ +(\d+)", sections, re.M)))
        return [len(stacks), sum(registers), code_bytes // INSTRUCTION_BYTES, sum(stacks)]

    def speed_row(self, module: Path, name: str, link: bool = False) -> None:
        theirs, ours = self.work / "peer.ptx", self.work / "ours.ptx"
        libdevice = quoted(self.libdevice)
        peer = [f"{self.link} {quoted(module)} --only-needed --internalize {libdevice}"] if link else []
        # nvptx-opt's square roots are IEEE by default, and libdevice's are not.
        peer += [f"{self.opt} -nvvm-reflect-add=__CUDA_PREC_SQRT=1 {'' if link else quoted(module)}",
                 f"{self.llc} -O3 -o {quoted(theirs)}"]
        tool = f"{self.tool} -O3 {quoted(module)} -o {quoted(ours)}"
        base, two, one = compare([peer, [f"{tool} -j2"], [f"{tool} -j1"]], self.budget)

        (kernels, *mine), (_, *peers) = self.quality(ours), self.quality(theirs)
        row(f"`{name}`", kernels, f"{base.seconds * 1000:.0f}", f"{base.seconds / two.seconds:.2f}",
            f"{base.seconds / one.seconds:.2f}", f"{two.megabytes / base.megabytes:.2f}",
            *(f"{after} / {before}" for after, before in zip(mine, peers)))

    def speed(self) -> None:
        heading("Module", "Kernels", "Peer, ms", "Speed-up, `-j2`", "Speed-up, `-j1`", "Memory ratio",
                "Registers", "Instructions", "Stack bytes")
        for name in SMALL + SMALL_WITH_LIBDEVICE:
            self.speed_row(INPUTS / name, name, link=name in SMALL_WITH_LIBDEVICE)
        for size in ("medium", "large"):
            for source in sorted(INPUTS.glob(f"bench/{size}_*.cu")):
                self.speed_row(self.library_module(source.stem), source.stem)

    def cubin(self) -> None:
        product = quoted(self.work / "large.cubin")
        ptxas = f"{quoted(self.chain.cuda / 'bin/ptxas')} -arch={self.chain.arch} - -o {product}"
        heading("Module", "Peer, ms", "Speed-up", "Speed-up, with `-Xptxas --split-compile=2`")
        for source in sorted(INPUTS.glob("bench/large_*.cu")):
            module = quoted(self.library_module(source.stem))
            tool = f"{self.tool} -O3 -j2 --cuda-path={quoted(self.chain.cuda)} {module} -o {product}"
            base, *ours = compare([[f"{self.opt} {module}", f"{self.llc} -O3", ptxas], [tool],
                                   [f"{tool} -Xptxas --split-compile=2"]], self.budget)
            row(f"`{source.stem}`", f"{base.seconds * 1000:.0f}",
                *(f"{base.seconds / each.seconds:.2f}" for each in ours))

    def libnvvm(self) -> None:
        # NVIDIA's installer has it below nvvm/, and its wheels do not.
        theirs = min(self.chain.cuda.glob("**/libnvvm.so.4"), default=self.chain.cuda / "libnvvm.so.4")
        libraries = [LibNvvm(theirs), LibNvvm(self.chain.tool.parent.parent / "lib/nvvm/lib64/libnvvm.so.4")]
        options = [f"-arch={self.chain.arch.replace('sm', 'compute')}", "-opt=3"]
        libdevice = self.libdevice.read_bytes()
        heading("Program", "NVIDIA's, ms", "Ours, ms", "Speed-up")
        for first in sorted(INPUTS.glob("numba/*.0.ll")):
            name = first.name.removesuffix(".0.ll")
            modules = [path.read_bytes() for path in sorted(first.parent.glob(f"{name}.[0-9].ll"))]
            base, mine = medians([partial(measure_call, partial(each.build, modules, libdevice, options))
                                  for each in libraries], self.budget)
            row(f"`{name}`", f"{base.seconds * 1000:.1f}", f"{mine.seconds * 1000:.1f}",
                f"{base.seconds / mine.seconds:.2f}")

    def paths(self) -> None:
        large = quoted(self.library_module("large_sort"))
        text, optimised = quoted(self.work / "large.ll"), quoted(self.work / "large.O3.bc")
        debug = self.work / "debug.bc"
        measure([f"{self.link} -S {large} -o {text}"])
        measure([f"{self.opt} {large} -o {optimised}"])
        self.chain.raw_bitcode(INPUTS / "bench/medium_select.cu", debug, "-O0", "-g")
        for number in range(300):
            (self.work / f"part{number}.ll").write_text(synthetic.kernels(1).replace("@k0", f"@k{number}"))
        parts = " ".join(quoted(self.work / f"part{number}.ll") for number in range(300))

        opt, llc = self.opt, f"{self.llc} -mtriple=nvptx64-nvidia-cuda -o -"
        tool = f"{self.tool} --emit=ptx"
        page = quoted(self.work / "diff.html")
        plain = [f"{tool} -O3 {large}"]
        heading("Path", "Beside", "Its time, ms", "Speed-up")
        for name, ours, peer_name, peer in [
            ("Text input", f"-O3 {text}", "opt, llc", [f"{opt} {text}", f"{llc} -O3"]),
            ("Bitcode output", f"-O3 {large} --emit=bc", "opt", [f"{opt} {large}"]),
            ("Text output", f"-O3 {large} --emit=ll", "opt", [f"{opt} -S {large}"]),
            ("No `-O`, optimised input", optimised, "llc", [f"{llc} {optimised}"]),
            ("`-O0 -g`", f"-O0 -g {quoted(debug)}", "llc", [f"{llc} -O0 {quoted(debug)}"]),
            ("300 inputs", parts, "llvm-link, llc", [f"{self.link} {parts}", llc]),
            ("`--diff`", f"-O3 {large} --diff", "a plain run", plain),
            ("`--diff-html`", f"-O3 {large} --diff-html={page}", "a plain run", plain),
            ("`--report`", f"-O3 {large} --report", "a plain run", plain),
        ]:
            base, mine = compare([peer, [f"{tool} {ours}"]], self.budget)
            row(name, peer_name, f"{base.seconds * 1000:.0f}", f"{base.seconds / mine.seconds:.2f}")

        names = [line.split()[0].partition("[")[0]
                 for line in run(self.chain.tool, "--list-passes").splitlines()[:-1]]
        # This one is a whole pipeline, which the rows above have timed.
        names.remove("optimize")
        base, *alone = compare([[f"{self.tool} {large} -disable-output -passes={name}"]
                                for name in ["no-op-module", *names]], 0)
        worst, name = max(zip((sample.seconds for sample in alone), names))
        row(f"The slowest pass alone, `{name}`", "reading and verifying", f"{base.seconds * 1000:.0f}",
            f"{base.seconds / worst:.2f}")

    def synthetic_module(self, shape: str, size: int) -> str:
        path = self.work / f"scale{size}.ll"
        # A child's peak memory starts from this process's, which must stay small.
        writer = multiprocessing.Process(target=synthetic.write, args=(shape, size, path))
        writer.start()
        writer.join()
        return quoted(path)

    def scaling(self) -> None:
        heading("Ten times the", "From", "Time, ms", "Time grows by", "Memory grows by",
                "Processor time over the peer's", "Memory over the peer's")
        for shape, (_, size) in synthetic.SHAPES.items():
            files = [self.synthetic_module(shape, size * factor) for factor in (1, 10)]
            small, large = compare([[f"{self.tool} -disable-output {file}"] for file in files], self.budget)
            base, mine = compare([[f"{self.opt} {files[1]}", f"{self.llc} -O3"],
                                  [f"{self.tool} -O3 -j1 --emit=ptx {files[1]}"]], 0)
            row(shape, f"{size:,}", f"{small.seconds * 1000:.0f}", f"{large.seconds / small.seconds:.1f}",
                f"{large.megabytes / small.megabytes:.1f}",
                f"{mine.processor_seconds / base.processor_seconds:.2f}",
                f"{mine.megabytes / base.megabytes:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", nargs="?", default="speed",
                        choices=["speed", "cubin", "libnvvm", "paths", "scaling"])
    Toolchain.add_options(parser)
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench", help="for generated files")
    parser.add_argument("--seconds", type=float, default=3, help="the least time to spend on a row")
    options = parser.parse_args()
    getattr(Bench(options), options.table)()


if __name__ == "__main__":
    main()
