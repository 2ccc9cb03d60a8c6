"""What ptxas makes of each kernel in a PTX file."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from toolchain import Toolchain, kernel_resources, run

SECTION = re.compile(r"\.section\s+\.text\.([^,]+),")
LINE = re.compile(r"^(\.L_x_\d+):|^\s+/\*[0-9a-f]{4,}\*/\s+(?:@\S+\s+)?(\w+)(.*);",
                  re.M)
FLOAT_OPERATION = re.compile(r"[FDH](FMA|ADD|MUL)2?|[HI]MMA")


@dataclass
class Kernel:
    stack: int
    registers: int
    instructions: int
    generic: int
    # The main loop is the innermost one with the most global loads and float
    # operations.
    loop_instructions: int
    loop_loads: int

    def warps(self) -> int:
        """How many warps the registers of one multiprocessor can hold."""
        rounded = (self.registers + 7) // 8 * 8
        return min(64, 512 // rounded * 4)

    def loop_cost(self) -> float | None:
        """The main loop's instructions for each global load, if it has any."""
        return self.loop_instructions / self.loop_loads if self.loop_loads else None


def read_listing(listing: str) -> tuple[list[str], list[list[str]]]:
    """The opcodes of a function, and those of each of its innermost loops."""
    opcodes: list[str] = []
    labels: dict[str, int] = {}
    ends: dict[int, int] = {}
    for label, opcode, operands in LINE.findall(listing):
        if label:
            labels[label] = len(opcodes)
        elif opcode != "NOP":
            target = re.search(r"`\((\S+)\)", operands) if opcode == "BRA" else None
            if target and labels.get(target[1], len(opcodes)) < len(opcodes):
                ends[labels[target[1]]] = len(opcodes)
            opcodes.append(opcode)
    return opcodes, [
        opcodes[start:end + 1] for start, end in ends.items()
        if not any(start < inner and ends[inner] <= end for inner in ends)]


def weight(loop: list[str]) -> tuple[int, int]:
    floats = sum(bool(FLOAT_OPERATION.fullmatch(opcode)) for opcode in loop)
    return loop.count("LDG") + floats, len(loop)


def assemble(tools: Toolchain, ptx: Path) -> dict[str, Kernel]:
    cubin = ptx.with_suffix(".cubin")
    resources = kernel_resources(tools.ptxas(ptx, cubin))
    parts = SECTION.split(run("nvdisasm", "-c", "-ndf", cubin))
    listings = dict(zip(parts[1::2], parts[2::2]))
    kernels = {}
    for symbol, (stack, registers) in resources.items():
        opcodes, loops = read_listing(listings[symbol])
        main: list[str] = max(loops, key=weight, default=[])
        generic = sum(opcode in ("LD", "ST", "ATOM") for opcode in opcodes)
        kernels[symbol] = Kernel(stack, registers, len(opcodes), generic,
                                 len(main), main.count("LDG"))
    return kernels


def kernels_in(tools: Toolchain, ptx: Path) -> dict[str, Kernel]:
    """The figures by symbol. The same PTX is assembled only once."""
    digest = hashlib.sha256(ptx.read_bytes()).hexdigest()[:24]
    saved = ptx.with_name(f"{digest}.json")
    if not saved.exists():
        saved.write_text(json.dumps({
            symbol: asdict(kernel)
            for symbol, kernel in assemble(tools, ptx).items()}))
    return {symbol: Kernel(**figures)
            for symbol, figures in json.loads(saved.read_text()).items()}


def common_symbol(symbol: str) -> str:
    """clang and nvcc mangle static names and unnamed namespaces differently."""
    if unnamed := re.search(r"(\d+)(?=_GLOBAL__N_)", symbol):
        symbol = symbol[:unnamed.start()] + symbol[unnamed.end() + int(unnamed[1]):]
    return re.sub(r"^_ZL", "_Z", symbol)


def short_name(symbol: str) -> str:
    """The kernel's own name, without namespaces and template arguments."""
    name = symbol
    rest = re.sub(r"^_ZN?L?", "", symbol)
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        name, rest = rest[length.end():end], rest[end:].removeprefix("L")
        if not symbol.startswith("_ZN"):
            break
    return name


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print()
