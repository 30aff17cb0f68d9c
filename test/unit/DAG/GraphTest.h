// An empty graph for gfx900, with some values to build on.
#pragma once

#include "TestFunction.h"

#include "tessel/DAG/DAGPrinter.h"
#include "tessel/DAG/Lowering.h"

#include <gmock/gmock.h>

namespace tessel::test {

struct GraphTest : testing::Test {
  SDValue read(llvm::StringRef Register, EVT VT = MVT::i32) {
    return DAG.getCopyFromReg(DAG.getEntryNode(), DAG.getRegister(Register), VT);
  }
  SDValue op(unsigned Opc, SDValue L, SDValue R, SDNodeFlags Flags = {}) {
    return DAG.getNode(Opc, L.getValueType(), L, R, Flags);
  }
  SDValue number(int64_t Value) { return DAG.getConstant(Value, MVT::i32); }

  TestFunction F{""};
  TargetLowering TLI{getAMDGPU(), F.MF};
  SelectionDAG DAG{TLI};
  SDValue A = read("sgpr0"), B = read("sgpr1"), Lane = read("vgpr0");
  SDValue Pointer = read("vgpr2_vgpr3", DAG.getPointerTy(1));
};

} // namespace tessel::test
