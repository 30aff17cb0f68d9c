// The features on which rules depend. The plugin takes their values from LLVM.

class Feature<string name, list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, NAME, "true", "", implies>;

def FeatureFP : Feature<"fp-armv8">;
def FeatureNEON : Feature<"neon", [FeatureFP]>;
def FeatureFP16 : Feature<"fullfp16", [FeatureFP]>;
def FeatureCRC : Feature<"crc">;
def FeatureLSE : Feature<"lse">;
def FeatureLSE2 : Feature<"lse2">;
def FeatureCSSC : Feature<"cssc">;
def FeatureRDM : Feature<"rdm", [FeatureNEON]>;
def FeatureDot : Feature<"dotprod", [FeatureNEON]>;
def FeatureAES : Feature<"aes", [FeatureNEON]>;
def FeatureSHA2 : Feature<"sha2", [FeatureNEON]>;
def FeatureSHA3 : Feature<"sha3", [FeatureSHA2]>;
def FeatureSM4 : Feature<"sm4", [FeatureNEON]>;
def FeatureComplex : Feature<"complxnum", [FeatureNEON]>;
def FeatureLongHalves : Feature<"fp16fml", [FeatureFP16, FeatureNEON]>;
def FeatureBoundedRounding : Feature<"fptoint", [FeatureFP]>;
def FeatureBFloat : Feature<"bf16", [FeatureNEON]>;
def FeatureByteMatrices : Feature<"i8mm", [FeatureNEON]>;
def FeatureStrictAlign : Feature<"strict-align">;
def FeatureOutlineAtomics : Feature<"outline-atomics">;

def FeatureCrypto : Feature<"crypto", [FeatureAES, FeatureSHA2]>;
multiclass Versions<list<string> versions, list<SubtargetFeature> features> {
  foreach version = versions in
    def FeatureV#!subst(".", "_", version) : Feature<"v" # version # "a", features>;
}
defm "" : Versions<["8.1", "8.2"], [FeatureCRC, FeatureLSE, FeatureRDM]>;
defm "" : Versions<["8.3"], [FeatureV8_1, FeatureComplex]>;
defm "" : Versions<["8.4"], [FeatureV8_3, FeatureDot, FeatureLSE2]>;
defm "" : Versions<["8.5", "9"], [FeatureV8_4, FeatureBoundedRounding]>;
defm "" : Versions<["8.6", "8.7", "8.8", "9.1", "9.2", "9.3"],
                   [FeatureV8_5, FeatureBFloat, FeatureByteMatrices]>;
defm "" : Versions<["8.9", "9.4", "9.5", "9.6", "9.7"], [FeatureV8_6, FeatureCSSC]>;

foreach name = ["NEON", "FP16", "CRC", "LSE", "CSSC", "RDM", "Dot", "AES", "SHA2", "SHA3", "SM4",
                "Complex", "LongHalves", "BoundedRounding", "BFloat", "ByteMatrices"] in
  def Has#name : Predicate<"Feature" # name>;
def LacksFP16 : Predicate<"!FeatureFP16">;
def LacksCSSC : Predicate<"!FeatureCSSC">;
def OutlinesAtomics : Predicate<"FeatureOutlineAtomics && !FeatureLSE">;
def LoopsAtomics : Predicate<"!FeatureOutlineAtomics && !FeatureLSE">;

def : RefuseWhen<Predicate<"FeatureFP && !FeatureNEON">, "floats without NEON are not supported">;

// Calls and addresses would not do what these ask for.
defvar RefusedFeatures = ["harden-sls-blr", "tagged-globals"] #
                         !foreach(i, !range(1, 8), "reserve-x" # i) #
                         !foreach(i, !range(8, 16) # [18], "call-saved-x" # i);
foreach name = RefusedFeatures in {
  defvar own = "Feature_" # !subst("-", "_", name);
  def own : Feature<name>;
  def : RefuseWhen<Predicate<own>, "the feature '" # name # "' is not supported">;
}
