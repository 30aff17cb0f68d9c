"""Seeded OpenCL kernels that are defined for all inputs, and whose lanes part in every way.

They have nested divergence, early exits, values and conditions that leave loops, and uniform
branches inside divergent ones. The `u` variables are computed only from what all lanes share, so
only control flow can make them differ.
"""

from __future__ import annotations

import random
import struct
from collections.abc import Callable, Sequence

from gpu.oclgrind import Argument, Launch

ITEMS = 80
SLOTS = 4
INPUTS = 128

PRELUDE = f"""
#pragma OPENCL FP_CONTRACT OFF
#ifdef __AMDGCN__
#define ID __builtin_amdgcn_workitem_id_x()
#define BARRIER __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \\
  __builtin_amdgcn_s_barrier(); __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#define COUNT(place, x) __scoped_atomic_fetch_add(place, x, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define popcount __builtin_popcount
#define clz __builtin_clz
#define LOWEST __builtin_ctzl
#define fabs __builtin_fabsf
#define fmin __builtin_fminf
#define fmax __builtin_fmaxf
#else
#define LOWEST(x) popcount((x) - 1 & ~(x))
#define ID (uint)get_local_id(0)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define COUNT(place, x) atomic_add(place, x)
#endif
#define MIN(a, b) ({{ __typeof((a) + 0) x_ = (a), y_ = (b); x_ < y_ ? x_ : y_; }})
#define MAX(a, b) ({{ __typeof((a) + 0) x_ = (a), y_ = (b); x_ > y_ ? x_ : y_; }})
__attribute__((noinline)) uint steps(uint x, uint y) {{
  uint n = 0;
  for (x &= 15; x > 1 && n < (y & 7); ++n) x = x & 1 ? 3 * x + 1 : x / 2;
  return n + x;
}}
__attribute__((noinline)) bool is_odd(uint x) {{ return (x ^ x >> 1) & 1; }}
#define ITEMS {ITEMS}
"""

START = """(global uint *restrict all, global const uint *restrict in,
    constant uint *table, global uint *counts, uint x, uint y) {
  local uint shared[ITEMS];
  const uint id = ID;
  global uint *out = all + (NUMBER * ITEMS + id) * 4;
  uint u0 = x, u1 = y, u2 = table[3], v0 = id, v1 = in[id], v2 = in[id + 1] >> 8;
  ulong uw = (ulong)x * table[5], vw = (ulong)in[id + 2] << 20 | id;
  ushort uh = y, vh = v1;
  float uf = x & 255, vf = (int)v2 & 1023;
  bool up = x & 1, vp = v1 & 16, vq = id < 7;
  uint own[4] = {1, x, id, v1};
  uint8 row = (uint8)(x, y, 3, id, v1, 6, u2, v2);
"""
# Each place of `out` is written once, so that no store hides an earlier one.
END = ("out[0] = v0 + 3 * v1 + 5 * v2 + 7 * u0 + 11 * u1 + 13 * u2 + uh + 17 * vh;"
       " out[1] = (vw ^ uw) + ((vw + uw) >> 32) + (int)(vf * 4) + 3 * (int)(uf * 4);"
       " out[2] = up | vp << 1 | vq << 2 | (own[id & 3] + row[id & 7]) << 3;")
CONSTANTS = [0, 1, 2, 3, 5, 7, 8, 16, 31, 63, 64, 65, 255, 1000, 0xffff, 0xff00ff, 0x7fffffff,
             0x80000000, 0xffffffc0, 0xffffffff]


