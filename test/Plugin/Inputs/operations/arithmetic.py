"""Arithmetic on uniform and divergent values, and the intrinsics that stand alone."""

FLOAT_TESTS = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split()
INTEGER_TESTS = "eq ne ugt uge ult ule sgt sge slt sle".split()


def write_integers(out, source, prefix):
    for kind in ("i16", "i32", "i64", "<2 x i16>"):
        out.function("integers")
        for name in "add sub mul and or xor shl lshr ashr".split():
            out.keep(kind, out.value(f"{name} {source(kind)}, {source(kind).split()[-1]}"))
        for name in "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat".split():
            out.call(kind, name, prefix + kind, prefix + kind)
        out.call(kind, "abs", prefix + kind, "i1 0")
        for name in ("ctlz", "cttz"):
            out.call(kind, name, prefix + kind, "i1 0")
        for name in ("ctpop", "bswap", "bitreverse"):
            out.call(kind, name, prefix + kind)
        for name in INTEGER_TESTS * ("x" not in kind):
            test = out.value(f"icmp {name} {source(kind)}, {source(kind).split()[-1]}")
            out.keep(kind, out.value(f"select i1 {test}, {source(kind)}, {source(kind)}"))
    out.function("wide")
    for extension, shift in (("zext", "lshr"), ("sext", "ashr")):
        for amount in (0, 8):
            narrow = [out.value(f"{shift} {source('i32')}, {amount}") for _ in range(2)]
            left, right = (out.value(f"{extension} i32 {each} to i64") for each in narrow)
            out.keep("i64", out.value(f"mul i64 {left}, {right}"))
        for amount in (32, 40):
            moved = out.value(f"{shift} {source('i64')}, {amount}")
            out.keep("i32", out.value(f"trunc i64 {moved} to i32"))
    out.keep("i32", out.value(f"add {source('i32')}, -64"))
    for name in "add sub mul shl lshr ashr".split():
        half = out.value(f"{name} {source('i16')}, {source('i16').split()[-1]}")
        out.keep("i32", out.value(f"zext i16 {half} to i32"))
    out.keep("i32", out.value(f"udiv {source('i32')}, {source('i32').split()[-1]}"))


def write_floats(out, source, prefix):
    for kind in ("half", "float", "double", "<2 x half>", "<2 x float>"):
        out.function("floats")
        for name in ("fadd", "fsub", "fmul", "fdiv"):
            out.keep(kind, out.value(f"{name} {source(kind)}, {source(kind).split()[-1]}"))
        for name in "trunc ceil floor roundeven canonicalize sqrt".split():
            out.call(kind, name, prefix + kind)
        for name in ["minnum", "maxnum", "copysign",
                     *["minimum", "maximum"] * (out.generation >= 12)]:
            out.call(kind, name, prefix + kind, prefix + kind)
        for name in ("fma", "fmuladd"):
            out.call(kind, name, *[prefix + kind] * 3)
        if kind == "<2 x float>":
            pairs = [source(kind) for _ in range(3)]
            for text in (f"fadd {pairs[0]}, {pairs[1].split()[-1]}",
                         f"fmul {pairs[0]}, {pairs[1].split()[-1]}",
                         f"call {kind} @llvm.fma({', '.join(pairs)})"):
                out.keep("float", out.value(f"extractelement {kind} {out.value(text)}, i32 0"))
        if "x" in kind:
            continue
        for name in ["rcp", "rsq", "sqrt"] + ["exp2", "log"] * (kind != "double"):
            if kind != "half" or out.generation >= 8:
                out.call(kind, "amdgcn." + name, prefix + kind)
        for name in FLOAT_TESTS:
            test = out.value(f"fcmp {name} {source(kind)}, {source(kind).split()[-1]}")
            out.keep("i32", out.value(f"select i1 {test}, {source('i32')}, {source('i32')}"))
        for sign in "su":
            out.keep("i32", out.value(f"fpto{sign}i {source(kind)} to i32"))
            out.keep(kind, out.value(f"{sign}itofp {source('i32')} to {kind}"))
    out.keep("float", out.value(f"fpext {source('half')} to float"))
    out.keep("half", out.value(f"fptrunc {source('float')} to half"))


def write_lanes(out):
    generation, mask = out.generation, f"i{out.wave}"
    out.function("masks")
    for kind in ("i32", "i64"):
        for number in range(32, 42):
            out.call(mask, "amdgcn.icmp", kind, kind, f"i32 {number}")
        for name in ("s.wqm", "s.quadmask"):
            out.call(kind, "amdgcn." + name, "s:" + kind)
    for kind in ("float", "double"):
        out.call("i1", "amdgcn.class", kind, "s:i32")
        for number in range(16):
            out.call(mask, "amdgcn.fcmp", kind, kind, f"i32 {number}")
    out.function("reductions")
    for name in "add sub min max umin umax and or xor".split() * (generation >= 8):
        for kind in ("i32", "i64"):
            out.call(kind, "amdgcn.wave.reduce." + name, kind, "i32 1")
    for name in ("fadd", "fsub", "fmin", "fmax") * (generation >= 8):
        out.call("float", "amdgcn.wave.reduce." + name, "float", "i32 1")
    out.function("same_lanes")
    if generation >= 8:
        for kind in ("i32", "i64"):
            out.call(kind, "amdgcn.update.dpp", kind, kind, "i32 273", "i32 14", "i32 3", "i1 1")
    if generation >= 10:
        out.call("i32", "amdgcn.mov.dpp8", "i32", "i32 1234")
    for name in ["permlane16.var", "permlanex16.var"] * (generation >= 12):
        out.call("i32", "amdgcn." + name, "i32", "i32", "i32", "i1 1", "i1 0")
    for name in ("append", "consume"):
        out.call("i32", "amdgcn.ds." + name, "s:ptr addrspace(3)", "i1 0")


