tessel_add_library(TesselMIR
  SOURCES
    Arena.cpp
    BodyReader.cpp
    ConstantOperands.cpp
    ConstantReader.cpp
    ControlFlow.cpp
    FunctionNames.cpp
    GenericVerifier.cpp
    InstrPrinter.cpp
    InstrReader.cpp
    LLT.cpp
    MIRFile.cpp
    MIRPrinter.cpp
    MIRReader.cpp
    MachineFunction.cpp
    MachineIRBuilder.cpp
    MachineOperand.cpp
    MemOperandReader.cpp
    ModuleInfo.cpp
    PlainYaml.cpp
    Scanner.cpp
    TargetDescription.cpp
    UseIndex.cpp
    Verifier.cpp
    YamlNode.cpp
  # A second copy of Support cannot live beside libLLVM. The property is that of what is linked.
  LINK "$<IF:$<BOOL:$<TARGET_PROPERTY:TESSEL_SHARED_LLVM>>,LLVM,LLVMSupport>")
