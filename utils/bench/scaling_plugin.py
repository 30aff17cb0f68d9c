"""Measures how the time of the plugin's lowering grows when one function grows tenfold.

Time is that of Tessel's row in llc's -time-passes, the least of several runs. It exits with 1 if
that grows more than 13 times.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from kernels import PLUGIN
from large_ir import SHAPES
from scaling import MAX_GROWTH


def time_lowering(path: Path, level: str) -> float:
    # Some of LLVM's passes ahead of this point take quadratic time on these shapes.
    skipped = ["-start-after=codegenprepare"] * (level != "O0")
    done = subprocess.run(
        ["llc-22", f"-{level}", "-mtriple=riscv64", "-mattr=+m,+d", f"-load-pass-plugin={PLUGIN}",
         *skipped, "-stop-after=instruction-select", "-time-passes", path, "-o", os.devnull],
        env={**os.environ, "TESSEL_STRICT": "1"}, capture_output=True, text=True, check=False)
    row = re.search(r"([\d.]+) \( *[\d.]+%\) +Tessel lowering", done.stderr)
    if done.returncode != 0 or not row:
        sys.exit(f"error: llc-22 did not lower {path.name}:\n{done.stderr[:1000]}")
    return float(row[1])


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/scaling-plugin", description=__doc__)
    parser.add_argument("--shape", action="append", choices=SHAPES, help="may be repeated")
    parser.add_argument("--size", type=int, default=100_000, help="of the larger input")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if options.size < 10_000 or options.runs < 1:
        parser.error("--size must be at least 10,000, and --runs at least 1")
    is_linear = True
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "small.ll"), Path(folder, "large.ll")]
        for shape in options.shape or SHAPES:
            for path, size in zip(paths, (options.size // 10, options.size)):
                path.write_text("\n".join(SHAPES[shape](size)))
            for level in ("O0", "O2"):
                rounds = [[time_lowering(path, level) for path in paths]
                          for _ in range(options.runs)]
                small, large = (min(each[index] for each in rounds) for index in (0, 1))
                passes = large <= MAX_GROWTH * small
                is_linear &= passes
                print(f"{shape:14}-{level}{small:8.3f} s to{large:7.3f} s {large / small:5.1f}x"
                      f"{'' if passes else '  too steep'}", flush=True)
    return 0 if is_linear else 1


if __name__ == "__main__":
    sys.exit(main())
