"""Fetches real code from Debian's packages, and runs LLVM on either side of selection."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESSEL_LLC = ROOT / "build/bin/tessel-llc"
PLUGIN = ROOT / "build/lib/TesselPlugin.so"
WORK = ROOT / "build/kernels"
TRIPLE = "amdgcn-amd-amdhsa"

# What is kept of each Debian package. They are unpacked, not installed.
SOURCES = Path("usr/share/darktable/kernels")
BUILTINS = Path(f"usr/lib/clc/{TRIPLE}.bc")
PACKAGES = {"darktable": SOURCES, "libclc-22": BUILTINS}
HEADERS = Path("usr/include")
RISCV_HEADERS = Path("usr/riscv64-linux-gnu/include")
LIBRARY_PACKAGES = {"libstb-dev": HEADERS, "libxxhash-dev": HEADERS,
                    "libc6-dev-riscv64-cross": RISCV_HEADERS,
                    "linux-libc-dev-riscv64-cross": RISCV_HEADERS}

# C libraries that are one header each, and what makes the header define its functions.
LIBRARIES = {"stb_image": ["stb/stb_image.h", "STB_IMAGE_IMPLEMENTATION", "STBI_NO_THREAD_LOCALS"],
             "stb_image_write": ["stb/stb_image_write.h", "STB_IMAGE_WRITE_IMPLEMENTATION"],
             "stb_sprintf": ["stb/stb_sprintf.h", "STB_SPRINTF_IMPLEMENTATION"],
             "xxhash": ["xxhash.h", "XXH_IMPLEMENTATION", "XXH_STATIC_LINKING_ONLY",
                        "XXH_NO_PREFETCH"]}
RISCV_EXTENSIONS: dict[str, list[str]] = {"rv64gc": [], "rv64gcb": ["zba", "zbb", "zbs"]}
QEMU_AARCH64 = ["qemu-aarch64", "-cpu", "max", "-L", "/usr/aarch64-linux-gnu"]
CPUS = [*RISCV_EXTENSIONS, "aarch64"]


class Failure(Exception):
    """A step failed; the text says which, and why."""


def run_script(main: Callable[[], None]) -> None:
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Runs a command and returns its standard output."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {name}: {error.strerror}") from error
    if done.returncode != 0:
        raise Failure(f"{name} failed:\n" + "\n".join(done.stderr.splitlines()[:20]))
    return done.stdout


def start_own_apt(scratch: Path, *settings: str) -> list[str]:
    """The command of an apt with lists of its own, so that the system's stay as they are."""
    (scratch / "lists/partial").mkdir(parents=True)
    own = [f"Dir::State::lists={scratch}/lists", f"Dir::Cache={scratch}", *settings]
    apt = ["apt-get", *(word for setting in own for word in ("-o", setting))]
    run(*apt, "update")
    return apt


