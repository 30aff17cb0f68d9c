"""Compiles OpenCL kernels with the plugin, runs them with tessel-run, and compares with the host.

Integers must be equal. Floats may differ by 2^-13 of the larger of 1 and the host's result, which
is what OpenCL allows its least exact functions.
"""

from __future__ import annotations

import argparse
import math
import re
import struct
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gpu import random_kernels, real_kernels
from gpu.oclgrind import Argument, Launch, Program
from kernels import BUILTINS, ROOT, TRIPLE, Failure, Kernel, run, run_script

BATCH = 20
FLOAT_BOUND = 2 ** -13


@dataclass(frozen=True)
class Setup:
    build: Path
    cpus: tuple[str, ...]
    kept: Path | None

    def select(self, module: Path, cpu: str, flags: Sequence[str], finishes: bool) -> Path:
        llc: list[str | Path] = ["env", "TESSEL_STRICT=1", "llc-22", f"-mcpu={cpu}", *flags, module,
                                 f"-load-pass-plugin={self.build}/lib/TesselPlugin.so"]
        selected = module.with_suffix(f".{cpu}.mir")
        run(*llc, "-stop-after=instruction-select", "-o", selected)
        if finishes:
            run(*llc, "-verify-machineinstrs", "-filetype=null")
        return selected

    def launch(self, code: Path, launch: Launch) -> list[bytes]:
        written = []
        for index, each in enumerate(launch.arguments):
            path = code.with_name(f"in{index}.bin")
            path.write_bytes(each.data)
            written.append(f"u8{'' if each.kind == 'value' else '[]'}=@{path}")
        run(self.build / "bin/tessel-run", code, *written, "-o", code.with_name("out"),
            *(f"-{flag}={','.join(map(str, values))}" for flag, values in (
                ("kernel", launch.kernels), ("global", launch.items), ("local", launch.group))))
        return [code.with_name(f"out{index}.bin").read_bytes() if each.kind == "buffer"
                else each.data
                for index, each in enumerate(launch.arguments)]

    def folder(self, scratch: str, name: str) -> Path:
        own = (self.kept or Path(scratch)) / name
        own.mkdir(parents=True, exist_ok=True)
        return own


def compile_source(path: Path, text: str, *flags: str | Path) -> Path:
    path.write_text(text)
    run("clang-22", "-x", "cl", "-cl-std=CL1.2", "-w", "-nogpulib", f"--target={TRIPLE}", *flags,
        "-S", "-emit-llvm", path, "-o", path.with_suffix(".ll"))
    return path.with_suffix(".ll")


def split(data: bytes, count: int) -> list[bytes]:
    size = len(data) // count
    return [data[start:start + size] for start in range(0, len(data), size)]


def check_generated(setup: Setup, seeds: range) -> tuple[int, list[str]]:
    """How many kernels there are, and what is wrong. The batch picks the level and the waves."""
    text, launch = random_kernels.write_kernels(seeds), random_kernels.make_launch(seeds)
    expected = Program(text).run(launch)
    number = seeds[0] // BATCH
    level = ["-O2", "-O2", "-O1", "-O2", "-O0"][number % 5]
    flags = [level, *(["-mattr=+wavefrontsize64"] if number % 4 == 3 else [])]
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        module = compile_source(setup.folder(scratch, str(seeds[0])) / "kernels.cl", text,
                                "-O1" if level == "-O0" else level)
        for place, cpu in enumerate(setup.cpus):
            try:
                results = setup.launch(
                    setup.select(module, cpu, flags, number % len(setup.cpus) == place), launch)
            except Failure as failure:
                faults.append(f"seeds {seeds[0]} to {seeds[-1]}, {cpu}: {failure}")
                continue
            parts = [split(each, len(seeds)) for index in (0, 3)
                     for each in (results[index], expected[index].data)]
            faults += [f"seed {seed}, {cpu} {' '.join(flags)}: its results are wrong"
                       for seed, out, right, count, total in zip(seeds, *parts)
                       if (out, count) != (right, total)]
    return len(seeds), faults


