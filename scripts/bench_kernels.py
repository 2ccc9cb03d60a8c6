#!/usr/bin/env python3
"""Compare the kernels that nvptx-opt, opt | llc and nvcc make of inputs/kernels.

By default, report what ptxas and the PTX show, which needs no GPU. With --run,
link each build into a program that checks its values and times it.
"""

import argparse
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from machine_code import print_table, short_name
from toolchain import ROOT, Toolchain, is_stale, kernel_resources, run

SOURCES = ROOT / "inputs" / "kernels"
SOURCE_FILES = [*SOURCES.glob("*.cu"), *SOURCES.glob("*.h")]
SUITES = {"patterns": "patterns_main.cu", "thrust": "thrust_functors.cu",
          "loops": "loops.cu", "controls": "controls.cu"}
# The limit is patterns.cu in its best form, -DBEST, built by opt and llc.
OURS, LLVM, NVCC, LIMIT = "nvptx-opt", "opt+llc", "nvcc", "limit"
GENERIC_ACCESS = re.compile(
    r"\b(?:ld|st|atom|red)(?![\w.:]*\.(?:global|shared|local|const|param))\.")
FUNCTION = re.compile(
    r"\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)\([^{;]*\{(.*?)\n\}", re.S)


@dataclass
class Build:
    """One suite from one compiler. What is up to date is not made again."""
    suite: str
    compiler: str
    tools: Toolchain
    work: Path

    def path(self, suffix: str) -> Path:
        stem = f"{self.suite}.{self.tools.arch}.{self.compiler}"
        return self.work / f"{stem}.{suffix}"

    def source(self) -> Path:
        return SOURCES / SUITES[self.suite]

    def defines(self) -> list[str]:
        return ["-DBEST"] if self.compiler == LIMIT else []

    def nvcc(self, product: Path, *flags: str) -> Path:
        if is_stale(product, *SOURCE_FILES):
            self.tools.nvcc(self.source(), product, *flags)
        return product

    def bitcode(self) -> Path:
        if self.compiler == LLVM:
            return Build(self.suite, OURS, self.tools, self.work).bitcode()
        product = self.path("bc")
        if is_stale(product, *SOURCE_FILES):
            self.tools.raw_bitcode(self.source(), product, *self.defines())
        return product

    def ptx(self) -> Path:
        product, cpu = self.path("ptx"), f"-mcpu={self.tools.arch}"
        if self.compiler == NVCC:
            return self.nvcc(product, "-ptx")
        bitcode, llvm = self.bitcode(), self.tools.llvm
        if self.compiler == OURS:
            if is_stale(product, bitcode, self.tools.tool):
                run(self.tools.tool, "-O3", cpu, bitcode, "-o", product)
        elif is_stale(product, bitcode):
            optimised = self.path("opt.bc")
            run(llvm / "opt", "-O3", cpu, bitcode, "-o", optimised)
            run(llvm / "llc", "-O3", cpu, "-mattr=+ptx87", optimised,
                "-o", product)
        return product

    def assemble(self) -> str:
        """Make the cubin, and return the report of ptxas."""
        ptx, report = self.ptx(), self.path("log")
        if is_stale(report, ptx):
            report.write_text(self.tools.ptxas(ptx, self.path("cubin")))
        return report.read_text()

    def program(self) -> Path:
        product, programs = self.path("exe"), self.tools.cuda / "bin"
        if self.compiler == NVCC:
            return self.nvcc(product)
        self.assemble()
        cubin, fatbin, host = (self.path(s) for s in ("cubin", "fatbin", "o"))
        if is_stale(product, cubin):
            sm = self.tools.arch.removeprefix("sm_")
            run(programs / "fatbinary", "-64", f"--create={fatbin}",
                f"--image3=kind=elf,sm={sm},file={cubin}")
            self.tools.clang(self.source(), "--cuda-host-only", "-Xclang",
                             "-fcuda-include-gpubinary", "-Xclang", fatbin,
                             "-c", "-o", host, *self.defines())
            run(programs / "nvcc", host, "-o", product)
        return product


def generic_accesses(bodies: dict[str, str], kernel: str) -> int:
    """Count them in a kernel and in all that it calls."""
    reached = [kernel]
    for name in reached:
        callees = re.findall(r"\bcall\S*\s+(?:\([^)]*\),\s*)?([\w$]+)",
                             bodies[name])
        reached += [callee for callee in dict.fromkeys(callees)
                    if callee in bodies and callee not in reached]
    return sum(len(GENERIC_ACCESS.findall(bodies[name])) for name in reached)


def static_figures(build: Build) -> dict[str, tuple[int, int, int]]:
    """Stack bytes, registers and generic accesses of each kernel."""
    bodies = dict(FUNCTION.findall(build.ptx().read_text()))
    kernels = kernel_resources(build.assemble())
    figures, seen = {}, Counter[str]()
    for symbol, (stack, registers) in sorted(kernels.items()):
        name = short_name(symbol)
        seen[name] += 1
        label = name if seen[name] == 1 else f"{name} #{seen[name]}"
        figures[label] = (stack, registers, generic_accesses(bodies, symbol))
    return figures


def report_static(builds: list[Build]) -> None:
    columns = [static_figures(build) for build in builds]
    rows = [[name] + [" / ".join(map(str, column.get(name, "-")))
                      for column in columns]
            for name in sorted(set().union(*columns))]
    rows.append(["with a stack frame"] + [
        f"{sum(figures[0] > 0 for figures in column.values())} of {len(column)}"
        for column in columns])
    print(f"{builds[0].suite}: stack bytes / registers / generic accesses\n")
    print_table(["kernel"] + [build.compiler for build in builds], rows)


def report_times(builds: list[Build]) -> bool:
    """Return whether every value was right."""
    programs = [build.program() for build in builds]
    columns = [[line.split() for line in run(program).splitlines()]
               for program in programs]
    rows = [[row[0][0]] + [
        f"{time} ({float(time) / float(row[0][1]):.2f}x)"
        + ("" if verdict == "ok" else " WRONG") for _, time, verdict in row]
        for row in zip(*columns)]
    print(f"{builds[0].suite}: median microseconds, and ratio to {OURS}\n")
    print_table(["call"] + [build.compiler for build in builds], rows)
    return all(line[2] == "ok" for column in columns for line in column)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", action="append", choices=SUITES,
                        help="may be repeated (default: all)")
    parser.add_argument("--run", action="store_true",
                        help="check and time the kernels on a GPU")
    parser.add_argument("--work", type=Path, help="where products are kept",
                        default=ROOT / "build" / "bench-kernels")
    Toolchain.add_options(parser)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    tools = Toolchain.from_options(options)
    options.work.mkdir(parents=True, exist_ok=True)
    all_right = True
    for suite in options.suite or SUITES:
        compilers = [OURS, LLVM, NVCC] + [LIMIT] * (suite == "patterns")
        builds = [Build(suite, compiler, tools, options.work)
                  for compiler in compilers]
        if options.run:
            all_right &= report_times(builds)
        else:
            report_static(builds)
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