class Writer:
    """Each method for an expression takes whether it must be the same in all lanes."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.budget = self.random.randint(8, 30)
        self.counters: list[tuple[str, bool]] = []

    def pick(self, *choices: str | Callable[[], str]) -> str:
        chosen = self.random.choice(choices)
        return chosen if isinstance(chosen, str) else chosen()

    def variable(self, uniform: bool, *names: str) -> str:
        return self.pick(*[each for each in names if not uniform or each[0] == "u"])

    def constant(self) -> str:
        return f"{self.random.choice(CONSTANTS)}u"

    def word(self, uniform: bool, depth: int = 2) -> str:
        uniform = uniform or self.random.random() < 0.25
        if depth == 0 or self.random.random() < 0.2:
            counters = [name for name, is_shared in self.counters if is_shared or not uniform]
            return self.pick(self.constant, *counters, *[
                lambda: self.variable(uniform, "u0", "u1", "u2", "v0", "v1", "v2", "id")] * 4)
        a, b = (self.word(uniform, depth - 1) for _ in range(2))
        shift = self.pick(f"({b} & 31)", str(self.random.randint(1, 31)))
        low, high = sorted(self.random.sample(range(-300, 300), 2))
        common: list[str | Callable[[], str]] = [
            *[f"({a} {sign} {b})" for sign in "++--*&|^"], f"({a} << {shift})", f"({a} >> {shift})",
            f"(uint)((int){a} >> {shift})", f"({a} >> {shift} & 255)", f"MIN({a}, {b})",
            f"(uint)MAX((int){a}, (int){b})", f"(uint)MIN(MAX((int){a}, {low}), {high})",
            f"({a} {self.pick('/', '%')} ({b} & 255 | 1))", f"({a} / 10)", f"(uint)(char){a}",
            f"(uint)popcount({a})", f"(uint)clz({a} | 1)",
            f"in[{a} & {INPUTS - 1}]", f"table[{a} & 15]",
            f"(uint)((constant uchar *)table)[{a} & 63]",
            lambda: f"({self.condition(uniform, depth - 1)} ? {a} : {b})",
            lambda: f"({a} + {self.pick('', '-')}{self.condition(uniform, depth - 1)})",
            lambda: f"(uint)({self.wide(uniform, depth - 1)} >> "
                    f"{self.pick('0', '13', '32', '40')})",
            lambda: f"(uint)LOWEST({self.wide(uniform, depth - 1)} | 1ul << 50)",
            lambda: f"(uint){self.pick('', '(short)')}{self.half(uniform, depth - 1)}",
            lambda: f"(uint)(int){self.real(uniform, depth - 1)}"]
        return self.pick(*common, *([] if uniform else [
            f"own[{a} & 3]", f"row[{a} & 7]", f"steps({a}, {b})"]))

    def wide(self, uniform: bool, depth: int = 2) -> str:
        if depth <= 0:
            return self.pick(self.variable(uniform, "uw", "vw"), f"(ulong){self.word(uniform, 0)}",
                             f"(ulong)(int){self.word(uniform, 0)}", "0xff00000001ul")
        a, b = (self.wide(uniform, depth - 1) for _ in range(2))
        shift = self.pick(f"({self.word(uniform, 0)} & 63)", str(self.random.randint(1, 63)))
        return self.pick(*[f"({a} {sign} {b})" for sign in "+-*&|^"], f"({a} << {shift})",
                         f"({a} >> {shift})", f"(ulong)((long){a} >> {shift})", f"MIN({a}, {b})",
                         lambda: f"({self.condition(uniform, depth - 1)} ? {a} : {b})")

    def half(self, uniform: bool, depth: int = 2) -> str:
        if depth <= 0:
            return self.pick(self.variable(uniform, "uh", "vh"), f"(ushort){self.word(uniform, 0)}")
        a, b = (self.half(uniform, depth - 1) for _ in range(2))
        return "(ushort)" + self.pick(
            *[f"((uint){a} {sign} {b})" for sign in "+-*&^"], f"({a} >> ({b} & 15))",
            f"((short){a} >> 3)", f"MAX((short){a}, (short){b})", f"MIN({a}, {b})")

    def real(self, uniform: bool, depth: int = 2) -> str:
        """It stays small, so that it converts to an integer."""
        if depth <= 0:
            return self.pick(self.variable(uniform, "uf", "vf"), "0.75f",
                             f"(float)({self.word(uniform, 0)} {self.pick('', '>> 8 ')}& 255)")
        a, b = (self.real(uniform, depth - 1) for _ in range(2))
        return self.pick(f"({a} + {b})", f"({a} - {b})", f"({a} * 0.375f)", f"(-{a})",
                         f"fabs({a})", f"fmax({a}, {b})",
                         f"fmin(fmax({a}, 0.f), {self.pick('1.f', '40.f')})",
                         lambda: f"({self.condition(uniform, depth - 1)} ? {a} : {b})")

    def condition(self, uniform: bool, depth: int = 2) -> str:
        uniform = uniform or self.random.random() < 0.25
        order = self.pick("<", ">", "<=", ">=")
        simple: list[str | Callable[[], str]] = [
            lambda: self.variable(uniform, "up", "vp", "vq"),
            lambda: f"(({self.word(uniform, depth)} & {self.pick('1', '2', '3', '12')}) != 0)",
            lambda: f"(({self.word(uniform, depth)} & 7) {order} {self.random.randint(1, 6)})",
            lambda: f"({self.word(uniform, depth)} {order} {self.word(uniform, 0)})"]
        return self.pick(*simple, *([] if depth <= 0 else [
            *simple, lambda: f"({self.real(uniform, 1)} {order} {self.real(uniform, 0)})",
            lambda: f"({self.wide(uniform, 1)} {self.pick(order, '!=')} {self.wide(uniform, 0)})",
            lambda: f"((short){self.half(uniform, 1)} {order} (short){self.half(uniform, 0)})",
            lambda: f"(!{self.condition(uniform, depth - 1)})",
            lambda: f"is_odd({self.word(uniform, 0)})" if not uniform else "up",
            *[lambda: f"({self.condition(uniform, depth - 1)} {self.pick('&&', '||', '!=')} "
                      f"{self.condition(uniform, depth - 1)})"] * 2]))

    def assignment(self) -> str:
        uniform = self.random.random() < 0.4
        own = "u" if uniform else "v"
        bounded = "fmin(fmax({}, -2000.f), 2000.f)"
        return self.pick(
            *[lambda: f"{own}{self.pick('0', '1', '2')} {self.pick('', '+', '^')}= "
                      f"{self.word(uniform)};"] * 5,
            *[lambda: f"{'up' if uniform else self.pick('vp', 'vq')} = "
              f"{self.pick('true', 'false', *[lambda: self.condition(uniform, 1)] * 4)};"] * 4,
            lambda: f"{own}w = {self.wide(uniform)};", lambda: f"{own}h = {self.half(uniform)};",
            lambda: f"{own}f = {bounded.format(self.real(uniform))};",
            lambda: f"own[{self.word(uniform, 1)} & 3] = {self.word(False, 1)};",
            lambda: f"row[{self.word(uniform, 1)} & 7] = {self.word(False, 1)};",
            lambda: f"COUNT(counts + NUMBER, {self.word(uniform, 1)});",
            # A store keeps its branch from becoming a select.
            *[lambda: f"*(volatile global uint *)(out + 3) += {self.word(uniform, 1)};"] * 3)

    def loop(self, depth: int) -> str:
        uniform = self.random.random() < 0.35
        name = f"i{len(self.counters)}"
        bound = f"({self.word(uniform, 1)} & 3) + 1"
        self.counters.append((name, True))
        body = self.block(depth - 1)
        self.counters.pop()
        start = "\n#pragma nounroll\n"
        return self.pick(
            f"{start}for (uint {name} = 0, end = {bound}; {name} < end; ++{name}) {body}",
            f"{{ uint {name} = 0; {start}do {body} while (++{name} < 4 && "
            f"{self.condition(uniform, 1)}); u1 += {name}; }}")

    def statement(self, depth: int) -> str:
        self.budget -= 1
        if depth == 0 or self.budget < 0 or self.random.random() < 0.45:
            return self.assignment()
        test = self.condition(self.random.random() < 0.35)
        leaves = [f"{{ {END} return; }}",
                  *(["break;", "break;", "continue;"] * bool(self.counters))]
        return self.pick(
            *[lambda: f"if ({test}) {self.block(depth - 1)}"] * 2,
            *[lambda: f"if ({test}) {self.block(depth - 1)} else {self.block(depth - 1)}"] * 2,
            *[lambda: self.loop(depth)] * 3,
            *[lambda: f"if ({test}) {{ {self.assignment()} {self.pick(*leaves)} }}"] * 2,
            lambda: f"switch ({self.word(False, 1)} & 3) {{ case 0: {self.assignment()} "
                    f"case 1: {self.block(depth - 1)} break; case 2: {self.assignment()} }}")

    def block(self, depth: int) -> str:
        lines = [self.statement(depth) for _ in range(self.random.randint(1, 3))]
        return "{\n" + "\n".join(lines) + "\n}"

    def kernel(self, name: str) -> str:
        lines = [self.assignment()]
        if self.random.random() < 0.3:
            lines.append(f"shared[id] = {self.word(False)}; BARRIER; "
                         f"v2 += shared[{self.word(False, 1)} % ITEMS];")
        while self.budget > 0:
            lines.append(self.statement(4))
        return "\n".join([f"kernel void {name}{START}", *lines, END, "}\n"])


def write_kernels(seeds: Sequence[int]) -> str:
    return PRELUDE + "".join(
        f"#undef NUMBER\n#define NUMBER {number}\n" + Writer(seed).kernel(f"k{seed}")
        for number, seed in enumerate(seeds))


def make_launch(seeds: Sequence[int]) -> Launch:
    """Each kernel has its own part of the first and the fourth argument."""
    chance = random.Random(seeds[0])
    return Launch(tuple(f"k{seed}" for seed in seeds), (ITEMS,), (ITEMS,), (
        Argument("buffer", bytes(len(seeds) * ITEMS * SLOTS * 4)),
        Argument("buffer", chance.randbytes(INPUTS * 4)), Argument("buffer", chance.randbytes(64)),
        Argument("buffer", bytes(len(seeds) * 4)),
        *(Argument("value", struct.pack("I", chance.getrandbits(32))) for _ in range(2))))
