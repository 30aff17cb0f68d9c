"""Compiles one of darktable's OpenCL kernels with the plugin, shows each step, and runs it."""

from __future__ import annotations

import argparse
import re
import struct
import subprocess
import textwrap
from pathlib import Path

from check_kernels import Setup, compile_real, find_difference
from gpu import real_kernels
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


def run_first_kernel(kernel: Kernel) -> None:
    source = real_kernels.read_source(kernel.name)
    found = next(real_kernels.find_launches(source, kernel.name), None)
    if not found:
        print(f"\nNo kernel of {kernel.name}.cl takes only buffers and numbers, so none is run.")
        return
    launch, expected, codes = found
    setup = Setup(ROOT / "build", (kernel.cpu,), kernel.work)
    module = compile_real(source, setup.folder("", "run") / f"{kernel.name}.cl", launch.kernels)
    results = setup.launch(setup.select(module, kernel.cpu, ["-O2"], finishes=False), launch)
    if difference := find_difference(results, expected, codes):
        raise Failure(difference)
    index = next(place for place, given in enumerate(launch.arguments) if given != expected[place])
    given, ours, hosts = ([value for value, in struct.iter_unpack(codes[index], data)] for data in (
        launch.arguments[index].data, results[index], expected[index].data))
    first = next(place for place, value in enumerate(hosts) if value != given[place])
    print(f"\ntessel-run executes the {kernel.cpu} instructions of {launch.kernels[0]}\n"
          f"  argument {index}, from element {first}\n")
    for title, values in (("Before", given), ("After", ours), ("On the host's CPU", hosts)):
        print(f"    {title:<18}" + "".join(f"{each:>12.6g}" for each in values[first:first + 6]))
    print("\nAll results agree with the host's.")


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
    run_first_kernel(kernel)


if __name__ == "__main__":
    run_script(main)
