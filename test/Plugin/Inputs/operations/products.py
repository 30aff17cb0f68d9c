"""Dot and matrix products, and small floats."""

from module import vector

PAIRS = ["fp8.fp8", "fp8.bf8", "bf8.fp8", "bf8.bf8"]


def write_dots(out):
    generation = out.generation
    if generation < 9.06 or generation == 10.1:
        return
    out.function("same_dots")
    for name in ["sdot4", "udot4", "sdot8", "udot8"]:
        out.call("i32", "amdgcn." + name, "i32", "i32", "i32", "i1 1")
    out.call("float", "amdgcn.fdot2", "<2 x half>", "<2 x half>", "float", "i1 1")
    if generation < 11:
        for name in ("sdot2", "udot2"):
            out.call("i32", "amdgcn." + name, "<2 x i16>", "<2 x i16>", "i32", "i1 1")
    else:
        for name in ("sudot4", "sudot8"):
            out.call("i32", "amdgcn." + name, "i1 1", "i32", "i1 0", "i32", "i32", "i1 0")
        out.call("half", "amdgcn.fdot2.f16.f16", "<2 x half>", "<2 x half>", "half")
    for pair in PAIRS * (generation >= 12):
        out.call("float", "amdgcn.dot4.f32." + pair, "i32", "i32", "float")
    for name in ["fp8", "bf8"] * (9.4 <= generation < 10 or generation >= 12):
        out.function("same_packing")
        for place in range(4):
            out.call("i32", f"amdgcn.cvt.sr.{name}.f32", "float", "i32", "i32", f"i32 {place}")
            out.call("i32", f"amdgcn.cvt.pk.{name}.f32", "float", "float", "i32", f"i1 {place % 2}")
        out.function("same_unpacking" if generation >= 12 else "unpacking")
        for place in range(4):
            out.call("float", f"amdgcn.cvt.f32.{name}", "i32", f"i32 {place}")
        out.function("unpacking")
        for place in range(2):
            out.call("<2 x float>", f"amdgcn.cvt.pk.f32.{name}", "i32", f"i1 {place}")


def list_mfmas(generation):
    """The result's element, the side, the depth, the name's end, the blocks and a factor's type."""
    for result, depth, name, factor, exists in (
            ("f32", 1, "f32", "float", True), ("f32", 4, "f16", "<4 x half>", True),
            ("i32", 4, "i8", "i32", True), ("f32", 2, "bf16", "<2 x i16>", generation < 9.4),
            ("f32", 4, "bf16.1k", "<4 x i16>", generation >= 9.1)):
        for side, times, blocks in [(4, 1, 16), (16, 1, 4), (32, 1, 2), (32, 2, 1), (16, 4, 1)]:
            if exists and (name != "i8" or blocks > 1 or generation < 9.4):
                yield result, side, depth * times, name, blocks, factor
    if generation >= 9.1:
        yield from [("f64", 16, 4, "f64", 1, "double"), ("f64", 4, 4, "f64", 4, "double")]
    later = [("i32", 16, ".i8", "i64"), *(("f32", 16, "." + pair, "i64") for pair in PAIRS),
             *[("f32", 4, ".xf32", "<2 x float>")] * (generation == 9.4),
             *[("f32", 16, ".f16", "<8 x half>"), ("i32", 32, ".i8", "<4 x i32>")]
             * (generation == 9.5)]
    for result, depth, name, factor in later * (generation >= 9.4):
        yield from [(result, 32, depth, name, 1, factor), (result, 16, 2 * depth, name, 1, factor)]


ELEMENTS = {"f32": "float", "i32": "i32", "f64": "double", "f16": "half", "bf16": "i16"}


def write_mfmas(out):
    for result, side, depth, name, blocks, factor in list_mfmas(out.generation):
        out.function("same_mfma")
        sums = vector(side * side * blocks // 64, ELEMENTS[result])
        out.call(sums, f"amdgcn.mfma.{result}.{side}x{side}x{depth}{name}", factor, factor, sums,
                 "i32 1", "i32 2", "i32 3")
    for name, bits in [("f16", 16), ("bf16", 16), ("i8", 8), *((pair, 8) for pair in PAIRS)]:
        doubles = out.generation == 9.5 and name != "bf16"
        for times in [1] * (out.generation >= 9.4) + [2] * doubles:
            for side in (16, 32):
                out.function("same_sparse")
                result = "i32" if name == "i8" else "f32"
                sums, count = vector(side * side // 64, ELEMENTS[result]), bits // 4 * times
                element = ELEMENTS.get(name, "i32")
                depth = 8192 * times // side // bits
                out.call(sums, f"amdgcn.smfmac.{result}.{side}x{side}x{depth}.{name}",
                         vector(count, element), vector(2 * count, element), sums, "i32",
                         "i32 1", "i32 2")


def write_wmmas(out):
    repeats = out.generation < 12
    shared = 1 if repeats else out.wave // 16
    kinds = [("f32", "f16", 1), ("f32", "bf16", 1), ("f16", "f16", 1), ("bf16", "bf16", 1),
             ("i32", "iu8", 1), ("i32", "iu4", 1)]
    kinds += [("f16", "f16.tied", 1), ("bf16", "bf16.tied", 1)] if repeats else [
        ("i32", "iu4", 2), *(("f32", pair, 1) for pair in PAIRS)]
    for sparse in [False] + [True] * (not repeats):
        for result, name, times in kinds:
            out.function("same_wmma")
            depth = 16 * times * (1 + sparse)
            element = ELEMENTS.get(name.removesuffix(".tied"), "i32")
            per_element = 1 if element != "i32" else 8 if name == "iu4" else 4
            left, right = (vector(max(1, depth // shared // per_element // part), element)
                           for part in (1 + sparse, 1))
            is_narrow = "32" not in result
            sums = vector(256 // out.wave * (1 + (is_narrow and repeats)), ELEMENTS[result])
            index = ["i32"] * sparse
            arguments = (["i1 1", left, "i1 0", right, sums, *index, "i1 1"] if result == "i32" else
                         [left, right, sums, *index,
                          *[f"i1 {int(repeats)}"] * (is_narrow and not sparse)])
            out.call(sums, f"amdgcn.{'swmmac' if sparse else 'wmma'}.{result}.16x16x{depth}.{name}",
                     *arguments)


def write_products(out):
    write_dots(out)
    if out.is_cdna:
        write_mfmas(out)
    if out.generation >= 11:
        write_wmmas(out)
