"""Compiles the descriptions of LLVM's own back ends with tessel-tblgen and with llvm-tblgen.

It prints the rules, the bytes of bytecode and the processor time of each. Rules are counted as
llvm-tblgen counts them: one for each alternative, order of operands and hardware mode.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

from kernels import ROOT, Failure, fetch, fetch_llvm_tree, run_script

# Each back end, and the file from which LLVM makes its own selector.
DESCRIPTIONS = {"X86": "X86.td", "AArch64": "AArch64.td", "RISCV": "RISCVGISel.td",
                "AMDGPU": "AMDGPUGISel.td", "ARM": "ARM.td", "PowerPC": "PPC.td", "Mips": "Mips.td"}
TBLGEN_19 = Path("usr/lib/llvm-19/bin/llvm-tblgen")


def measure(runs: int, *command: str | Path) -> tuple[str, float]:
    """What the command says on standard error, and the least time that it takes."""
    times = []
    for _ in range(runs):
        before = os.times()
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            raise Failure(f"{Path(command[0]).name} failed:\n{done.stderr[-2000:]}")
        times.append(sum(os.times()[2:4]) - sum(before[2:4]))
    return done.stderr, min(times)


def find_number(pattern: str, text: str) -> int:
    return sum(map(int, re.findall(pattern, text)))


def compare(name: str, tree: Path, llvm_tblgen: Path, runs: int) -> str:
    folder = tree / "lib/Target" / name
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "table"
        arguments: list[str | Path] = ["-I", tree / "include", "-I", folder,
                                       folder / DESCRIPTIONS[name], "-o", output]
        _, their_time = measure(runs, llvm_tblgen, "-gen-global-isel", *arguments)
        theirs = output.read_text()
        ours, our_time = measure(runs, ROOT / "build/bin/tessel-tblgen", "-summary", *arguments)
    our_bytes = find_number(r"(\d+) bytes of bytecode", ours)
    their_bytes = find_number(r"Size: (\d+) bytes", theirs)
    cells = [name, f"{find_number(r'([0-9]+) rules if each hardware mode', ours):,}",
             f"{len(set(re.findall('Rule ID ([0-9]+)', theirs))):,}", f"{our_bytes:,}",
             f"{our_bytes / their_bytes:.2f}", f"{our_time:.1f} s", f"{our_time / their_time:.2f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/benchmark-import", description=__doc__)
    parser.add_argument("--tree", type=Path, help="the llvm folder of a source tree "
                        "(default: LLVM 19's, from Debian)")
    parser.add_argument("--llvm-tblgen", type=Path, help="of the same release; needed with --tree")
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 10), metavar="N")
    options = parser.parse_args()
    if bool(options.tree) != bool(options.llvm_tblgen):
        parser.error("--tree and --llvm-tblgen go together")
    tree = options.tree or fetch_llvm_tree()
    llvm_tblgen = options.llvm_tblgen or fetch(
        ROOT / "build/llvm-19-tblgen", {"llvm-19": TBLGEN_19}) / TBLGEN_19
    print("| Back end | Rules | LLVM's | Bytes | Of LLVM's | Time | Of LLVM's |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in DESCRIPTIONS:
        print(compare(name, tree, llvm_tblgen, options.runs), flush=True)


if __name__ == "__main__":
    run_script(main)
