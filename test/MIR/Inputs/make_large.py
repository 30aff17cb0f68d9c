"""Prints a function with COUNT things of one KIND: make_large.py KIND COUNT."""

import sys

kind, count = sys.argv[1], int(sys.argv[2])
keys, lines = [], []
if kind == "memory-operands":
    lines = ["S_NOP 0 :: " + ", ".join(["(load (s32))"] * count)]
elif kind == "implicit-operands":
    lines = ["S_NOP 0" + ", implicit $exec" * count]
elif kind == "types":
    lines = [f"%{index}:_(p{index}) = G_IMPLICIT_DEF" for index in range(count)]
elif kind == "target-flags":
    lines = [f"S_NOP target-flags(flag{index}) 0" for index in range(count)]
elif kind == "blocks":
    lines = [f"bb.{index}:" for index in range(1, count)]
elif kind == "nesting":
    keys = ["machineFunctionInfo: " + "{a: " * count + "0" + "}" * count]
else:
    sys.exit(f"unknown kind '{kind}'")
print("name: large", *keys, "body: |", "  bb.0:", sep="\n")
print(*("    " + line for line in [*lines, "S_ENDPGM 0"]), sep="\n")
