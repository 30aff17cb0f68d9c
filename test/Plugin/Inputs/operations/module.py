"""Writes LLVM IR in which each operand is loaded, and each result is stored."""

import re

# The generation of each processor that is tried, as a number that can be compared.
GENERATIONS = {"tahiti": 6, "bonaire": 7, "kabini": 7, "fiji": 8, "gfx900": 9,
               "gfx908": 9.08, "gfx90a": 9.1, "gfx942": 9.4, "gfx950": 9.5,
               "gfx1010": 10.1, "gfx1030": 10.3, "gfx1100": 11, "gfx1151": 11.5, "gfx1201": 12}


def vector(count, element):
    return element if count == 1 else f"<{count} x {element}>"


class Module:
    def __init__(self, cpu, features):
        self.generation = GENERATIONS[cpu]
        self.is_cdna = 9.08 <= self.generation < 10
        self.wave = 32 if self.generation >= 10 and "wavefrontsize64" not in features else 64
        self.lines, self.count = [], 0

    def function(self, name, convention=""):
        """A name that starts with `same` must get the instructions that SelectionDAG picks."""
        self.lines += ["ret void", "}"] if self.lines else []
        self.lines.append(f"define {convention} void @{name}_{self.count}("
                          "ptr addrspace(1) %memory, ptr addrspace(4) inreg %constants) {")
        self.count += 1

    def value(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def divergent(self, kind):
        if kind == "i1":
            return "i1 " + self.value(f"icmp eq {self.divergent('i32')}, 0")
        return f"{kind} " + self.value(f"load volatile {kind}, ptr addrspace(1) %memory, align 16")

    def uniform(self, kind):
        at = self.value(f"getelementptr i8, ptr addrspace(4) %constants, i32 {self.count % 8 * 64}")
        return f"{kind} " + self.value(f"load {kind}, ptr addrspace(4) {at}, align 64")

    def keep(self, kind, name):
        if parts := re.fullmatch(r"\{(.*), (.*)\}", kind):
            for index in (0, 1):
                self.keep(parts[index + 1], self.value(f"extractvalue {kind} {name}, {index}"))
        else:
            self.lines.append(f"store volatile {kind} {name}, ptr addrspace(1) %memory, align 16")

    def call(self, kind, name, *arguments, keeps=True):
        """An argument is a type, `s:` and a type for a uniform one, or else as it is written."""
        written = [self.uniform(each[2:]) if each.startswith("s:") else
                   each if re.search(r" [-%\w\"!.]+$", each) else self.divergent(each)
                   for each in arguments]
        text = f"call {kind} @llvm.{name}({', '.join(written)})"
        if kind == "void":
            self.lines.append(text)
        elif keeps:
            self.keep(kind, self.value(text))
        else:
            self.value(text)

    def text(self):
        return "\n".join([*self.lines, "ret void", "}", "!0 = !{}", ""])
