"""Buffer and image intrinsics, in each of their modes."""

import random

from module import vector

RESOURCE = "s:<4 x i32>"
MODES = [("raw", ["i32 20"]), ("raw", ["i32"]), ("struct", ["i32", "i32 0"]),
         ("struct", ["i32", "i32"])]


def write_buffers(out):
    chance = random.Random(1)

    def each_mode(kind, name, data=(), fields=(), keeps=True):
        for family, address in MODES:
            policy = chance.choice([0, 1, 2, 3, 8] + [17] * (out.generation >= 12))
            out.call(kind, f"amdgcn.{family}.{name}", *data, RESOURCE, *address,
                     chance.choice(["i32 0", "s:i32"]), *fields,
                     f"i32 {policy & 2 if 'atomic' in name else policy}", keeps=keeps)

    plain = [vector(count, "float") for count in (1, 2, 3, 4) if count != 3 or out.generation > 6]
    halves = [vector(count, "half") for count in (1, 2, 3, 4) if out.generation >= 8]
    formatted = [vector(count, "float") for count in (1, 2, 3, 4)]
    for name, kinds, fields in (("buffer.%s", [*plain, "i8", "i16"], []),
                                ("buffer.%s.format", [*formatted, *halves], []),
                                ("tbuffer.%s", [*formatted, *halves], ["i32 78"])):
        out.function("same_buffers" if out.generation > 6 else "buffers")
        for kind in kinds:
            # LLVM's legalizer cannot take three halves apart.
            if kind != "<3 x half>":
                each_mode(kind, name % "load", fields=fields)
            each_mode("void", name % "store", [kind], fields)
    for kind in ("i8", "i16"):
        for family, address in MODES:
            narrow = out.value(f"call {kind} @llvm.amdgcn.{family}.buffer.load("
                               f"{out.uniform('<4 x i32>')}, " + "".join(
                                   (out.divergent(each) if each == "i32" else each) + ", "
                                   for each in address) + "i32 0, i32 0)")
            out.keep("i32", out.value(f"sext {kind} {narrow} to i32"))
    if not 9.1 <= out.generation < 10:
        out.function("same_status" if out.generation > 6 else "status")
        for kind in formatted:
            each_mode(f"{{{kind}, i32}}", "buffer.load.format")
        for kind in [*plain, "i8", "i16"]:
            each_mode(f"{{{kind}, i32}}", "buffer.load")

    updates = [(name, kind) for kind in ("i32", "i64") for name in
               "swap add sub and or xor smin smax umin umax inc dec cmpswap".split()]
    generation = out.generation
    updates += [(name, kind) for name in ("fmin", "fmax") for kind, exists in (
        ("float", not 8 <= generation < 10),
        ("double", generation < 8 or 9.1 <= generation < 11)) if exists]
    updates += [("fadd", kind) for kind, exists in (
        ("float", 9.1 <= generation < 10 or generation >= 11), ("double", 9.1 <= generation < 10),
        ("<2 x half>", 9.1 <= generation < 10 or generation >= 12)) if exists]
    for keeps in (True, False):
        for place, (name, kind) in enumerate(updates):
            if place % 6 == 0:
                out.function("same_updates")
            each_mode(kind, "buffer.atomic." + name, [kind] * (2 if name == "cmpswap" else 1),
                      keeps=keeps)

    out.function("same_to_local")
    for size in [1, 2, 4] * (9 <= generation < 11) + [12, 16] * (generation == 9.5):
        local = ["s:ptr addrspace(3)", f"i32 {size}"]
        for name in ("global.load.lds", "load.to.lds"):
            out.call("void", "amdgcn." + name, "ptr addrspace(1)", *local, "i32 16", "i32 1")
        for family, address in MODES:
            for pointer, resource in (("", RESOURCE), (".ptr", "s:ptr addrspace(8)")):
                out.call("void", f"amdgcn.{family}{pointer}.buffer.load.lds", resource, *local,
                         *(each.replace("20", "0") for each in address), "s:i32", "i32 8", "i32 1")

    out.function("scalar_buffers")
    for kind in ["i32", "<2 x i32>", "<3 x i32>", "<4 x i32>", "<8 x i32>", "<16 x i32>",
                 *["i8", "i16"] * (generation >= 12)]:
        for offset in ("i32 16", "s:i32", "i32 2000000"):
            out.call(kind, "amdgcn.s.buffer.load", RESOURCE, offset, "i32 0")


