"""Modules that grow in one direction, for the scaling table of bench_compile.py."""

from pathlib import Path
from typing import Callable

TABLE = "{ ptr, i32, [64 x i32] }"


def edit_and_read(name: str, index: int) -> str:
    """Copy the parameter, change one field, and read the copy at a run-time index."""
    return f"""
  %copy{index} = alloca {TABLE}
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy{index}, ptr align 8 %{name}, i64 272, i1 false)
  %field{index} = getelementptr inbounds {TABLE}, ptr %copy{index}, i64 0, i32 1
  store i32 {index}, ptr %field{index}
  %entry{index} = getelementptr inbounds {TABLE}, ptr %copy{index}, i64 0, i32 2, i64 %i
  %value{index} = load i32, ptr %entry{index}
  %out{index} = load ptr, ptr %copy{index}
  store volatile i32 %value{index}, ptr %out{index}"""


def kernel(name: str, parameter: str, body: str) -> str:
    return f"""
define ptx_kernel void @{name}(ptr byval({parameter}) align 8 %p, i64 %x) {{
  %i = and i64 %x, 63{body}
  ret void
}}"""


def kernels(size: int) -> str:
    return "".join(kernel(f"k{n}", TABLE, edit_and_read("p", 0)) for n in range(size))


def instructions(size: int) -> str:
    return kernel("k", TABLE, "".join(edit_and_read("p", n) for n in range(size)))


def fields(size: int) -> str:
    body = f"""
  %copy = alloca %S
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %p, i64 {8 * size}, i1 false)"""
    for n in range(size):
        body += f"\n  %field{n} = getelementptr inbounds %S, ptr %copy, i64 0, i32 {n}"
        if n % 2:
            body += f"\n  store ptr %pointer{n - 1}, ptr %field{n}"
        body += f"\n  %pointer{n} = load ptr, ptr %field{n}\n  store i64 %i, ptr %pointer{n}"
    return f"%S = type {{ {', '.join(['ptr'] * size)} }}" + kernel("k", "%S", body)


def call_depth(size: int) -> str:
    def call(level: int) -> str:
        return f"\n  call void @f{level}(ptr byval({TABLE}) align 8 %p, i64 %i)" if level < size else ""

    return kernel("k", TABLE, call(0)) + "".join(f"""
define internal void @f{n}(ptr byval({TABLE}) align 8 %p, i64 %i) noinline {{
{edit_and_read("p", n)}{call(n + 1)}
  ret void
}}""" for n in range(size))


def mixing(steps: int) -> str:
    """Loads and stores through %p that each depend on the last, from %v0 to %v<steps>."""
    return "".join(f"""
  %at{n} = getelementptr i32, ptr %p, i32 %v{n}
  %old{n} = load i32, ptr %at{n}
  %v{n + 1} = xor i32 %old{n}, {n + 1}
  store i32 %v{n + 1}, ptr %at{n}""" for n in range(steps))


def function(head: str, body: str, attributes: str = "") -> str:
    return f"\ndefine {head}(ptr %p, i32 %v0) {attributes} {{{body}\n  ret void\n}}"


def shared_chain(length: int, steps: int, callers: int, linkage: str, attributes: str) -> str:
    """Kernels that all call the first of a chain of functions."""
    def call(level: int, value: int) -> str:
        return f"\n  call void @f{level}(ptr %p, i32 %v{value})" if level < length else ""

    return "".join(
        [function(f"{linkage} void @f{n}", mixing(steps) + call(n + 1, steps), attributes)
         for n in range(length)]
        + [function(f"ptx_kernel void @k{n}", call(0, 0) * 2) for n in range(callers)])


def shared_helpers(size: int) -> str:
    return shared_chain(size, 100, 64, "", "")


def shared_callees(size: int) -> str:
    return shared_chain(size, 1, size, "internal", "noinline")


def branches(size: int) -> str:
    return function("ptx_kernel void @k", "".join(f"""
  %flag{n} = load volatile i32, ptr %p
  %is{n} = icmp eq i32 %flag{n}, %v0
  br i1 %is{n}, label %then{n}, label %after{n}
then{n}:
  store volatile i32 {n}, ptr %p
  br label %after{n}
after{n}:""" for n in range(size)))


def selects(size: int) -> str:
    return function("ptx_kernel void @k", "\n  %q0 = getelementptr i32, ptr %p, i32 %v0" + "".join(f"""
  %step{n} = load i32, ptr %q{n}
  %is{n} = icmp eq i32 %step{n}, %v0
  %next{n} = getelementptr i32, ptr %q{n}, i32 %step{n}
  %q{n + 1} = select i1 %is{n}, ptr %next{n}, ptr %p
  store i32 {n}, ptr %q{n + 1}""" for n in range(size)))


def table_reader() -> str:
    return function("ptx_kernel void @k", """
  %entry = getelementptr i8, ptr addrspace(1) @table, i32 %v0
  %byte = load i8, ptr addrspace(1) %entry
  store i8 %byte, ptr %p""")


def table_bytes(size: int) -> str:
    return f'@table = addrspace(1) constant [{size} x i8] c"{"0123456789" * (size // 10)}"' + table_reader()


def variables(size: int) -> str:
    addresses = ", ".join(f"ptr addrspace(1) @g{n}" for n in range(size))
    return ("".join(f"@g{n} = internal addrspace(1) global i32 {n}\n" for n in range(size))
            + f"@table = addrspace(1) constant [{size} x ptr addrspace(1)] [{addresses}]" + table_reader())


# Each with its smaller size; the larger is ten times that.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "kernels": (kernels, 500),
    "instructions in one function": (instructions, 100),
    "branches in one function": (branches, 1000),
    "selects of one pointer": (selects, 2000),
    "fields of a parameter": (fields, 400),
    "depth of the call graph": (call_depth, 300),
    "large helpers that 64 kernels share": (shared_helpers, 4),
    "kernels, and callees that all share": (shared_callees, 400),
    "variables": (variables, 10_000),
    "bytes of a table": (table_bytes, 3_000_000),
}


def write(shape: str, size: int, path: Path) -> None:
    path.write_text('target triple = "nvptx64-nvidia-cuda"\n' + SHAPES[shape][0](size))
