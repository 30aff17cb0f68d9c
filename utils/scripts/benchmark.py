"""Runs tessel-llc beside llc-22 on darktable's kernels, and prints time and code size as ratios."""

from __future__ import annotations

import argparse
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from kernels import TESSEL_LLC, Failure, Kernel, run_script

# Those that llc-22 can lower and select whole on every processor.
KERNELS = ["atrous", "bilateral", "bloom", "demosaic_ppg", "demosaic_rcd", "gaussian", "sharpen"]
PROCESSORS = ["tahiti", "gfx900", "gfx1030", "gfx1100"]
SELECTORS: list[str | Path] = ["llc-22", TESSEL_LLC]


@dataclass
class Totals:
    """One selector's sums over the kernels."""

    selection: float = 0
    process: float = 0
    instructions: int = 0


def time_once(kernel: Kernel, generic: Path, selector: str | Path) -> tuple[float, float]:
    """Seconds in selection by the selector's own timer, and of a whole run without the timer."""
    report = subprocess.run([selector, *kernel.target_flags, "-run-pass=instruction-select",
                             "-time-passes", generic, "-o", kernel.file("timed.mir")],
                            capture_output=True, text=True).stderr
    row = re.search(r"([\d.]+) \( *[\d.]+%\)(?: +\d+)* +InstructionSelect$", report, re.MULTILINE)
    if not row:
        raise Failure(f"{selector} did not select {generic}:\n{report[:1000]}")
    start = time.perf_counter()
    kernel.select(generic, selector)
    return float(row[1]), time.perf_counter() - start


def count_generic(generic: Path) -> int:
    bodies = re.findall(r"^body:.*?^\.\.\.", generic.read_text(), re.MULTILINE | re.DOTALL)
    return len(re.findall(r"^    (?!successors:|liveins:)\S", "".join(bodies), re.MULTILINE))


def measure(cpu: str, names: list[str], runs: int) -> str:
    totals = [Totals() for _ in SELECTORS]
    count = 0
    for name in names:
        kernel = Kernel(name, cpu)
        generic = kernel.lower(kernel.compile())
        count += count_generic(generic)
        # The selectors take turns, so that a change in the machine's load falls on both.
        rounds = [[time_once(kernel, generic, each) for each in SELECTORS] for _ in range(runs)]
        for index, (selector, sums) in enumerate(zip(SELECTORS, totals)):
            sums.selection += min(times[index][0] for times in rounds)
            sums.process += min(times[index][1] for times in rounds)
            assembly = kernel.finish(kernel.select(generic, selector)).read_text()
            sums.instructions += len(re.findall(r"^\t[a-z]", assembly, re.MULTILINE))
    theirs, ours = totals
    return (f"| {cpu} | {count:,} | {theirs.selection / count * 1e9:.0f} "
            f"| {ours.selection / count * 1e9:.0f} | {theirs.selection / ours.selection:.1f}x "
            f"| {theirs.process / ours.process:.1f}x "
            f"| {ours.instructions / theirs.instructions:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/benchmark", description=__doc__)
    parser.add_argument("kernels", nargs="*", default=KERNELS)
    parser.add_argument("--cpu", action="append", help="default: " + ", ".join(PROCESSORS))
    parser.add_argument("--runs", type=int, choices=range(1, 21), default=3, metavar="1..20")
    options = parser.parse_args()
    print("| Processor | Instructions | llc, ns each | Tessel, ns each | Selection | Process "
          "| Size |\n|---|--:|--:|--:|--:|--:|--:|")
    for cpu in options.cpu or PROCESSORS:
        print(measure(cpu, options.kernels, options.runs), flush=True)


if __name__ == "__main__":
    run_script(main)
