"""Prints MIR with each order of the operands of a median, and of a load into one half."""

from itertools import count, product

numbers = count(10)
lines = []


def add(kind, opcode, *operands, memory=""):
    name = f"%{next(numbers)}"
    lines.append(f"{name}:vgpr({kind}) = {opcode} {', '.join(operands)}{memory}")
    return name


def either(kind, opcode, swaps, left, right):
    return add(kind, opcode, *((right, left) if swaps else (left, right)))


def constant(value):
    return add("s32", "G_CONSTANT", f"i32 {value}")


def finish(name, results):
    print(f"---\nname: {name}\nlegalized: true\nregBankSelected: true\nbody: |\n  bb.0:")
    for line in [*lines, "S_ENDPGM 0" + "".join(f", implicit {each}" for each in results)]:
        print("    " + line)
    print("...")
    lines.clear()


for kind, sign in product(("s32", "s16"), "SU"):
    a, b, c = (add("s32", "COPY", f"$vgpr{each}") for each in range(3))
    a, b, c = (add(kind, "G_TRUNC", each) if kind == "s16" else each for each in (a, b, c))
    results = []
    for (inner, outer), *swaps in product((("MIN", "MAX"), ("MAX", "MIN")), *[(0, 1)] * 4):
        near = either(kind, f"G_{sign}{inner}", swaps[0], a, b)
        far = either(kind, f"G_{sign}{outer}", swaps[1], a, b)
        rest = either(kind, f"G_{sign}{inner}", swaps[2], far, c)
        results.append(either(kind, f"G_{sign}{outer}", swaps[3], near, rest))
    finish(f"median_{sign}{kind}", results)

pointer, old = add("p3", "COPY", "$vgpr0"), add("s32", "COPY", "$vgpr1")
results = []
for (opcode, bits), is_high, way, swaps in product(
        (("G_LOAD", 8), ("G_ZEXTLOAD", 8), ("G_SEXTLOAD", 8), ("G_LOAD", 16), ("G_ZEXTLOAD", 16)),
        (0, 1), ("mask", "extend", "whole", "pair"), (0, 1)):
    if way == "whole" and not is_high and opcode != "G_ZEXTLOAD":
        continue
    part = add("s32", opcode, pointer, memory=f" :: (load (s{bits}), addrspace 3)")
    if way == "pair":
        results.append(either("<2 x s16>", "G_BUILD_VECTOR", is_high, add("s16", "G_TRUNC", part),
                              add("s16", "G_TRUNC", old)))
        continue
    if way == "mask":
        part = add("s32", "G_AND", part, constant(0xffff))
    if way == "extend":
        part = add("s32", "G_ZEXT", add("s16", "G_TRUNC", part))
    if is_high:
        part = add("s32", "G_SHL", part, constant(16))
    rest = add("s32", "G_AND", old, constant(0xffff if is_high else -0x10000))
    results.append(either("s32", "G_OR", swaps, rest, part))
finish("halves", results)
