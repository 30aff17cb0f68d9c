"""Compiles one of darktable's OpenCL kernels with the plugin, and then shows each step."""

from __future__ import annotations

import argparse
import re
import subprocess
import textwrap
from pathlib import Path

from kernels import PLUGIN, ROOT, TESSEL_LLC, Failure, Kernel, run_script

EXCERPT_LINES = 10
EXCERPT_COLUMNS = 116
FLOAT_ARITHMETIC = r"v_(fma|mac|mad|mul|add)\w*_f32"


def show(title: str, path: Path, start: str) -> None:
    """Prints a few lines of a file, from the first that matches the pattern `start`."""
    lines = [line.expandtabs(4)
             for line in path.read_text(encoding="utf-8", errors="replace").splitlines()]
    first = next((place for place, line in enumerate(lines) if re.search(start, line)), 0)
    excerpt = [line for line in lines[first:] if line.strip()][:EXCERPT_LINES]
    print(f"\n{title}\n  {path.relative_to(ROOT)}:{first + 1}, of {len(lines)} lines\n")
    for line in textwrap.dedent("\n".join(excerpt)).splitlines():
        is_long = len(line) > EXCERPT_COLUMNS
        print("    " + (line[:EXCERPT_COLUMNS - 3] + "..." if is_long else line), flush=True)


def compile_with_plugin(kernel: Kernel) -> None:
    assembly = kernel.file("plugin.s")
    print(f"\nOne flag makes clang select with Tessel\n\n"
          f"    clang-22 -fpass-plugin={PLUGIN.relative_to(ROOT)} -O2 -S {kernel.name}.cl ...\n",
          flush=True)
    if subprocess.run(["env", "TESSEL_STATS=1", *kernel.clang_command(), f"-fpass-plugin={PLUGIN}",
                       "-S", "-o", assembly]).returncode != 0:
        raise Failure("clang-22 failed")
    show("The assembly", assembly, FLOAT_ARITHMETIC)


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/demo", description=__doc__)
    parser.add_argument("kernel", nargs="?", default="gaussian",
                        help="one of darktable's .cl files, by name (default: %(default)s)")
    parser.add_argument("--mcpu", default="gfx900", help="the processor (default: %(default)s)")
    parser.add_argument("--selector", default=TESSEL_LLC,
                        help="what selects; llc-22 shows LLVM's result (default: tessel-llc)")
    options = parser.parse_args()
    kernel = Kernel(options.kernel, options.mcpu)
    compile_with_plugin(kernel)
    print("\nTo test and debug rules, the same can be done in steps, through text.")
    show("1. An OpenCL kernel from darktable", kernel.source(), r"^\s*(__)?kernel\b")
    module = kernel.compile()
    show("2. clang compiles it to LLVM IR", module, r"= (tail call .*fmuladd|f(mul|add))")
    generic = kernel.lower(module)
    show("3. llc lowers it to generic MIR, and stops", generic, r"= .*G_F(MA|MUL|ADD)")
    selected = kernel.select(generic, options.selector)
    show(f"4. {Path(options.selector).name} selects {kernel.cpu} instructions", selected,
         r"= .*V_(FMA|MAC|MAD|MUL|ADD)\w*_F32")
    show("5. llc verifies them, allocates registers and prints assembly",
         kernel.finish(selected), FLOAT_ARITHMETIC)


if __name__ == "__main__":
    run_script(main)
