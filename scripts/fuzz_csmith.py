#!/usr/bin/env python3
"""Run Csmith's random C programs on the host and as PTX, and compare their checksums.

The host's checksum is compiled into the program for the GPU, so each finding is a module whose main
must return 0, and `nvptx-fuzz --main FILE` replays it. Exits with 1 if there is a finding.
"""

import argparse
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toolchain import ROOT

CLANG = "clang-22"
FRONTEND_LEVELS = ["-O0", "-O2"] + 2 * ["-O2 -Xclang -disable-llvm-passes"]
LEVELS = ["", "-O0", "-O1", "-O2", "-O3", "-O3", "-Oz"]
# Some programs never end. Those that do need about a millisecond.
HOST_SECONDS = 0.25

# In place of Csmith's own header, which needs a C library and builds a table for its checksum.
HEADER = """
#include <float.h>
#include <limits.h>
#include <stdint.h>
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#include <csmith/safe_math.h>

static uint32_t crc32_context;
static void transparent_crc(uint64_t value, const char *name, int print) {
  crc32_context = (crc32_context * 33 + (uint32_t)value) * 31 + (uint32_t)(value >> 32);
}
#define crc32_gentab()
#define platform_main_begin()
#ifdef EXPECTED
#define platform_main_end(checksum, print) return (checksum) != EXPECTED
#else
#define platform_main_end(checksum, print) __builtin_printf("%u", (unsigned)(checksum))
#endif
#define printf(...) 0
"""

SAME = "agreed with the host"
TOO_LONG = "passed over: it runs too long on the host"
FINDING = "with a finding"


def output_of(command: list[str], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def alignment_flags(program: str) -> list[str]:
    """Csmith points plain pointers at packed members. Where it may have, let no pointer promise alignment."""
    may_misalign = "#pragma pack" in program and re.search(r"&[^ ,;]*\.f\d", program)
    return ["-fmax-type-align=1"] if may_misalign else []


def check(seed: int, options: argparse.Namespace, folder: Path) -> str:
    """Return what became of the program with this seed."""
    dice = random.Random(seed)
    (folder / "csmith.h").write_text(HEADER)
    output_of(["csmith", "--seed", str(seed), "--no-argc", "--max-funcs", str(dice.randint(2, 5)),
               "--max-block-depth", "4", "--max-array-dim", "2", "--output", "program.c"], folder)
    common = ["-w", *alignment_flags((folder / "program.c").read_text())]
    output_of([CLANG, *common, "-O0", "program.c", "-o", "host"], folder)
    try:
        checksum = subprocess.run([folder / "host"], check=True, stdout=subprocess.PIPE, text=True,
                                  timeout=HOST_SECONDS).stdout
    except subprocess.TimeoutExpired:
        return TOO_LONG

    frontend = dice.choice(FRONTEND_LEVELS)
    flags = f"-mcpu={dice.choice(['sm_75', 'sm_90'])} {dice.choice(LEVELS)}"
    module = output_of([CLANG, "--target=nvptx64-nvidia-cuda", "-march=sm_75", "-ffreestanding", *common,
                        "-idirafter", "/usr/include", f"-DEXPECTED={checksum}u", *frontend.split(),
                        "-S", "-emit-llvm", "program.c", "-o", "-"], folder)
    case = folder / f"csmith-{seed}.ll"
    case.write_text(f"; FLAGS: {flags}\n{module}")
    slow = options.thorough_every and seed % options.thorough_every == 0
    run = subprocess.run([options.fuzzer, "--main", f"--quick={not slow}", case.name], cwd=folder,
                         stdout=subprocess.PIPE, text=True)
    if run.returncode == 0:
        _, found, reason = run.stdout.strip().partition("not judged: ")
        return "not judged: " + reason.split(" (in ")[0] if found else SAME
    options.findings.mkdir(parents=True, exist_ok=True)
    shutil.copy(case, options.findings)
    print(f"{options.findings}/{run.stdout}", end="", flush=True)
    return FINDING


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="the first seed (default 1)")
    parser.add_argument("--programs", type=int, default=100, help="how many to make (default 100)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: one for each core")
    parser.add_argument("--thorough-every", type=int, default=20, metavar="N",
                        help="run ptxas and the other slow checks on one program in N (default 20)")
    parser.add_argument("--fuzzer", type=Path, default=ROOT / "build/bin/nvptx-fuzz")
    parser.add_argument("--findings", type=Path, default=Path("findings"), help="where to save findings")
    options = parser.parse_args()
    options.fuzzer = options.fuzzer.resolve()

    def check_apart(seed: int) -> str:
        with tempfile.TemporaryDirectory() as folder:
            return check(seed, options, Path(folder))

    try:
        with ThreadPoolExecutor(options.jobs) as pool:
            endings = Counter(pool.map(check_apart, range(options.seed, options.seed + options.programs)))
    except (OSError, subprocess.CalledProcessError) as problem:
        print(f"fuzz_csmith.py: error: {problem}", file=sys.stderr)
        return 2
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{options.programs} programs in {usage.ru_utime + usage.ru_stime:.0f} s of CPU time")
    for ending, count in endings.most_common():
        print(f"{count:10}  {ending}")
    return 1 if endings[FINDING] else 0


if __name__ == "__main__":
    sys.exit(main())
