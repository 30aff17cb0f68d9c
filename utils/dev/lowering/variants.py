"""The ways in which a random program is compiled and run, for each architecture."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Variant(ABC):
    bits: int
    level: str
    relocation: str
    code_model: str
    debug: bool
    has_vectors: ClassVar[bool] = False

    def __str__(self) -> str:
        return " ".join(self.llc_flags())

    def clang(self) -> list[str]:
        return ["clang-22", *self.clang_target(), "-w", "-ffreestanding", "-nostdlibinc",
                "-fPIC" if self.relocation == "pic" else "-fno-pic"]

    def llc_flags(self) -> list[str]:
        return [*self.llc_target(), "-O0" if self.level == "0" else "-O2",
                f"-relocation-model={self.relocation}", f"-code-model={self.code_model}"]

    @abstractmethod
    def clang_target(self) -> list[str]: ...

    @abstractmethod
    def llc_target(self) -> list[str]: ...

    @abstractmethod
    def support_flags(self) -> list[str]:
        """For the runtime, which does with instructions what the program asks it for."""

    @abstractmethod
    def link(self, needs_library: bool) -> tuple[list[str], list[Path]]:
        """The command, and the sources of the runtime."""

    @abstractmethod
    def emulator(self) -> list[str]: ...

    @property
    def is_hosted(self) -> bool:
        """Debian has a C library for it."""
        return True


@dataclass(frozen=True)
class RISCV(Variant):
    # The letters after `i`, and the longer names.
    letters: str
    extensions: tuple[str, ...]
    abi: str

    @staticmethod
    def of(seed: int, kind: str) -> Variant:
        pick = random.Random(f"{kind}{seed}").choice
        bits = pick([32, 64, 64])
        letters = pick(["mafdc"] * 4 + ["mafc", "mac", "c"])
        suffix = pick(["d", "d", "d", "f", ""] if "d" in letters else ["f", ""] if "f" in letters
                      else ["", "e"] if kind == "signatures" else [""])
        extensions = pick([(), (), (), ("zba", "zbb", "zbs"), ("zba",), ("zbb",), ("zbkb",),
                           ("zba", "zbb", "zbs", "zicond"), ("unaligned-scalar-mem",)])
        extensions += pick([(), (), ("zfh",), ("zfhmin",)]) if "f" in letters else ()
        if letters == "mac" and suffix == "":
            extensions += pick([(), ("zfinx",), ("zfinx", "zdinx")[:bits // 32]])
        return RISCV(bits, pick(["0", "s", "2", "2", "2"]), pick(["static", "pic"]),
                     pick(["small", "medium"]), pick([False, False, True]), letters, extensions,
                     ("ilp32" if bits == 32 else "lp64") + suffix)

    def with_letters(self, letters: str) -> list[str]:
        return [f"--target=riscv{self.bits}-linux-gnu", f"-mabi={self.abi}",
                f"-march=rv{self.bits}i{letters}"]

    def clang_target(self) -> list[str]:
        return self.with_letters(self.letters + "".join(f"_{each}" for each in self.extensions
                                                        if each.startswith("z")))

    def llc_target(self) -> list[str]:
        features = ",".join(f"+{each}" for each in (*self.letters, *self.extensions))
        return [f"-mtriple=riscv{self.bits}-linux-gnu", f"-mattr={features}",
                f"-target-abi={self.abi}"]

    def support_flags(self) -> list[str]:
        return self.with_letters("mac_zdinx_zhinx" if "zfinx" in self.extensions else
                                 "mac" if self.abi.endswith("e") else "mafdc_zfh")

    def link(self, needs_library: bool) -> tuple[list[str], list[Path]]:
        if needs_library and self.is_hosted:
            return (["clang-22", "--target=riscv64-linux-gnu", "-static", "-fuse-ld=lld", "-lm",
                     "-Wl,--allow-multiple-definition"], [HERE / "builtins.c"])
        # A Csmith program calls printf only if it is asked for more than its checksum.
        return (["ld.lld-22", "--threads=1", "--defsym=printf=0"],
                [HERE / "builtins.c", HERE.parents[2] / "test/RISCV/Inputs/runtime.c"])

    def emulator(self) -> list[str]:
        floats = "Zfh=true"
        if "zfinx" in self.extensions:
            floats = "f=false,d=false,zfinx=true,zdinx=true,zhinx=true"
        return [f"qemu-riscv{self.bits}", "-cpu",
                f"rv{self.bits},zba=true,zbb=true,zbs=true,zbkb=true,{floats}"]

    @property
    def is_hosted(self) -> bool:
        """The other runtime emulates Zicond."""
        return self.abi == "lp64d" and "zicond" not in self.extensions


@dataclass(frozen=True)
class AArch64(Variant):
    processor: str
    is_strictly_aligned: bool
    has_vectors = True

    @staticmethod
    def of(seed: int, kind: str) -> Variant:
        pick = random.Random(f"{kind}{seed}").choice
        relocation = pick(["static", "pic"])
        return AArch64(64, pick(["0", "s", "2", "2", "3"]), relocation,
                       pick(["small"] * 4 + ["tiny"] + ["large"] * (relocation == "static")),
                       pick([False, False, True]),
                       pick(["generic", "generic", "cortex-a53", "neoverse-n1", "cortex-a78"]),
                       pick([False] * 7 + [True]))

    def clang_target(self) -> list[str]:
        return ["--target=aarch64-linux-gnu", f"-mcpu={self.processor}",
                *["-mstrict-align"] * self.is_strictly_aligned]

    def llc_target(self) -> list[str]:
        return ["-mtriple=aarch64-linux-gnu", f"-mcpu={self.processor}",
                *["-mattr=+strict-align"] * self.is_strictly_aligned]

    def support_flags(self) -> list[str]:
        return ["--target=aarch64-linux-gnu"]

    def link(self, needs_library: bool) -> tuple[list[str], list[Path]]:
        return ["clang-22", *self.support_flags(), "-static", "-fuse-ld=lld", "-lm"], []

    def emulator(self) -> list[str]:
        return ["qemu-aarch64"]


ARCHITECTURES = {"riscv": RISCV.of, "aarch64": AArch64.of}
