"""Writes seeded random programs for examples/expressions, and works out what they must store.

    random_programs.py SEED COUNT PREFIX [shared]

PREFIX.expr is the programs, PREFIX.c calls each and prints its memory, and PREFIX.expected is what
that must print. With `shared`, all inputs are uniform and there is only integer arithmetic.
"""

import functools
import random
import struct
import sys

INPUT_BYTES, MEMORY_BYTES = 128, 384
WIDTHS = [8, 16, 32, 64, 128, 8, 16, 32, 64, 1, 24, 48, 96]


def signed(x, w):
    return x - (x >> (w - 1) << w)


def clamp(x, w):
    return max(-(1 << (w - 1)), min(x, (1 << (w - 1)) - 1))


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


UNSIGNED = {
    "add": lambda a, b, w: a + b, "sub": lambda a, b, w: a - b, "mul": lambda a, b, w: a * b,
    "and": lambda a, b, w: a & b, "or": lambda a, b, w: a | b, "xor": lambda a, b, w: a ^ b,
    "mulhu": lambda a, b, w: a * b >> w, "umin": lambda a, b, w: min(a, b),
    "umax": lambda a, b, w: max(a, b), "abdu": lambda a, b, w: abs(a - b),
    "uaddsat": lambda a, b, w: min(a + b, (1 << w) - 1), "usubsat": lambda a, b, w: max(a - b, 0),
    "rotl": lambda a, b, w: (a << w | a) << b % w >> w,
    "rotr": lambda a, b, w: (a << w | a) >> b % w,
    "avgflooru": lambda a, b, w: a + b >> 1, "avgceilu": lambda a, b, w: a + b + 1 >> 1,
    "ucmp": lambda a, b, w: (a > b) - (a < b),
}
SIGNED = {
    "mulhs": lambda a, b, w: a * b >> w, "smin": lambda a, b, w: min(a, b),
    "smax": lambda a, b, w: max(a, b), "abds": lambda a, b, w: abs(a - b),
    "saddsat": lambda a, b, w: clamp(a + b, w), "ssubsat": lambda a, b, w: clamp(a - b, w),
    "avgfloors": lambda a, b, w: a + b >> 1, "avgceils": lambda a, b, w: a + b + 1 >> 1,
    "scmp": lambda a, b, w: (a > b) - (a < b),
}
FUNNELS = {"fshl": lambda a, b, c, w: (a << w | b) << c % w >> w,
           "fshr": lambda a, b, c, w: (a << w | b) >> c % w}
REDUCED = {op: (SIGNED if op[0] == "s" else UNSIGNED)[op]
           for op in ["add", "mul", "and", "or", "xor", "umin", "umax", "smin", "smax"]}
