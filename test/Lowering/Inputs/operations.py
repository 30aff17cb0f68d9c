"""operations.py XLEN integers|products|idioms|roundings|floats SIZE...

Prints generic MIR with a function for each operation at each size. A function is written as
`r = OPCODE a, b; ...`. The values a, b and c come from registers, a number is a constant, and a
value has the function's size unless it says `name:bits`. What is called r or s is returned.
"""

import re
import sys

WORD = int(sys.argv[1])
ORDERS = "eq ne ult ule ugt uge slt sle sgt sge".split()
FLOAT_ORDERS = "oeq une olt uge ole ugt ogt ule oge ult one ueq ord uno".split()


def list_integers(size):
    for name in """ADD SUB AND OR XOR SHL LSHR ASHR SMIN SMAX UMIN UMAX UADDSAT USUBSAT
                   SADDSAT SSUBSAT USHLSAT SSHLSAT SCMP UCMP""".split():
        yield f"r = {name} a, b"
    for name in "ABS CTPOP CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF BITREVERSE".split():
        yield f"r = {name} a"
    for name in "UADD USUB SADD SSUB".split():
        yield f"r, s:1 = {name}O a, b"
        yield f"r, s:1 = {name}E a, b, c:1"
    for name in ["SHL", "LSHR", "ASHR"]:
        for amount in [3, size - 2]:
            yield f"r = {name} a, {amount}"
        for bits in [8, WORD, 2 * WORD]:
            yield f"n:{bits} = AND b:{bits}, 3:{bits}; r = {name} a, n"
    for name in ["FSHL", "FSHR"]:
        yield f"r = {name} a, b, 3:{WORD}"
        yield f"r:1 = {name} a:1, b:1, c:1"
    if size & size - 1 == 0:
        yield from ["r = FSHL a, b, c", "r = FSHR a, b, c", "r = ROTL a, b", "r = ROTR a, b"]
    if size % 16 == 0:
        yield "r = BSWAP a"
    for order in ORDERS:
        yield f"r:1 = ICMP intpred({order}), a, b"
    for name in ["SMIN", "SMAX", "UMIN", "UMAX"]:
        yield from [f"r = {name} a, 0", f"r = {name} 0, a"]
    for true, false in [(1, 0), (0, 1), (-1, 0), (0, -1), (5, 4), (4, 5), (8, 0), (7, 0),
                        ("a", "b")]:
        yield f"r = SELECT c:1, {true}, {false}"
        yield f"t:1 = ICMP intpred(sgt), c, -1; r = SELECT t, {true}, {false}"
        yield f"t:1 = ICMP intpred(slt), c, 0; r = SELECT t, {true}, {false}"
    yield from ["r, s:1 = UADDO a, 1", "t:1 = ICMP intpred(sgt), a, -1; r = SEXT t",
                "t = SHL a, 2; r = SHL t, 3", "t = SUB 0, a; r = SHL t, 2",
                "t = SHL 1, b; u = AND a, t; r:1 = ICMP intpred(eq), u, 0",
                "t = SHL 1, b; u = AND t, a; r:1 = ICMP intpred(ne), u, 0"]
    if size > 16:
        yield "t = AND a, -4096; r:1 = ICMP intpred(eq), t, 8192"


def list_products(size):
    yield from [f"r = {name} a, b" for name in ["MUL", "UMULH", "SMULH"]]
    yield from ["r, s:1 = UMULO a, b", "r, s:1 = SMULO a, b"]
    yield from [f"r = MUL a, {factor}" for factor in [1, 4, 5, 7, -4, 11]]
    if size > WORD:
        return
    yield from ["r = FSHL a, b, c", "r = FSHR a, b, c", "r = ROTL a, b", "r = ROTR a, b"]
    yield from ["r, s = UDIVREM a, b", "r, s = SDIVREM a, b"]
    for name in ["UDIV", "SDIV", "UREM", "SREM"]:
        yield from [f"r = {name} a, {divisor}" for divisor in ["b", 2, 8, 3, 7, 10, 14, 15, 19, -7]]
    yield from [f"t = MUL a, {k}; r = exact SDIV t, {k}" for k in [4, 12]]


