// Steps of ciphers and hashes, and the carry-less product of words. What a long step computes is
// left open.

class Crypto<string name> { Intrinsic I = !cast<Intrinsic>("int_aarch64_crypto_" # name); }

// Each letter of `inputs` is a vector (V) or a word (W). The first input of several is overwritten.
multiclass CipherStep<string name, string suffix, ValueOn vector, string inputs,
                      bit givesWord = false,
                      bit overwrites = !ne(!size(inputs), 1),
                      string own = !toupper(name) # suffix> {
  defvar isWord = !foreach(i, !range(!size(inputs)), !eq(!substr(inputs, i, 1), "W"));
  defvar meaning = "unknown(\"" # name # "\", width($0), inputs)";
  defvar result = !if(givesWord, FPR32, FPR128);
  let Constraints = !if(overwrites, "$a = $d", "") in
  def own : Inst<(outs result:$d), InputsOf<!foreach(each, isWord, !if(each, FPR32, FPR128))>.D>,
            Means<meaning>;
  def : ArmMeans<"crypto." # name, meaning>;
  def : Pat<(!cast<ValueOn>(!if(givesWord, OneHalfWord.Value, vector))
               ValuesOf<(Crypto<name>.I),
                        !foreach(each, isWord, !if(each, OneHalfWord.Value, vector))>.D),
            !setdagop(FirstInputs<!size(inputs)>.Operands, !cast<Instruction>(own))>;
}

let Predicates = [HasAES] in {
  foreach name = ["aese", "aesd"] in
    defm "" : CipherStep<name, "rr", InFull<8>.Value, "VV">;
  foreach name = ["aesmc", "aesimc"] in
    defm "" : CipherStep<name, "rr", InFull<8>.Value, "V">;

  def PMULLv1i64 : Inst<(outs FPR128:$d), (ins FPR64:$a, FPR64:$b)>,
      Means<"carryless(uwide($a), $b)">;
  def : NeonMeans<"pmull64", "carryless(uwide($1), $2)">;
  def : Pat<(InFull<8>.Value (int_aarch64_neon_pmull64 Lane<64>.Float:$a, Lane<64>.Float:$b)),
            (PMULLv1i64 $a, $b)>;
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

let Predicates = [HasSHA3] in {
  defvar V = InFull<64>.Value;
  foreach name = ["sha512h", "sha512h2", "sha512su1"] in
    defm "" : CipherStep<name, "", V, "VVV">;
  defm "" : CipherStep<"sha512su0", "", V, "VV">;

  foreach each = [["EOR3", "$1 ^ $2 ^ $3"], ["BCAX", "$1 ^ $2 & ~$3"]] in {
    def each[0] : Inst<(outs FPR128:$d), (ins FPR128:$a, FPR128:$b, FPR128:$c)>, Means<each[1]>;
    foreach s = Signednesses in {
      def : ArmMeans<"crypto." # !tolower(each[0]) # s.Lower, each[1]>;
      foreach size = Sizes in
        def : Plainly<InFull<size>.Value, (Crypto<!tolower(each[0]) # s.Lower>.I), 3, each[0]>;
    }
  }
  defvar mixed = "for_elements(2, element($1) ^ rotl(element($2), 1))";
  def RAX1 : Inst<(outs FPR128:$d), (ins FPR128:$a, FPR128:$b)>, Means<mixed>;
  def : ArmMeans<"crypto.rax1", mixed>;
  def : Plainly<V, (int_aarch64_crypto_rax1), 2, "RAX1">;
  def XAR : Inst<(outs FPR128:$d), (ins FPR128:$a, FPR128:$b, Immediate:$k)>,
            Means<"for_elements(2, rotr(element($1 ^ $2), uimm($3, 6)))">;
  def : ArmMeans<"crypto.xar", "for_elements(2, rotr(element($1 ^ $2), $3))">;
  def : Pat<(V (int_aarch64_crypto_xar V:$a, V:$b, timm:$k)), (XAR $a, $b, "$k & 63")>;
}

let Predicates = [HasSM4] in {
  defvar V = InFull<32>.Value;
  foreach name = ["sm3partw1", "sm3partw2"] in
    defm "" : CipherStep<name, "", V, "VVV">;
  defm "" : CipherStep<"sm3ss1", "", V, "VVV", overwrites = false>;
  defm "" : CipherStep<"sm4e", "", V, "VV">;
  defm "" : CipherStep<"sm4ekey", "", V, "VV", overwrites = false, own = "SM4ENCKEY">;
  foreach name = ["sm3tt1a", "sm3tt1b", "sm3tt2a", "sm3tt2b"] in {
    defvar meaning = "unknown(\"" # name # "\", 128, $1, $2, $3, uimm($4, 2))";
    let Constraints = "$a = $d" in
    def !toupper(name)
        : Inst<(outs FPR128:$d), (ins FPR128:$a, FPR128:$b, FPR128:$c, Immediate:$k)>,
                         Means<meaning>;
    def : ArmMeans<"crypto." # name, meaning>;
    def : Pat<(V (Crypto<name>.I V:$a, V:$b, V:$c, timm:$k)),
              (Named<!toupper(name)>.I $a, $b, $c, $k)>, GuardedBy<"isUInt<2>($k)">;
  }
}
