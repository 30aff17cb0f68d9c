"""Writes C functions of random signatures, and in another file their callers.

Each side prints the bits of all that it gets from the other.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

SIZES = {"signed char": 1, "unsigned char": 1, "short": 2, "unsigned short": 2, "int": 4,
         "unsigned": 4, "long long": 8, "float": 4, "double": 8, "long double": 16, "_Float16": 2,
         "__int128": 16, "unsigned _BitInt(37)": 8, "_BitInt(100)": 16}
# Each has its element and their number.
VECTORS = {"v8i8": ("signed char", 8), "v4i32": ("int", 4), "v2f32": ("float", 2),
           "v2f64": ("double", 2), "v8i32": ("int", 8)}
# A variadic argument of any other type would be promoted.
UNPROMOTED = ["int", "unsigned", "long long", "double", "long double", "__int128"]
PRELUDE = """#include <stdarg.h>
int putchar(int);
static void show(const void *at, int size) {
  for (int i = 0; i != 2 * size; ++i)
    putchar("0123456789abcdef"[((const unsigned char *)at)[i / 2] >> i % 2 * 4 & 15]);
  putchar(' ');
}
// A narrow integer is shown as a wide one, which relies on how the other side has extended it.
#define SHOW(T, x) { T kept = x; show(&kept, sizeof kept); }
"""


@dataclass(frozen=True)
class CType:
    name: str
    members: tuple[tuple[CType, int], ...] = ()

    def leaves(self, path: str) -> Iterator[tuple[str, str]]:
        if self.name in VECTORS:
            element, count = VECTORS[self.name]
            yield from ((element, f"{path}[{lane}]") for lane in range(count))
        elif not self.members:
            yield self.name, path
        for index, (member, count) in enumerate(self.members):
            for suffix in [f"[{each}]" for each in range(count)] or [""]:
                yield from member.leaves(f"{path}.m{index}{suffix}")


@dataclass
class Generator:
    rng: random.Random
    scalars: list[str]
    definitions: list[str]

    def any_type(self, scalars: list[str], depth: int = 0) -> CType:
        if self.rng.random() < (0.7 if depth < 2 else 1):
            return CType(self.rng.choice(scalars))
        members = tuple((self.any_type(self.scalars, depth + 1),
                         self.rng.choice([0, 0, 0, 0, 1, 2]))
                        for _ in range(self.rng.choice([1, 2, 2, 2, 3])))
        name = f"struct s{len(self.definitions)}"
        fields = " ".join(f"{member.name} m{index}{f'[{count}]' if count else ''};"
                          for index, (member, count) in enumerate(members))
        packed = " __attribute__((packed))" * (self.rng.random() < 0.1)
        self.definitions.append(f"{name} {{ {fields} }}{packed};")
        return CType(name, members)

    def define(self, of: CType, name: str) -> str:
        def literal(kind: str) -> str:
            if kind in ("float", "double", "long double", "_Float16"):
                return f"{self.rng.uniform(-999, 999)}L"
            return f"({kind})((unsigned _BitInt(128)){self.rng.getrandbits(128)}uwb)"
        return f"{of.name} {name}; " + " ".join(f"{path} = {literal(kind)};"
                                                for kind, path in of.leaves(name))


def show(of: CType, name: str) -> str:
    def shown(kind: str) -> str:
        if "_BitInt(100)" in kind:
            return "_BitInt(128)"
        return "long long" if SIZES[kind] <= 8 and kind not in ("float", "double",
                                                                "_Float16") else kind
    return " ".join(f"SHOW({shown(kind)}, {path})" for kind, path in of.leaves(name))


def generate(seed: int, word: int, has_vectors: bool, num_functions: int = 8) -> tuple[str, str]:
    """The file of the functions, whose names start with `fixed` or `variadic`, and that of main."""
    rng = random.Random(seed)
    available = [name for name in SIZES if name != "__int128" or word == 64]
    made = Generator(rng, available + ["float", "double"] * rng.choice([0, 2, 8]), [])
    if has_vectors and rng.random() < 0.5:
        made.scalars += list(VECTORS) + [rng.choice(list(VECTORS))] * 8
        made.definitions += [f"typedef {element} {name} "
                             f"__attribute__((vector_size({count * SIZES[element]})));"
                             for name, (element, count) in VECTORS.items()]
    declarations, functions, calls = [], [], []
    for number in range(num_functions):
        result = made.any_type(made.scalars)
        named = [made.any_type(made.scalars) for _ in range(rng.choice([1, 2, 5, 8, 12, 30]))]
        extras = [made.any_type([name for name in UNPROMOTED if name in available])
                  for _ in range(rng.choice([0, 0, 1, 4, 10]))]
        if extras:
            named[-1] = CType("int")
        name = f"{'variadic' if extras else 'fixed'}{number}"
        parameters = [f"{of.name} a{index}"
                      for index, of in enumerate(named)] + ["..."] * bool(extras)
        declarations.append(f"{result.name} {name}({', '.join(parameters)})")
        body = [show(of, f"a{index}") for index, of in enumerate(named)]
        if extras:
            body.append(f"va_list list; va_start(list, a{len(named) - 1});")
            body += [f"{{ {of.name} x = va_arg(list, {of.name}); {show(of, 'x')} }}"
                     for of in extras]
        functions.append("\n  ".join([declarations[-1] + " {", *body, made.define(result, "r"),
                                      "return r;\n}"]))
        arguments = [f"a{index}" for index in range(len(named + extras))]
        calls.append("\n  ".join([
            "{", *map(made.define, named + extras, arguments),
            f"{result.name} r = {name}({', '.join(arguments)});", show(result, "r"),
            "putchar('\\n'); }"]))
    head = [PRELUDE, *made.definitions, *(each + ";" for each in declarations)]
    return ("\n".join([*head, *functions, ""]),
            "\n".join([*head, "int main(void) {", *calls, "return 0;", "}", ""]))
