// The values of what the other meanings leave unknown, for when a whole wave runs.

//===-- Other lanes --------------------------------------------------------===//

def : SemanticFunctions<[{
  concrete_exec_mask = unknown("exec", 64);
  concrete_to_mask(condition) = unknown("ballot", wave_size, condition != 0);

  own_lane = zext(lane, 8);
  in_lane(x, from) = unknown("in lane", width(x), x, trunc(from, lane_bits));
  is_active(other) = other < wave_size && active_lanes[other];
  if_active(x, from) = is_active(from) ? in_lane(x, from) : 0;

  concrete_read_first_lane(x) = in_lane(x, ctz(active_lanes));
  concrete_readlane(x, from) = in_lane(x, from);
  concrete_writelane(x, to, old) = lane == to ? x : old;
  concrete_permlane64(x) = IsWave32 ? x : in_lane(x, own_lane ^ 32);

  // A row has 16 lanes. 255 stands for no lane.
  in_row(place) = own_lane & 0xf0 | place & 15;
  within_row(place) = place < 16 ? in_row(place) : 255;
  in_quad(choices) = own_lane & 0xfc | choices[7:0] >> 2 * (own_lane & 3) & 3;
  source_across(control) {
    let k = zext(control[3:0], 8);
    let place = own_lane & 15;
    control < 0x100 ? in_quad(control) :
    control < 0x110 ? within_row(place + k) :
    control < 0x120 ? within_row(place - k) :
    control < 0x130 ? in_row(place - k) :
    control == 0x130 ? own_lane + 1 : control == 0x134 ? own_lane + 1 & 63 :
    control == 0x138 ? own_lane - 1 : control == 0x13c ? own_lane - 1 & 63 :
    control == 0x140 ? own_lane ^ 15 : control == 0x141 ? own_lane ^ 7 :
    control == 0x142 ? (own_lane & 0xf0) - 1 : control == 0x143 ? (own_lane & 0xe0) - 1 :
    control < 0x160 ? in_row(k) : own_lane ^ k
  }
  concrete_dpp(old, x, control, rows, banks, zeroes) {
    let from = source_across(control);
    !rows[own_lane >> 4] || !banks[own_lane >> 2 & 3] ? old :
    is_active(from) ? in_lane(x, from) : zeroes ? 0 : old
  }
  concrete_swizzle(x, pattern) =
      pattern >= 0xc000 ? unmodelled("a swizzle that rotates or transforms") :
      if_active(x, pattern[15] ? in_quad(pattern) :
                   (own_lane & (zext(pattern[4:0], 8) | 32) | zext(pattern[9:5], 8)) ^
                   zext(pattern[14:10], 8));

  from_row(other, old, x, low, high, reads_inactive, zeroes) {
    let from = in_row(trunc(concat(high, low) >> 4 * (own_lane & 15), 8)) ^ other;
    reads_inactive || is_active(from) ? in_lane(x, from) : zeroes ? 0 : old
  }
  concrete_permlane16(old, x, low, high, inactive, zeroes) =
      from_row(0, old, x, low, high, inactive, zeroes);
  concrete_permlanex16(old, x, low, high, inactive, zeroes) =
      from_row(16, old, x, low, high, inactive, zeroes);

  // Where waves may have 32 lanes, these two stay within 32 lanes.
  addressed_lane(address) =
      FeatureGFX10Insts ? own_lane & 32 | zext(address[6:2], 8) : zext(address[7:2], 8);
  concrete_bpermute(address, x) = if_active(x, addressed_lane(address));
  sent_by(last, to, x) = last == 0 ? 0 :
      active_lanes[last - 1] && in_lane(to, last - 1) == own_lane ? in_lane(x, last - 1) :
      sent_by(last - 1, to, x);
  concrete_permute(address, x) = sent_by(wave_size, addressed_lane(address), x);
  concrete_dpp8(x, choices) = if_active(x, own_lane & 0xf8 | zext(trunc(choices >> 3 * (own_lane & 7), 3), 8));
}]>;