def write_hints(out):
    generation = out.generation
    out.function("same_hints")
    for name in ["sethalt", "incperflevel", "decperflevel",
                 *["ttracedata.imm"] * (generation >= 10),
                 *[f"wait.{each}cnt" for each in "bvh ds exp km load sample store".split()]
                 * (generation >= 12)]:
        out.call("void", "amdgcn.s." + name, "i16 1" if "." in name else "i32 1")
    out.call("void", "amdgcn.sched.group.barrier", "i32 2", "i32 1", "i32 0")
    out.call("void", "amdgcn.s.dcache.inv")
    out.call("void", "amdgcn.s.barrier")
    out.call("void", "amdgcn.s.ttracedata", "s:i32")
    out.call("void", "amdgcn.s.sendmsghalt", "i32 1", "s:i32")
    out.call("void", "amdgcn.s.setreg", "i32 6145", "s:i32")
    out.call("i64", "readcyclecounter")
    if generation >= 8:
        out.call("i64", "readsteadycounter")
    for kind in ["i32", "i64"] * (generation >= 11):
        out.call(kind, "amdgcn.s.sendmsg.rtn", "i32 128")
    out.function("same_rounding")
    for mode in ["upward", "downward"] * (generation >= 8):
        out.call("half", "fptrunc.round", "float", f'metadata !"round.{mode}"')
    out.call("float", "fptrunc.round", "double", 'metadata !"round.upward"')


def write_graphics(out):
    generation = out.generation
    out.function("same_textures")
    for name in ["cubeid", "cubema", "cubesc", "cubetc"] + ["fma.legacy"] * (generation >= 10.3):
        out.call("float", "amdgcn." + name, "float", "float", "float")
    for name in ("i16", "u16"):
        out.call("<2 x i16>", "amdgcn.cvt.pknorm." + name, "float", "float")
    out.call("i32", "amdgcn.cvt.pk.u8.f32", "float", "i32", "i32")
    out.call("float", "amdgcn.cvt.off.f32.i4", "i32")
    for name, kind in [("qsad.pk.u16.u8", "i64"), ("mqsad.pk.u16.u8", "i64"),
                       ("mqsad.u32.u8", "<4 x i32>")] * (generation > 6):
        out.call(kind, "amdgcn." + name, "i64", "i32", kind)
    if 9.1 <= generation < 10:
        return
    out.function("same_pixels", "amdgpu_ps")
    parameter = ["i32 1", "i32 2"]
    if generation < 11:
        out.call("float", "amdgcn.interp.mov", "i32 2", *parameter, "s:i32")
        out.call("float", "amdgcn.interp.p1", "float", *parameter, "s:i32")
        out.call("float", "amdgcn.interp.p2", "float", "float", *parameter, "s:i32")
        if generation >= 9:
            out.call("float", "amdgcn.interp.p1.f16", "float", *parameter, "i1 1", "s:i32")
            out.call("half", "amdgcn.interp.p2.f16", "float", "float", *parameter, "i1 1", "s:i32")
    else:
        out.call("float", "amdgcn.lds.param.load", *parameter, "s:i32")
        for name in ("p10", "p2"):
            out.call("float", "amdgcn.interp.inreg." + name, "float", "float", "float")
    for done in (0, 1):
        out.call("void", "amdgcn.exp", f"i32 {done}", "i32 15", *["float"] * 4,
                 f"i1 {done}", "i1 1")
        if generation < 11:
            out.call("void", "amdgcn.exp.compr", "i32 2", "i32 15", "<2 x half>", "<2 x half>",
                     f"i1 {done}", "i1 0")
    out.function("quads", "amdgpu_ps")
    for name in ("wqm", "softwqm", "strict.wqm", "strict.wwm", "wwm"):
        for kind in ("float", "s:float"):
            out.call("float", "amdgcn." + name, kind)
    inactive = out.value(f"call i32 @llvm.amdgcn.set.inactive({out.divergent('i32')}, i32 0)")
    out.call("i32", "amdgcn.strict.wwm", f"i32 {inactive}")
    for name, arguments in (("ps.live", []), ("live.mask", []), ("wqm.vote", ["i1"])):
        out.call("i1", "amdgcn." + name, *arguments)
    out.call("void", "amdgcn.wqm.demote", "i1")
    out.call("void", "amdgcn.kill", "i1")


def write_arithmetic(out):
    for source, prefix in ((out.divergent, ""), (out.uniform, "s:")):
        write_integers(out, source, prefix)
        write_floats(out, source, prefix)
    write_lanes(out)
    write_hints(out)
    write_graphics(out)
