"""Times selection inside llc-22 on real code: the plugin's pass beside LLVM's own."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
from pathlib import Path

from benchmark import PROCESSORS, list_files
from kernels import PLUGIN, Failure, Kernel, run_script


def time_pass(kernel: Kernel, module: Path, with_plugin: bool) -> float:
    """Wall seconds by llc's own timer. The passes ahead run too, as in any compilation."""
    command = ["llc-22", *kernel.target_flags, "-global-isel", "-global-isel-abort=1",
               "-stop-after=instruction-select", "-time-passes", str(module), "-o", os.devnull]
    done = subprocess.run(command + [f"-load-pass-plugin={PLUGIN}"] * with_plugin,
                          env={**os.environ, "TESSEL_STRICT": "1"}, capture_output=True, text=True)
    name = "Tessel InstructionSelect" if with_plugin else "InstructionSelect"
    row = re.search(rf"([\d.]+) \( *[\d.]+%\)(?: +\d+)* +{name}$", done.stderr, re.MULTILINE)
    if done.returncode != 0 or not row:
        raise Failure(f"llc-22 did not select {module}:\n{done.stderr[:1000]}")
    return float(row[1])


def measure(kernel: Kernel, runs: int) -> tuple[float, float]:
    """The best times of LLVM and of the plugin, which take turns."""
    module = kernel.compile()
    rounds = [(time_pass(kernel, module, False), time_pass(kernel, module, True))
              for _ in range(runs)]
    return min(each[0] for each in rounds), min(each[1] for each in rounds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/benchmark-plugin", description=__doc__)
    parser.add_argument("--cpu", action="append", choices=PROCESSORS, help="default: all")
    parser.add_argument("--runs", type=int, choices=range(1, 21), default=5, metavar="1..20")
    options = parser.parse_args()
    print("| Processor | LLVM, ms | Plugin, ms | Ratio | Ratio by file |\n|---|--:|--:|--:|--:|")
    for cpu in options.cpu or PROCESSORS:
        times = [measure(kernel, options.runs) for kernel in list_files(cpu)]
        theirs, ours = (sum(column) for column in zip(*times))
        ratios = [plugin / llvm for llvm, plugin in times]
        print(f"| {cpu} | {theirs * 1e3:.1f} | {ours * 1e3:.1f} | {ours / theirs:.2f} "
              f"| {min(ratios):.2f} to {max(ratios):.2f} |", flush=True)


if __name__ == "__main__":
    run_script(main)
