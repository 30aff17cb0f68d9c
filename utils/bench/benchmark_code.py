"""Builds programs from Debian's sources, with Tessel and with SelectionDAG.

Both builds run each program's own tests under QEMU, and must pass them and print the same. The
table compares the instructions that they execute, C library included, and their bytes of code.
"""

from __future__ import annotations

import argparse
import math
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kernels import PLUGIN, ROOT, Failure, fetch_source, run, run_script

WORK = ROOT / "build/programs"
TARGETS: dict[str, list[str]] = {"riscv64": ["-march=rv64gc"], "aarch64": []}
COUNTER = WORK / "count_instructions.so"


@dataclass(frozen=True)
class Program:
    package: str
    library: list[str]
    # Each executable's own files.
    mains: dict[str, list[str]]
    # Lines for a shell in the source's folder, in which `run NAME` starts an executable.
    tests: list[str]
    flags: tuple[str, ...] = ()
    leaves_out: tuple[str, ...] = ()


LUA_SCRIPTS = ["bisect", "cf", "factorial", "fibfor", "hello", "life", "sieve", "sort"]
PROGRAMS = {
    "zlib": Program(
        "zlib", ["*.c"],
        {"example": ["test/example.c"], "infcover": ["test/infcover.c"],
         "minigzip": ["test/minigzip.c"]},
        ["run example $OUT/foo.gz", "run infcover 2>&1", "cat *.c *.h ChangeLog > $OUT/text",
         *(f"run minigzip -{level} < $OUT/text | run minigzip -d | cmp - $OUT/text"
           for level in (1, 6, 9))],
        ("-I.", "-DHAVE_UNISTD_H")),
    "lua": Program(
        "lua5.1", ["src/l*.c"], {"lua": ["src/lua.c"]},
        [f"run lua test/{name}.lua" for name in LUA_SCRIPTS] +
        ["run lua test/fib.lua 24 | cut -f 1-3,5", "run lua test/xd.lua < src/lvm.c"],
        leaves_out=("src/luac.c",)),
    "bzip2": Program(
        "bzip2", ["blocksort.c", "huffman.c", "crctable.c", "randtable.c", "*compress.c",
                  "bzlib.c"],
        {"bzip2": ["bzip2.c"]},
        [line for n in (1, 2, 3)
         for line in (f"run bzip2 -{n} < sample{n}.ref | cmp - sample{n}.bz2",
                      f"run bzip2 -d < sample{n}.bz2 | cmp - sample{n}.ref")]),
    "lz4": Program(
        "lz4", ["lib/lz4.c", "lib/lz4hc.c", "lib/lz4frame.c", "lib/xxhash.c"],
        {"roundTripTest": ["tests/roundTripTest.c"]},
        ["cat lib/*.c > $OUT/text",
         *(f"run roundTripTest -{level} $OUT/text 2>&1" for level in (1, 2, 4, 9))],
        ("-Ilib", "-DXXH_NAMESPACE=LZ4_")),
    "zstd": Program(
        "libzstd", ["lib/common/*.c", "lib/compress/*.c", "lib/decompress/*.c"],
        {"roundTripCrash": ["tests/roundTripCrash.c"]},
        [f"run roundTripCrash {name} 2>&1" for name in (
            "CHANGELOG", "README.md", "lib/zstd.h", "lib/compress/zstd_compress.c",
            "lib/compress/zstd_opt.c", "doc/zstd_compression_format.md", "programs/fileio.c")],
        ("-Ilib", "-Ilib/common")),
}


