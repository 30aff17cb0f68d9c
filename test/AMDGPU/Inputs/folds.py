"""folds.py CPU: prints MIR with each expression in each order of its operands, and CHECK lines."""

import re
import sys
from itertools import count, product

# A leaf is a kind and a number. An operation has the kind of its first operand, or names another.
KINDS = {"v": ("vgpr", "s32"), "h": ("vgpr", "s16"), "w": ("vgpr", "s64"), "s": ("sgpr", "s32"),
         "p": ("vgpr", "<2 x s16>"), "S": ("sgpr", "s64"), "t": ("sgpr", "s16"),
         "q": ("sgpr", "<2 x s16>"), "P": ("vgpr", "<2 x s32>"), "c": ("vcc", "s1")}
COMMUTES = re.compile(r"ADD|MUL|AND|OR|XOR|[SU]M(IN|AX)|FM(IN|AX)NUM_IEEE")
# The processors, as a pattern; the instruction that must come of it; and the expression.
CASES = [
    ("", "V_BFI_B32", "(OR (AND v1 v0) (AND v2 (XOR v0 -1)))"),
    ("", "V_BFI_B32", "(OR (AND v1 (COPY:v s0)) (AND v2 (COPY:v (XOR s0 -1))))"),
    ("", "V_BFI_B32", "(OR (AND v1 255) (AND v2 -256))"),
    ("", "V_BFI_B32", "(XOR v2 (AND v0 (XOR v1 v2)))"),
    ("", "V_BFI_B32", "(OR (AND v0 v2) (AND v1 (OR v0 v2)))"),
    *(("", f"V_{name[1:]}3_{'IU'[name[0] == 'U']}32", f"({name} ({name} v0 v1) v2)")
      for name in ("SMIN", "SMAX", "UMIN", "UMAX")),
    *(("gfx1[12]", f"V_{inner}{outer}_", f"({sign}{outer}{tail} ({sign}{inner}{tail} v0 v1) v2)")
      for sign, tail in (("S", ""), ("U", ""), ("F", "NUM_IEEE"))
      for inner, outer in (("MIN", "MAX"), ("MAX", "MIN"))),
    ("", "V_ADD3_U32", "(ADD (ADD v0 v1) v2)"), ("", "V_OR3_B32", "(OR (OR v0 v1) v2)"),
    ("", "V_AND_OR_B32", "(OR (AND v0 v1) v2)"), ("", "V_XAD_U32", "(ADD (XOR v0 v1) v2)"),
    ("", "V_ADD_LSHL_U32", "(SHL (ADD v0 v1) v2)"), ("gfx1", "V_XOR3_B32", "(XOR (XOR v0 v1) v2)"),
    ("", "V_MAD_U64_U32", "(ADD (MUL v0 v1) v2)"), ("", "V_MAD_U16", "(ADD (MUL h0 h1) h2)"),
    ("", "V_PK_MAD_U16", "(ADD (MUL p0 p1) p2)"),
    *(("", f"V_MAD_{name}", f"(ADD w2 (SHL:w {index} v:3))") for name, index in (
        ("U64", "(ZEXT:w v0)"), ("I64", "(SEXT:w v0)"), ("U64", "(MERGE_VALUES:w v0 v:0)"),
        ("I64", "(MERGE_VALUES:w v0 (ASHR v0 31))"))),
    ("gfx942", "V_LSHL_ADD_U64", "(ADD w2 (SHL:w w0 v:3))"),
    ("", "S_ADD_I32", "(ADD:v (ADD:v v0 s0) s1)"), ("", "S_ABS_I32", "(SMAX s0 (SUB:s 0 s0))"),
    ("", "V_BFE_U32", "(AND (LSHR v0 3) 31)"), ("", "S_BFE_U32", "(AND (LSHR s0 3) 1023)"),
    ("", "V_BFE_I32", "(ASHR (SHL v0 3) 9)"), ("", "S_BFE_I32", "(SEXT_INREG s0 #5)"),
    *(("", "REG_SEQUENCE", f"({name} w0 v:32)") for name in ("SHL", "LSHR", "ASHR")),
    *(("", "REG_SEQUENCE", f"(SEXT_INREG w0 #{bits})") for bits in (5, 32, 40)),
    *(("", "S_BFE_", f"({name} {value} {field})") for name in ("UBFX", "SBFX")
      for value in ("s0", "S0") for field in ("s:3 s:7", "(AND s2 7) (AND s3 15)")),
    *(("", "V_LSHLREV_B64", f"({name} w0 v:3 v:40)") for name in ("UBFX", "SBFX")),
    *(("", "V_MIN_U32", f"({name}_ZERO_UNDEF:v w0)") for name in ("CTLZ", "CTTZ")),
    ("", "V_BFE_I32", "(SEXT:w h0)"),
    *(("gfx9", "REV_", f"(ZEXT:w ({name} h0 h1))") for name in ("SHL", "LSHR", "ASHR")),
    *(("", f"V_CVT_F32_UBYTE{byte}", f"({sign}ITOFP {bits})") for sign in "SU" for byte, bits in
      enumerate(["(AND v0 255)", "(AND (LSHR v0 8) 255)", "(AND (LSHR v0 16) 255)",
                 "(LSHR v0 24)"])),
    *(("gfx12", inst, f"({name} {operands})")
      for name in ("AMDGPU_S_MUL_U64_U32", "AMDGPU_S_MUL_I64_I32") for inst, operands in (
          ("S_MUL_U64", "S0 S2"), ("V_MAD_U64", "w0 w2"), ("V_MAD_U64", "(ZEXT:w v0) (ZEXT:w v1)"),
          ("V_MAD_I64", "(SEXT:w v0) (SEXT:w v1)"))),
    *(("gfx12", f"_{name[-3:]}_", f"({name}{tail} {kind}0 {kind}2)") for kind in "stw"
      for name, tail in (("FMIN", "NUM"), ("FMAX", "NUM"))),
    *(("gfx12", f"S_{name}_F", f"(STRICT_F{name} {kind}0 {kind}1)") for kind in "st"
      for name in ("ADD", "SUB", "MUL")),
    *(("gfx12", "S_FMAC_F", f"(STRICT_FMA {kind}0 {kind}1 {kind}2)") for kind in "st"),
    *(("gfx12", "_pseudo", f"(STRICT_F{name} w0 w2)") for name in ("ADD", "MUL")),
    *(("gfx12", "V_S_", f"({name} t0)") for name in ("FEXP2", "FLOG2")),
    ("gfx12", "V_MAX_NUM_F64", "(AMDGPU_CLAMP w0)"),
    *(("gfx942", "V_PK_", f"(STRICT_F{name} P0 P2)") for name in ("ADD", "MUL")),
    ("gfx942", "V_PK_FMA_F32 0", "(STRICT_FMA (BUILD_VECTOR:P v0 v0) P2 P2)"),
    ("gfx1", "V_FMA_MIX_F32 13", "(FMA (FPEXT:v (FNEG (TRUNC:h (LSHR v0 16)))) (FPEXT:v h1) v2)"),
    ("gfx1[12]", "S_PACK_HL", "(BUILD_VECTOR_TRUNC:q (LSHR s0 16) s1)"),
    ("gfx1[12]", "S_PACK_HL", "(BUILD_VECTOR:q (TRUNC:t (LSHR s0 16)) t1)"),
    ("", "S_LSHR_B32", "(BUILD_VECTOR_TRUNC:q (LSHR s0 16) s:0)"),
    ("", "S_LSHR_B32", "(BUILD_VECTOR:q (TRUNC:t (LSHR s0 16)) t:0)"),
    *(("", "V_MOV_B32_e32 " + result, f"({name} v:12 v:5)") for name, result in (
        ("AND", "4"), ("OR", "13"), ("XOR", "9"), ("ADD", "17"), ("SUB", "7"), ("MUL", "60"),
        ("SHL", "384"))),
    *(("", "S_ENDPGM", f"({name} v0 0)")
      for name in ("SHL", "LSHR", "ASHR", "ADD", "SUB", "OR", "XOR", "AND")),
    ("", "S_CSELECT", "(AMDGPU_COPY_SCC_VCC:s (AMDGPU_COPY_VCC_SCC:c s0))"),
    ("", "S_CSELECT", "(AMDGPU_COPY_SCC_VCC:s (AMDGPU_COPY_VCC_SCC:c (AND s0 1)))"),
    ("", "V_READFIRSTLANE", "(AMDGPU_READANYLANE:s v0)"),
]
numbers = count()


