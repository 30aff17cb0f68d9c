// Images. The instruction depends on the counts of the operands, so a hook builds it.

// gfx942 and gfx950 lack them. But ROCm's libraries have such functions, and LLVM selects them too.
foreach suffix = ["", "_D16"] in {
  def : HookPat<(VGPR (Named<"G_AMDGPU_INTRIN_IMAGE_LOAD" # suffix>.I srcvalue, variable_ops)),
                "selectImage">;
  def : HookPat<(Named<"G_AMDGPU_INTRIN_IMAGE_STORE" # suffix>.I srcvalue, variable_ops), "selectImage">;
}

// For each intrinsic: the operation, whether it has a sampler and gradients, and its dimension.
def : LookupRows<"imageIntrinsics", !foreach(each, ImageIntrinsics,
    (ops SpellingOf<each>.Name, each.P.OpMod, !cast<int>(each.P.IsSample),
         !cast<int>(each.P.Gradients), !cast<int>(each.P.Dim.Encoding), !cast<int>(each.P.Dim.DA)))>;

// Of the rows that hold, the first is taken for which there is an instruction with those operands.
class EncodedWhen<code condition, list<ImageEncoding> encodings>
    : LookupRows<"imageEncodings", !foreach(each, encodings,
                                            (ops Predicate<condition>, "IMAGE_%" # each.Suffix, each.Fields))>;
def : EncodedWhen<"FeatureGFX12Insts", [LastImages, LastSamples]>;
def : EncodedWhen<"FeatureGFX11Insts && !FeatureGFX12Insts", [Images_gfx11, SeparateImages_gfx11]>;
def : EncodedWhen<"HasImageDimension && !FeatureGFX11Insts", [Images_gfx10, SeparateImages_gfx10]>;
def : EncodedWhen<"FeatureGFX90AInsts", [AlignedImages]>;
def : EncodedWhen<"FeatureGFX8Insts && !FeatureGFX90AInsts && !HasImageDimension",
                  [FirstImages, Renamed<FirstImages, "_vi">]>;
def : EncodedWhen<"!FeatureGFX8Insts", [FirstImages, Renamed<FirstImages, "_si">]>;
def : LookupRows<"imagePolicyBits", [(ops HasScopePolicy, 31), (ops Has<FeatureGFX90AInsts>, 23),
                                     (ops Predicate<"!FeatureGFX90AInsts">, 7)]>;
def : LookupRows<"imageAddressPair", [(ops HasAlignedTuples, VReg_64)]>;