// The reductions of integers, each with what it starts from and its step.
foreach op = [["add", "0", "a + b"], ["sub", "0", "a - b"], ["and", "-1", "a & b"], ["or", "0", "a | b"],
              ["xor", "0", "a ^ b"], ["umin", "-1", "umin(a, b)"], ["umax", "0", "umax(a, b)"],
              ["min", "ones(width(x)) >> 1", "smin(a, b)"],
              ["max", "~(ones(width(x)) >> 1)", "smax(a, b)"]] in
  def : SemanticFunctions<
      "reduced_" # op[0] # "(x, count) = count == 0 ? trunc(" # op[1] # ", width(x)) : { " #
      "let a = reduced_" # op[0] # "(x, count - 1); let b = in_lane(x, count - 1); " #
      "active_lanes[count - 1] ? " # op[2] # " : a }; " #
      "concrete_reduce_" # op[0] # "(x) = reduced_" # op[0] # "(x, wave_size);">;
foreach op = ["fadd", "fsub", "fmin", "fmax"] in
  def : SemanticFunctions<"concrete_reduce_" # op # [{(x) = unmodelled("a reduction of floats");}]>;

//===-- Floats -------------------------------------------------------------===//

// An approximation is given as the nearest float.
def : SemanticFunctions<[{
  as_double(a) = width(a) == 64 ? a : fconvert(a, 64);
  like(a, x) = width(a) == 64 ? x : fconvert(x, width(a));
  concrete_rcp(a) = fdiv(float(1, width(a)), a);
  concrete_sqrt(a) = fsqrt(a);
  concrete_rsq(a) = like(a, concrete_rcp(fsqrt(as_double(a))));
  concrete_rsq_clamp(a) { let r = concrete_rsq(a); is_inf(r) ? r - 1 : r }
  concrete_rough_exp2(a) = flush(unknown("exp2", width(a), flush(a)));
  concrete_rough_log2(a) = unknown("log2", width(a), flush(a));
  radians(a) = fmul(fsub(as_double(a), fround(as_double(a))), zext(0x401921fb54442d18, 64));
  concrete_sin_of_turns(a) = like(a, unknown("sin", 64, radians(a)));
  concrete_cos_of_turns(a) = like(a, unknown("cos", 64, radians(a)));
  concrete_fract(a) {
    let r = fsub(a, fround(a, toward_negative));
    is_nan(r) ? r : umin(r, float(1, width(a)) - 1)
  }

  has_exponent(a) = !is_zero(a) && fabs(a) < infinity(width(a));
  true_exponent(a) {
    let n = width(a);
    let bias = zext(infinity(n) >> fraction_bits(n) + 1, 32);
    let stored = zext(fabs(a) >> fraction_bits(n), 32);
    !has_exponent(a) ? 0 :
    stored != 0 ? stored - bias + 1 : n - fraction_bits(n) + 1 - bias - zext(clz(fabs(a)), 32)
  }
  concrete_frexp_exp(a) = trunc(true_exponent(a), width(a) == 16 ? 16 : 32);
  concrete_frexp_mant(a) = unknown("ldexp", width(a), a, sext(-true_exponent(a), 64));

  // Nothing is scaled. Where the hardware would scale, the last step divides anew instead.
  concrete_div_scale(x, d, n) = x;
  concrete_div_scale_flag(x, d, n) = zext(0, 1);
  concrete_div_fmas(a, b, c, scales) = scales ? some_nan(width(a)) : fused(a, b, c);
  is_moderate(a) = has_exponent(a) &&
                   abs(true_exponent(a)) < (width(a) == 64 ? 400 : width(a) == 32 ? 48 : 7);
  concrete_div_fixup(q, d, n) = is_moderate(d) && is_moderate(n) ? copysign(q, d ^ n) :
                                fdiv(float_input(n), float_input(d));
}]>;
