"""Measures how the time and memory of tessel-llc grow when its input grows tenfold.

Each run reads, verifies, selects, verifies again and prints, on the default stack. Time is CPU
time, the least of several runs. It exits with 1 if time or memory grows more than 13 times.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from large_functions import DIALECTS, GENERATORS, generate

ROOT = Path(__file__).resolve().parents[2]
MAX_GROWTH = 13


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float


def run_once(command: list[str], path: Path) -> Cost:
    # A child of this process would count this one's memory as its own, so GNU time stands between.
    peak = path.with_suffix(".peak")
    process = subprocess.Popen(["time", "--format=%M", f"--output={peak}", *command, path,
                                "-o", path.with_suffix(".out")])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"error: tessel-llc failed on {path.name}")
    path.with_suffix(".out").unlink()
    return Cost(usage.ru_utime + usage.ru_stime, int(peak.read_text()) / 1024)


def measure(shape: str, target: str, options: argparse.Namespace) -> list[Cost]:
    """At a tenth of the size, and at all of it. The runs alternate, so that both meet one load."""
    command = [options.tessel_llc, *DIALECTS[target].flags, "-verify-machineinstrs"]
    if options.combine or shape == "combines":
        command.append("-combine")
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for size in (options.size // 10, options.size):
            paths.append(Path(folder, f"{shape}.{target}.{size}.mir"))
            paths[-1].write_text(generate(shape, target, size))
        rounds = [[run_once(command, path) for path in paths] for _ in range(options.runs)]
    return [min(each[index] for each in rounds) for index in range(len(paths))]


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/scaling", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shape", action="append", choices=GENERATORS, help="may be repeated")
    parser.add_argument("--target", action="append", choices=DIALECTS, help="may be repeated")
    parser.add_argument("--size", type=int, default=1_000_000,
                        help="instructions in the larger input; 1,000,000 by default")
    parser.add_argument("--combine", action="store_true",
                        help="combine on every shape, not only on `combines`")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--print", action="store_true", help="print the input and run nothing")
    parser.add_argument("--tessel-llc", default=str(ROOT / "build/bin/tessel-llc"))
    options = parser.parse_args()
    if options.size < 10 or options.runs < 1:
        parser.error("--size must be at least 10, and --runs at least 1")
    cases = [(shape, target) for shape in options.shape or GENERATORS
             for target in options.target or DIALECTS]
    if options.print:
        if len(cases) != 1:
            parser.error("--print takes one --shape and one --target")
        sys.stdout.write(generate(*cases[0], options.size))
        return 0

    is_linear = True
    for shape, target in cases:
        small, large = measure(shape, target, options)
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        passes = max(time, memory) <= MAX_GROWTH
        is_linear &= passes
        print(f"{shape:21}{target:7}{small.seconds:7.3f} s to{large.seconds:7.3f} s {time:5.1f}x"
              f"{small.megabytes:6.0f} MB to{large.megabytes:5.0f} MB {memory:5.1f}x"
              f"{'' if passes else '  too steep'}", flush=True)
    return 0 if is_linear else 1


if __name__ == "__main__":
    sys.exit(main())