def fetch(folder: Path, packages: dict[str, Path], architecture: str = "") -> Path:
    """Returns the folder, which on first use it fills with the given part of each package."""
    if folder.is_dir():
        return folder
    if not shutil.which("apt-get"):
        raise Failure(f"there is no apt-get; unpack Debian's {' and '.join(packages)} in {folder}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        apt = ["apt-get"]
        if architecture:
            apt = start_own_apt(scratch, f"APT::Architecture={architecture}",
                                f"APT::Architectures={architecture}", "Dir::State::status=")
        run(*apt, "download", *packages, cwd=scratch)
        for package in scratch.glob("*.deb"):
            run("dpkg-deb", "--extract", package, scratch / "all")
        for path in set(packages.values()):
            source, kept = scratch / "all" / path, scratch / "kept" / path
            kept.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                # A link into another package leads nowhere.
                shutil.copytree(source, kept, ignore=lambda at, names: [
                    each for each in names if not Path(at, each).exists()])
            else:
                shutil.copy(source, kept)
        # Last, so that an interrupted download is not mistaken for a whole one.
        (scratch / "kept").rename(folder)
    return folder


def fetch_source(package: str, folder: Path, *patterns: str) -> Path:
    """Unpacks the makers' own archive, or the files named."""
    if folder.is_dir():
        return folder
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm").split()
    if not mirror:
        raise Failure(f"apt knows no mirror of Debian 12; unpack {package}'s source in {folder}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        (scratch / "kept").mkdir()
        (scratch / "sources.list").write_text(f"deb-src {mirror[0]} bookworm main\n")
        apt = start_own_apt(scratch, f"Dir::Etc::sourcelist={scratch}/sources.list",
                            "Dir::Etc::sourceparts=-")
        run(*apt, "source", "--download-only", package, cwd=scratch)
        archive = min(scratch.glob("*.orig.tar.*"), key=lambda path: len(path.name))
        run("tar", "-xf", archive, "--strip-components=1", "-C", scratch / "kept", "--wildcards",
            *patterns)
        (scratch / "kept").rename(folder)
    return folder


def fetch_llvm_tree() -> Path:
    """The `llvm` folder of LLVM 19's source, with only its descriptions and its selector tests."""
    return fetch_source("llvm-toolchain-19", ROOT / "build/llvm-19", "*/llvm/include/*.td",
                        "*/llvm/lib/Target/*.td", "*/llvm/test/CodeGen/*/GlobalISel/*.mir") / "llvm"


@dataclass(frozen=True)
class Kernel:
    """One of darktable's source files, compiled for one processor. Each step writes a file."""

    name: str
    cpu: str = "gfx900"
    work: Path = WORK

    @property
    def target_flags(self) -> list[str]:
        return [f"-mtriple={TRIPLE}", f"-mcpu={self.cpu}"]

    def file(self, suffix: str) -> Path:
        return self.work / f"{self.name}.{self.cpu}.{suffix}"

    def packages(self) -> Path:
        return fetch(self.work / "packages", PACKAGES)

    def source(self) -> Path:
        folder = self.packages() / SOURCES
        path = folder / f"{self.name}.cl"
        if not path.is_file():
            known = ", ".join(sorted(each.stem for each in folder.glob("*.cl")))
            raise Failure(f"darktable has no kernel '{self.name}'; it has {known}")
        return path

    def clang_command(self) -> list[str | Path]:
        return ["clang-22", "-x", "cl", "-cl-std=CL1.2", "-O2", "-w", "-nogpulib",
                f"--target={TRIPLE}", f"-mcpu={self.cpu}", "-Xclang", "-mlink-builtin-bitcode",
                "-Xclang", self.packages() / BUILTINS, self.source()]

    def compile(self) -> Path:
        """From OpenCL to LLVM IR."""
        text = run(*self.clang_command(), "-S", "-emit-llvm", "-o", "-")
        # llc prints this metadata on machine instructions, but cannot read it back.
        text = re.sub(r", !mmra !\d+", "", text)
        output = self.file("ll")
        output.write_text(text, encoding="utf-8")
        # clang adds a callable copy of each kernel, which nothing calls once it is inlined.
        entries = re.findall(r"^define [^@]*amdgpu_kernel [^@]*@([\w.]+)", text, re.MULTILINE)
        output.write_text(run("opt-22", "-S", "-passes=always-inline,internalize,globaldce",
                              "-internalize-public-api-list=" + ",".join(entries), output),
                          encoding="utf-8")
        return output

    def lower(self, module: Path) -> Path:
        """From LLVM IR to generic MIR: legalized, with register banks chosen."""
        output = self.file("mir")
        run("llc-22", *self.target_flags, "-global-isel", "-global-isel-abort=1",
            "-stop-before=instruction-select", module, "-o", output)
        return output

    def select(self, generic: Path, selector: str | Path = TESSEL_LLC) -> Path:
        """From generic to selected MIR, with tessel-llc or with llc."""
        output = self.file("selected.mir")
        run(selector, *self.target_flags, "-run-pass=instruction-select", generic, "-o", output)
        return output

    def finish(self, selected: Path) -> Path:
        """From selected MIR to assembly, verified after every pass."""
        output = self.file("s")
        # In wave32, llc prints an implicit $vcc_lo but demands $vcc when it reads one.
        readable = self.file("readable.mir")
        readable.write_text(re.sub(r"(implicit[a-z -]*) \$vcc_lo", r"\1 $vcc",
                                   selected.read_text(encoding="utf-8")), encoding="utf-8")
        # Stack colouring crashes on what llc's own selector writes, if allocas have no names.
        run("llc-22", *self.target_flags, "-global-isel", "-start-after=instruction-select",
            "-verify-machineinstrs", "-no-stack-coloring", readable, "-o", output)
        return output


class Library(Kernel):
    """One of the LIBRARIES, compiled for one of the CPUS."""

    @property
    def target_flags(self) -> list[str]:
        if self.cpu == "aarch64":
            return ["-mtriple=aarch64-linux-gnu", "-relocation-model=pic"]
        features = ",+".join([*"mafdc", *RISCV_EXTENSIONS[self.cpu]])
        return ["-mtriple=riscv64-linux-gnu", f"-mattr=+{features}", "-relocation-model=pic"]

    def packages(self) -> Path:
        return fetch(self.work / "libraries", LIBRARY_PACKAGES)

    def source(self) -> Path:
        return self.packages() / HEADERS / LIBRARIES[self.name][0]

    def clang_command(self) -> list[str | Path]:
        target: list[str | Path] = ["--target=aarch64-linux-gnu"]
        if self.cpu in RISCV_EXTENSIONS:
            target = ["--target=riscv64-linux-gnu",
                      "-march=" + "_".join(["rv64gc", *RISCV_EXTENSIONS[self.cpu]]), "-nostdlibinc",
                      "-idirafter", self.packages() / RISCV_HEADERS]
        return ["clang-22", "-x", "c", "-O2", "-w", "-fPIC", *target,
                *[f"-D{macro}" for macro in LIBRARIES[self.name][1:]], self.source()]

    def compile(self) -> Path:
        output = self.file("ll")
        run(*self.clang_command(), "-S", "-emit-llvm", "-o", output)
        return output
