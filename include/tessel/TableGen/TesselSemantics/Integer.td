// Generic integer arithmetic.

class ElementSemantics<list<Instruction> instructions, code text>
    : Semantics<instructions, "elementwise; " # text>;

def : ElementSemantics<[G_ADD], [{
  poison(flag("nuw") && uadd_overflows($1, $2, 0) || flag("nsw") && sadd_overflows($1, $2, 0));
  $1 + $2
}]>;
def : ElementSemantics<[G_SUB], [{
  poison(flag("nuw") && $1 < $2 || flag("nsw") && ssub_overflows($1, $2, 0));
  $1 - $2
}]>;
def : ElementSemantics<[G_MUL], [{
  poison(flag("nuw") && umul_overflows($1, $2) || flag("nsw") && smul_overflows($1, $2));
  $1 * $2
}]>;
// `nusw` is about an unsigned address and a signed offset.
def : ElementSemantics<[G_PTR_ADD], [{
  let offset = sext($2);
  poison(flag("nuw") && uadd_overflows($1, offset, 0));
  poison(flag("nusw") && uadd_overflows($1, offset, 0) != sign(offset));
  poison(flag("inbounds") && leaves_object($1, $1 + offset));
  $1 + offset
}]>;
def : ElementSemantics<[G_PTRMASK], "$1 & ~zext(~$2)">;
def : ElementSemantics<[G_UMULH], "umulh($1, $2)">;
def : ElementSemantics<[G_SMULH], "smulh($1, $2)">;

// A division that is undefined gives poison.
def : SemanticFunctions<[{
  check_udiv(a, b) = poison(b == 0 || flag("exact") && a % b != 0);
  check_sdiv(a, b) =
      poison(b == 0 || a == sign_mask(width(a)) && b == -1 || flag("exact") && srem(a, b) != 0);
}]>;
def : ElementSemantics<[G_UDIV], "check_udiv($1, $2); $1 / $2">;
def : ElementSemantics<[G_UREM], "check_udiv($1, $2); $1 % $2">;
def : ElementSemantics<[G_SDIV], "check_sdiv($1, $2); sdiv($1, $2)">;
def : ElementSemantics<[G_SREM], "check_sdiv($1, $2); srem($1, $2)">;
def : ElementSemantics<[G_UDIVREM], "check_udiv($2, $3); $0 = $2 / $3; $1 = $2 % $3">;
def : ElementSemantics<[G_SDIVREM], "check_sdiv($2, $3); $0 = sdiv($2, $3); $1 = srem($2, $3)">;

def : Semantics<[G_AND], "$1 & $2">;
def : Semantics<[G_XOR], "$1 ^ $2">;
def : ElementSemantics<[G_OR], [{ poison(flag("disjoint") && $1 & $2); $1 | $2 }]>;

def : ElementSemantics<[G_SHL], [{
  let r = $1 << $2;
  poison($2 >= width($1) || flag("nuw") && r >> $2 != $1 || flag("nsw") && ashr(r, $2) != $1);
  r
}]>;
def : SemanticFunctions<[{
  check_shr(x, k) = poison(k >= width(x) || flag("exact") && x >> k << k != x);
}]>;
def : ElementSemantics<[G_LSHR], "check_shr($1, $2); $1 >> $2">;
def : ElementSemantics<[G_ASHR], "check_shr($1, $2); ashr($1, $2)">;
def : ElementSemantics<[G_FSHL], "fshl($1, $2, $3)">;
def : ElementSemantics<[G_FSHR], "fshr($1, $2, $3)">;
def : ElementSemantics<[G_ROTL], "rotl($1, $2)">;
def : ElementSemantics<[G_ROTR], "rotr($1, $2)">;

def : SemanticFunctions<[{
  check_field(x, low, size) = poison(low >= width(x) || zext(size, 64) > width(x) - zext(low, 64));
}]>;
def : ElementSemantics<[G_UBFX], "check_field($1, $2, $3); zext_from($1 >> $2, $3)">;
def : ElementSemantics<[G_SBFX], "check_field($1, $2, $3); poison($3 == 0); sext_from($1 >> $2, $3)">;