def find_difference(results: list[bytes], expected: list[Argument], codes: str) -> str | None:
    for index, (data, right, code) in enumerate(zip(results, expected, codes)):
        for place, ((own,), (host,)) in enumerate(zip(struct.iter_unpack(code, data),
                                                      struct.iter_unpack(code, right.data))):
            if own != host and not (code == "f" and (
                    math.isnan(own) and math.isnan(host)
                    or math.isclose(own, host, rel_tol=FLOAT_BOUND, abs_tol=FLOAT_BOUND))):
                return f"element {place} of argument {index} is {own}, but the host has {host}"
    return None


def compile_real(source: real_kernels.Source, path: Path, kernels: Iterable[str]) -> Path:
    """LLVM IR with only these kernels, and with the processor left for llc to choose."""
    module = compile_source(path, source.text, "-O2", *source.flags, "-Xclang",
                            "-mlink-builtin-bitcode", "-Xclang",
                            Kernel(path.stem).packages() / BUILTINS)
    module.write_text(re.sub(r' "target-(cpu|features)"="[^"]*"', "", module.read_text()))
    module.write_text(run("opt-22", "-S", "-passes=always-inline,internalize,globaldce", module,
                          "-internalize-public-api-list=" + ",".join(kernels)))
    return module


def check_real(setup: Setup, name: str) -> tuple[int, list[str]]:
    source = real_kernels.read_source(name)
    launches = list(real_kernels.find_launches(source, name))
    if not launches:
        return 0, [f"{name}: the host can run none of its kernels"]
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        module = compile_real(source, setup.folder(scratch, name) / f"{name}.cl",
                              (each[0].kernels[0] for each in launches))
        for cpu in setup.cpus:
            selected = setup.select(module, cpu, ["-O2"], finishes=False)
            for launch, expected, codes in launches:
                try:
                    fault = find_difference(setup.launch(selected, launch), expected, codes)
                except Failure as failure:
                    fault = str(failure)
                faults += [f"{launch.kernels[0]} of {name}, {cpu}: {fault}"] if fault else []
    print(f"{name}: {' '.join(each[0].kernels[0] for each in launches)}", flush=True)
    return len(launches), faults


def main() -> None:
    files = [*real_kernels.DARKTABLE, real_kernels.HASHCAT]
    parser = argparse.ArgumentParser(prog="utils/check-kernels", description=__doc__)
    parser.add_argument("--cpu", action="append", help="default: gfx900, gfx1030 and gfx1100")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where Tessel is")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the files there")
    kinds = parser.add_subparsers(dest="kind", required=True)
    generated = kinds.add_parser("generated", help="a kernel for each seed")
    generated.add_argument("first", type=int)
    generated.add_argument("last", type=int)
    kinds.add_parser("real", help="those of darktable and hashcat").add_argument(
        "files", nargs="*", help=f"of {', '.join(files)} (default: all)")
    options = parser.parse_args()
    setup = Setup(options.build, tuple(options.cpu or ["gfx900", "gfx1030", "gfx1100"]),
                  options.keep)
    with ProcessPoolExecutor(2) as pool:
        if options.kind == "real":
            for name in options.files or files:
                real_kernels.read_source(name)  # It fetches them, which only one process may do.
            Kernel(files[0]).packages()
            results = list(pool.map(partial(check_real, setup), options.files or files))
        else:
            results = list(pool.map(partial(check_generated, setup), [
                range(first, min(first + BATCH, options.last + 1))
                for first in range(options.first, options.last + 1, BATCH)]))
    faults = [each for _, found in results for each in found]
    if faults or not results:
        raise Failure("\n".join(faults) or "there is no such kernel")
    print(f"{sum(count for count, _ in results)} kernels give the host's results on "
          + ", ".join(setup.cpus))


if __name__ == "__main__":
    run_script(main)
