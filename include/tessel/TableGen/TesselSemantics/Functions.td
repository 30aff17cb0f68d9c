// The functions that every description's semantics may call.

// What a target may override.
def : SemanticFunctions<[{
  // A truth value in a generic register of n bits, and the truth of such a register.
  to_boolean(b, n) = zext(b, n);
  from_boolean(x) { poison(x > 1); x[0] }

  // The generic opcodes reach memory through these.
  load_generic(pointer, bits) = load(memory_space, pointer, bits);
  store_generic(pointer, value) = store(memory_space, pointer, value);

  // Whether `inbounds` is surely broken by going from one address to the other.
  leaves_object(base, sum) = 0;

  // Generic arithmetic passes its operands and its result through these, to flush denormals.
  float_input(x) = x;
  float_output(x) = x;
}]>;

def : SemanticFunctions<[{
  ones(n) = sext(-1, n);
  sign_mask(n) = zext(1, n) << n - 1;
  sign(x) = x[width(x) - 1];
  sext_from(x, bits) { let above = width(x) - zext(bits, 32); ashr(x << above, above) }
  zext_from(x, bits) = x & ~(ones(width(x)) << bits);

  // An immediate that must fit its field.
  simm(k, bits) { require(k == sext_from(k, bits), "the immediate must fit its field"); k }
  uimm(k, bits) { require(k == zext_from(k, bits), "the immediate must fit its field"); k }

  umin(a, b) = a < b ? a : b;
  umax(a, b) = a < b ? b : a;
  smin(a, b) = slt(a, b) ? a : b;
  smax(a, b) = slt(a, b) ? b : a;
  abs(x) = sign(x) ? -x : x;

  uwide(x) = zext(x, 2 * width(x));
  swide(x) = sext(x, 2 * width(x));
  low_half(x) = x[width(x) / 2 - 1 : 0];
  high_half(x) = x[width(x) - 1 : width(x) / 2];
  umulh(a, b) = high_half(uwide(a) * uwide(b));
  smulh(a, b) = high_half(swide(a) * swide(b));

  // The last argument of these four is a carry or borrow of one bit, or zero.
  uadd_overflows(a, b, c) = (zext(a, width(a) + 1) + zext(b, width(a) + 1) +
                             zext(c, width(a) + 1))[width(a)];
  usub_overflows(a, b, c) = (zext(a, width(a) + 1) - zext(b, width(a) + 1) -
                             zext(c, width(a) + 1))[width(a)];
  sadd_overflows(a, b, c) { let r = a + b + zext(c, width(a)); sign((r ^ a) & (r ^ b)) }
  ssub_overflows(a, b, c) { let r = a - b - zext(c, width(a)); sign((a ^ b) & (a ^ r)) }
  umul_overflows(a, b) = umulh(a, b) != 0;
  smul_overflows(a, b) = smulh(a, b) != sext(sign(a * b), width(a));

  // The signed limit on the side of x.
  signed_limit(x) = sign(x) ? sign_mask(width(x)) : ~sign_mask(width(x));
  uadd_sat(a, b) = uadd_overflows(a, b, 0) ? -1 : a + b;
  usub_sat(a, b) = a < b ? 0 : a - b;
  sadd_sat(a, b) = sadd_overflows(a, b, 0) ? signed_limit(a) : a + b;
  ssub_sat(a, b) = ssub_overflows(a, b, 0) ? signed_limit(a) : a - b;

  modulo(k, n) = (n & n - 1) == 0 ? k & n - 1 : zext(k, umax(width(k), 32)) % n;
  fshl(high, low, k) = high_half(concat(high, low) << modulo(k, width(low)));
  fshr(high, low, k) = low_half(concat(high, low) >> modulo(k, width(low)));
  rotl(x, k) = fshl(x, x, k);
  rotr(x, k) = fshr(x, x, k);
  bswap(x) = width(x) <= 8 ? x : concat(x[7:0], bswap(x[width(x) - 1 : 8]));

  // By the number of an LLVM predicate.
  icmp(p, a, b) = p == 32 ? a == b : p == 33 ? a != b :
                  p == 34 ? a > b : p == 35 ? a >= b : p == 36 ? a < b : p == 37 ? a <= b :
                  p == 38 ? sgt(a, b) : p == 39 ? sge(a, b) : p == 40 ? slt(a, b) : sle(a, b);
  fcmp(p, a, b) = p[0] && feq(a, b) || p[1] && flt(b, a) || p[2] && flt(a, b) ||
                  p[3] && (is_nan(a) || is_nan(b));
}]>;

def : SemanticFunctions<[{
  nearest_even = 0;
  toward_zero = 1;
  toward_negative = 2;
  toward_positive = 3;
  nearest_away = 4;

  fraction_bits(n) = n == 16 ? 10 : n == 32 ? 23 : n == 64 ? 52 : unmodelled("such a float");
  infinity(n) = ones(n) << fraction_bits(n) & ~sign_mask(n);
  quiet_nan(n) = infinity(n) | zext(1, n) << fraction_bits(n) - 1;
  // Any quiet NaN.
  some_nan(n) = fadd(quiet_nan(n), quiet_nan(n));
  // A whole number as a float of n bits.
  float(k, n) = sitofp(k, n);

  fneg(x) = x ^ sign_mask(width(x));
  fabs(x) = x & ~sign_mask(width(x));
  copysign(x, s) = concat(sign(s), x[width(x) - 2 : 0]);

  is_nan(x) = fabs(x) > infinity(width(x));
  is_snan(x) = is_nan(x) && !x[fraction_bits(width(x)) - 1];
  is_inf(x) = fabs(x) == infinity(width(x));
  is_zero(x) = fabs(x) == 0;
  is_denormal(x) = (x & infinity(width(x))) == 0 && !is_zero(x);
  is_normal(x) = (x & infinity(width(x))) != 0 && fabs(x) < infinity(width(x));
  flush(x) = is_denormal(x) ? x & sign_mask(width(x)) : x;
  canonical(x) = is_nan(x) ? some_nan(width(x)) : x;

  // One of ten bits, in the order of LLVM's FPClassTest.
  fclass(x) {
    let s = sign(x);
    concat(!s & is_inf(x), !s & is_normal(x), !s & is_denormal(x), !s & is_zero(x),
           s & is_zero(x), s & is_denormal(x), s & is_normal(x), s & is_inf(x),
           is_nan(x) & !is_snan(x), is_snan(x))
  }

  // These put -0 below +0, and give the other operand if one is a NaN.
  fmin(a, b) = is_nan(a) ? canonical(b) : is_nan(b) || flt(a, b) ? a : feq(a, b) ? a | b : b;
  fmax(a, b) = is_nan(a) ? canonical(b) : is_nan(b) || flt(b, a) ? a : feq(a, b) ? a & b : b;
}]>;