def : ElementSemantics<[G_ICMP], [{
  poison(flag("samesign") && sign($2 ^ $3));
  to_boolean(icmp($1, $2, $3), width($0))
}]>;
def : ElementSemantics<[G_SCMP], "slt($1, $2) ? -1 : $1 == $2 ? 0 : 1">;
def : ElementSemantics<[G_UCMP], "$1 < $2 ? -1 : $1 == $2 ? 0 : 1">;
def : ElementSemantics<[G_SMIN], "smin($1, $2)">;
def : ElementSemantics<[G_SMAX], "smax($1, $2)">;
def : ElementSemantics<[G_UMIN], "umin($1, $2)">;
def : ElementSemantics<[G_UMAX], "umax($1, $2)">;
def : ElementSemantics<[G_ABS], "abs($1)">;
def : ElementSemantics<[G_ABDS], "smax($1, $2) - smin($1, $2)">;
def : ElementSemantics<[G_ABDU], "umax($1, $2) - umin($1, $2)">;
def : ElementSemantics<[G_UAVGFLOOR], "trunc(uwide($1) + uwide($2) >> 1)">;
def : ElementSemantics<[G_UAVGCEIL], "trunc(uwide($1) + uwide($2) + 1 >> 1)">;
def : ElementSemantics<[G_SAVGFLOOR], "trunc(swide($1) + swide($2) >> 1)">;
def : ElementSemantics<[G_SAVGCEIL], "trunc(swide($1) + swide($2) + 1 >> 1)">;

class CarrySemantics<list<Instruction> instructions, string op, string overflows>
    : ElementSemantics<instructions, "let c = from_boolean(optional($4)); " #
                                     "$0 = $2 " # op # " $3 " # op # " zext(c); " #
                                     "$1 = to_boolean(" # overflows # "($2, $3, c), width($1))">;
def : CarrySemantics<[G_UADDO, G_UADDE], "+", "uadd_overflows">;
def : CarrySemantics<[G_SADDO, G_SADDE], "+", "sadd_overflows">;
def : CarrySemantics<[G_USUBO, G_USUBE], "-", "usub_overflows">;
def : CarrySemantics<[G_SSUBO, G_SSUBE], "-", "ssub_overflows">;
def : ElementSemantics<[G_UMULO], "$0 = $2 * $3; $1 = to_boolean(umul_overflows($2, $3), width($1))">;
def : ElementSemantics<[G_SMULO], "$0 = $2 * $3; $1 = to_boolean(smul_overflows($2, $3), width($1))">;

def : ElementSemantics<[G_UADDSAT], "uadd_sat($1, $2)">;
def : ElementSemantics<[G_SADDSAT], "sadd_sat($1, $2)">;
def : ElementSemantics<[G_USUBSAT], "usub_sat($1, $2)">;
def : ElementSemantics<[G_SSUBSAT], "ssub_sat($1, $2)">;
def : ElementSemantics<[G_USHLSAT], "poison($2 >= width($1)); $1 << $2 >> $2 == $1 ? $1 << $2 : -1">;
def : ElementSemantics<[G_SSHLSAT], [{
  poison($2 >= width($1));
  ashr($1 << $2, $2) == $1 ? $1 << $2 : signed_limit($1)
}]>;
def : ElementSemantics<[G_TRUNC_USAT_U], "$1 >> width($0) ? -1 : trunc($1)">;
def : ElementSemantics<[G_TRUNC_SSAT_U], "sign($1) ? 0 : $1 >> width($0) ? -1 : trunc($1)">;
def : ElementSemantics<[G_TRUNC_SSAT_S], [{
  $1 == sext_from($1, width($0)) ? trunc($1) : signed_limit(sext(sign($1)))
}]>;

def : ElementSemantics<[G_CTLZ], "zext(clz($1))">;
def : ElementSemantics<[G_CTTZ], "zext(ctz($1))">;
def : ElementSemantics<[G_CTLZ_ZERO_UNDEF], "poison($1 == 0); zext(clz($1))">;
def : ElementSemantics<[G_CTTZ_ZERO_UNDEF], "poison($1 == 0); zext(ctz($1))">;
def : ElementSemantics<[G_CTPOP], "zext(popcount($1))">;
def : ElementSemantics<[G_BSWAP], "bswap($1)">;
def : ElementSemantics<[G_BITREVERSE], "reverse($1)">;
