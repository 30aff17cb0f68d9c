// Images. What filtering and conversion give stays unknown, but all that goes into them is compared.

def : SemanticFunctions<[{
  image_memory = 10;
  // Before the field for the dimension there is only a bit for arrays, and 16-bit addresses use the
  // bit for short descriptors. The registers are the data, the address, the image and the sampler.
  image_access(operation, shape, mask, unnormalized, policy, status, short_address, short_data) =
      concat(zext(operation, 8), zext(shape, 3), mask[3:0], unnormalized[0], cache_policy(policy),
             status[1:0], short_address[0], short_data[0], input_registers);
  own_access(operation, is_atomic) =
      image_access(operation, optional($dimension, optional($array)[0]), is_atomic ? 0 : $mask,
                   optional($unnormalized, 1), is_atomic ? $policy & -2 : $policy,
                   concat(optional($warns)[0], optional($fails)[0]),
                   optional($short_address, $short_descriptor), optional($short_data));

  from_end(place) = operand(operand_count - place);
  // Short gradients have instructions of their own, which follow the others in number.
  named_access(operation, dimension, is_array, mask, samples, is_atomic, has_gradients, channels) =
      image_access(operation + (has_gradients && HasImageDimension && from_end(1)[1] ? 128 : 0),
                   HasImageDimension ? dimension : is_array, mask, samples ? from_end(4) : 1,
                   is_atomic ? from_end(2) & -2 : from_end(2), from_end(3), from_end(1),
                   channels != 0 && memory_bits == 16 * channels);
  image_load(access) = load(image_memory, access, (width($0) + 31) / 32 * 32);
}]>;

// The suffix of an encoding, and a letter for each of its fields. `separate` registers of an address
// may stand alone, the last of them for all that is left; with none, the address is one tuple.
class ImageEncoding<string suffix, string fields, int separate = 0> {
  string Suffix = suffix;
  string Fields = fields;
  int Separate = separate;
}
class ImageFields<string letters> {
  dag Operands = !dag(ins, !listsplat(i32imm, !size(letters)), !foreach(i, !range(!size(letters)),
      !cond(!eq(!substr(letters, i, 1), "m") : "mask", !eq(!substr(letters, i, 1), "d") : "dimension",
            !eq(!substr(letters, i, 1), "u") : "unnormalized", !eq(!substr(letters, i, 1), "p") : "policy",
            !eq(!substr(letters, i, 1), "r") : "short_descriptor",
            !eq(!substr(letters, i, 1), "a") : "short_address", !eq(!substr(letters, i, 1), "f") : "fails",
            !eq(!substr(letters, i, 1), "w") : "warns", !eq(!substr(letters, i, 1), "y") : "array",
            true : "short_data")));
}
def FirstImages : ImageEncoding<"", "muprfwy">;
def AlignedImages : ImageEncoding<"_gfx90a", "muprwy">;
foreach name = ["gfx10", "gfx11"] in {
  def Images_#name : ImageEncoding<"_" # name, "mduprafw">;
  def SeparateImages_#name : ImageEncoding<"_nsa_" # name, "mduprafw", !if(!eq(name, "gfx11"), 5, 16)>;
}
def LastImages : ImageEncoding<"_gfx12", "mdpraf", 5>;
def LastSamples : ImageEncoding<"_gfx12", "mduprafw", 4>;
defvar MiddleEncodings = [Images_gfx10, SeparateImages_gfx10, Images_gfx11, SeparateImages_gfx11];

class Renamed<ImageEncoding encoding, string suffix>
    : ImageEncoding<suffix, encoding.Fields, encoding.Separate>;

// The intrinsics of one operation differ in the dimension. Those without a result are not selected.
defvar ImageIntrinsics = !filter(each, !instances<AMDGPUImageDimIntrinsic>(),
    !and(!eq(!find(each.P.OpMod, "nortn"), -1), !eq(!find(each.P.OpMod, "_FLT"), -1),
         !eq(!find(each.P.OpMod, "BF16"), -1), !ne(each.P.OpMod, "MSAA_LOAD_X")));
defvar ImageProfiles = !foreach(each, !filter(each, ImageIntrinsics,
    !eq(each.P.Dim, !if(!eq(each.P.OpMod, "MSAA_LOAD"), AMDGPUDim2DMsaa, AMDGPUDim2D))), each.P);

class ImageOperation<AMDGPUDimProfile profile> {
  string Name = profile.OpMod;
  int Number = !foldl(0, !range(ImageProfiles), found, i,
                      !if(!eq(ImageProfiles[i].OpMod, profile.OpMod), i, found));
  bit Stores = !empty(profile.RetTypes);
  bit IsQuery = !eq(!find(Name, "GET_"), 0);
  bit IsMultisampled = !eq(Name, "MSAA_LOAD");
  bit Gathers = !or(!eq(!find(Name, "GATHER"), 0), IsMultisampled);
  bit HasShortData = !not(!or(IsQuery, profile.IsAtomic));
}

