"""Counts the functions of ROCm's device libraries and darktable's kernels that Tessel selects.

It fails if Tessel refuses one that reaches it, or if LLVM's verifier does not pass the result.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernels import PLUGIN, SOURCES, TRIPLE, WORK, Failure, Kernel, fetch, run, run_script

LIBRARIES = ["ocml", "ockl", "opencl"]
BITCODE = Path("usr/lib/x86_64-linux-gnu/amdgcn/bitcode")
# The libraries are older than some processors, and then take them for the latest that they know.
KNOWN_VERSIONS = {"gfx900": "900", "gfx942": "90a", "gfx1100": "1030", "gfx1201": "1030"}
SELECTED, REFUSED = "selected", "refused"
LOST, BROKEN = "lost before selection", "fail in llc-22 too"


def link(cpu: str, module: Path, output: Path) -> Path:
    """The module whole, with what it needs of the libraries and of their settings."""
    folder = fetch(WORK / "rocm", {"rocm-device-libs": BITCODE}) / BITCODE
    settings = ["finite_only_off", "daz_opt_off", "unsafe_math_off", "correctly_rounded_sqrt_on",
                "abi_version_500", f"isa_version_{KNOWN_VERSIONS[cpu]}",
                f"wavefrontsize64_{'on' if len(cpu) == 6 else 'off'}"]
    others = [folder / f"{name}.bc" for name in ["opencl", "ocml", "ockl",
                                                 *(f"oclc_{each}" for each in settings)]]
    # Nothing calls a library's own functions, and they would be dropped.
    output.write_text(re.sub(r"^define linkonce_odr", "define",
                             run("llvm-dis-22", folder / module, "-o", "-"), flags=re.M))
    text = run("llvm-link-22", "-S", "--only-needed", output, *others)
    output.write_text(re.sub(r' "target-(cpu|features)"="[^"]*"', "", text))
    run("opt-22", "-O2", f"-mcpu={cpu}", output, "-o", output.with_suffix(".bc"))
    return output.with_suffix(".bc")


def extract(cpu: str, module: Path, names: list[str]) -> list[str]:
    """The command that compiles only these functions."""
    part = module.with_suffix(".part.bc")
    run("llvm-extract-22", *(f"-func={each}" for each in names), module, "-o", part)
    return ["llc-22", f"-mcpu={cpu}", "-filetype=null", str(part)]


def fails_in_llc(cpu: str, module: Path, name: str) -> bool:
    return subprocess.run(extract(cpu, module, [name]), capture_output=True).returncode != 0


def select(cpu: str, module: Path, names: list[str]) -> tuple[Counter[str], list[str]]:
    """A function that the processor cannot have stops llc, so the rest are tried without it."""
    done = subprocess.run(["env", "TESSEL_STATS=1", *extract(cpu, module, names),
                           f"-load-pass-plugin={PLUGIN}", "-pass-remarks-missed=tessel",
                           "-verify-machineinstrs", "-stop-after=finalize-isel"],
                          capture_output=True, text=True, errors="replace")
    selected = re.search(r"tessel: (\d+) selected", done.stderr)
    if not selected or "Bad machine code" in done.stderr:
        if len(names) > 1:
            first, second = (select(cpu, module, half)
                             for half in (names[:len(names) // 2], names[len(names) // 2:]))
            return first[0] + second[0], first[1] + second[1]
        if fails_in_llc(cpu, module, names[0]):
            return Counter({BROKEN: 1}), []
        return Counter(), [done.stderr[-2000:]]
    left = re.findall(r"'([^']*)' is left to LLVM: (.*)", done.stderr)
    reached = [(name, why) for name, why in left if "ahead of selection" not in why]
    refused = [why for name, why in reached if not fails_in_llc(cpu, module, name)]
    return Counter({SELECTED: int(selected[1]), REFUSED: len(refused),
                    LOST: len(left) - len(reached), BROKEN: len(reached) - len(refused)}), refused


def check(cpu: str, source: Path) -> tuple[Counter[str], list[str]]:
    with tempfile.TemporaryDirectory() as name:
        module = source
        if source.suffix == ".cl":
            module = Path(name, "kernels.bc")
            run("clang-22", "-cl-std=CL1.2", "-O2", "-w", "-nogpulib", f"--target={TRIPLE}",
                f"-mcpu={cpu}", "-Xclang", "-fdeclare-opencl-builtins", "-c", "-emit-llvm", source,
                "-o", module)
        linked = link(cpu, module, Path(name, "linked.ll"))
        counts, faults = select(cpu, linked, re.findall(
            r"^define [^@]*@([A-Za-z_][\w.]*)\(", run("llvm-dis-22", linked, "-o", "-"), re.M))
    return counts, [f"{source.name}, {cpu}: {each}" for each in faults]


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/check-breadth", description=__doc__)
    parser.add_argument("--cpu", action="append", choices=KNOWN_VERSIONS, help="default: all")
    parser.add_argument("files", nargs="*", help="libraries, or darktable's files, by name")
    options = parser.parse_args()
    fetch(WORK / "rocm", {"rocm-device-libs": BITCODE})
    kernels = [each for each in sorted((Kernel("").packages() / SOURCES).glob("*.cl"))
               if re.search(r"^\s*(__)?kernel\b", each.read_text(errors="replace"), re.M)]
    sources = [each for each in [*(Path(f"{name}.bc") for name in LIBRARIES), *kernels]
               if not options.files or each.stem in options.files]
    faults = []
    with ThreadPoolExecutor(2) as pool:
        for cpu in options.cpu or KNOWN_VERSIONS:
            results = list(pool.map(check, [cpu] * len(sources), sources))
            total = sum((counts for counts, _ in results), Counter[str]())
            print(f"{cpu}: " + ", ".join(f"{total[each]} {each}"
                                         for each in (SELECTED, REFUSED, LOST, BROKEN)), flush=True)
            faults += [each for _, found in results for each in found]
    if faults or not sources:
        raise Failure("\n".join(faults) or "there is no such file")


if __name__ == "__main__":
    run_script(main)