# The coordinates of each dimension, and how many of them have gradients.
DIMENSIONS = {"1d": (1, 1), "2d": (2, 2), "3d": (3, 3), "cube": (3, 2), "1darray": (2, 1),
              "2darray": (3, 2)}
MULTISAMPLED = {"2dmsaa": (3, 0), "2darraymsaa": (4, 0)}
IMAGE = "s:<8 x i32>"


def write_sample(out, chance, name):
    parts = name.split(".")
    gathers = parts[0] == "gather4"
    dimension = chance.choice(["2d", "cube", "2darray"] if gathers else list(DIMENSIONS))
    coordinates, gradients = DIMENSIONS[dimension]
    short = "half" if out.generation >= 9 and chance.random() < 0.3 else "float"
    slope = "half" if out.generation >= 10 and chance.random() < 0.3 else short
    count = 4 if gathers else chance.randint(1, 4)
    element = "half" if out.generation >= 9.1 and chance.random() < 0.3 else "float"
    status = chance.random() < 0.2 and not out.is_cdna and element == "float"
    kind = vector(count, element)
    out.call(f"{{{kind}, i32}}" if status else kind, f"amdgcn.image.{name}.{dimension}",
             f"i32 {2 if gathers else (1 << count) - 1}", *["i32"] * ("o" in parts),
             *[short] * ("b" in parts), *["float"] * ("c" in parts),
             *[slope] * (2 * gradients * ("d" in parts or "cd" in parts)),
             *[short] * (coordinates + ("l" in parts or "cl" in parts)), IMAGE, RESOURCE,
             f"i1 {chance.randrange(2)}", f"i32 {int(status)}", f"i32 {chance.randrange(4)}")


def write_images(out):
    chance = random.Random(out.generation)
    out.function("same_images", "amdgpu_ps")
    for dimension, (coordinates, _) in {**DIMENSIONS, **MULTISAMPLED}.items():
        for mip in [""] + [".mip"] * (dimension in DIMENSIONS):
            short = out.generation >= 9 and chance.random() < 0.3
            address = ["i16" if short else "i32"] * (coordinates + bool(mip))
            count = chance.randint(1, 4)
            narrow = "half" if out.generation >= 9 else "float"
            kind = vector(count, chance.choice(["float", narrow]))
            rest = [f"i32 {(1 << count) - 1}", *address, IMAGE, "i32 0",
                    f"i32 {chance.randrange(4)}"]
            out.call(kind, f"amdgcn.image.load{mip}.{dimension}", *rest)
            out.call("void", f"amdgcn.image.store{mip}.{dimension}", kind, *rest)
        out.call("<4 x float>", f"amdgcn.image.getresinfo.{dimension}", "i32 15", "i32", IMAGE,
                 "i32 0", "i32 0")
    out.function("same_image_updates", "amdgpu_ps")
    for name in "swap add sub and or xor smin smax umin umax inc dec cmpswap".split():
        kind, dimension = chance.choice(["i32", "i64"]), chance.choice(list(DIMENSIONS))
        out.call(kind, f"amdgcn.image.atomic.{name}.{dimension}",
                 *[kind] * (1 + (name == "cmpswap")),
                 *["i32"] * DIMENSIONS[dimension][0], IMAGE, "i32 0", "i32 0")
    levels = ["", ".cl", ".b", ".b.cl", ".l", ".lz"]
    names = [f"{kind}{compare}{level}{offset}" for kind, more in (
        ("sample", [".d", ".d.cl"] + [".cd"] * (out.generation < 11)), ("gather4", []))
        for compare in ("", ".c") for level in levels + more for offset in ("", ".o")
        if kind == "sample" or not offset or out.generation < 11]
    for place, name in enumerate(["sample"] * 3 if 9.1 <= out.generation < 10 else names):
        if place % 12 == 0:
            out.function("same_samples", "amdgpu_ps")
        write_sample(out, chance, name)
    out.function("divergent_image", "amdgpu_ps")
    out.call("float", "amdgcn.image.sample.2d", "i32 1", "float", "float", "<8 x i32>", "<4 x i32>",
             "i1 0", "i32 0", "i32 0")
