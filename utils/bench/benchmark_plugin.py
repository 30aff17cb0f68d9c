"""Compiles real code with llc-22 in three ways: by SelectionDAG, by GlobalISel and by the plugin.

Each figure is a sum over the files, of the least CPU time of several runs. `Whole` is the process,
from bitcode to an object file. `Lowering` is the passes from LLVM IR to selected instructions.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from benchmark import PROCESSORS, list_files
from kernels import CPUS, PLUGIN, Failure, Kernel, run, run_script

WAYS = {"SelectionDAG": ["-global-isel=0"], "GlobalISel": ["-global-isel", "-global-isel-abort=2"],
        "Tessel": [f"-load-pass-plugin={PLUGIN}"]}
LOWERING = re.compile("IRTranslator|(?<!Inst)Combiner|(?<!Memory )Legaliz|Reg(ister )?Bank|"
                      "Localizer|LoadStoreOpt|Instruction ?Select|CSE Info|KnownBits|"
                      "ResetMachineFunction|Tessel")


def compile_once(kernel: Kernel, module: Path, flags: list[str]) -> dict[str, float]:
    made = kernel.file("o")
    command = ["llc-22", *kernel.target_flags, *flags, "-filetype=obj", str(module), "-o",
               str(made)]
    # The timers themselves take time, so they get a run of their own.
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    timed = subprocess.run([*command, "-time-passes"], capture_output=True, text=True, check=False,
                           env={**os.environ, "TESSEL_STRICT": "1"})
    if status != 0 or timed.returncode != 0:
        raise Failure(f"llc-22 did not compile {module}:\n{timed.stderr[:1000]}")
    report = timed.stderr.partition("Pass execution timing")[2].partition(" Total\n")[0]
    rows = re.findall(r"([\d.]+) \( *[\d.]+%\) +[\d.]+ \( *[\d.]+%\)(?: +\d+)* +([A-Za-z].*)",
                      report)
    sizes = re.findall(r"^\.text\S* +(\d+)", run("llvm-size-22", "-A", made), re.MULTILINE)
    return {"whole": usage.ru_utime + usage.ru_stime, "memory": usage.ru_maxrss,
            "lowering": sum(float(time) for time, name in rows if LOWERING.search(name)),
            "bytes": sum(map(int, sizes))}


def measure(cpu: str, level: str, runs: int) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = {way: Counter() for way in WAYS}
    for kernel in list_files(cpu):
        module = kernel.file(f"{level}.bc")
        if cpu in CPUS:
            run(*kernel.clang_command(), f"-{level}", "-c", "-emit-llvm", "-o", module)
        else:
            run("llvm-as-22", kernel.compile(), "-o", module)
        # The ways take turns, so that a change in the machine's load falls on all.
        rounds = [{way: compile_once(kernel, module, [f"-{level}", *flags])
                   for way, flags in WAYS.items()} for _ in range(runs)]
        for way, total in totals.items():
            total.update({name: min(each[way][name] for each in rounds) for name in rounds[0][way]})
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/benchmark-plugin", description=__doc__)
    known = [*PROCESSORS, "aarch64"]
    parser.add_argument("--cpu", action="append", choices=known, help="default: all")
    parser.add_argument("--runs", type=int, choices=range(1, 21), default=5, metavar="1..20")
    options = parser.parse_args()
    print("Each cell compares Tessel with SelectionDAG / with GlobalISel.\n\n"
          "| | Whole, speed | Lowering, speed | Code bytes | Peak memory |\n|---|--:|--:|--:|--:|")
    for cpu in options.cpu or known:
        for level in ["O0", "O2"] if cpu in CPUS else ["O2"]:
            *theirs, ours = measure(cpu, level, options.runs).values()
            cells = [" / ".join(f"{each[name] / ours[name]:.2f}x" for each in theirs)
                     for name in ("whole", "lowering")]
            cells += [" / ".join(f"{ours[name] / each[name]:.2f}" for each in theirs)
                      for name in ("bytes", "memory")]
            print(f"| {cpu} -{level} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    run_script(main)
