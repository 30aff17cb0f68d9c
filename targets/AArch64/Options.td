// What a function is compiled with, besides its processor.

def PositionIndependent : FunctionSettingIs<"option.relocation-model", "pic">;
def TinyCodeModel : FunctionSettingIs<"option.code-model", "tiny">;
def LargeCodeModel : FunctionSettingIs<"option.code-model", "large">;
def IsELF : FunctionSettingIs<"option.object-format", "elf", true>;
def HasUsualTLSSize : FunctionSettingIs<"option.tls-size", "24", true>;
def SignsGOT : FunctionSetting<"option.ptrauth-elf-got">;

def IsStrictFP : FunctionSetting<"attribute.strictfp">;
def NoImplicitFloat : FunctionSetting<"attribute.noimplicitfloat">;
def HasShadowStack : FunctionSetting<"attribute.shadowcallstack">;
def ProtectsBranches : FunctionSetting<"attribute.branch-target-enforcement">;
def SignsWithPC : FunctionSetting<"attribute.branch-protection-pauth-lr">;

def : RefuseWhen<Predicate<"!IsELF">, "Apple's and Windows' conventions are not supported">;
def : RefuseWhen<Predicate<"SignsGOT != 0">, "a signed global offset table is not supported">;
