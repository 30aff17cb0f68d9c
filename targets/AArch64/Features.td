// The features on which rules depend. The plugin takes their values from LLVM.

class Feature<string name, list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, NAME, "true", "", implies>;

def FeatureFP : Feature<"fp-armv8">;
def FeatureNEON : Feature<"neon", [FeatureFP]>;
def FeatureFP16 : Feature<"fullfp16", [FeatureFP]>;
def FeatureCRC : Feature<"crc">;
def FeatureLSE : Feature<"lse">;
def FeatureCSSC : Feature<"cssc">;
def FeatureRDM : Feature<"rdm", [FeatureNEON]>;
def FeatureDot : Feature<"dotprod", [FeatureNEON]>;
def FeatureAES : Feature<"aes", [FeatureNEON]>;
def FeatureSHA2 : Feature<"sha2", [FeatureNEON]>;
def FeatureStrictAlign : Feature<"strict-align">;
def FeatureOutlineAtomics : Feature<"outline-atomics">;

def FeatureCrypto : Feature<"crypto", [FeatureAES, FeatureSHA2]>;
foreach version = ["8.1", "8.2", "8.3"] in
  def FeatureV#!subst(".", "_", version)
      : Feature<"v" # version # "a", [FeatureCRC, FeatureLSE, FeatureRDM]>;
foreach version = ["8.4", "8.5", "8.6", "8.7", "8.8", "9", "9.1", "9.2", "9.3"] in
  def FeatureV#!subst(".", "_", version) : Feature<"v" # version # "a", [FeatureV8_1, FeatureDot]>;
foreach version = ["8.9", "9.4", "9.5", "9.6", "9.7"] in
  def FeatureV#!subst(".", "_", version) : Feature<"v" # version # "a", [FeatureV8_4, FeatureCSSC]>;

foreach name = ["NEON", "FP16", "CRC", "LSE", "CSSC", "RDM", "Dot", "AES", "SHA2"] in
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
