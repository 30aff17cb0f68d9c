// REQUIRES: z3
// RUN: tessel-tblgen %s -I %S/Inputs -o %t.tsl
include "Small.td"

multiclass Plain<SDNode op, ValueType type, Instruction inst> {
  def : Pat<(op type:$a, $b), (inst $a, $b)>;
}
// RUN: tessel-prove %t.tsl -list=all -at=command-line.td:%(line+2) | FileCheck %s --check-prefix=ONE
// RUN: tessel-prove %t.tsl -list=all -opcode=G_ADD | FileCheck %s --check-prefix=ONE
defm : Plain<add, i32, ADD>;
defm : Plain<fadd, f32, FADD>;
// ONE: command-line.td:6:3: note: proved: G_ADD -> ADD (instantiated at command-line.td:10)
// ONE: {{^}}1 proved, 0 refuted, 0 never applicable, 0 timed out, 0 unmodelled

// RUN: tessel-prove %t.tsl -list=all -kind=float -progress 2>&1 | FileCheck %s --check-prefix=FLOAT
// FLOAT: proved: G_FADD -> FADD
// FLOAT: 1 of 1 rules, 0 refuted

// RUN: %unchecked tessel-prove %t.tsl -opcode=MULHU -list=unproved -effort=1000 | FileCheck %s --check-prefix=EFFORT
// RUN: %unchecked tessel-prove %t.tsl -opcode=MULHU -list=unproved -effort=4000000000 -timeout=0.2 | FileCheck %s --check-prefix=TIME
def : Pat<(i32 (mulhu $a, (add $b, $c))), (ADD (MULHU $a, $b), (MULHU $a, $c))>,
      GuardedBy<"(knownZeros($a) & 0xffff) == 0xffff && (knownZeros($b) & knownZeros($c) & 0x8000ffff) == 0x8000ffff">;
// EFFORT: note: timed out: G_UMULH -> MULHU, MULHU, ADD: the solver gave up
// EFFORT: 0 proved, 0 refuted, 0 never applicable, {{[1-9]}} timed out, 0 unmodelled
// TIME: note: timed out: G_UMULH -> MULHU, MULHU, ADD: the time limit ran out

// RUN: not tessel-prove 2>&1 | FileCheck %s -DTEXT="give -mtriple, or a table"
// RUN: not tessel-prove -mtriple=vax 2>&1 | FileCheck %s -DTEXT="no built-in target supports the triple 'vax'"
// RUN: not tessel-prove -mtriple=amdgcn,riscv64 2>&1 | FileCheck %s -DTEXT="AMDGPU does not support the triple 'riscv64'"
// RUN: not tessel-prove -mtriple=amdgcn -mcpu=z80 2>&1 | FileCheck %s -DTEXT="processor 'z80' is not supported"
// RUN: not tessel-prove -mtriple=riscv64 -mattr=+zhinx 2>&1 | FileCheck %s -DTEXT="RISCV refuses to select with these features"
// RUN: not tessel-prove %t.tsl -at=line.td 2>&1 | FileCheck %s -DTEXT="Small has no such rule"
// RUN: not tessel-prove %t.tsl -kind=vector 2>&1 | FileCheck %s -DTEXT="-kind takes integer,"
// RUN: not tessel-prove %t.tsl -timeout=-1 2>&1 | FileCheck %s -DTEXT="-timeout takes"
// RUN: not tessel-prove %s 2>&1 | FileCheck %s -DTEXT="'%s'"
// CHECK: tessel-prove: error: [[TEXT]]
