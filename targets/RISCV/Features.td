// The extensions on which rules depend, and the features that imply them.

class Feature<string name, list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, NAME, "true", "", implies>;

def Feature64Bit : Feature<"64bit">;
def FeatureZmmul : Feature<"zmmul">;
def FeatureM : Feature<"m", [FeatureZmmul]>;
def FeatureZaamo : Feature<"zaamo">;
def FeatureZalrsc : Feature<"zalrsc">;
def FeatureA : Feature<"a", [FeatureZaamo, FeatureZalrsc]>;
def FeatureZabha : Feature<"zabha", [FeatureZaamo]>;
def FeatureZacas : Feature<"zacas", [FeatureZaamo]>;
def FeatureZalasr : Feature<"zalasr">;
def FeatureF : Feature<"f">;
def FeatureD : Feature<"d", [FeatureF]>;
def FeatureZfa : Feature<"zfa", [FeatureF]>;
def FeatureZfhmin : Feature<"zfhmin", [FeatureF]>;
def FeatureZfh : Feature<"zfh", [FeatureZfhmin]>;
def FeatureZba : Feature<"zba">;
def FeatureZbb : Feature<"zbb">;
def FeatureZbs : Feature<"zbs">;
def FeatureB : Feature<"b", [FeatureZba, FeatureZbb, FeatureZbs]>;
def FeatureZbkb : Feature<"zbkb">;
def FeatureZicond : Feature<"zicond">;

def FeatureZicbop : Feature<"zicbop">;
def FeatureE : Feature<"e">;
def FeatureUnalignedScalarMem : Feature<"unaligned-scalar-mem">;
def FeatureLandingPads : Feature<"experimental-zicfilp">;
def FeatureTaggedGlobals : Feature<"tagged-globals">;

def FeatureZfinx : Feature<"zfinx">;
def FeatureZdinx : Feature<"zdinx", [FeatureZfinx]>;

// These are described only so that they can be refused.
def FeatureZhinxmin : Feature<"zhinxmin", [FeatureZfinx]>;
def FeatureZve32x : Feature<"zve32x">;

multiclass Implying<list<string> names, list<SubtargetFeature> implies> {
  foreach name = names in
    def _#!subst("-", "_", name) : Feature<name, implies>;
}
defm Feature : Implying<["zhinx"], [FeatureZhinxmin]>;
defm Feature : Implying<["zk", "zkn", "zks"], [FeatureZbkb]>;
defm Feature : Implying<["zcf", "zfbfmin"], [FeatureF]>;
defm Feature : Implying<["zve64x"], [FeatureZve32x]>;
defm Feature : Implying<["zve32f", "zve64f", "zvfhmin"], [FeatureF, FeatureZve32x]>;
defm Feature : Implying<["q", "zcd"], [FeatureD]>;
defm Feature : Implying<["v", "zve64d"], [FeatureD, FeatureZve32x]>;
defm Feature : Implying<["zvfh"], [FeatureZfhmin, FeatureZve32x]>;

// The profiles, which are named sets of extensions.
defvar General = [FeatureM, FeatureA, FeatureD];
defvar RVA22 = General # [FeatureB, FeatureZfhmin, FeatureZicbop];
defvar RVB23 = General # [FeatureB, FeatureZfa, FeatureZicond, FeatureZicbop];
defvar RVA23 = RVB23 # [FeatureZfhmin, FeatureZve32x];
defm Feature : Implying<["rva20s64", "rva20u64"], General>;
defm Feature : Implying<["rva22s64", "rva22u64"], RVA22>;
defm Feature : Implying<["rva23s64", "rva23u64"], RVA23>;
defm Feature : Implying<["rvb23s64", "rvb23u64"], RVB23>;
defm Feature : Implying<["experimental-rvm23u32"],
                        [FeatureM, FeatureB, FeatureZicond, FeatureZicbop]>;

def IsRV64 : Predicate<"Feature64Bit">;
def IsRV32 : Predicate<"!Feature64Bit">;
foreach name = ["Zmmul", "M", "Zaamo", "Zalrsc", "Zabha", "Zacas", "Zalasr", "F", "D", "Zfa",
                "Zfhmin", "Zfh", "Zfinx", "Zba", "Zbb", "Zbs", "Zbkb", "Zicond", "Zicbop"] in
  def Has#name : Predicate<"Feature" # name>;
foreach name = ["Zaamo", "Zacas", "Zfhmin", "Zba"] in
  def Lacks#name : Predicate<"!Feature" # name>;
// On RV32 a double would take a pair of registers.
def HasZdinx : Predicate<"FeatureZdinx && IsRV64">;
// Rotations, byte swaps and logic with an inverted operand are in two extensions.
def HasZbbOrZbkb : Predicate<"FeatureZbb || FeatureZbkb">;

// The default mode is RV32.
def RV64 : HwMode<[IsRV64]>;
def XLenVT : ValueTypeByHwMode<[DefaultMode, RV64], [i32, i64]>;
def xlen : GuardFunction<[], "IsRV64 ? 64 : 32">;
