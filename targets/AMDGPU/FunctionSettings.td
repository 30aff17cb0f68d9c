// The facts about a function that rules read.

def KeepsInputDenormals32 : FunctionSetting<"machineFunctionInfo.mode.fp32-input-denormals", 1>;
def KeepsOutputDenormals32 : FunctionSetting<"machineFunctionInfo.mode.fp32-output-denormals", 1>;
def KeepsInputDenormals64
    : FunctionSetting<"machineFunctionInfo.mode.fp64-fp16-input-denormals", 1>;
def KeepsOutputDenormals64
    : FunctionSetting<"machineFunctionInfo.mode.fp64-fp16-output-denormals", 1>;
def LocalMemorySize : FunctionSetting<"machineFunctionInfo.ldsSize">;
def ScratchResource : FunctionRegister<"machineFunctionInfo.scratchRSrcReg", PRIVATE_RSRC_REG>;