UNARY = {
    "abs": lambda a, w: abs(signed(a, w)), "ctpop": lambda a, w: bin(a).count("1"),
    "ctlz": lambda a, w: w - a.bit_length(), "freeze": lambda a, w: a,
    "cttz": lambda a, w: (a & -a).bit_length() - 1 if a else w,
    "bitreverse": lambda a, w: int(f"{a:0{w}b}"[::-1], 2),
    "bswap": lambda a, w: int.from_bytes(a.to_bytes(w // 8, "big"), "little"),
}
SHIFTS = {"shl": lambda a, b, w: a << b, "srl": lambda a, b, w: a >> b,
          "sra": lambda a, b, w: signed(a, w) >> b}
DIVISIONS = {
    "udiv": lambda a, b, w: a // b, "urem": lambda a, b, w: a % b,
    "sdiv": lambda a, b, w: quotient(signed(a, w), signed(b, w)),
    "srem": lambda a, b, w: a - quotient(signed(a, w), signed(b, w)) * b,
}
COMPARES = {"eq": int.__eq__, "ne": int.__ne__, "lt": int.__lt__, "le": int.__le__,
            "gt": int.__gt__, "ge": int.__ge__}


def name(n, w):
    return f"v{n}i{w}" if n > 1 else f"i{w}"


def pack(values, w):
    return sum(x << i * w for i, x in enumerate(values))


def unpack(bits, n, w):
    return [bits >> i * w & (1 << w) - 1 for i in range(n)]


class Program:
    """Each method gives the text of an expression, and its elements as unsigned numbers."""

    def __init__(self, rng, inputs, only_shared):
        self.rng, self.inputs, self.only_shared = rng, inputs, only_shared
        self.memory = bytearray(inputs) + bytes(MEMORY_BYTES - INPUT_BYTES)
        self.variables = []

    def place(self, size, start, end):
        align = self.rng.choice([4, 8, 16] if self.only_shared else [1, 2, 4, 8, 16, 16])
        return self.rng.randrange(start, end - size + 1, align), align

    def constant(self, n, w, value):
        return f"(const {name(n, w)} {value % (1 << w)})", [value % (1 << w)] * n

    def leaf(self, n, w):
        known = [each for each in self.variables if each[0] == (n, w)]
        kind = self.rng.random()
        if known and kind < 0.4:
            return self.rng.choice(known)[1:]
        if kind > 0.8:
            return self.constant(n, w, self.rng.choice(
                [0, 1, -1, 8, 1 << (w - 1), self.rng.getrandbits(5), self.rng.getrandbits(w)]))
        size = (n * w + 7) // 8
        is_shared = self.only_shared or self.rng.random() < 0.4
        source = self.inputs if is_shared else self.memory
        offset, align = self.place(size, 0, INPUT_BYTES)
        return (f"({'shared' if is_shared else 'load'} {name(n, w)} {offset} {align})",
                unpack(int.from_bytes(source[offset:offset + size], "little"), n, w))

    def apply(self, op, function, w, *operands):
        values = [function(*each, w) % (1 << w) for each in zip(*(v for _, v in operands))]
        return f"({op} {' '.join(text for text, _ in operands)})", values

    def compare(self, n, depth):
        w = self.rng.choice(WIDTHS if n == 1 else WIDTHS[:4])
        op, test = self.rng.choice(list(COMPARES.items()))
        prefix = "" if op in ("eq", "ne") else self.rng.choice("us")
        read = signed if prefix == "s" else lambda x, _: x
        return self.apply(prefix + op, lambda a, b, _: int(test(read(a, w), read(b, w))), 1,
                          self.value(n, w, depth), self.value(n, w, depth))

    def divide(self, n, w, depth):
        op, function = self.rng.choice(list(DIVISIONS.items()))
        dividend, divisor = self.value(n, w, depth), self.value(n, w, depth)
        if self.rng.random() < 0.4:
            divisor = self.apply("srl", SHIFTS["srl"], w, divisor, self.constant(n, w, w // 2))
        if any(x in (0, (1 << w) - 1) for x in divisor[1]):
            divisor = self.constant(n, w, self.rng.choice([3, 7, 10, -5, 16]))
        return self.apply(op, function, w, dividend, divisor)

    def convert(self, n, w, depth):
        old = self.rng.choice([x for x in (WIDTHS if n == 1 else [1] + WIDTHS[:4]) if x != w])
        op = "truncate" if old > w else self.rng.choice(["zero_extend", "sign_extend"])
        return self.apply(f"{op} {name(n, w)}",
                          lambda a, _: signed(a, old) if op == "sign_extend" else a, w,
                          self.value(n, old, depth))

    def rearrange(self, n, w, depth):
        rng = self.rng
        shapes = [(n * w // x, x) for x in WIDTHS[:5]
                  if n * w % x == 0 and n * w // x <= 16 and x != w]
        if shapes and rng.random() < 0.4:
            count, old = rng.choice(shapes)
            text, values = self.value(count, old, depth)
            return f"(bitcast {name(n, w)} {text})", unpack(pack(values, old), n, w)
        if n > 1 and rng.random() < 0.3:
            size = rng.choice([x for x in range(1, n) if n % x == 0])
            texts, parts = zip(*(self.value(size, w, depth // 2) for _ in range(n // size)))
            op = "concat_vectors" if size > 1 else "build_vector"
            return f"({op} {name(n, w)} {' '.join(texts)})", sum(parts, [])
        text, values = self.value(n if n > 1 else 4, w, depth)
        if n == 1 and rng.random() < 0.4:
            op, function = rng.choice(list(REDUCED.items()))
            numbers = [signed(x, w) if op[0] == "s" else x for x in values]
            result = functools.reduce(lambda a, b: function(a, b, w), numbers)
            return f"(vecreduce_{op} i{w} {text})", [result % (1 << w)]
        where, [index] = self.apply("urem", DIVISIONS["urem"], 8, self.value(1, 8, 0),
                                    self.constant(1, 8, len(values)))
        if n == 1:
            return f"(extract_vector_elt i{w} {text} {where})", [values[index]]
        element, new = self.value(1, w, depth)
        return (f"(insert_vector_elt {text} {element} {where})",
                values[:index] + new + values[index + 1:])

    def through_float(self, n, w, depth):
        """Sums and products of small integers, which a float holds exactly."""
        (a, xs), (b, ys) = self.value(n, 8, depth), self.value(n, 8, depth)
        op, function = self.rng.choice([("fadd", int.__add__), ("fmul", int.__mul__),
                                        ("fsub", int.__sub__)])
        kind = name(n, 32).replace("i", "f")
        text = f"({op} (sint_to_fp {kind} {a}) (fneg (uint_to_fp {kind} {b})))"
        results = [function(signed(x, 8), -y) for x, y in zip(xs, ys)]
        if 0 in results or self.rng.random() < 0.5:
            return f"(fp_to_sint {name(n, w)} {text})", [x % (1 << w) for x in results]
        return (f"(bitcast {name(n, w)} {text})",
                [struct.unpack("<I", struct.pack("<f", x))[0] for x in results])

    def value(self, n, w, depth):
        rng, kind = self.rng, self.rng.random()
        if depth == 0:
            return self.leaf(n, w)
        depth = rng.randrange(depth) if rng.random() < 0.3 else depth - 1

        def operand():
            return self.value(n, w, depth)

        if w == 1 and kind < 0.6:
            return self.compare(n, depth)
        if kind < 0.03:
            op, function = rng.choice(list(FUNNELS.items()))
            return self.apply(op, function, w, operand(), operand(), operand())
        if kind < 0.3:
            op, function = rng.choice(list(UNSIGNED.items()))
            return self.apply(op, function, w, operand(), operand())
        if kind < 0.4:
            op, function = rng.choice(list(SIGNED.items()))
            return self.apply(op, lambda a, b, _: function(signed(a, w), signed(b, w), w), w,
                              operand(), operand())
        if kind < 0.5:
            op = rng.choice([x for x in UNARY if x != "bswap" or w % 16 == 0])
            return self.apply(op, UNARY[op], w, operand())
        if kind < 0.62:
            amount = self.apply("urem", DIVISIONS["urem"], w, operand(), self.constant(n, w, w))
            op, function = rng.choice(list(SHIFTS.items()))
            return self.apply(op, function, w, operand(), amount)
        if kind < 0.72:
            text, bits = self.value(rng.choice([1, n]), 1, depth + 1)
            return self.apply("select", lambda c, a, b, _: a if c else b, w,
                              (text, bits * (n // len(bits))), operand(), operand())
        if kind < 0.75 and w > 1 and n * w * w <= rng.choice([4096] * 5 + [16384]):
            return self.divide(n, w, depth)
        if kind < 0.8 and w == 32 and not self.only_shared:
            return self.through_float(n, w, depth)
        return self.convert(n, w, depth) if kind < 0.9 else self.rearrange(n, w, depth)

    def masked(self, n, w, value):
        """Memory is read and written in the order of the text."""
        size = w // 8
        mask, bits = self.value(n, 1, 1)
        where, offsets = self.apply("and", UNSIGNED["and"], 16, self.value(n, 16, 0),
                                    self.constant(n, 16, 63))
        gathers = self.rng.random() < 0.5
        values = list(value[1])
        for i, offset in enumerate(offsets):
            if bits[i] and gathers:
                values[i] = int.from_bytes(self.memory[offset:offset + size], "little")
            elif bits[i]:
                self.memory[offset:offset + size] = values[i].to_bytes(size, "little")
        return f"({'gather' if gathers else 'scatter'} {value[0]} {mask} {where})", values

    def statement(self, start, end):
        n = self.rng.choice([1, 1, 1, 1, 2, 3, 4, 8])
        w = self.rng.choice(WIDTHS if n == 1 else [x for x in WIDTHS[:5] if n * x <= 256])
        text, values = self.value(n, w, 3 if n == 1 else 2)
        if n > 1 and not self.only_shared and self.rng.random() < 0.25:
            text, values = self.masked(n, w, (text, values))
        variable = f"x{len(self.variables)}"
        self.variables.append(((n, w), variable, values))
        size = (n * w + 7) // 8
        offset, align = self.place(size, start, end)
        self.memory[offset:offset + size] = pack(values, w).to_bytes(size, "little")
        return f"  (store {offset} {align} (let {variable} {text}))\n"


HARNESS = """int putchar(int);
_Alignas(16) static const unsigned char Inputs[] = {%s};
_Alignas(16) static unsigned char Memory[16 + %d];
static void run(void Function(const void *, void *)) {
  for (unsigned At = 0; At + 16 != sizeof(Memory); ++At)
    Memory[16 + At] = At < sizeof(Inputs) ? Inputs[At] : 0;
  Function(Inputs, Memory + 16);
  for (unsigned At = 32; At != 2 * sizeof(Memory); ++At)
    putchar("0123456789abcdef"[Memory[At / 2] >> (At & 1 ? 0 : 4) & 15]);
  putchar('\\n');
}
int main(void) {
%s  return 0;
}
"""


def main():
    rng, count, prefix = random.Random(int(sys.argv[1])), int(sys.argv[2]), sys.argv[3]
    inputs = b"".join(rng.choice([bytes(4), b"\xff" * 4, b"\0\0\0\x80"] + [rng.randbytes(4)] * 6)
                      for _ in range(INPUT_BYTES // 4))
    with open(prefix + ".expr", "w") as source, open(prefix + ".expected", "w") as expected:
        for index in range(count):
            program = Program(rng, inputs, sys.argv[4:] == ["shared"])
            # The third statement overwrites what later ones may load.
            body = [program.statement(start, start + 64) for start in (128, 192, 32, 256, 320)]
            source.write(f"(function f{index}\n{''.join(body)})\n")
            expected.write(program.memory.hex() + "\n")
    calls = "".join(f"  void f{i}(const void *, void *);\n  run(f{i});\n" for i in range(count))
    with open(prefix + ".c", "w") as harness:
        harness.write(HARNESS % (",".join(map(str, inputs)), MEMORY_BYTES, calls))


main()
