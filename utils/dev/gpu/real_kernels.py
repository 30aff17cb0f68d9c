"""darktable's kernels that take only buffers and hashcat's hashes, with seeded arguments."""

from __future__ import annotations

import random
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gpu.oclgrind import Argument, Launch, Parameter, Program, Undefined
from kernels import WORK, Kernel, fetch

DARKTABLE = ["bilateral", "demosaic_markesteijn", "demosaic_ppg", "demosaic_rcd", "denoiseprofile",
             "dwt", "gaussian", "nlmeans"]
HASHCAT = "hashcat"
HASHCAT_SOURCES = Path("usr/share/hashcat/OpenCL")
# Each with the words of its block and the type of its state.
HASHES = {"md4": (16, "u32"), "md5": (16, "u32"), "sha1": (16, "u32"), "sha256": (16, "u32"),
          "ripemd160": (16, "u32"), "sha512": (32, "u64")}
CIPHERS = {"serpent": "", "twofish": ", keys + 4"}

CODES = {"float": "f", "int": "i", "uint": "I", "short": "h", "ushort": "H", "char": "b",
         "uchar": "B", "ulong": "Q", "u32": "I", "u64": "Q"}
WIDTH, HEIGHT = 24, 20
ELEMENTS = 4096
# The work-items and those of a group, for a kernel of one dimension and of two.
SHAPES = {False: ((128,), (64,)), True: ((32, 24), (16, 8))}


@dataclass(frozen=True)
class Source:
    text: str
    flags: tuple[str, ...]


def write_hashcat_kernels() -> str:
    """Its own kernels take 25 buffers of its own records, so these call what is at their heart."""
    files = ["inc_vendor.h", "inc_types.h", "inc_platform.cl", "inc_common.cl",
             *(f"inc_hash_{name}.cl" for name in HASHES),
             *(f"inc_cipher_{name}.cl" for name in CIPHERS)]
    lines = [f'#include "{name}"' for name in files]
    start = ("kernel void {}(global const uint *in, global {} *out) {{ int id = get_global_id(0); "
             "u32 w[32]; for (int i = 0; i < 32; ++i) w[i] = in[id * 32 + i];")
    for name, (words, state) in HASHES.items():
        lines += [start.format(name, "uint" if state == "u32" else "ulong"),
                  f"{state} h[8]; for (int i = 0; i < 8; ++i) h[i] = out[id * 8 + i];",
                  f"{name}_transform({''.join(f'w + {i}, ' for i in range(0, words, 4))}h);",
                  "for (int i = 0; i < 8; ++i) out[id * 8 + i] = h[i]; }"]
    for name, more in CIPHERS.items():
        lines += [start.format(name, "uint"),
                  f"u32 keys[140], h[4]; {name}128_set_key(keys{more}, w);",
                  f"{name}128_encrypt(keys{more}, w + 4, h);",
                  "for (int i = 0; i < 4; ++i) out[id * 4 + i] = h[i]; }"]
    return "\n".join(lines)


def read_source(name: str) -> Source:
    if name != HASHCAT:
        path = Kernel(name).source()
        return Source(path.read_text(errors="replace"), (f"-I{path.parent}",))
    folder = fetch(WORK / HASHCAT, {"hashcat-data": HASHCAT_SOURCES}) / HASHCAT_SOURCES
    macros = ["KERNEL_STATIC", "VENDOR_ID=2147483648", "VECT_SIZE=1", "DEVICE_TYPE=4",
              "DGST_ELEM=16",
              "LOCAL_MEM_TYPE=1", *(f"DGST_R{index}={index}" for index in range(4))]
    return Source(write_hashcat_kernels(), (f"-I{folder}", *(f"-D{each}" for each in macros)))


def read_type(parameter: Parameter) -> tuple[str, int] | None:
    """The code of its elements, as `struct` has them, and their count."""
    form = re.fullmatch(r"([a-z]+)(2|4)?\*?", parameter.type.replace("unsigned ", "u"))
    return (CODES[form[1]], int(form[2] or 1)) if form and form[1] in CODES else None


def pick_value(parameter: Parameter, code: str, chance: random.Random, name: str) -> float:
    if code == "f":
        return chance.uniform(0.05, 1)
    if name == HASHCAT:
        return chance.getrandbits(8 * struct.calcsize(code))
    if re.search("width$|^w$|size_?x", parameter.name):
        return WIDTH
    if re.search("height$|^h$|size_?y", parameter.name):
        return HEIGHT
    if parameter.name == "blocksize":
        return 8
    # A Bayer pattern.
    return 0x94949494 if parameter.name == "filters" else chance.randint(1, 3)


def make_argument(parameter: Parameter, chance: random.Random, name: str) -> Argument:
    code, count = read_type(parameter) or ("B", 1)
    count *= 1 if parameter.kind == "value" else ELEMENTS
    return Argument(parameter.kind, struct.pack(
        f"{count}{code}", *(pick_value(parameter, code, chance, name) for _ in range(count))))


def find_launches(source: Source, name: str) -> Iterator[tuple[Launch, list[Argument], str]]:
    """A launch of each kernel, if it is defined and has an effect.

    With it come the host's results, and the code of each argument's elements.
    """
    program = Program(source.text, " ".join(source.flags))
    for kernel in program.list_kernels():
        parameters = program.list_parameters(kernel)
        types = [read_type(each) for each in parameters]
        if None in types:
            continue
        body = re.split(r"\n(?:__)?kernel ", source.text.partition(kernel)[2])[0]
        chance = random.Random(kernel)
        launch = Launch((kernel,), *SHAPES["_id(1)" in body],
                        tuple(make_argument(each, chance, name) for each in parameters))
        with suppress(Undefined):
            if tuple(results := program.run(launch)) != launch.arguments:
                yield launch, results, "".join(each[0] for each in types if each)
