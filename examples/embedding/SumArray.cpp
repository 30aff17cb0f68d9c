// Builds this function for RV64, selects it, and lists the result; or with `--mir`, prints it for
// llc to finish.
//
//   long sum(const long *next, const long *end) {
//     long total = bias;
//     do total += *next++; while (next != end);
//     return report(total);
//   }
#include "RISCVTarget.h"

#include "tessel/Embed/Embed.h"

using namespace tessel;
using namespace tessel::embed;
using namespace tessel::TargetOpcode;
using llvm::outs;

static void buildSum(Function &F, const Processor &CPU) {
  const RegType Long = {LLT::scalar(64), "gprb"};
  const RegType Pointer = {CPU.getPointerType(), "gprb"};
  const Access Aligned = {.Alignment = 8};
  const Operand Loop = F.createBlock();
  const Operand Exit = F.createBlock();

  const Operand Begin = F.argument(Pointer, "x10");
  const Operand End = F.argument(Pointer, "x11");
  const Operand Address = F.value(G_GLOBAL_VALUE, Pointer, F.global("bias", {.Alignment = 8}));
  const Operand Bias = F.value(G_LOAD, Long, Address, Aligned);

  // A phi reads registers that later instructions define.
  F.setBlock(Loop);
  const Operand NewNext = F.createReg(Pointer);
  const Operand NewTotal = F.createReg(Long);
  const Operand Next = F.value(G_PHI, Pointer, {Begin, F.getEntry(), NewNext, Loop});
  const Operand Total = F.value(G_PHI, Long, {Bias, F.getEntry(), NewTotal, Loop});
  F.add(G_ADD, {NewTotal.def(), Total, F.value(G_LOAD, Long, Next, Aligned)});
  F.add(G_PTR_ADD, {NewNext.def(), Next, F.constant(Long, 8)});
  const Operand More = F.value(G_ICMP, Long, {F.predicate(CmpPredicate::ICMP_NE), NewNext, End});
  F.add(G_BRCOND, {More, Loop});

  // Calls and returns are given as the target's own instructions.
  F.setBlock(Exit);
  const Operand Report = F.withTargetFlags(F.global("report", {.IsFunction = true}), "riscv-call");
  const Operand A0 = F.physical("x10").implicit();
  F.add("ADJCALLSTACKDOWN", {F.imm(0), F.imm(0)});
  F.copyTo("x10", NewTotal);
  F.add("PseudoCALL", {Report, F.regMask("csr_ilp32_lp64"), A0, A0.def()});
  F.add("ADJCALLSTACKUP", {F.imm(0), F.imm(0)});
  F.copyTo("x10", F.copyFrom(Long, "x10"));
  F.add("PseudoRET", A0);
}

static void list(const OperandView &Each) {
  if (Each.getKind() == OperandKind::VirtualReg)
    outs() << " v" << Each.getNumber() << ':' << Each.getRegClass();
  else if (Each.getKind() == OperandKind::Block)
    outs() << " block" << Each.getNumber();
  else if (Each.getKind() == OperandKind::Imm)
    outs() << ' ' << Each.getValue();
  else if (Each.getTargetFlags().empty())
    outs() << ' ' << Each.getName();
  else
    outs() << ' ' << Each.getTargetFlags() << '(' << Each.getName() << ')';
}

int main(int Argc, char **Argv) {
  const llvm::ExitOnError Check("error: ");
  const Processor CPU = Check(Processor::create(getRISCVTarget(), {.Triple = "riscv64"}));
  Function F(CPU, "sum");
  buildSum(F, CPU);
  Check(F.select());

  if (Argc > 1 && llvm::StringRef(Argv[1]) == "--mir") {
    Check(printMIR(outs(), &F));
    return 0;
  }
  for (uint32_t Block = 0; Block != F.getNumBlocks(); ++Block) {
    outs() << "block" << Block << ":\n";
    for (const InstrView Instr : F.instrs(Block)) {
      outs() << "  " << Instr.getOpcodeName();
      for (const OperandView Each : Instr.operands())
        if (!Each.isImplicit())
          list(Each);
      outs() << '\n';
    }
  }
}