def parse(tokens):
    if (token := tokens.pop(0)) != "(":
        return token
    node = []
    while tokens[0] != ")":
        node.append(parse(tokens))
    tokens.pop(0)
    return tuple(node)


def list_orders(node):
    if isinstance(node, str):
        return [node]
    orders = [(node[0], *each) for each in product(*map(list_orders, node[1:]))]
    # A constant stays on the right.
    has_constant = re.fullmatch(r"(\w:)?-?\d+", str(node[-1]))
    if COMMUTES.fullmatch(node[0].partition(":")[0]) and not has_constant:
        orders += [(name, right, left) for name, left, right in orders]
    return orders


def find_kind(node):
    head = node if isinstance(node, str) else node[0]
    return head[0] if isinstance(node, str) else head[-1] if ":" in head else find_kind(node[1])


def emit(node, kind, known):
    def add(text):
        known[node] = f"%{next(numbers)}"
        print(f"    {known[node]}:{KINDS[kind][0]}({KINDS[kind][1]}) = {text}")
        return known[node]

    if str(node)[0] == "#":
        return node[1:]
    if constant := re.fullmatch(r"(?:(\w):)?(-?\d+)", str(node)):
        kind = constant[1] or kind
        return add(f"G_CONSTANT i{KINDS[kind][1][1:]} {constant[2]}")
    if node in known:
        return known[node]
    kind = find_kind(node)
    if not isinstance(node, str):
        name = node[0].partition(":")[0]
        operands = ", ".join([emit(each, kind, known) for each in node[1:]])
        return add(f"{'' if name == 'COPY' else 'G_'}{name} {operands}")
    if kind in "ht":
        return add("G_TRUNC " + emit("vs"[kind == "t"] + node[1], kind, known))
    bank, first = KINDS[kind][0], int(node[1])
    return add(f"COPY ${bank}{first}" + f"_{bank}{first + 1}" * (kind in "wSP"))


for processors, expected, text in CASES:
    if re.match(processors, sys.argv[1]):
        for order in list_orders(parse(re.findall(r"[()]|[^\s()]+", text))):
            name = f"f{next(numbers)}"
            print(f"---\n# {order}\n# CHECK-LABEL: name: {name}{{{{$}}}}\n# CHECK: {expected}")
            print(f"name: {name}\nlegalized: true\nregBankSelected: true\nbody: |\n  bb.0:")
            print(f"    S_ENDPGM 0, implicit {emit(order, 'v', {})}\n...")
