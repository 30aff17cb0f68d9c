"""Builds real C and C++ through the plugin, as Debian would, and runs it under QEMU.

Each program must print what Clang's own build prints, and exit with 0.
"""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from kernels import HEADERS, PLUGIN, Failure, Library, run, run_script

GOOGLETEST = Path("/usr/src/googletest/googletest")
# By Debian's name: QEMU's name, and Clang's flags. stb_image takes its NEON code only if asked.
TARGETS = {"riscv64": ("riscv64", ["-march=rv64gc"]),
           "arm64": ("aarch64", ["-mbranch-protection=standard", "-DSTBI_NEON"])}
BUILDS = {"hardened": [f"-fpass-plugin={PLUGIN}"],
          "hardened, -flto": [f"-fpass-plugin={PLUGIN}", "-flto",
                              f"-Wl,--load-pass-plugin={PLUGIN}"]}
ALL_FLAGS: list[list[str]] = [[], *BUILDS.values()]


def list_programs() -> dict[str, list[str | Path]]:
    """The command of each, but for the flags that all share."""
    return {
        "stb and xxHash": ["clang-22", Path(__file__).with_name("images.c"), "-lm",
                           "-idirafter", Library("xxhash").packages() / HEADERS],
        # A test of GoogleTest's own, in which failed assertions throw through the framework.
        "GoogleTest": ["clang++-22", GOOGLETEST / "test/gtest_assert_by_exception_test.cc",
                       GOOGLETEST / "src/gtest-all.cc", "-I", GOOGLETEST,
                       "-I", GOOGLETEST / "include"],
    }


def build_and_run(emulator: str, command: list[str | Path]) -> tuple[str, int, int]:
    """What the program prints, and how many functions Tessel selected and left."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "program"
        built = subprocess.run(["env", "TESSEL_STATS=1", *command, "-o", program],
                               capture_output=True, text=True, errors="replace")
        if built.returncode != 0:
            raise Failure(f"{command[0]} failed:\n{built.stderr[:2000]}")
        printed = run("env", "GTEST_PRINT_TIME=0", emulator, program)
    counts = re.findall(r"tessel: (\d+) selected, (\d+) left", built.stderr)
    return printed, sum(int(each[0]) for each in counts), sum(int(each[1]) for each in counts)


def check(architecture: str) -> None:
    machine, own = TARGETS[architecture]
    shared = [f"--target={machine}-linux-gnu", *own, "-static", "-fuse-ld=lld", "-w"]
    shared += [flag for kind in ("CPPFLAGS", "CFLAGS", "LDFLAGS") for flag in shlex.split(
        run("env", f"DEB_HOST_ARCH={architecture}", "dpkg-buildflags", "--get", kind))]
    for program, command in list_programs().items():
        name = f"{program} on {architecture}"
        with ThreadPoolExecutor() as pool:
            (expected, _, _), *results = pool.map(
                partial(build_and_run, f"qemu-{machine}"),
                [[*command, *shared, *flags] for flags in ALL_FLAGS])
        for build, (printed, selected, left) in zip(BUILDS, results):
            if printed != expected:
                raise Failure(f"{name}, {build}, prints\n{printed}instead of\n{expected}")
            if selected == 0:
                raise Failure(f"{name}, {build}: Tessel selected nothing")
            print(f"{name}, {build}: right; {selected} selected, {left} left to LLVM", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/check-programs", description=__doc__)
    parser.add_argument("--target", choices=TARGETS, action="append", help="default: each")
    for architecture in parser.parse_args().target or TARGETS:
        check(architecture)


if __name__ == "__main__":
    run_script(main)
