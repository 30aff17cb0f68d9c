"""Builds real C and C++ for AArch64 with the rules of LLVM 19's own description, and runs it.

LLVM's selector takes the instructions that have no rule. Each program must print what Clang's own
build prints, and the rules must select 60% of the instructions.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from kernels import PLUGIN, ROOT, Failure, fetch_llvm_tree, run, run_script
from programs import list_programs

TABLE = ROOT / "build/AArch64.tsl"
TARGET = ["--target=aarch64-linux-gnu", "-static", "-fuse-ld=lld", "-w"]
LEAST_SHARE = 0.6


def build_and_run(command: list[str | Path]) -> tuple[str, str]:
    """What the program prints, and what the compiler said."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "program"
        variables = [f"TESSEL_TABLE={TABLE}", "TESSEL_PARTIAL=1", "TESSEL_STATS=1"]
        built = subprocess.run(["env", *variables, *command, *TARGET, "-o", program],
                               capture_output=True, text=True)
        if built.returncode != 0:
            raise Failure(f"{command[0]} failed:\n{built.stderr[:2000]}")
        return run("env", "GTEST_PRINT_TIME=0", "qemu-aarch64", program), built.stderr


def main() -> None:
    argparse.ArgumentParser(prog="utils/check-import", description=__doc__).parse_args()
    tree = fetch_llvm_tree()
    run(ROOT / "build/bin/tessel-tblgen", "-I", tree / "include", "-I", tree / "lib/Target/AArch64",
        ROOT / "examples/llvm-back-end/AArch64ForTessel.td", "-o", TABLE)
    for name, command in list_programs().items():
        for level in ("-O0", "-O2"):
            expected, _ = build_and_run([*command, level])
            printed, said = build_and_run([*command, level, f"-fpass-plugin={PLUGIN}"])
            if printed != expected:
                raise Failure(f"{name}, {level}, prints\n{printed}instead of\n{expected}")
            ours, theirs = (sum(map(int, re.findall(rf"(\d+) by {who}", said)))
                            for who in ("rules", "LLVM"))
            share = ours / max(ours + theirs, 1)
            print(f"{name}, {level}: right; {share:.0%} of {ours + theirs:,} instructions by rules",
                  flush=True)
            if share < LEAST_SHARE:
                raise Failure(f"that is less than {LEAST_SHARE:.0%}")


if __name__ == "__main__":
    run_script(main)
