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
elif kind == "number":
    keys = [f"stack: [ {{ id: {count} }} ]"]
    lines = [f"%{count}:_(p5) = G_FRAME_INDEX %stack.{count}", f"G_BR %bb.{count}", f"bb.{count}:"]
elif kind == "width":
    lines = [f"%0:_(<{count} x s{count}>) = G_IMPLICIT_DEF", f"%1:_(s{count}) = G_VECREDUCE_MUL %0"]
elif kind == "nesting":
    keys = ["machineFunctionInfo: " + "{a: " * count + "0" + "}" * count]
else:
    sys.exit(f"unknown kind '{kind}'")
print("name: large", *keys, "body: |", "  bb.0:", sep="\n")
print(*("    " + line for line in [*lines, "S_ENDPGM 0"]), sep="\n")
