// RUN: tessel-tblgen -I %S/../TableGen/Inputs %s -view-tree=G_SUB | FileCheck %s
// CHECK:     digraph tree {
// CHECK-DAG: [[ZERO:n[0-9]+]] [label="imm(op1)"
// CHECK-DAG: [[NEG:n[0-9]+]] [label="G_SUB -> NEG\ntree-view.td:[[@LINE+19]]"
// CHECK-DAG: [[ZERO]] -> [[NEG]] [label="0"];
// CHECK-DAG: [label="isInt<8>(imm(op2))"
// CHECK-DAG: [label="s32"];

// What a description spells stays text.
// RUN: tessel-tblgen -I %S/../TableGen/Inputs %s -view-tree=Offset | dot -Tsvg \
// RUN:   | FileCheck %s --check-prefix=SVG
// SVG-DAG: >+&quot;]; \N &amp;lt;</text>
// SVG-DAG: >case 2 of Offset</text>

// RUN: not tessel-tblgen -I %S/../TableGen/Inputs %s -view-tree=G_MUL 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE: error: Toy has no rule for G_MUL
// RUN: not tessel-tblgen -I %S/../TableGen/Inputs %s -view-tree=sub 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NAME
// NAME: error: 'sub' is no opcode, and no matcher that a rule uses
include "Toy.td"

def : Pat<(sub 0, GPR:$a), (NEG $a)>;
def : Pat<(sub GPR:$a, imm:$k), (SUBI $a, $k)>, GuardedBy<"isInt<8>($k)">;
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>;

def Odd : SubtargetFeature<"\"]; \\N &lt;", "IsOdd", "true", "">;
def Offset : OperandMatcher<2, [MatchCase<(add $x, imm:$k), (ops $x, $k), "Odd">,
                                MatchCase<(ops node:$x), (ops $x, 0)>]>;
def : Pat<(i32 (load (Offset $x, $k))), (LOAD $x, $k)>;
