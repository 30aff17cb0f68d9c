// Processors, extensions and options.

class Feature<string name, list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, NAME, "true", "", implies>;

def Feature64Bit : Feature<"64bit">;
def FeatureZmmul : Feature<"zmmul">;
def FeatureM : Feature<"m", [FeatureZmmul]>;
def FeatureZaamo : Feature<"zaamo">;
def FeatureZalrsc : Feature<"zalrsc">;
def FeatureA : Feature<"a", [FeatureZaamo, FeatureZalrsc]>;
def FeatureF : Feature<"f">;
def FeatureD : Feature<"d", [FeatureF]>;
def FeatureZba : Feature<"zba">;
def FeatureZbb : Feature<"zbb">;
def FeatureZbs : Feature<"zbs">;
def FeatureB : Feature<"b", [FeatureZba, FeatureZbb, FeatureZbs]>;
def FeatureZbkb : Feature<"zbkb">;
def FeatureZicond : Feature<"zicond">;

// These are described only so that they can be refused.
def FeatureZfinx : Feature<"zfinx">;
foreach name = ["zdinx", "zhinx", "zhinxmin"] in
  def Feature_#name : Feature<name, [FeatureZfinx]>;
def FeatureLandingPads : Feature<"experimental-zicfilp">;
def FeatureTaggedGlobals : Feature<"tagged-globals">;

multiclass Family<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : ProcessorModel<name, NoSchedModel, features>;
}
defvar General = [FeatureM, FeatureA, FeatureD];
defm : Family<["generic", "generic-rv32", "generic-rv64", "rocket-rv32", "rocket-rv64"], []>;
defm : Family<["sifive-e20"], [FeatureM]>;
defm : Family<["sifive-e21", "sifive-e31", "sifive-s21", "sifive-s51"], [FeatureM, FeatureA]>;
defm : Family<["sifive-e24", "sifive-e34", "sifive-e76"], [FeatureM, FeatureA, FeatureF]>;
defm : Family<["sifive-s54", "sifive-s76", "sifive-u54", "sifive-u74"], General>;
defm : Family<["sifive-p550"], General # [FeatureZba, FeatureZbb]>;
defm : Family<["sifive-p450"], General # [FeatureB]>;
defm : Family<["spacemit-x60", "veyron-v1"], General # [FeatureB, FeatureZicond]>;

def : SupportedTriple<"riscv32", [32], "generic-rv32">;
def : SupportedTriple<"riscv64", [64], "generic-rv64", [Feature64Bit]>;

def IsRV64 : Predicate<"Feature64Bit">;
def IsRV32 : Predicate<"!Feature64Bit">;
foreach name = ["Zmmul", "M", "Zaamo", "Zalrsc", "F", "D", "Zba", "Zbb", "Zbs", "Zicond"] in
  def Has#name : Predicate<"Feature" # name>;
def LacksZba : Predicate<"!FeatureZba">;
def LacksZaamo : Predicate<"!FeatureZaamo">;
// Rotations, byte swaps and logic with an inverted operand are in two extensions.
def HasZbbOrZbkb : Predicate<"FeatureZbb || FeatureZbkb">;

// The default mode is RV32.
def RV64 : HwMode<[IsRV64]>;
def XLenVT : ValueTypeByHwMode<[DefaultMode, RV64], [i32, i64]>;
def xlen : GuardFunction<[], "IsRV64 ? 64 : 32">;

def PositionIndependent : FunctionSettingIs<"option.relocation-model", "pic">;
def SmallCodeModel : FunctionSettingIs<"option.code-model", "small", true>;
def MediumCodeModel : FunctionSettingIs<"option.code-model", "medium">;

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
