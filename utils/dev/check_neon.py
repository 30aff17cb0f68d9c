"""Builds a call of each intrinsic of arm_neon.h with the plugin and with SelectionDAG.

Both builds run under QEMU on the same seeded inputs, and must give the same. The seed also picks
each immediate. An intrinsic that Tessel refuses is counted, and --list names it.
"""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kernels import PLUGIN, QEMU_AARCH64, Failure, run, run_script

CLANG = ["clang-22", "--target=aarch64-linux-gnu", "-w",
         "-march=armv8.6-a+fp16+fp16fml+crypto+sha3+sm4"]
HEADERS = "#include <arm_fp16.h>\n#include <arm_neon.h>\n"
DRIVER = Path(__file__).with_name("neon.c")
FUNCTION = re.compile(r"^static __inline__ .* (\w+) (v\w+)\((.*)\) \{$", re.MULTILINE)
MACRO = re.compile(r"^#define (v\w+)\(([\w,]*)\) (.*)$", re.MULTILINE)
IMMEDIATE, POINTER = "immediate", "pointer"
TOO_LARGE = 99


@dataclass
class Intrinsic:
    name: str
    result: str
    parameters: list[str]
    immediate: int = TOO_LARGE

    def write_call(self) -> str:
        """One line. The driver has two sets of inputs, and that for floats has no NaN."""
        arguments = [str(self.immediate) if kind == IMMEDIATE else "(void *)out" if kind == POINTER
                     else f"*({kind} *)(in + {512 * ('float' in kind) + 64 * index})"
                     for index, kind in enumerate(self.parameters)]
        kept = "" if self.result == "void" else f"*({self.result} *)(out + 64) = "
        return (f"void try_{self.name}(char *in, char *out) "
                f"{{ {kept}{self.name}({', '.join(arguments)}); }}\n")


def read_intrinsics(header: str) -> Iterator[Intrinsic]:
    for result, name, parameters in FUNCTION.findall(header):
        yield Intrinsic(name, result, [each.split()[0] for each in parameters.split(",")])
    for name, parameters, body in MACRO.findall(header):
        types = {parameter: kind for kind, parameter in re.findall(r"(\w+) __s\w+ = (\w+);", body)}
        if name.startswith(("vld", "vst")):
            types[parameters.split(",")[0]] = POINTER
        declared = re.search(r"(\w+) __ret\w*;", body)
        yield Intrinsic(name, declared[1] if declared else "void",
                        [types.get(each, IMMEDIATE) for each in parameters.split(",")])


def find_errors(source: Path, intrinsics: list[Intrinsic], *flags: str) -> dict[int, list[str]]:
    """Writes the calls, and gives Clang's errors by the intrinsic's place in the list."""
    source.write_text(HEADERS + "".join(each.write_call() for each in intrinsics))
    said = subprocess.run([*CLANG, "-ferror-limit=0", *flags, source], capture_output=True,
                          text=True, check=False).stderr
    errors: dict[int, list[str]] = {}
    for line, text in re.findall(rf"^{re.escape(str(source))}:(\d+):\d+: error: (.*)", said,
                                 re.MULTILINE):
        errors.setdefault(int(line) - 1 - HEADERS.count("\n"), []).append(text)
    return errors


def list_calls(folder: Path, only: str, seed: int) -> list[Intrinsic]:
    """Those that the processor has. Clang's errors say what an immediate may be."""
    source, choose = folder / "calls.c", random.Random(seed)
    source.write_text(HEADERS)
    found = [each for each in read_intrinsics(run(*CLANG, "-E", "-dD", "-P", source))
             if re.search(only, each.name) and "mfloat" not in str(each)]
    for index, errors in find_errors(source, found, "-fsyntax-only").items():
        if ranges := re.findall(r"valid range \[(\d+), (\d+)\]", " ".join(errors)):
            found[index].immediate = choose.randint(max(int(low) for low, _ in ranges),
                                                    min(int(high) for _, high in ranges))
    for flags in (["-fsyntax-only"], ["-S", "-emit-llvm", "-o", str(folder / "calls.ll")]):
        while lacking := find_errors(source, found, *flags):
            found = [each for index, each in enumerate(found) if index not in lacking]
    return found


def build_and_run(folder: Path, name: str, flags: list[str], seed: int) -> tuple[str, list[str]]:
    """The remarks of the build, and a line of output for each intrinsic."""
    built = subprocess.run([*CLANG, *flags, "-c", folder / "calls.c", "-o", folder / f"{name}.o"],
                           capture_output=True, text=True, check=False)
    if built.returncode != 0:
        raise Failure(f"the build with {name} failed:\n{built.stderr[-2000:]}")
    run(*CLANG, "-fuse-ld=lld", f"-I{folder}", DRIVER, folder / f"{name}.o", "-o", folder / name)
    return built.stderr, run(*QEMU_AARCH64, folder / name, str(seed)).splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/check-neon", description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression over the names")
    parser.add_argument("--level", choices=["O0", "O2"], default="O2")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plugin", type=Path, default=PLUGIN)
    parser.add_argument("--list", action="store_true", help="name those that are refused")
    options = parser.parse_args()
    ways = {"Tessel": [f"-fpass-plugin={options.plugin}", "-Rpass-missed=tessel", "-mllvm",
                       "-verify-machineinstrs"], "SelectionDAG": ["-fno-global-isel"]}
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        calls = list_calls(folder, options.only, options.seed)
        if not calls:
            raise Failure("no intrinsic matches")
        (folder / "intrinsics.def").write_text("".join(f"TRY({each.name})\n" for each in calls))
        (remarks, ours), (_, theirs) = pool.map(
            lambda way: build_and_run(folder, way, [f"-{options.level}", *ways[way]], options.seed),
            ways)
    refused = re.findall(r"remark: .*?try_(\w+)(.*)", remarks)
    for intrinsic, reason in refused if options.list else []:
        print(f"{intrinsic}{reason}")
    wrong = [each.name for each, one, other in zip(calls, ours, theirs, strict=True)
             if one != other]
    print(f"{len(calls) - len(refused)} selected, {len(refused)} left to LLVM, {len(wrong)} differ")
    if wrong:
        raise Failure("these differ: " + " ".join(wrong))


if __name__ == "__main__":
    run_script(main)
