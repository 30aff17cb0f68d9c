// RUN: tessel-tblgen -Werror -print-rules -I %S/Inputs %s | FileCheck %s
include "Toy.td"

// Stated complexity comes first, then the pattern's own.
// CHECK: rule-order.td:[[@LINE+2]] G_AND -> ALT{{$}}
let AddedComplexity = 20 in
def : Pat<(and GPR:$a, GPR:$b), (ALT $a, $b)>;

// One rule for each order of the add, but the two orders of the multiply test the same.
// CHECK-NEXT: rule-order.td:[[@LINE+2]] G_ADD -> MAD{{$}}
// CHECK-NEXT: rule-order.td:[[@LINE+1]] G_ADD -> MAD{{$}}
def : Pat<(add (mul GPR:$a, GPR:$b), GPR:$c), (MAD $a, $b, $c)>;

// A constant stays on the right.
// CHECK-NEXT: rule-order.td:[[@LINE+1]] G_ADD -> ADDI{{$}}
def : Pat<(add GPR:$a, imm:$k), (ADDI $a, $k)>;

// At equal complexity: fewer instructions, then smaller code, then more tests, then the source.
// CHECK-NEXT: rule-order.td:[[@LINE+9]] G_MUL -> NEG{{$}}
// CHECK-NEXT: rule-order.td:[[@LINE+6]] G_MUL -> MUL{{$}}
// CHECK-NEXT: rule-order.td:[[@LINE+6]] G_OR -> ADD{{$}}
// CHECK-NEXT: rule-order.td:[[@LINE+3]] G_XOR -> BIG{{$}}
// CHECK-NEXT: rule-order.td:[[@LINE+1]] G_SUB -> NEG, ADD{{$}}
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, (NEG $b))>;
let CodeSize = 8 in def BIG : Unary { let Pattern = [(set GPR:$d, (xor GPR:$a, GPR:$a))]; }
def : Pat<(mul GPR:$a, GPR:$b), (MUL $a, $b)>;
def : Pat<(or GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(mul GPR:$a, GPR:$a), (NEG $a)>;

// These two are left out on purpose.
// CHECK-NOT: {{.}}
def : Pat<(null_frag GPR:$a), (NEG $a)>;
let GISelShouldIgnore = true in def : Pat<(shl GPR:$a, GPR:$b), (ALT $a, $b)>;
