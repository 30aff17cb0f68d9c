// Steps of AES and SHA, and the carry-less product of words. What a step computes is left open.

// Each letter of `inputs` is a vector (V) or a word (W). The first input of several is overwritten.
multiclass CipherStep<string name, string suffix, ValueOn vector, string inputs, bit givesWord = false> {
  defvar count = !size(inputs);
  defvar isWord = !foreach(i, !range(count), !eq(!substr(inputs, i, 1), "W"));
  defvar meaning = "unknown(\"" # name # "\", width($0), inputs)";
  defvar result = !if(givesWord, FPR32, FPR128);
  let Constraints = !if(!eq(count, 1), "", "$a = $d") in
  def !toupper(name)#suffix : Inst<(outs result:$d), InputsOf<!foreach(each, isWord, !if(each, FPR32, FPR128))>.D>,
                              Means<meaning>;
  def : ArmMeans<"crypto." # name, meaning>;
  def : Pat<(!cast<ValueOn>(!if(givesWord, OneHalfWord.Value, vector))
               ValuesOf<(!cast<Intrinsic>("int_aarch64_crypto_" # name)),
                        !foreach(each, isWord, !if(each, OneHalfWord.Value, vector))>.D),
            !setdagop(FirstInputs<count>.Operands, !cast<Instruction>(!toupper(name) # suffix))>;
}

let Predicates = [HasAES] in {
  foreach name = ["aese", "aesd"] in
    defm "" : CipherStep<name, "rr", InFull<8>.Value, "VV">;
  foreach name = ["aesmc", "aesimc"] in
    defm "" : CipherStep<name, "rr", InFull<8>.Value, "V">;

  def PMULLv1i64 : Inst<(outs FPR128:$d), (ins FPR64:$a, FPR64:$b)>, Means<"carryless(uwide($a), $b)">;
  def : NeonMeans<"pmull64", "carryless(uwide($1), $2)">;
  def : Pat<(InFull<8>.Value (int_aarch64_neon_pmull64 Lane<64>.Float:$a, Lane<64>.Float:$b)), (PMULLv1i64 $a, $b)>;
}

let Predicates = [HasSHA2] in {
  defvar V = InFull<32>.Value;
  foreach name = ["sha1c", "sha1m", "sha1p"] in
    defm "" : CipherStep<name, "rrr", V, "VWV">;
  foreach name = ["sha1su0", "sha256h", "sha256h2", "sha256su1"] in
    defm "" : CipherStep<name, "rrr", V, "VVV">;
  foreach name = ["sha1su1", "sha256su0"] in
    defm "" : CipherStep<name, "rr", V, "VV">;
  defm "" : CipherStep<"sha1h", "rr", V, "W", true>;
}
