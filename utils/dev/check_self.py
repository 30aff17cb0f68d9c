"""Compiles tessel-llc for AArch64 through the plugin, and runs it under QEMU.

It must select each MIR file exactly as the native tessel-llc does. The default files are made from
real code for AMDGPU and RISC-V.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernels import (LIBRARIES, PLUGIN, QEMU_AARCH64, ROOT, TESSEL_LLC, WORK, Failure, Kernel,
                     Library, fetch, run, run_script)

BUILD = ROOT / "build"
FOLDER = WORK / "self"
CLANG = ["clang++-22", "--target=aarch64-linux-gnu"]
LLVM_LIBRARIES = Path("usr/lib/llvm-22/lib")


def compile_unit(command: list[str]) -> tuple[Path, int, int]:
    """The object, and how many functions Tessel selected and left."""
    made = FOLDER / command[command.index("-o") + 1].replace("/", "-")
    # The precompiled header is the host's.
    flags = re.sub(r"-Xclang -include-pch -Xclang \S+| -(o|MF|MT) \S+| -MD", "",
                   shlex.join(command[1:]))
    built = subprocess.run([*CLANG, *shlex.split(flags), "-w", f"-fpass-plugin={PLUGIN}", "-o",
                            made], capture_output=True, text=True, check=False,
                           env={**os.environ, "TESSEL_STATS": "1"})
    counts = re.search(r"tessel: (\d+) selected, (\d+) left", built.stderr)
    if built.returncode != 0 or not counts:
        raise Failure(f"{command[-1]} did not compile through the plugin:\n{built.stderr[:2000]}")
    return made, int(counts[1]), int(counts[2])


def cross_compile(pool: ThreadPoolExecutor) -> Path:
    """With the units and the flags of the native build."""
    llvm = fetch(WORK / "arm64", {"llvm-22-dev": LLVM_LIBRARIES}, "arm64") / LLVM_LIBRARIES
    *commands, link = run("ninja", "-C", BUILD, "-t", "commands", "bin/tessel-llc").splitlines()
    parts = "|".join(["tessel-llc", *re.findall(r"lib/lib(Tessel\w+)\.a", link)])
    FOLDER.mkdir(parents=True, exist_ok=True)
    objects, selected, left = zip(*pool.map(compile_unit, [
        shlex.split(each) for each in commands
        if re.search(rf" -o \S*/({parts})\.dir/\S+\.o ", each)]))
    print(f"{sum(selected)} functions selected, {sum(left)} left to LLVM", flush=True)
    program = FOLDER / "tessel-llc"
    run(*CLANG, "-fuse-ld=lld", "-Wl,--gc-sections", *objects, f"-L{llvm}",
        "-lLLVMSupport", "-lLLVMDemangle", "-o", program)
    return program


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/check-self", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="MIR that is ready for selection")
    parser.add_argument("--keep-program", action="store_true", help="do not compile it again")
    options = parser.parse_args()
    cases: list[list[str | Path]] = [["-relocation-model=pic", each] for each in options.files]
    for each in [] if cases else [Kernel("bilateral"), Kernel("demosaic_ppg", "gfx1100"),
                                  *(Library(name, "rv64gc") for name in LIBRARIES)]:
        cases.append([*each.target_flags, each.lower(each.compile())])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        program = FOLDER / "tessel-llc" if options.keep_program else cross_compile(pool)
    for case in cases:
        for combines in ("-combine=false", "-combine"):
            flags = [combines, "-global-isel-abort=0", "-o", "-"]
            if run(*QEMU_AARCH64, program, *case, *flags) != run(TESSEL_LLC, *case, *flags):
                raise Failure(f"the two builds select {case[-1]} differently")
    print(f"{len(cases)} files are selected alike")


if __name__ == "__main__":
    run_script(main)