def list_idioms(size):
    """What the combiner and the selector look for, each with its near misses."""
    choose = "; r = SELECT t, b, c"
    for order in ORDERS:
        for bound in [-1, 0, 1, 31, 32, 33, 2047, 2048, 4095, 4096, 4097]:
            yield f"t:1 = ICMP intpred({order}), a, {bound}" + choose
        yield f"u = SEXT_INREG a, =8; t:1 = ICMP intpred({order}), u, 0" + choose
        yield f"u = SEXT_INREG a, =16; t:1 = ICMP intpred({order}), u, -1" + choose
    for mask in [1024, 2048, 6144, 4095, 8191, -2048, -4096, -8191]:
        yield from [f"u = AND a, {mask}; t:1 = ICMP intpred({order}), u, 0" + choose
                    for order in ["eq", "ne"]]
    yield from ["r:1 = SELECT a:1, b:1, 0:1", "r:1 = SELECT a:1, 1:1, b:1",
                "t = SUB 0, b; r = ADD a, t",
                "t = SUB 0, b; r = ADD t, a", f"t = SUB {size}, b; r = SHL a, t",
                "t = LSHR a, 8; u = AND t, 16777215; r = SHL u, 3"]
    if size != WORD:
        return
    load = "; r = LOAD q :: (load (s8))"
    base = "p:p0 = INTTOPTR a; "
    for offset in [8, 2047, 2048, 4094, 4095, -2049, 70000]:
        yield base + f"q:p0 = PTR_ADD p, {offset}" + load
        yield base + f"o:p0 = PTR_ADD p, {offset}; q:p0 = PTR_ADD o, 4" + load
        yield base + f"o:p0 = PTR_ADD p, {offset}; q:p0 = PTR_ADD o, b" + load
        yield base + f"q:p0 = PTR_ADD p, {offset}; r = PTRTOINT q"
        for index in [f"i = ADD b, {offset}", f"h = SHL b, 20; i = disjoint OR h, {abs(offset)}"]:
            yield base + index + "; q:p0 = PTR_ADD p, i" + load
            yield base + index + "; j = SHL i, 2; q:p0 = PTR_ADD p, j" + load
    yield base + "i = SUB 0, b; q:p0 = PTR_ADD p, i" + load
    yield base + "i = PTRTOINT p; j = SUB b, i; k = ADD j, 4; q:p0 = PTR_ADD p, k" + load
    for scale in range(4 * (WORD == 64)):
        yield base + f"i = ZEXT b:32; j = SHL i, {scale}; q:p0 = PTR_ADD p, j" + load


def list_roundings(size):
    for name in "FFLOOR FCEIL FRINT INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN".split():
        yield f"r = {name} a"
    yield from ["r:32 = LROUND a", "r:32 = INTRINSIC_LRINT a"]


def list_floats(size):
    for name in """FADD FSUB FMUL FDIV FMINNUM FMAXNUM FMINIMUMNUM FMAXIMUMNUM FMINIMUM
                   FMAXIMUM""".split():
        yield f"r = {name} a, b"
    yield from ["r = FSQRT a", "r = FNEG a", "r = FABS a", "r = FCANONICALIZE a", "r = FMA a, b, c",
                "t = FNEG a; r = FMA t, b, c", "t = FNEG b; r = FMA a, t, c",
                "t = FNEG c; r = FMA a, b, t", "t = FNEG a; u = FNEG c; r = FMA t, b, u",
                "t = FNEG b; u = FNEG c; r = FMA a, t, u", "r = FCOPYSIGN a, b",
                "t = FNEG b; r = FCOPYSIGN a, t", "r:1 = IS_FPCLASS a, =264",
                "t = FADD a, b; u = FSUB a, b; v = SELECT c:1, t, u; r = FMUL v, v",
                f"p:p0 = INTTOPTR b:{WORD}; t = LOAD p :: (load (s{size})); u = FADD t, a;"
                f" STORE u, p :: (store (s{size}))"]
    yield from [f"r:1 = FCMP floatpred({order}), a, b" for order in FLOAT_ORDERS]
    yield from [f"t = FADD a, b; r:1 = FCMP floatpred({order}), t, t" for order in ["ord", "uno"]]
    for bits in sorted({8, 32, WORD}):
        yield from [f"r:{bits} = {name} a"
                    for name in ["FPTOSI", "FPTOUI", "FPTOSI_SAT", "FPTOUI_SAT"]]
        yield from [f"r = {name} a:{bits}" for name in ["SITOFP", "UITOFP"]]
    yield from [f"r:{WORD} = {name} a" for name in ["LROUND", "INTRINSIC_LRINT"]]
    for other in map(int, sys.argv[3:]):
        if other != size:
            yield f"r:{other} = {'FPEXT' if other > size else 'FPTRUNC'} a"
            yield f"r = FCOPYSIGN a, b:{other}"