@dataclass(frozen=True)
class Build:
    target: str
    name: str
    level: str
    way: str

    @property
    def program(self) -> Program:
        return PROGRAMS[self.name]

    @property
    def folder(self) -> Path:
        return WORK / f"{self.name}.{self.target}.{self.level}" / self.way

    @property
    def clang(self) -> list[str]:
        return ["clang-22", f"--target={self.target}-linux-gnu", *TARGETS[self.target], "-w"]

    def compile(self, path: str) -> Path:
        """Both builds start from one optimized IR. Only Tessel's is made anew each time."""
        bitcode = self.folder.parent / Path(path.replace("/", "-")).with_suffix(".bc")
        made = self.folder / bitcode.with_suffix(".o").name
        if not bitcode.exists():
            run(*self.clang, f"-{self.level}", *self.program.flags, "-c", "-emit-llvm", path,
                "-o", bitcode, cwd=WORK / self.program.package)
        if self.way == "tessel" or not made.exists():
            way = f"-load-pass-plugin={PLUGIN}" if self.way == "tessel" else "-global-isel=0"
            run("env", "TESSEL_STRICT=1", "llc-22", "-O0" if self.level == "O0" else "-O2", way,
                "-relocation-model=pic", "-filetype=obj", bitcode, "-o", made)
        return made

    def link(self) -> int:
        """The bytes of the program's own code."""
        source = fetch_source(self.program.package, WORK / self.program.package)
        self.folder.mkdir(parents=True, exist_ok=True)
        mains = {path for paths in self.program.mains.values() for path in paths}
        library = {str(path.relative_to(source)) for pattern in self.program.library
                   for path in source.glob(pattern)} - mains - set(self.program.leaves_out)
        paths = sorted(library | mains)
        with ThreadPoolExecutor(2) as pool:
            objects = dict(zip(paths, pool.map(self.compile, paths)))
        for name, own in self.program.mains.items():
            run(*self.clang, "-static", "-fuse-ld=lld",
                *(objects[path] for path in own + sorted(library)),
                "-lm", "-o", self.folder / name)
        sizes = run("llvm-size-22", "-A", *objects.values())
        return sum(map(int, re.findall(r"^\.text\S* +(\d+)", sizes, re.M)))

    def test(self) -> tuple[bytes, Counter[str]]:
        """What the tests print, and the instructions that each function executes."""
        counts = self.folder / "counts"
        counts.unlink(missing_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            prelude = 'run() { "$QEMU" -0 "$1" -plugin "$COUNTER" "$BUILD/$1" "${@:2}"; }'
            done = subprocess.run(
                ["env", f"OUT={scratch}", f"BUILD={self.folder}", f"COUNTER={COUNTER},out={counts}",
                 f"QEMU=qemu-{self.target}", "bash", "-eo", "pipefail", "-c",
                 "\n".join([prelude, *self.program.tests])],
                cwd=WORK / self.program.package, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode != 0:
            raise Failure(f"{self.name}, built by {self.way}, fails its tests:\n" +
                          (done.stdout[-500:] + done.stderr[-500:]).decode(errors="replace"))
        executed: Counter[str] = Counter()
        for function, _, length, runs in map(str.split, counts.read_text().splitlines()):
            executed[function] += int(length) * int(runs)
        return done.stdout, executed


def compare(target: str, name: str, level: str, num_functions: int) -> float:
    builds = [Build(target, name, level, way) for way in ("dag", "tessel")]
    their_size, our_size = (each.link() for each in builds)
    with ThreadPoolExecutor(2) as pool:
        (expected, theirs), (printed, ours) = pool.map(Build.test, builds)
    if printed != expected:
        raise Failure(f"{name} prints something else when Tessel builds it")
    ratio = ours.total() / theirs.total()
    print(f"{name:<8}{ours.total():>16,}{theirs.total():>16,}{ratio:>10.3f}"
          f"{our_size / their_size:>8.3f}", flush=True)
    for function in sorted(ours, key=lambda each: theirs[each] - ours[each])[:num_functions]:
        print(f"  {ours[function]:>22,}{theirs[function]:>16,}  {function}")
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(prog="utils/benchmark-code", description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="NAME", help=", ".join(PROGRAMS))
    parser.add_argument("--target", choices=TARGETS, default="riscv64")
    parser.add_argument("--level", choices=["O0", "O2", "Os"], default="O2")
    parser.add_argument("--functions", type=int, default=0, metavar="N",
                        help="also list the N functions in which Tessel's build loses most")
    options = parser.parse_args()
    if unknown := set(options.programs) - set(PROGRAMS):
        parser.error(f"there is no program '{min(unknown)}'")
    WORK.mkdir(parents=True, exist_ok=True)
    run("clang-22", "-O2", "-shared", "-fPIC", Path(__file__).with_name("count_instructions.c"),
        "-o", COUNTER)
    print(f"{'':<8}{'Tessel':>16}{'SelectionDAG':>16}{'executed':>10}{'bytes':>8}")
    ratios = [compare(options.target, name, options.level, options.functions)
              for name in options.programs or PROGRAMS]
    print(f"{'mean':<40}{math.prod(ratios) ** (1 / len(ratios)):>10.3f}")


if __name__ == "__main__":
    run_script(main)