multiclass ImageInstructions<AMDGPUDimProfile profile, bit shortGradients> {
  defvar op = ImageOperation<profile>;
  defvar name = op.Name;
  defvar extra = !size(profile.ExtraAddrArgs);
  defvar fewest = !add(extra, !if(profile.Gradients, 3, 1));
  defvar most = !cond(!eq(name, "GET_RESINFO") : 1, !not(profile.IsSample) : 4,
                      true : !add(extra, !if(profile.Gradients, !if(shortGradients, 4, 6), 0),
                                  !if(!empty(profile.LodClampMip), 3, 4)));
  defvar isFloatAtomic = !eq(!find(name, "ATOMIC_F"), 0);
  defvar isGone = !or(!ne(!find(name, "_CD"), -1), isFloatAtomic,
                      !and(op.Gathers, !ne(!find(name, "_O"), -1),
                           !eq(!find(",GATHER4_O,GATHER4_LZ_O,GATHER4_C_LZ_O,", "," # name # ","), -1)));
  defvar last = !if(!or(profile.IsSample, op.IsMultisampled), LastSamples, LastImages);
  defvar first = !cond(shortGradients : []<ImageEncoding>,
                       isFloatAtomic : [Renamed<FirstImages, "_si">],
                       profile.IsAtomic : [Renamed<FirstImages, "_si">, Renamed<FirstImages, "_vi">,
                                           AlignedImages],
                       !or(!not(profile.IsSample), !eq(name, "SAMPLE")) : [FirstImages, AlignedImages],
                       true : [FirstImages]);
  defvar encodings = !cond(!eq(name, "ATOMIC_PK_ADD_F16") : [last],
                           op.IsMultisampled : [Images_gfx11, SeparateImages_gfx11, last],
                           isGone : first # [Images_gfx10, SeparateImages_gfx10],
                           true : first # MiddleEncodings # [last]);
  defvar sizes = !cond(!eq(name, "ATOMIC_CMPSWAP") : [2, 4], profile.IsAtomic : [1, 2],
                       op.Gathers : [2, 4, 5], op.Stores : [1, 2, 3, 4], true : [1, 2, 3, 4, 5]);
  defvar access = "own_access(" # !add(op.Number, !if(shortGradients, 128, 0)) # ", " #
                  !cast<int>(profile.IsAtomic) # ")";
  defvar meaning = !cond(
      op.Stores : "effect(\"image store\", " # access # ")",
      profile.IsAtomic : "check_return_bit(1); anyext(effect_value(\"image atomic\", width($0)" #
                         !if(!eq(name, "ATOMIC_CMPSWAP"), " / 2, ", ", ") # access # "))",
      op.IsQuery : "unknown(\"image query\", width($0), " # access # ")",
      true : "image_load(" # access # ")");
  foreach encoding = encodings in {
    defvar rest = !con((ins SReg_256_XNULL:$image),
                       !if(profile.IsSample, (ins SReg_128_XNULL:$sampler), (ins)),
                       ImageFields<encoding.Fields # !if(op.HasShortData, "h", "")>.Operands);
    defvar isOptional = !ne(!find(encoding.Suffix, "nsa"), -1);
    foreach count = !range(!if(!and(isOptional, !eq(fewest, 1)), 2, fewest), !add(most, 1)) in {
      defvar single = !cond(!eq(encoding.Separate, 0) : 0, !le(count, encoding.Separate) : !sub(count, 1),
                            true : !sub(encoding.Separate, 1));
      defvar address = !dag(ins, !foreach(words, !listconcat(!listsplat(1, single), [!sub(count, single)]),
                                          Tuple<"VReg_", words>.Class),
                            !foreach(i, !range(!add(single, 1)), "address" # i));
      foreach size = sizes in {
        defvar data = Tuple<"VReg_", size>.Class;
        def IMAGE_#name#!if(shortGradients, "_G16", "")#_V#size#_V#count#encoding.Suffix
            : Inst<!if(op.Stores, (outs), (outs data:$dst)),
                   !con(!if(!or(op.Stores, profile.IsAtomic), (ins data:$data), (ins)), address, rest)>,
              Means<meaning> {
          let mayLoad = !not(!or(op.Stores, op.IsQuery));
          let mayStore = !or(op.Stores, profile.IsAtomic);
          let hasSideEffects = profile.IsAtomic;
          let Uses = [EXEC];
          let Constraints = !if(profile.IsAtomic, "$data = $dst", "");
        }
      }
    }
  }
}
foreach profile = ImageProfiles in
  foreach shortGradients = !if(profile.Gradients, [false, true], [false]) in
    defm "" : ImageInstructions<profile, shortGradients>;

// The legalizer keeps the intrinsic and its arguments. It packs the address, with $noreg for the
// arguments that are then spare, and adds an immediate that says whether it and its gradients are short.
let isPreISelOpcode = true, mayStore = true in
foreach suffix = ["", "_D16"] in {
  let mayLoad = true in
  def G_AMDGPU_INTRIN_IMAGE_LOAD#suffix : Inst<(outs type0:$dst), (ins unknown:$name, variable_ops)>;
  def G_AMDGPU_INTRIN_IMAGE_STORE#suffix : Inst<(outs), (ins unknown:$name, variable_ops)>;
}

class SpellingOf<Intrinsic intrinsic> {
  string Name = "llvm." # !subst("_", ".", !substr(!cast<string>(intrinsic), 4));
}
foreach each = ImageIntrinsics in {
  defvar op = ImageOperation<each.P>;
  defvar access = "named_access(" # op.Number # ", " # !cast<int>(each.P.Dim.Encoding) # ", " #
      !cast<int>(each.P.Dim.DA) # ", " # !if(each.P.IsAtomic, "0, ", "$1, ") #
      !cast<int>(each.P.IsSample) # ", " # !cast<int>(each.P.IsAtomic) # ", " #
      !cast<int>(each.P.Gradients) # ", " #
      !cond(!not(op.HasShortData) : "0", op.Gathers : "4", true : "popcount($1)") # ")";
  def : IntrinsicSemantics<[SpellingOf<each>.Name], !cond(
      op.Stores : "effect(\"image store\", " # access # ")",
      each.P.IsAtomic : "effect_value(\"image atomic\", width($0), " # access # ")",
      op.IsQuery : "unknown(\"image query\", width($0), " # access # ")",
      true : "trunc(image_load(" # access # "))")>;
}
