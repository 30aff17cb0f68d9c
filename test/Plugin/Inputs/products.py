"""products.py FILE CPU: runs the kernels of products.cl, and works out what they must give."""

import random
import struct
import subprocess
import sys

code, cpu = sys.argv[1:]
chance = random.Random(1)


def check(kernel, lanes, kinds, inputs, expected):
    arguments = [f"{kind}[]={','.join(map(str, each))}" for kind, each in zip(kinds, inputs)]
    said = subprocess.run(["tessel-run", code, f"-kernel={kernel}", f"-global={lanes}", *arguments],
                          stdout=subprocess.PIPE, text=True, check=True).stdout
    results = [float(each) for each in said.partition("argument 2:")[2].split()]
    if len(results) != len(expected) or any(
            abs(own - right) > 1e-6 * abs(right) * (kinds[2] == "f32")
            for own, right in zip(results, expected)):
        sys.exit(f"{kernel} gives {results}, not {expected}")


def sum_products(left, right, bits):
    return sum((left >> at & (1 << bits) - 1) * (right >> at & (1 << bits) - 1)
               for at in range(0, 32, bits))


def to_brain_float(value):
    bits = struct.unpack("I", struct.pack("f", value))[0]
    return struct.unpack("f", struct.pack("I", round(bits / 65536) << 16))[0]


a, b, c = ([chance.randint(-9, 9) for _ in range(256)] for _ in range(3))
check("matrix", 64 if cpu.startswith("gfx9") else 32, ["f16", "f16", "f32"], [a, b, c],
      [c[i * 16 + j] + sum(a[i * 16 + k] * b[k * 16 + j] for k in range(16))
       for i in range(16) for j in range(16)])

a, b, c = ([chance.getrandbits(30) for _ in range(8)] for _ in range(3))
check("dots", 8, ["u32"] * 3, [a, b, c],
      [sum_products(x, y, 8) + sum_products(x, y, 4) + z for x, y, z in zip(a, b, c)])
check("buffers", 8, ["u32"] * 3, [a, b, c], [x + y + z for x, y, z in zip(a[:4] + [0] * 4, b, c)])

a, b = ([chance.randint(-9999, 9999) / 64 for _ in range(32)] for _ in range(2))
check("brain", 32, ["f32"] * 3, [a, b, [0] * 32],
      [to_brain_float(to_brain_float(x) * to_brain_float(y)) for x, y in zip(a, b)])
