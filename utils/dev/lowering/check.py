"""Runs random programs under QEMU, built once by the plugin and once by SelectionDAG.

  utils/lowering-check ir 1 2000           LLVM IR with odd widths, vectors and floats
  utils/lowering-check csmith 1 2000       Csmith's C programs
  utils/lowering-check signatures 1 300    calls between the two builds, in both directions
  utils/lowering-check --target aarch64 ir 1 2000

A seed decides the program and how it is compiled. It exits with 1 if an output differs, if Tessel
fails or refuses where LLVM does not, or if nothing could be compared.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import random_ir
import random_signatures
from variants import ARCHITECTURES, Variant

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
# Csmith's minimal runtime needs no C library, but Debian leaves out two of its headers.
MISSING_HEADERS = {"custom_stdint_x86.h": "#include <stdint.h>\n",
                   "custom_limits.h": "#include <float.h>\n#include <limits.h>\n"}
SAME, DIFFERENT, TESSEL_FAILS, LLVM_FAILS = "same", "different", "Tessel fails", "LLVM fails"


class Failure(Exception):
    """A command failed; the text says how."""


def run(folder: Path, *command: object, seconds: float = 300) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace",
                              timeout=seconds, check=False)
    except (subprocess.TimeoutExpired, OSError) as error:
        raise Failure(f"{words[0]}: {type(error).__name__}") from error
    if done.returncode != 0:
        telling = re.search(r".*(error|Bad machine code).*", done.stderr, re.IGNORECASE)
        raise Failure(f"{words[0]}: {telling[0][:240] if telling else f'status {done.returncode}'}")
    return done.stdout


@dataclass
class Checker:
    target: str
    kind: str
    plugin: Path
    work: Path
    kept: Path
    lock = threading.Lock()

    def support(self, variant: Variant, source: Path) -> Path:
        """Compiled once for each ABI."""
        flags = variant.support_flags()
        made = self.work / f"{source.stem}{''.join(flags)}.o"
        with self.lock:
            if not made.exists():
                run(self.work, "clang-22", *flags, "-w", "-ffreestanding", "-nostdlibinc", "-O2",
                    "-c", source, "-o", made)
        return made

    def compile(self, folder: Path, variant: Variant, name: str, way: str) -> str:
        flags = ([f"-load-pass-plugin={self.plugin}", "-verify-machineinstrs"] if way == "tessel"
                 else ["-global-isel=0"])
        run(folder, "env", "TESSEL_STRICT=1", "llc-22", *variant.llc_flags(), *flags,
            "-filetype=obj",
            f"{name}.ll", "-o", f"{name}.{way}.o")
        return f"{name}.{way}.o"

    def execute(self, folder: Path, variant: Variant, objects: list[str], seconds: float) -> str:
        link, support = variant.link(self.kind == "ir")
        support += [HERE / "rounds.c"] * (self.kind == "ir")
        run(folder, *link, *objects, *(self.support(variant, each) for each in support), "-o",
            "run")
        return run(folder, *variant.emulator(), "run", seconds=seconds)

    def generate(self, folder: Path, seed: int, variant: Variant) -> list[str]:
        """The names of the IR files that make the program."""
        to_ir = [*variant.clang(), f"-O{variant.level}", "-g" if variant.debug else "-g0", "-S",
                 "-emit-llvm"]
        if self.kind == "csmith":
            run(folder, "csmith", "--seed", seed, "--max-funcs", 5, "-o", "program.c")
            run(folder, *to_ir, "-DCSMITH_MINIMAL", "-DNO_PRINTF", "-I/usr/include/csmith",
                f"-I{self.work}", "-Wno-implicit-function-declaration", "program.c")
            return ["program"]
        if self.kind == "ir":
            floats = ["half", "float", "double"] + ["fp128"] * variant.is_hosted
            (folder / "program.ll").write_text(random_ir.generate(
                seed, variant.bits, floats, variant.is_hosted, variant.has_vectors,
                "optsize" * (variant.level == "s")))
            if seed % 3 == 0:
                run(folder, "opt-22", *variant.llc_target(),
                    "-passes=instcombine<no-verify-fixpoint>,simplifycfg",
                    "-S", "program.ll", "-o", "program.ll")
            return ["program"]
        for name, text in zip(("callees", "callers"),
                              random_signatures.generate(seed, variant.bits, variant.has_vectors)):
            (folder / f"{name}.c").write_text(text)
            ir = run(folder, *to_ir, "-std=c23", f"{name}.c", "-o", "-")
            if seed % 4 == 0 and variant.bits == 64:
                ir = re.sub(r"\b(define|declare|call)((?: !dbg !\d+)?(?: dso_local)?)"
                            r"(?= [^@\n]*@fixed)", r"\1\2 fastcc", ir)
            (folder / f"{name}.ll").write_text(ir)
        return ["callees", "callers"]

    def run_on_host(self, folder: Path) -> str | None:
        """A second opinion, since SelectionDAG gets some odd vectors wrong."""
        text = (folder / "program.ll").read_text()
        text = re.sub(r"(?m)^target .*", "", text).replace('"target-', '"')
        (folder / "host.ll").write_text(text)
        try:
            run(folder, "clang-22", "-w", "host.ll", HERE / "rounds.c", "-lm", "-o", "host")
            return run(folder, "./host")
        except Failure:
            return None

    def judge(self, folder: Path, seed: int, variant: Variant) -> tuple[str, str]:
        try:
            names = self.generate(folder, seed, variant)
            theirs = [self.compile(folder, variant, name, "llvm") for name in names]
            expected = self.execute(folder, variant, theirs, 0.5 if self.kind == "csmith" else 60)
        except Failure as failure:
            return LLVM_FAILS, str(failure)
        for index, name in enumerate(names):
            try:
                ours = self.compile(folder, variant, name, "tessel")
            except Failure as failure:
                return TESSEL_FAILS, str(failure)
            try:
                found = self.execute(folder, variant, [*theirs[:index], ours, *theirs[index + 1:]],
                                     60)
            except Failure as failure:
                return DIFFERENT, str(failure)
            if found != expected and self.kind == "ir" and found == self.run_on_host(folder):
                return LLVM_FAILS, "its result is not the host's, and Tessel's is"
            if found != expected:
                return DIFFERENT, f"with Tessel's {name}"
        return SAME, ""

    def check(self, seed: int) -> str:
        folder = self.kept / f"{self.kind}{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        variant = ARCHITECTURES[self.target](seed, self.kind)
        verdict, detail = self.judge(folder, seed, variant)
        if verdict == SAME:
            shutil.rmtree(folder)
        else:
            print(f"seed {seed} ({variant}): {verdict}: {detail}", flush=True)
        return verdict


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/lowering-check", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["ir", "csmith", "signatures"])
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, nargs="?", help="the last seed (default: the first)")
    parser.add_argument("--target", choices=ARCHITECTURES, default="riscv")
    parser.add_argument("--plugin", type=Path, default=ROOT / "build/lib/TesselPlugin.so")
    parser.add_argument("--keep", type=Path, help="a folder for the files of seeds that fail")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    seeds = range(options.first, (options.first if options.last is None else options.last) + 1)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        work = Path(scratch)
        for name, text in MISSING_HEADERS.items():
            (work / name).write_text(text)
        checker = Checker(options.target, options.kind, options.plugin.resolve(), work,
                          (options.keep or work).resolve())
        counts = Counter(pool.map(checker.check, seeds))
    print(", ".join(f"{each}: {counts[each]}"
                    for each in (SAME, DIFFERENT, TESSEL_FAILS, LLVM_FAILS)))
    return 1 if counts[DIFFERENT] or counts[TESSEL_FAILS] or not counts[SAME] else 0


if __name__ == "__main__":
    sys.exit(main())
