"""Loads, stores and atomics in each address space, at offsets on both sides of each limit."""

LIMITS = [255, 1020, 2047, 4095, 65535, (1 << 19) - 1, (1 << 20) - 1, (1 << 23) - 1]
EDGES = [offset for limit in LIMITS for offset in (limit & -4, (limit & -4) + 4)]
OFFSETS = [*EDGES, *(-each for each in EDGES[1::2]), *(-each - 4 for each in EDGES[1::2])]


def list_addresses(out, space):
    """Each form of address, as a function that makes one."""
    pointer = f"ptr addrspace({space})"

    def plus(base, index):
        return f"{pointer} " + out.value(f"getelementptr inbounds nuw i8, {base}, {index}")

    def index(source):
        small = out.value(f"and {source('i32')}, 1020")
        if space in (2, 3, 5):
            return f"i32 {small}"
        return "i64 " + out.value(f"zext i32 {small} to i64")

    return [lambda: plus(out.divergent(pointer), "i32 16"),
            lambda: plus(out.uniform(pointer), "i32 16"),
            lambda: plus(plus(out.uniform(pointer), index(out.divergent)), "i32 16"),
            lambda: plus(plus(out.uniform(pointer), index(out.uniform)), "i32 16"),
            lambda: plus(out.uniform(pointer), index(out.uniform)),
            lambda: plus(out.uniform(pointer), "i32 40000")]


def write_halves(out, address):
    for kind, extension in (("i16", ""), ("i8", "zext"), ("i8", "sext")):
        for place in (0, 1):
            for builds in (False, True):
                pair, other = out.divergent("<2 x i16>"), out.divergent("i16")
                if builds:
                    pair = "<2 x i16> " + out.value(
                        f"insertelement <2 x i16> poison, {other}, i32 {1 - place}")
                half = out.value(f"load {kind}, {address()}")
                half = out.value(f"{extension} i8 {half} to i16") if extension else half
                out.keep("<2 x i16>", out.value(f"insertelement {pair}, i16 {half}, i32 {place}"))


def write_plain(out, space, address, stores):
    for kind in ["i8", "i16", "i32", "i64", "<3 x i32>", "<4 x i32>",
                 *["<8 x i32>", "<16 x i32>"] * (space == 4)]:
        if space == 2 and kind not in ("i8", "i16", "i32"):
            continue
        for alignment in [4, 16] if "x" in kind or kind == "i64" else [int(kind[1:]) // 8]:
            out.keep(kind, out.value(f"load {kind}, {address()}, align {alignment}"))
            if stores:
                out.lines.append(f"store {out.divergent(kind)}, {address()}, align {alignment}")
    for kind in ("i8", "i16"):
        for extension in ("zext", "sext"):
            narrow = out.value(f"load {kind}, {address()}")
            out.keep("i32", out.value(f"{extension} {kind} {narrow} to i32"))
        if stores:
            high = out.value(f"lshr {out.divergent('i32')}, 16")
            part = out.value(f"trunc i32 {high} to {kind}")
            out.lines.append(f"store {kind} {part}, {address()}")


def write_updates(out, space, address):
    names = "xchg add sub and or xor min max umin umax uinc_wrap udec_wrap".split()
    updates = [(name, kind) for name in names for kind in ("i32", "i64")]
    updates += [(name, kind) for name in ("fadd", "fmin", "fmax") for kind in ("float", "double")]
    for name, kind in updates + [("fadd", "<2 x half>")]:
        # These would become loops, which need a plain load.
        if space == 2 and name[0] == "f":
            continue
        for keeps in (True, False):
            old = out.value(f"atomicrmw {name} {address()}, {out.divergent(kind)} "
                            'syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, '
                            "!amdgpu.ignore.denormal.mode !0, !noalias.addrspace !{i32 5, i32 6}")
            if keeps:
                out.keep(kind, old)
    for kind in ("i32", "i64"):
        for keeps in (True, False):
            both = out.value(f"cmpxchg {address()}, {out.divergent(kind)}, {out.divergent(kind)} "
                             "monotonic monotonic, !noalias.addrspace !{i32 5, i32 6}")
            if keeps:
                out.keep(kind, out.value(f"extractvalue {{{kind}, i1}} {both}, 0"))


def write_accesses(out):
    # LLVM cannot encode an access to GDS for later processors.
    has_region = out.generation < 9.1
    for space in [1, 3, 4, 5] + [0] * (out.generation > 6) + [2] * has_region:
        forms = list_addresses(out, space)
        for place in {1: (0, 2), 4: (1, 3, 4, 5), 5: (0, 1, 2)}.get(space, (0,)):
            out.function(f"space{space}")
            write_plain(out, space, forms[place], space != 4)
            if space not in (2, 4) and out.generation >= 9:
                write_halves(out, forms[place])
            if space < 4:
                out.function(f"updates{space}")
                write_updates(out, space, forms[place])
        out.function(f"offsets{space}")
        for source in (out.divergent, out.uniform) * (space != 2):
            for offset in OFFSETS:
                at = out.value(f"getelementptr inbounds i8, {source(f'ptr addrspace({space})')}, "
                               f"i32 {offset}")
                out.keep("i32", out.value(f"load i32, ptr addrspace({space}) {at}"))
