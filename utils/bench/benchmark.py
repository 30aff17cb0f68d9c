"""Runs tessel-llc beside llc-22 on real code, and compares time, memory, code and table size."""

from __future__ import annotations

import argparse
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from kernels import (CPUS, LIBRARIES, RISCV_EXTENSIONS, ROOT, TESSEL_LLC, Failure, Kernel, Library,
                     run, run_script)
from plot import draw_bars

# Those of darktable's that llc-22 can lower and select whole on every processor.
KERNELS = ["atrous", "bilateral", "bloom", "demosaic_ppg", "demosaic_rcd", "gaussian", "sharpen"]
PROCESSORS = ["tahiti", "gfx900", "gfx1030", "gfx1100", *RISCV_EXTENSIONS]
SELECTORS: list[str | Path] = ["llc-22", TESSEL_LLC]
SHARED_DESCRIPTION = ROOT / "utils/bench/Shared.td"


@dataclass
class Totals:
    """One selector's sums over the files, and its greatest memory."""

    selection: float = 0
    process: float = 0
    kilobytes: int = 0
    instructions: int = 0


@dataclass
class Result:
    cpu: str
    generic: int
    theirs: Totals
    ours: Totals

    def speedups(self) -> list[float]:
        return [self.theirs.selection / self.ours.selection,
                self.theirs.process / self.ours.process]

    def row(self) -> str:
        both = (self.theirs, self.ours)
        cells = [self.cpu, f"{self.generic:,}",
                 " / ".join(f"{each.selection / self.generic * 1e9:.0f}" for each in both),
                 *(f"{ratio:.1f}x" for ratio in self.speedups()),
                 " / ".join(f"{each.kilobytes / 1024:.0f}" for each in both),
                 f"{self.ours.instructions / self.theirs.instructions:.3f}"]
        return "| " + " | ".join(cells) + " |"


def time_once(kernel: Kernel, generic: Path, selector: str | Path) -> tuple[float, float, int]:
    """Seconds in selection by the selector's own timer, seconds of a run without it, and memory."""
    report = subprocess.run(["time", "-f", "%M", selector, *kernel.target_flags,
                             "-run-pass=instruction-select", "-time-passes", generic,
                             "-o", kernel.file("timed.mir")], capture_output=True, text=True).stderr
    row = re.search(r"([\d.]+) \( *[\d.]+%\)(?: +\d+)* +InstructionSelect$", report, re.MULTILINE)
    if not row:
        raise Failure(f"{selector} did not select {generic}:\n{report[:1000]}")
    start = time.perf_counter()
    kernel.select(generic, selector)
    return float(row[1]), time.perf_counter() - start, int(report.split()[-1])


def count_generic(generic: Path) -> int:
    bodies = re.findall(r"^body:.*?^\.\.\.", generic.read_text(), re.MULTILINE | re.DOTALL)
    return len(re.findall(r"^    (?!successors:|liveins:)\S", "".join(bodies), re.MULTILINE))


def list_files(cpu: str) -> list[Kernel]:
    if cpu in CPUS:
        return [Library(name, cpu) for name in LIBRARIES]
    return [Kernel(name, cpu) for name in KERNELS]


def measure(cpu: str, runs: int) -> Result:
    result = Result(cpu, 0, Totals(), Totals())
    for kernel in list_files(cpu):
        generic = kernel.lower(kernel.compile())
        result.generic += count_generic(generic)
        # The selectors take turns, so that a change in the machine's load falls on both.
        rounds = [[time_once(kernel, generic, each) for each in SELECTORS] for _ in range(runs)]
        for index, (selector, sums) in enumerate(zip(SELECTORS, (result.theirs, result.ours))):
            sums.selection += min(figures[index][0] for figures in rounds)
            sums.process += min(figures[index][1] for figures in rounds)
            sums.kilobytes = max(sums.kilobytes, *(figures[index][2] for figures in rounds))
            assembly = kernel.finish(kernel.select(generic, selector)).read_text(errors="replace")
            sums.instructions += len(re.findall(r"^\t[a-z]", assembly, re.MULTILINE))
    return result


def compare_tables() -> str:
    includes = run("llvm-config-22", "--includedir").strip()
    theirs = run("llvm-tblgen-22", "-gen-global-isel", "-I", includes, SHARED_DESCRIPTION)
    ours = run(TESSEL_LLC.with_name("tessel-tblgen"), "-Werror", "-disassemble", SHARED_DESCRIPTION)
    their_bytes = int(re.findall(r"Size: (\d+) bytes", theirs)[0])
    their_rules = len(set(re.findall(r"Rule ID (\d+)", theirs)))
    our_bytes, our_rules = map(int, re.findall(r"(\d+) bytes for (\d+) rules", ours)[0])
    return (f"Bytecode: llvm-tblgen {their_bytes:,} bytes for {their_rules} rules "
            f"({their_bytes / their_rules:.1f} each), Tessel {our_bytes:,} for {our_rules} "
            f"({our_bytes / our_rules:.1f} each): {our_bytes / their_bytes:.2f} of LLVM's.")


def time_stages(cpu: str) -> str:
    """On the largest file that `measure` has left."""
    largest = max(list_files(cpu), key=lambda each: each.file("mir").stat().st_size)
    return f"Stages on {largest.name} for {cpu}:\n" + run(
        TESSEL_LLC.with_name("tessel-benchmark"), "--benchmark_min_time=0.1",
        *largest.target_flags, largest.file("mir"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/benchmark", description=__doc__)
    parser.add_argument("--cpu", action="append", choices=PROCESSORS, help="default: all")
    parser.add_argument("--runs", type=int, choices=range(1, 21), default=3, metavar="1..20")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw the speed-ups")
    options = parser.parse_args()
    print("| Processor | Instructions | ns each, llc / Tessel | Selection | Process "
          "| Peak MB, llc / Tessel | Size |\n|---|--:|--:|--:|--:|--:|--:|")
    results = []
    for cpu in options.cpu or PROCESSORS:
        results.append(measure(cpu, options.runs))
        print(results[-1].row(), flush=True)
    print("", compare_tables(), "", time_stages(results[-1].cpu), sep="\n", end="")
    if options.plot:
        options.plot.write_text(draw_bars("Times as fast as llc-22", ["selection", "whole process"],
                                          {each.cpu: each.speedups() for each in results}))


if __name__ == "__main__":
    run_script(main)
