"""Writes a random function of LLVM IR, with odd widths, whose results are fully defined.

It reads `@input` and writes `@output`, which rounds.c fills and hashes.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field

WIDTHS = [1, 2, 3, 7, 8, 9, 13, 16, 17, 24, 31, 32, 33, 40, 48, 63, 64, 65, 72, 96, 127, 128, 129,
          200, 256]
FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "fp128": 128}
ORDERS = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
FLOAT_ORDERS = [kind + order for kind in "ou" for order in ("eq", "ne", "lt", "le", "gt", "ge")]
INPUT_SIZE, OUTPUT_SIZE = 1024, 16384


@dataclass(frozen=True)
class Type:
    """An integer, or a vector of them."""

    bits: int
    lanes: int = 0

    def __str__(self) -> str:
        return f"<{self.lanes} x i{self.bits}>" if self.lanes else f"i{self.bits}"

    def resized(self, bits: int) -> Type:
        return Type(bits, self.lanes)


@dataclass
class Generator:
    rng: random.Random
    word: int
    floats: list[str]
    # The C library is there, and the runtime converts 128 bits.
    is_hosted: bool
    lines: list[str] = field(default_factory=list)
    values: list[tuple[Type | str, str]] = field(default_factory=list)
    types: list[Type] = field(default_factory=list)
    block: str = "entry"
    count: int = 0
    written: int = 0

    def name(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def emit(self, text: str) -> str:
        result = self.name("%v")
        self.lines.append(f"  {result} = {text}")
        return result

    def start(self, block: str) -> None:
        self.lines.append(f"{block}:")
        self.block = block

    def call(self, result: object, name: str, *arguments: str) -> str:
        return self.emit(f"call {result} @llvm.{name}({', '.join(arguments)})")

    def number(self, bits: int) -> int:
        place = self.rng.randrange(bits)
        return self.rng.choice([0, 1, -1, 1 << place, (1 << place) - 1, -1 << place, 1 << bits - 1,
                                self.rng.randrange(-20, 100), self.rng.randrange(-3000, 5000),
                                self.rng.getrandbits(place + 1), self.rng.getrandbits(bits)])

    def literal(self, of: Type, value: Callable[[], int]) -> str:
        def element() -> int:
            half = 1 << of.bits - 1
            return (value() + half) % (2 * half) - half
        if not of.lanes:
            return str(element())
        return "<" + ", ".join(f"i{of.bits} {element()}" for _ in range(of.lanes)) + ">"

    def constant(self, of: Type, value: int | None = None) -> str:
        return self.literal(of, lambda: self.number(of.bits) if value is None else value)

    def resize(self, value: str, old: Type, new: Type) -> str:
        how = "trunc" if new.bits < old.bits else self.rng.choice(["zext", "sext"])
        return value if old == new else self.emit(f"{how} {old} {value} to {new}")

    def load(self, of: Type) -> str:
        stored = of.resized(-(-of.bits // 8) * 8)
        align = self.rng.choice([1, 2, 4, 8, 8, 16])
        offset = self.rng.randrange(0, INPUT_SIZE - 256, align)
        loaded = self.emit(f"load {stored}, ptr getelementptr (i8, ptr @input, i32 {offset}), "
                           f"align {align}")
        return self.resize(loaded, stored, of)

    def variable(self, of: Type) -> str:
        known = [name for kind, name in self.values if kind == of]
        if known and self.rng.random() < 0.85:
            return self.rng.choice(known[-6:])
        others = [(kind, name) for kind, name in self.values
                  if isinstance(kind, Type) and kind.lanes == of.lanes]
        if others and self.rng.random() < 0.6:
            kind, name = self.rng.choice(others[-12:])
            return self.resize(name, kind, of)
        return self.load(of)

    def operand(self, of: Type) -> str:
        return self.constant(of) if self.rng.random() < 0.35 else self.variable(of)

    def amount(self, of: Type) -> str:
        if self.rng.random() < 0.5 or of.bits == 1:
            return self.literal(of, lambda: self.rng.randrange(of.bits))
        mask = (1 << of.bits.bit_length() - 1) - 1
        return self.emit(f"and {of} {self.variable(of)}, {self.constant(of, mask)}")

    def condition(self, lanes: int = 0) -> str:
        choice = self.rng.random()
        if choice < 0.15 and not lanes:
            first, second = self.condition(), self.condition()
            return self.emit(self.rng.choice([
                f"and i1 {first}, {second}", f"or i1 {first}, {second}", f"xor i1 {first}, true",
                f"select i1 {first}, i1 {second}, i1 false", f"freeze i1 {first}"]))
        if choice < 0.3 and not lanes and self.floats:
            kind = self.rng.choice(self.floats)
            if choice < 0.2:
                return self.call("i1", "is.fpclass", f"{kind} {self.settled(kind)}",
                                 f"i32 {self.rng.randrange(1, 1024)}")
            order = self.rng.choice([*FLOAT_ORDERS, "ord", "uno"])
            return self.emit(f"fcmp {order} {kind} {self.real(kind)}, {self.real(kind)}")
        of = Type(self.rng.choice(self.types).bits, lanes)
        return self.emit(f"icmp {self.rng.choice(ORDERS)} {of} {self.variable(of)}, "
                         f"{self.operand(of)}")

    def division(self, of: Type) -> str:
        operation = self.rng.choice(["udiv", "sdiv", "urem", "srem"])
        divisor = self.number(of.bits) % (1 << of.bits)
        if self.rng.random() < 0.6 and divisor not in (0, (1 << of.bits) - 1):
            return self.emit(f"{operation} {of} {self.variable(of)}, {self.constant(of, divisor)}")
        even = self.emit(f"and {of} {self.variable(of)}, {self.constant(of, -3)}")
        odd = self.emit(f"or {of} {even}, {self.constant(of, 1)}")
        return self.emit(f"{operation} {of} {self.operand(of)}, {odd}")

    def promising(self, of: Type) -> str:
        """An operation with a flag that holds by construction."""
        small = self.emit(f"lshr {of} {self.variable(of)}, {self.constant(of, 7)}")
        factor = self.constant(of, self.rng.choice([2, 3, 4, 6, 12, 24, 40, 63]))
        product = self.emit(f"mul nuw nsw {of} {small}, {factor}")
        choice = self.rng.randrange(4)
        if choice == 0:
            wide = of.resized(self.rng.choice([bits
                                               for bits in WIDTHS + [300] if bits > of.bits][:6]))
            return self.resize(self.emit(f"zext nneg {of} {product} to {wide}"), wide, of)
        if choice == 1:
            negated = self.emit(f"sub nsw {of} {self.constant(of, 0)}, {product}")
            return self.emit(f"sdiv exact {of} {negated}, {factor}")
        if choice == 2:
            moved = self.emit(f"shl nuw nsw {of} {small}, {self.constant(of, 3)}")
            low = self.constant(of, self.rng.randrange(8))
            return self.emit(f"or disjoint {of} {moved}, {low}")
        return self.emit(f"add nsw {of} {small}, {self.constant(of, self.rng.randrange(-60, 60))}")

    def intrinsic(self, of: Type) -> str:
        a, b = (f"{of} {value}" for value in (self.variable(of), self.operand(of)))
        name = self.rng.choice([
            "smin", "smax", "umin", "umax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat", "abs",
            "ctlz", "cttz", "ctpop", "bitreverse", "bswap", "fshl", "fshr", "ushl.sat", "sshl.sat",
            "scmp", "ucmp", "uadd", "sadd", "usub", "ssub", "umul", "smul"])
        if name in ("abs", "ctlz", "cttz"):
            if name != "abs" and self.rng.random() < 0.5:
                bit = self.constant(of, 1 << self.rng.choice([0, of.bits - 1]))
                return self.call(of, name, f"{of} {self.emit(f'or {a}, {bit}')}", "i1 true")
            return self.call(of, name, a, "i1 false")
        if name in ("ctpop", "bitreverse", "bswap"):
            return self.call(of, name if name != "bswap" or of.bits % 16 == 0 else "ctpop", a)
        if name.startswith("fsh"):
            # No library has the remainder that a wider odd width needs.
            is_too_wide = of.bits > 2 * self.word and of.bits & of.bits - 1
            count = self.constant(of) if is_too_wide else self.operand(of)
            return self.call(of, name, a, self.rng.choice([a, b]), f"{of} {count}")
        if name.endswith("shl.sat"):
            return self.call(of, name, a, f"{of} {self.amount(of)}")
        if name.endswith("cmp"):
            return self.resize(self.call(of.resized(8), name, a, b), of.resized(8), of)
        if name[1:] in ("add", "sub", "mul"):
            pair = f"{{{of}, {of.resized(1)}}}"
            both = self.call(pair, f"{name}.with.overflow", a, b)
            self.observe(of.resized(1), self.emit(f"extractvalue {pair} {both}, 1"))
            return self.emit(f"extractvalue {pair} {both}, 0")
        return self.call(of, name, a, b)

    def rearranged(self, of: Type) -> str:
        count = self.rng.choice([2, 4])
        vector = of if of.lanes else Type(of.bits, count)
        index = self.rng.choice([str(self.rng.randrange(vector.lanes)),
                                 self.emit(f"and i8 {self.variable(Type(8))}, "
                                           f"{min(vector.lanes - 1, 1)}")])
        whole = Type(of.bits * max(of.lanes, 1))
        if self.rng.random() < 0.3 and whole.bits <= 256 and (of.lanes or of.bits % count == 0):
            other = whole if of.lanes else Type(of.bits // count, count)
            return self.emit(f"bitcast {other} {self.variable(other)} to {of}")
        if not of.lanes:
            return self.emit(f"extractelement {vector} {self.variable(vector)}, i8 {index}")
        if self.rng.random() < 0.5:
            element = self.operand(Type(of.bits))
            return self.emit(f"insertelement {of} {self.variable(of)}, "
                             f"i{of.bits} {element}, i8 {index}")
        mask = self.literal(Type(32, of.lanes), lambda: self.rng.randrange(2 * of.lanes))
        return self.emit(f"shufflevector {of} {self.variable(of)}, {of} {self.operand(of)}, "
                         f"<{of.lanes} x i32> {mask}")

    def indexed(self, of: Type) -> str:
        """A load from a computed address."""
        stored = self.rng.choice([Type(8), Type(16), Type(32), Type(64)])
        index = self.rng.choice([each for each in self.types if each.bits > 8 and not each.lanes] +
                                [Type(32)])
        small = self.emit(f"and {index} {self.variable(index)}, 15")
        moved = self.emit(f"add nsw {index} {small}, {self.rng.randrange(-4, 12)}")
        base = "ptr getelementptr (i8, ptr @input, i32 256)"
        row = self.rng.choice([1, 2, 3])
        address = self.emit(f"getelementptr inbounds [{row} x {stored}], {base}, {index} {moved}, "
                            f"i32 {self.rng.randrange(row)}")
        return self.resize(self.emit(f"load {stored}, ptr {address}"), stored, of)

    def integer(self, of: Type) -> str:
        choice = self.rng.random()
        if choice < 0.34:
            operation = self.rng.choice(["add", "add", "sub", "mul", "and", "and", "or", "xor"])
            operands = [self.variable(of), self.operand(of)]
            return self.emit(f"{operation} {of} " + ", ".join(operands[::self.rng.choice([1, 1,
                                                                                          -1])]))
        if choice < 0.48:
            shift = self.rng.choice(["shl", "lshr", "ashr"])
            return self.emit(f"{shift} {of} {self.operand(of)}, {self.amount(of)}")
        if choice < 0.56 and 2 < of.bits <= 2 * self.word:
            return self.division(of)
        if choice < 0.66:
            lanes = self.rng.choice([0, of.lanes])
            return self.emit(f"select {Type(1, lanes)} {self.condition(lanes)}, "
                             f"{of} {self.operand(of)}, {of} {self.operand(of)}")
        if choice < 0.7:
            return self.resize(self.condition(of.lanes), of.resized(1), of)
        if choice < 0.72:
            return self.emit(f"freeze {of} {self.variable(of)}")
        if choice < 0.75:
            return self.rearranged(of)
        if choice < 0.78 and not of.lanes:
            return self.indexed(of)
        if choice < 0.82 and 8 <= of.bits <= 2 * self.word:
            return self.promising(of)
        if choice < 0.87 and self.floats and not of.lanes:
            kind = self.rng.choice(self.floats)
            if of.bits <= self.converted_bits(kind):
                return self.call(of, self.rng.choice(["fptosi.sat", "fptoui.sat"]),
                                 f"{kind} {self.real(kind)}")
        return self.intrinsic(of)

    def converted_bits(self, kind: str) -> int:
        return self.word if kind == "half" else 128 if self.is_hosted else 64

    def real(self, kind: str) -> str:
        known = [name for each, name in self.values if each == kind]
        choice = self.rng.random()
        if known and choice < 0.6:
            return self.rng.choice(known[-5:])
        if choice < 0.75:
            of = Type(self.rng.choice([b for b in WIDTHS if b <= self.converted_bits(kind)]))
            return self.emit(f"{self.rng.choice('su')}itofp {of} {self.variable(of)} to {kind}")
        bits = Type(FLOAT_BITS[kind])
        return self.quiet(kind, self.emit(f"bitcast {bits} {self.operand(bits)} to {kind}"))

    def quiet(self, kind: str, value: str) -> str:
        """The value, with one NaN for all: which comes out of an operation is left open."""
        nan = {"half": "0xH7E00", "fp128": "0xL00000000000000007FFF800000000000"}
        is_nan = self.emit(f"fcmp uno {kind} {value}, {value}")
        return self.emit(f"select i1 {is_nan}, {kind} {nan.get(kind, '0x7FF8000000000000')}, "
                         f"{kind} {value}")

    def settled(self, kind: str) -> str:
        return self.quiet(kind, self.real(kind))

    def floating(self, kind: str) -> str:
        a, b = (f"{kind} {self.real(kind)}" for _ in range(2))
        names = ["fadd", "fsub", "fmul", "fdiv", "fneg", "fabs", "copysign", "select", "convert"]
        if self.is_hosted:
            names += ["sqrt", "floor", "ceil", "trunc", "round", "rint", "nearbyint", "roundeven",
                      "minnum", "maxnum", "fma", "fmuladd", "frem"]
            names += ["minimum", "maximum"] * (kind != "fp128")
        name = self.rng.choice(names)
        other = self.rng.choice(self.floats)
        if name == "convert" and other != kind and {kind, other} != {"half", "fp128"}:
            how = "fpext" if FLOAT_BITS[other] < FLOAT_BITS[kind] else "fptrunc"
            return self.emit(f"{how} {other} {self.real(other)} to {kind}")
        if name in ("select", "convert"):
            return self.emit(f"select i1 {self.condition()}, {a}, {b}")
        if name in ("fadd", "fsub", "fmul", "fdiv", "frem"):
            return self.emit(f"{name} {a}, {b.split()[1]}")
        if name == "fneg":
            return self.emit(f"fneg {a}")
        if name == "sqrt":
            # SelectionDAG drops the select that settles the NaN from a negative root.
            return self.call(kind, name, f"{kind} {self.call(kind, 'fabs', a)}")
        if name == "copysign":
            return self.call(kind, name, a, f"{kind} {self.settled(kind)}")
        if name.endswith("num"):
            # Which zero it gives is left open.
            zero = self.emit(f"uitofp i1 false to {kind}")
            return self.emit(f"fadd {kind} {self.call(kind, name, a, b)}, {zero}")
        if name.startswith("fm"):
            return self.call(kind, name, a, b, f"{kind} {self.real(kind)}")
        return self.call(kind, name, *([a, b] if name.endswith("imum") else [a]))

    def place(self, size: int) -> tuple[str, int]:
        align = self.rng.choice([1, 2, 4, 8, 8, 8, 16])
        offset = -(-self.written // align) * align % (OUTPUT_SIZE - 512)
        self.written = offset + size
        return f"ptr getelementptr (i8, ptr @output, i32 {offset})", align

    def observe(self, kind: Type | str, value: str) -> None:
        if isinstance(kind, Type):
            bits = self.rng.choice([-(-kind.bits // 8) * 8] * 3 + [max(64, -(-kind.bits // 8) * 8),
                                                                   8])
            value, kind = self.resize(value, kind, kind.resized(bits)), kind.resized(bits)
            size = bits // 8 * max(kind.lanes, 1)
        else:
            value, size = self.quiet(kind, value), 16
        address, align = self.place(size)
        self.lines.append(f"  store {kind} {value}, {address}, align {align}")

    def fill(self) -> None:
        """Stores of neighbouring constants, or an operation on a block."""
        size = self.rng.choice([1, 2, 3, 4, 7, 8, 12, 16, 24, 33, 64, 100])
        address, align = self.place(size)
        choice = self.rng.randrange(4)
        if choice == 0:
            of = Type(self.rng.choice([8, 16, 32]))
            for offset in self.rng.sample(range(0, size, of.bits // 8),
                                          -(-size * 8 // of.bits))[:8]:
                piece = self.emit(f"getelementptr i8, {address}, i32 {offset}")
                stored = self.constant(of, self.rng.choice([0, 0, None]))
                self.lines.append(f"  store {of} {stored}, "
                                  f"ptr {piece}, align {min(align, offset & -offset or align)}")
            return
        source = f"ptr align {align} getelementptr (i8, ptr @input, i32 {align * 3})"
        second = f"i8 {self.operand(Type(8))}" if choice == 1 else source
        self.lines.append(f"  call void @llvm.{['memset', 'memcpy', 'memmove'][choice - 1]}("
                          f"{address.replace('ptr', f'ptr align {align}', 1)}, {second}, "
                          f"i32 {size}, i1 false)")

    def any_type(self) -> Type | str:
        is_float = self.floats and self.rng.random() < 0.2
        return self.rng.choice(self.floats) if is_float else self.rng.choice(self.types)

    def any_value(self, kind: Type | str) -> str:
        return self.operand(kind) if isinstance(kind, Type) else self.real(kind)

    def alternatives(self, blocks: list[str], join: str, depth: int) -> None:
        kinds = [self.any_type() for _ in range(self.rng.randrange(1, 4))]
        known, incoming = len(self.values), []
        for block in blocks:
            self.start(block)
            self.statements(self.rng.randrange(3 if len(blocks) > 2 else 5), depth + 1)
            incoming.append([self.any_value(kind) for kind in kinds] + [self.block])
            self.lines.append(f"  br label %{join}")
            del self.values[known:]
        self.start(join)
        for index, kind in enumerate(kinds):
            pairs = ", ".join(f"[{each[index]}, %{each[-1]}]" for each in incoming)
            self.values.append((kind, self.emit(f"phi {kind} {pairs}")))

    def switch(self, depth: int) -> None:
        of = self.rng.choice([each for each in self.types if each.bits > 6 and not each.lanes] +
                             [Type(32)])
        start, spread = self.number(of.bits), self.rng.choice([7, 15, 63, 127])
        small = self.emit(f"and {of} {self.variable(of)}, {self.constant(of, spread)}")
        value = self.emit(f"add {of} {small}, {self.constant(of, start)}")
        blocks = [self.name("case") for _ in range(self.rng.randrange(2, 7))]
        numbers = self.rng.sample(range(spread + 1),
                                  self.rng.randrange(len(blocks), min(spread, 30) + 1))
        cases = " ".join(f"{of} {self.constant(of, start + each)}, label "
                         f"%{blocks[index] if index < len(blocks) else self.rng.choice(blocks)}"
                         for index, each in enumerate(numbers))
        self.lines.append(f"  switch {of} {value}, label %{blocks[0]} [{cases}]")
        self.alternatives(blocks, self.name("join"), depth + 1)

    def loop(self, depth: int) -> None:
        kinds = [self.any_type() for _ in range(self.rng.randrange(1, 4))]
        firsts = [self.any_value(kind) for kind in kinds]
        before, head, after = self.block, self.name("loop"), self.name("after")
        self.lines.append(f"  br label %{head}")
        self.start(head)
        place, counter = len(self.lines), self.name("%v")
        phis = [self.name("%v") for _ in kinds]
        self.values += zip(kinds, phis)
        self.statements(self.rng.randrange(2, 8), depth + 1)
        nexts = [self.integer(kind) if isinstance(kind, Type) else self.floating(kind)
                 for kind in kinds]
        self.values += zip(kinds, nexts)
        step = self.emit(f"add i32 {counter}, 1")
        again = self.emit(f"icmp slt i32 {step}, {self.rng.randrange(1, 5)}")
        self.lines.append(f"  br i1 {again}, label %{head}, label %{after}")
        self.lines[place:place] = [
            f"  {phi} = phi {kind} [{first}, %{before}], [{later}, %{self.block}]"
            for phi, kind, first, later in [*zip(phis, kinds, firsts, nexts),
                                            (counter, "i32", 0, step)]]
        self.start(after)

    def statements(self, count: int, depth: int) -> None:
        for _ in range(count):
            choice = self.rng.random() if depth < 2 else 1
            if choice < 0.06:
                blocks = [self.name("then"), self.name("else")]
                self.lines.append(f"  br i1 {self.condition()}, "
                                  f"label %{blocks[0]}, label %{blocks[1]}")
                self.alternatives(blocks, self.name("join"), depth)
            elif choice < 0.09:
                self.switch(depth)
            elif choice < 0.15:
                self.loop(depth)
            elif choice < 0.18:
                self.fill()
            else:
                kind = self.any_type()
                value = self.integer(kind) if isinstance(kind, Type) else self.floating(kind)
                self.values.append((kind, value))
            if self.values and self.rng.random() < 0.55:
                self.observe(*self.rng.choice(self.values[-3:]))


def generate(seed: int, word: int, floats: list[str], is_hosted: bool, has_vectors: bool,
             attributes: str = "") -> str:
    rng = random.Random(seed)
    made = Generator(rng, word, floats if rng.random() < 0.5 else [], is_hosted)
    usual = [1, 8, 16, 32, 32, 32, 64]
    made.types = [Type(rng.choice(rng.choice([WIDTHS, usual]))) for _ in range(rng.randrange(1, 5))]
    if rng.random() < 0.2:
        made.types.append(Type(rng.choice([1, 7, 8, 16, 32, 64]), rng.choice([2, 3, 4])))
    if has_vectors and rng.random() < 0.6:
        lanes = [rng.choice([2, 2, 4, 4, 8, 8, 16, 16, 1, 3, 7, 19, 32]) for _ in range(2)]
        made.types += [Type(rng.choice([1, 8, 8, 16, 16, 32, 32, 64, 7]), rng.choice(lanes))
                       for _ in range(rng.randrange(2, 6))]
    made.statements(30, 0)
    return "\n".join(["@input = external global i8", "@output = external global i8",
                      f"define void @test() {attributes} {{", "entry:", *made.lines,
                      "  ret void", "}", ""])
