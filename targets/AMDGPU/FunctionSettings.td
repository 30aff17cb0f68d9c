// The facts about a function that rules read.

def KeepsInputDenormals32 : FunctionSetting<"machineFunctionInfo.mode.fp32-input-denormals", 1>;
def KeepsOutputDenormals32 : FunctionSetting<"machineFunctionInfo.mode.fp32-output-denormals", 1>;
def KeepsInputDenormals64
    : FunctionSetting<"machineFunctionInfo.mode.fp64-fp16-input-denormals", 1>;
def KeepsOutputDenormals64
    : FunctionSetting<"machineFunctionInfo.mode.fp64-fp16-output-denormals", 1>;
def LocalMemorySize : FunctionSetting<"machineFunctionInfo.ldsSize">;
def RegionMemorySize : FunctionSetting<"machineFunctionInfo.gdsSize">;
def ScratchResource : FunctionRegister<"machineFunctionInfo.scratchRSrcReg", PRIVATE_RSRC_REG>;
def StackPointer : FunctionRegister<"machineFunctionInfo.stackPtrOffsetReg", SP_REG>;
def IsEntry : FunctionSetting<"machineFunctionInfo.isEntryFunction">;
def IsKernel : FunctionSetting<"attribute.amdgpu_kernel">;

// With this bit of the mode, a minimum or maximum gives a quiet NaN for a signalling one. A text
// without machineFunctionInfo has only the attribute.
def IEEEBit : FunctionSetting<"machineFunctionInfo.mode.ieee", 1>;
def IEEEAttribute : FunctionSetting<"attribute.amdgpu-ieee", 1>;
def IsIEEE : Predicate<"IEEEBit != 0 && IEEEAttribute != 0">;
def ClampZeroesNaN : FunctionSetting<"machineFunctionInfo.mode.dx10-clamp", 1>;

// Flags of llc that choose between selections which are both right, and that no rule reads.
def : FunctionSetting<"option.amdgpu-global-isel-new-legality">;
def : FunctionSetting<"option.amdgpu-vgpr-index-mode">;