class Function:
    def __init__(self, size):
        self.size, self.types, self.lines, self.used = size, {}, [], 0

    def define(self, name, bits):
        self.types[name] = bits
        return f"%{name}:_({bits if bits == 'p0' else f's{bits}'})"

    def receive(self, name, bits):
        count = -(-bits // WORD)
        parts = [f"{name}{index}" for index in range(count)]
        for part in parts:
            self.lines.append(f"{self.define(part, WORD)} = COPY $x{10 + self.used}")
            self.used += 1
        whole = name if bits == count * WORD else name + "all"
        opcode = "G_MERGE_VALUES" if count > 1 else "COPY"
        self.lines.append(f"{self.define(whole, count * WORD)} = {opcode} %" + ", %".join(parts))
        if whole != name:
            self.lines.append(f"{self.define(name, bits)} = G_TRUNC %{whole}")

    def read(self, operand):
        name, _, bits = operand.partition(":")
        bits = int(bits or self.size)
        if "(" in name or name[0] == "=":
            return name.lstrip("=")
        if not name.isalpha():
            value, name = name, f"k{len(self.lines)}"
            self.lines.append(f"{self.define(name, bits)} = G_CONSTANT i{bits} {value}")
        elif name not in self.types:
            self.receive(name, bits)
        return "%" + name

    def add(self, step):
        results, flags, opcode, operands, access = re.fullmatch(
            r"(?:(.*?) = )?(exact |disjoint )?(\w+) (.*?)( ::.*)?", step).groups("")
        inputs = ", ".join(map(self.read, operands.split(", ")))
        outputs = ", ".join(self.define(name, bits or self.size) for name, _, bits in
                            (each.partition(":") for each in results.split(", ") if each))
        self.lines.append(f"{outputs and outputs + ' = '}{flags}G_{opcode} {inputs}{access}")

    def finish(self):
        words = []
        for name in filter(self.types.get, "rs"):
            bits = int(self.types[name])
            count = -(-bits // WORD)
            parts = [f"{name}{index}" for index in range(count)]
            self.lines.append(f"{self.define(name + 'all', count * WORD)} = "
                              f"{'COPY' if bits == count * WORD else 'G_ANYEXT'} %{name}")
            self.lines.append(", ".join(self.define(part, WORD) for part in parts)
                              + f" = {'G_UNMERGE_VALUES' if count > 1 else 'COPY'} %{name}all")
            words += parts
        self.lines += [f"$x{10 + index} = COPY %{each}" for index, each in enumerate(words)]
        self.lines.append("PseudoRET " + ", ".join(f"implicit $x{10 + n}"
                                                   for n in range(len(words))))
        return "".join(f"    {line}\n" for line in self.lines)


for size in map(int, sys.argv[3:]):
    for number, text in enumerate(globals()["list_" + sys.argv[2]](size)):
        function = Function(size)
        for step in text.split("; "):
            function.add(step)
        print(f"---\n# {text}\nname: s{size}_{number}\nbody: |\n  bb.0:\n{function.finish()}...")
