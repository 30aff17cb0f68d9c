// tessel-tblgen finds this file ahead of LLVM's own, so that a description written for LLVM gets
// Tessel's additions without an edit.
include "Target/Target.td"
include "Tessel.td"
include "TesselSemantics.td"
