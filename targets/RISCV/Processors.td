// The processors, with those of their extensions on which rules depend.

multiclass Family<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : ProcessorModel<name, NoSchedModel, features>;
}
defm : Family<["generic", "generic-rv32", "generic-rv64", "rocket-rv32", "rocket-rv64",
               "syntacore-scr1-base"], []>;
// These are meant for -mtune.
defm : Family<["andes-45-series", "generic-ooo", "rocket", "sifive-7-series"], []>;

defm : Family<["sifive-e20", "syntacore-scr1-max", "syntacore-scr3-rv32"], [FeatureM]>;
defm : Family<["sifive-e21", "sifive-e31", "sifive-s21", "sifive-s51", "syntacore-scr3-rv64"],
              [FeatureM, FeatureA]>;
defm : Family<["rp2350-hazard3"], [FeatureM, FeatureA, FeatureB, FeatureZbkb]>;
defm : Family<["sifive-e24", "sifive-e34", "sifive-e76"], [FeatureM, FeatureA, FeatureF]>;
defm : Family<["syntacore-scr4-rv32"], [FeatureM, FeatureD]>;

defm : Family<["andes-a25", "andes-a45", "andes-ax25", "andes-ax45", "andes-n45",
               "andes-nx45", "sifive-s54", "sifive-s76", "sifive-u54", "sifive-u74",
               "syntacore-scr4-rv64", "syntacore-scr5-rv32", "syntacore-scr5-rv64"], General>;
defm : Family<["andes-ax45mpv"], General # [FeatureZve32x]>;
defm : Family<["mips-p8700", "sifive-p550"], General # [FeatureZba, FeatureZbb]>;
defm : Family<["sifive-x280"], General # [FeatureZba, FeatureZbb, FeatureZfh, FeatureZve32x]>;
defm : Family<["veyron-v1"], General # [FeatureB, FeatureZicbop]>;
defm : Family<["xiangshan-nanhu"], General # [FeatureB, FeatureZbkb]>;
defm : Family<["syntacore-scr7"], General # [FeatureB, FeatureZbkb, FeatureZve32x]>;

defvar Misaligning = [FeatureUnalignedScalarMem];
defm : Family<["sifive-p450"], RVA22 # Misaligning>;
defm : Family<["sifive-p470", "sifive-p670"], RVA22 # Misaligning # [FeatureZve32x]>;
defm : Family<["spacemit-x60"], RVA22 # Misaligning # [FeatureZfh, FeatureZicond, FeatureZve32x]>;
defm : Family<["sifive-p870", "tt-ascalon-d8"], RVA23 # Misaligning # [FeatureZfh]>;
defm : Family<["sifive-x390"], RVA23 # [FeatureZfh, FeatureLandingPads]>;
defm : Family<["xiangshan-kunminghu"], RVA23 # [FeatureZfh, FeatureZacas, FeatureZbkb]>;

def : SupportedTriple<"riscv32", [32], "generic-rv32">;
def : SupportedTriple<"riscv64", [64], "generic-rv64", [Feature64Bit]>;
