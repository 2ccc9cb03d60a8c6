#!/usr/bin/env python3
"""Compare the machine code that nvptx-opt, stock clang and nvcc make of any CUDA.

This needs the CUDA toolkit and nvdisasm, but no GPU. The peers' products are
kept until a source file changes; after editing a header, use another --work.
"""

import argparse
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path

from machine_code import Kernel, common_symbol, kernels_in, print_table, short_name
from toolchain import ROOT, Toolchain, is_stale, run

OURS, CLANG, NVCC = "nvptx-opt", "stock clang", "nvcc"
# One kernel, by the compiler that built it.
Builds = dict[str, Kernel]


def sign(difference: int) -> int:
    return (difference > 0) - (difference < 0)


def compare_loops(ours: Kernel, peer: Kernel) -> int | None:
    cost, other = ours.loop_cost(), peer.loop_cost()
    if cost is None or other is None:
        return None
    return (other > 1.1 * cost) - (cost > 1.1 * other)


# Each gives 1 if ours is better, -1 if it is worse, and None if it cannot tell.
MEASURES: dict[str, Callable[[Kernel, Kernel], int | None]] = {
    "occupancy": lambda ours, peer: sign(ours.warps() - peer.warps()),
    "stack": lambda ours, peer: sign(peer.stack - ours.stack),
    "generic accesses": lambda ours, peer: sign(peer.generic - ours.generic),
    "loop": compare_loops,
}


def compile_file(tools: Toolchain, source: Path, work: Path,
                 flags: list[str]) -> dict[str, Path]:
    """Return each compiler's PTX."""
    key = "\0".join([str(source.resolve()), tools.arch, *flags]).encode()
    folder = work / f"{source.stem}-{hashlib.sha256(key).hexdigest()[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    bitcode, ours, clang, nvcc = (
        folder / name for name in ("in.bc", "ours.ptx", "clang.ptx", "nvcc.ptx"))
    if is_stale(bitcode, source):
        # Without libdevice, clang no longer knows how kernels are launched.
        tools.raw_bitcode(source, bitcode, "-nocudalib", "-Xclang",
                          "-target-sdk-version=13.0", *flags)
    if is_stale(nvcc, source):
        tools.nvcc(source, nvcc, "-ptx", *flags)
    if is_stale(clang, source):
        # nvcc and nvptx-opt round square roots correctly; clang must be asked.
        tools.clang(source, "--cuda-device-only", "-S", "-mllvm",
                    "-nvvm-reflect-add=__CUDA_PREC_SQRT=1", "-o", clang, *flags)
    run(tools.tool, "-O3", f"--cuda-path={tools.cuda}", bitcode, "-o", ours)
    return {OURS: ours, CLANG: clang, NVCC: nvcc}


def measure_file(tools: Toolchain, source: Path, work: Path,
                 flags: list[str]) -> list[tuple[str, Builds]]:
    """The kernels that all three compilers emit under one symbol."""
    found = {compiler: {common_symbol(symbol): kernel
                        for symbol, kernel in kernels_in(tools, ptx).items()}
             for compiler, ptx in compile_file(tools, source, work, flags).items()}
    return [(f"{source.stem}: {short_name(symbol)}",
             {compiler: kernels[symbol] for compiler, kernels in found.items()})
            for symbol in sorted(found[OURS])
            if all(symbol in kernels for kernels in found.values())]


def losses(builds: Builds, peer: str) -> list[str]:
    return [name for name, compare in MEASURES.items()
            if compare(builds[OURS], builds[peer]) == -1]


def is_behind_clang(builds: Builds) -> bool:
    """Occupancy may go to save a stack frame, or as far as nvcc lets it go."""
    ours = builds[OURS]
    excused = {"generic accesses"}
    if ours.stack < builds[CLANG].stack or ours.warps() >= builds[NVCC].warps():
        excused.add("occupancy")
    return bool(set(losses(builds, CLANG)) - excused)


def print_kernels(kernels: list[tuple[str, Builds]]) -> None:
    print("stack bytes / registers / generic accesses / instructions / "
          "main loop's instructions : its global loads\n")
    print_table(["kernel", OURS, CLANG, NVCC, "behind clang", "behind nvcc"], [
        [name, *(f"{k.stack} / {k.registers} / {k.generic} / {k.instructions} / "
                 f"{k.loop_instructions}:{k.loop_loads}" for k in builds.values()),
         *(", ".join(losses(builds, peer)) for peer in (CLANG, NVCC))]
        for name, builds in kernels])


def print_summary(kernels: list[Builds]) -> None:
    def tally(measure: str, peer: str) -> str:
        verdicts = [MEASURES[measure](builds[OURS], builds[peer])
                    for builds in kernels]
        judged = len(verdicts) - verdicts.count(None)
        return f"{verdicts.count(1)} / {verdicts.count(-1)} of {judged}"

    print("kernels where nvptx-opt is better / worse; a loop counts if its "
          "instructions per global load differ by 10%\n")
    print_table(["against", *MEASURES],
                [[peer, *(tally(measure, peer) for measure in MEASURES)]
                 for peer in (CLANG, NVCC)])
    print(f"{sum(map(is_behind_clang, kernels))} of {len(kernels)} are behind "
          "stock clang in stack, loop or occupancy, leaving out occupancy that "
          "saves stack or is no lower than nvcc's")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH",
                        help="a .cu file, or a folder to search for them")
    parser.add_argument("-I", dest="includes", action="append", default=[],
                        metavar="FOLDER", help="where to look for headers")
    parser.add_argument("-D", dest="defines", action="append", default=[],
                        metavar="MACRO", help="define a macro")
    parser.add_argument("--list", choices=["all", "losses"],
                        help="also print these kernels' figures")
    parser.add_argument("--work", type=Path, help="where products are kept",
                        default=ROOT / "build" / "compare-kernels")
    Toolchain.add_options(parser)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    tools = Toolchain.from_options(options)
    flags = [f"-I{folder}" for folder in options.includes] + [
        f"-D{macro}" for macro in options.defines]
    sources = [source for path in options.paths for source in
               (sorted(path.rglob("*.cu")) if path.is_dir() else [path])]
    kernels, failed = [], 0
    for source in sources:
        try:
            kernels += measure_file(tools, source, options.work, flags)
        except SystemExit as failure:
            failed += 1
            print(f"left out {source}: {failure}", file=sys.stderr)
    if not kernels:
        sys.exit("no kernel was built by all three compilers")
    if options.list:
        print_kernels([(name, builds) for name, builds in kernels
                       if options.list == "all" or losses(builds, CLANG)
                       or losses(builds, NVCC)])
    print(f"{len(kernels)} kernels from {len(sources) - failed} of "
          f"{len(sources)} files\n")
    print_summary([builds for _, builds in kernels])
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
