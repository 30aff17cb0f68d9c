// What a function is compiled with, besides its processor.

def PositionIndependent : FunctionSettingIs<"option.relocation-model", "pic">;
def SmallCodeModel : FunctionSettingIs<"option.code-model", "small", true>;
def MediumCodeModel : FunctionSettingIs<"option.code-model", "medium">;
def LargeCodeModel : FunctionSettingIs<"option.code-model", "large">;

def IsStrictFP : FunctionSetting<"attribute.strictfp">;
def AsksOptSize : FunctionSetting<"attribute.optsize">;
def AsksMinSize : FunctionSetting<"attribute.minsize">;
def AsksForSize : Predicate<"AsksOptSize || AsksMinSize">;

// The hardware keeps denormals, whatever these attributes ask.
multiclass DenormalMode<string key> {
  def Plain : FunctionSettingIs<"attribute." # key, "ieee", true>;
  def Pair : FunctionSettingIs<"attribute." # key, "ieee,ieee", true>;
  def Dynamic : FunctionSettingIs<"attribute." # key, "dynamic,dynamic">;
}
defm Denormals : DenormalMode<"denormal-fp-math">;
defm Denormals32 : DenormalMode<"denormal-fp-math-f32">;
def MayFlushDenormals : Predicate<[{
  !(DenormalsPlain || DenormalsPair || DenormalsDynamic) ||
  !(Denormals32Plain || Denormals32Pair || Denormals32Dynamic)
}]>;
