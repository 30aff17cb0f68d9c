// Each test has a right selection, and beside it small changes that the validator must tell apart.
#include "RISCVTarget.h"
#include "TestFunction.h"

#include "tessel/Semantics/Validator.h"
#include "tessel/Table/CreateSubtarget.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace tessel;
using testing::HasSubstr;

namespace {

/// The two forms of an RV64 function. In a body, `;` ends a line.
struct Forms {
  /// The message, or `validated`.
  std::string validate(ValidationOptions Options = {}) const;
  /// With the first occurrence of a text replaced.
  Forms selecting(StringRef Old, StringRef New) const {
    return {Generic, replace(Selected, Old, New), Keys};
  }
  Forms from(StringRef Old, StringRef New) const {
    return {replace(Generic, Old, New), Selected, Keys};
  }
  static std::string replace(std::string Text, StringRef Old, StringRef New) {
    return Text.replace(Text.find(Old), Old.size(), New);
  }

  std::string Generic, Selected, Keys;
};

} // namespace

std::string Forms::validate(ValidationOptions Options) const {
  static const TargetDefinition Definition = getRISCVTarget();
  static const TargetDescription Target(Definition.Table);
  static const Subtarget RV64 = cantFail(createSubtarget(Target, "riscv64", "", "+d"));
  const auto ToLines = [](std::string Body) {
    std::ranges::replace(Body, ';', '\n');
    return Body;
  };
  test::TestFunction Before(ToLines(Generic), Keys, RV64);
  const test::TestFunction After(ToLines(Selected), Keys, RV64);
  const Verdict Found =
      Validator(Target, Definition.KnownBits, Options).validate(Before.MF, After.MF);
  return Found.Kind == Verdict::Validated ? "validated" : Found.Message;
}

/// The arguments are %a and %b, and %r is returned.
static Forms returning(const std::string &Generic, const std::string &Selected) {
  const std::string Tail = "; $x10 = COPY %r; PseudoRET implicit $x10";
  return {"%a:gprb(s64) = COPY $x10; %b:gprb(s64) = COPY $x11; " + Generic + Tail,
          "%a:gpr = COPY $x10; %b:gpr = COPY $x11; " + Selected + Tail};
}

/// The arguments are the pointer %p and %x.
static Forms accessing(const std::string &Generic, const std::string &Selected) {
  return {"%p:gprb(p0) = COPY $x10; %x:gprb(s64) = COPY $x11; " + Generic + "; PseudoRET",
          "%p:gpr = COPY $x10; %x:gpr = COPY $x11; " + Selected + "; PseudoRET"};
}

static auto isRefuted(const std::string &Why = "") {
  return testing::AllOf(HasSubstr("is refuted: "), HasSubstr(Why));
}
static auto isUnmodelled(const std::string &Why) {
  return testing::AllOf(HasSubstr("is unmodelled: "), HasSubstr(Why));
}

TEST(Validator, NamesTheFirstInstructionThatDisagrees) {
  const Forms Right = returning("%d:gprb(s64) = G_SUB %a, %b; %r:gprb(s64) = G_XOR %d, %a",
                                "%d:gpr = SUB %a, %b; %r:gpr = XOR %d, %a");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_EQ(Right.selecting("XOR %d, %a", "XOR %a, %d").validate(), "validated");
  EXPECT_THAT(Right.selecting("SUB %a, %b", "SUB %b, %a").validate(),
              isRefuted("selected: `%d:gpr = SUB"));
  EXPECT_THAT(Right.selecting("$x10 = COPY %r", "$x11 = COPY %r").validate(),
              isRefuted("returned value"));
}

TEST(Validator, ComparesOnlyBitsThatAreDefined) {
  const Forms Narrow = returning(
      "%s:gprb(s64) = G_ADD %a, %b; %t:gprb(s32) = G_TRUNC %s; %r:gprb(s64) = G_ANYEXT %t",
      "%r:gpr = ADDW %a, %b");
  EXPECT_EQ(Narrow.validate(), "validated");
  EXPECT_EQ(Narrow.from("G_ANYEXT", "G_SEXT").validate(), "validated");
  EXPECT_THAT(Narrow.from("G_ANYEXT", "G_ZEXT").validate(), isRefuted());
  EXPECT_THAT(Narrow.selecting("ADDW %a, %b", "IMPLICIT_DEF").validate(), isRefuted("0xffffffff"));
}

TEST(Validator, PoisonAllowsAnything) {
  const Forms Disjoint = returning("%r:gprb(s64) = disjoint G_OR %a, %b", "%r:gpr = ADD %a, %b");
  EXPECT_EQ(Disjoint.validate(), "validated");
  EXPECT_THAT(Disjoint.from("disjoint ", "").validate(), isRefuted());
  EXPECT_THAT(Disjoint.selecting("ADD", "SUB").validate(), isRefuted());

  const Forms Grows =
      returning("%s:gprb(s64) = nuw G_ADD %a, %b; %r:gprb(s64) = G_ICMP intpred(ult), %s(s64), %a",
                "%r:gpr = COPY $x0");
  EXPECT_EQ(Grows.validate(), "validated");
  EXPECT_THAT(Grows.validate({.IgnoreWrapFlags = true}), isRefuted());
}

TEST(Validator, DoesNotVouchForWhatIsAlwaysPoison) {
  EXPECT_THAT(
      returning("%k:gprb(s64) = G_CONSTANT i64 64; %r:gprb(s64) = G_SHL %a, %k", "%r:gpr = COPY %b")
          .validate(),
      isUnmodelled("no values were found"));
}

TEST(Validator, FindsTheOneValueThatTellsTwoConstantsApart) {
  const Forms Right =
      returning("%m:gprb(s64) = G_CONSTANT i64 1234; %s:gprb(s64) = G_ADD %a, %m;"
                "%x:gprb(s64) = G_XOR %s, %b; %k:gprb(s64) = G_CONSTANT i64 1717;"
                "%r:gprb(s64) = G_ICMP intpred(slt), %x(s64), %k",
                "%s:gpr = ADDI %a, 1234; %x:gpr = XOR %s, %b; %r:gpr = SLTI %x, 1717");
  for (uint64_t Seed = 0; Seed != 5; ++Seed) {
    EXPECT_EQ(Right.validate({Seed}), "validated");
    EXPECT_THAT(Right.selecting("1717", "1718").validate({Seed}), isRefuted("%x = 0x6b5"));
  }
}

TEST(Validator, RefutesAWrongValueBehindAComparisonThatItCannotTip) {
  const Forms Right = returning(
      "%s:gprb(s64) = G_SUB %a, %b; %h:gprb(s64) = G_UMULH %s, %s; %o:gprb(s64) = G_XOR %h, %b;"
      "%g:gprb(s64) = G_UMULH %o, %o; %k:gprb(s64) = G_CONSTANT i64 1717;"
      "%r:gprb(s64) = G_ICMP intpred(eq), %g(s64), %k",
      "%s:gpr = SUB %a, %b; %h:gpr = MULHU %s, %s; %o:gpr = XOR %h, %b; %g:gpr = MULHU %o, %o;"
      "%d:gpr = XORI %g, 1717; %r:gpr = SLTIU %d, 1");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.selecting("SUB", "ADD").validate(), isRefuted("= G_SUB"));
}

TEST(Validator, ARegisterMayChangeIfItsUsersMakeUpForIt) {
  EXPECT_EQ(returning("%d:gprb(s64) = G_SUB %a, %b; %r:gprb(s64) = G_ADD %a, %d",
                      "%d:gpr = SUB %b, %a; %r:gpr = SUB %a, %d")
                .validate(),
            "validated");
}

TEST(Validator, ANarrowedRegisterMayEqualOneThatIsCompared) {
  EXPECT_EQ(
      accessing("%s:gprb(s64) = G_UMULH %x, %x; %n:gprb(s64) = G_ADD %s, %x;"
                "G_STORE %n, %p :: (store (s32)); %w:gprb(s64) = G_SEXT_INREG %n, 32;"
                "%k:gprb(s64) = G_CONSTANT i64 4294967296;"
                "%c:gprb(s64) = G_ICMP intpred(eq), %w(s64), %k; G_STORE %c, %p :: (store (s8))",
                "%s:gpr = MULHU %x, %x; %n:gpr = ADDW %s, %x; SW %n, %p, 0 :: (store (s32));"
                "%w:gpr = ADDW %s, %x; %k:gpr = BSETI $x0, 32; %d:gpr = XOR %w, %k;"
                "%c:gpr = SLTIU %d, 1; SB %c, %p, 0 :: (store (s8))")
          .validate(),
      "validated");
}

TEST(Validator, AnImmediateMustFit) {
  const Forms Right = returning("%k:gprb(s64) = G_CONSTANT i64 2047; %r:gprb(s64) = G_ADD %a, %k",
                                "%r:gpr = ADDI %a, 2047");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.from("2047", "2048").selecting("2047", "2048").validate(),
              isRefuted("the immediate must fit its field"));
}

TEST(Validator, KeepsAssertions) {
  const Forms Right = returning("%z:gprb(s64) = G_ASSERT_ZEXT %a, 8;"
                                "%k:gprb(s64) = G_CONSTANT i64 255; %r:gprb(s64) = G_AND %z, %k",
                                "%r:gpr = COPY %a");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.from("%a, 8", "%a, 9").validate(), isRefuted());
}

TEST(Validator, KnowsHowStackObjectsAreAligned) {
  Forms Right = returning("%f:gprb(p0) = G_FRAME_INDEX %stack.0; %k:gprb(s64) = G_CONSTANT i64 4;"
                          "%r:gprb(p0) = G_PTR_ADD %f, %k",
                          "%f:gpr = ADDI %stack.0, 0; %r:gpr = ORI %f, 4");
  Right.Keys = "stack: [{id: 0, size: 8, alignment: 8}, {id: 1, size: 8, alignment: 8}]";
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.selecting("stack.0", "stack.1").validate(), isRefuted());
  Right.Keys = "stack: [{id: 0, size: 8, alignment: 4}]";
  EXPECT_THAT(Right.validate(), isRefuted());
}

TEST(Validator, ComparesAccesses) {
  const std::string Load = "%v:gpr = LH %p, 2 :: (load (s16))";
  const std::string Store = "SW %x, %p, 0 :: (store (s32))";
  const Forms Right = accessing("%k:gprb(s64) = G_CONSTANT i64 2; %q:gprb(p0) = G_PTR_ADD %p, %k;"
                                "%v:gprb(s64) = G_SEXTLOAD %q :: (load (s16));"
                                "G_STORE %x, %p :: (store (s32)); G_STORE %v, %q :: (store (s64))",
                                Load + "; " + Store + "; SD %v, %p, 2 :: (store (s64))");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.selecting("LH %p, 2", "LH %p, 4").validate(), isRefuted("the address"));
  EXPECT_THAT(Right.selecting("LH", "LHU").validate(), isRefuted("the stored value"));
  EXPECT_THAT(Right.selecting("LH", "LW").validate(),
              isRefuted("expected a load of 16 bits, but found a load of 32 bits"));
  EXPECT_THAT(Right.selecting(Load + "; " + Store, Store + "; " + Load).validate(),
              isRefuted("a load has moved past"));
  EXPECT_THAT(Right.selecting("; SD %v, %p, 2 :: (store (s64))", "").validate(),
              isRefuted("expected a store of 64 bits"));
  EXPECT_THAT(Right.selecting("PseudoRET", Store + "; PseudoRET").validate(), isRefuted("a store"));
}

TEST(Validator, PairsRegistersAsTheyAreSpelled) {
  const Forms Right = {
      "%0:gprb(p0) = COPY $x10; %1:gprb(s64) = G_CONSTANT i64 8;"
      "%2:gprb(p0) = G_LOAD %0 :: (load (p0)); %3:gprb(p0) = G_LOAD %2 :: (load (p0));"
      "%4:gprb(p0) = G_PTR_ADD %3, %1; $x10 = COPY %4; PseudoRET implicit $x10",
      "%0:gpr = COPY $x10; %2:gpr = LD %0, 0 :: (load (p0));"
      "%3:gpr = LD %2, 0 :: (load (p0)); %5:gpr = ADDI $x0, 8; %4:gpr = ADD %3, %5;"
      "$x10 = COPY %4; PseudoRET implicit $x10"};
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.selecting("= ADD %3", "= SUB %3").validate(), isRefuted("G_PTR_ADD"));
}

TEST(Validator, OnlyAPlainLoadMayBeDropped) {
  const Forms Dropped =
      accessing("%v:gprb(s64) = G_LOAD %p :: (load (s64))", "%v:gpr = IMPLICIT_DEF");
  EXPECT_EQ(Dropped.validate(), "validated");
  const Forms Volatile = Dropped.from("(load", "(volatile load");
  EXPECT_THAT(Volatile.validate(), isRefuted());
  const Forms Kept = Volatile.selecting("IMPLICIT_DEF", "LD %p, 0 :: (volatile load (s64))");
  EXPECT_EQ(Kept.validate(), "validated");
  EXPECT_THAT(Kept.selecting("volatile ", "").validate(), isRefuted("no longer volatile"));
  EXPECT_THAT(Kept.selecting("PseudoRET", "%w:gpr = LD %p, 0 :: (volatile load (s64)); PseudoRET")
                  .validate(),
              isRefuted());
}

TEST(Validator, OneLoadMayServeForAnEqualOneUntilTheNextEvent) {
  const std::string Again = "%w:gprb(s64) = G_LOAD %p :: (load (s64));";
  const Forms Merged = accessing("%u:gprb(s64) = G_LOAD %p :: (load (s64));" + Again +
                                     "%v:gprb(s64) = G_ADD %u, %w; G_STORE %v, %p :: (store (s64))",
                                 "%u:gpr = LD %p, 0 :: (load (s64)); %v:gpr = ADD %u, %u;"
                                 "SD %v, %p, 0 :: (store (s64))");
  EXPECT_EQ(Merged.validate(), "validated");
  EXPECT_THAT(Merged.from(Again, "%w:gprb(s64) = G_ZEXTLOAD %p :: (load (s32));").validate(),
              isRefuted("the stored value"));
  EXPECT_THAT(Merged
                  .from(Again, "%q:gprb(p0) = G_PTR_ADD %p, %x;"
                               "%w:gprb(s64) = G_LOAD %q :: (load (s64));")
                  .validate(),
              isRefuted("the stored value"));
  EXPECT_THAT(Merged.from(Again, "G_STORE %x, %p :: (store (s8));" + Again)
                  .selecting("%v:gpr = ADD", "SB %x, %p, 0 :: (store (s8)); %v:gpr = ADD")
                  .validate(),
              isRefuted("the stored value"));
}

TEST(Validator, AnAtomicUpdateMayBeStrongerButNotWeaker) {
  const Forms Right =
      accessing("%v:gprb(s64) = G_ATOMICRMW_SUB %p, %x :: (load store acquire (s64))",
                "%n:gpr = SUB $x0, %x; %v:gpr = AMOADD_D_AQ %n, %p :: (load store acquire (s64))");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_EQ(Right.selecting("_AQ", "_AQRL").validate(), "validated");
  EXPECT_THAT(Right.selecting("_AQ", "_RL").validate(), isRefuted("ordering"));
  EXPECT_THAT(Right.selecting("%n, %p", "%x, %p").validate(), isRefuted("stored value"));
}

TEST(Validator, ComparesWhatCallsAreGivenAndSharesWhatTheyGive) {
  const std::string Call = "; PseudoCALL target-flags(riscv-call) &f, implicit-def $x1, "
                           "implicit $x10, implicit-def $x10; ";
  const Forms Right =
      returning("%t:gprb(s32) = G_TRUNC %b; $x10 = COPY %t" + Call + "%r:gprb(s64) = COPY $x10",
                "%t:gpr = ADDIW %b, 0; $x10 = COPY %t" + Call + "%r:gpr = COPY $x10");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.selecting("ADDIW %b", "ADDIW %a").validate(), isRefuted("argument"));
  EXPECT_THAT(Right.selecting("&f", "&g").validate(), isRefuted("argument"));
  EXPECT_THAT(Right.selecting("%r:gpr = COPY $x10", "%r:gpr = COPY %t").validate(), isRefuted());
}

/// Counts in fours up to 2000, and stores the low half of the counter on each trip.
static const Forms Loop = {
    "bb.0:; %p:gprb(p0) = COPY $x10; %zero:gprb(s64) = G_CONSTANT i64 0;"
    "bb.1:; %i:gprb(s64) = G_PHI %zero, %bb.0, %next, %bb.1;"
    "%one:gprb(s64) = G_CONSTANT i64 1; %odd:gprb(s64) = G_OR %i, %one;"
    "G_STORE %odd, %p :: (store (s32));"
    "%four:gprb(s64) = G_CONSTANT i64 4; %next:gprb(s64) = G_ADD %i, %four;"
    "%low:gprb(s64) = G_SEXT_INREG %next, 32; %end:gprb(s64) = G_CONSTANT i64 2000;"
    "%more:gprb(s64) = G_ICMP intpred(ne), %low(s64), %end; G_BRCOND %more, %bb.1;"
    "bb.2:; PseudoRET",
    "bb.0:; %p:gpr = COPY $x10; %zero:gpr = COPY $x0;"
    "bb.1:; %i:gpr = PHI %zero, %bb.0, %next, %bb.1;"
    "%odd:gpr = ADDI %i, 1; SW %odd, %p, 0 :: (store (s32));"
    "%next:gpr = ADDIW %i, 4; %end:gpr = ADDI $x0, 2000; BNE %next, %end, %bb.1;"
    "bb.2:; PseudoRET"};

TEST(Validator, APhiKeepsItsKnownBitsAndOnlyItsDemandedOnesAreCompared) {
  EXPECT_EQ(Loop.validate(), "validated");
  EXPECT_THAT(Loop.selecting("COPY $x0", "ADDI $x0, 4").validate(), isRefuted("phi input"));
  EXPECT_THAT(Loop.from("i64 0", "i64 1").selecting("COPY $x0", "ADDI $x0, 1").validate(),
              isRefuted("stored value"));
  EXPECT_THAT(Loop.from("(s32)", "(s64)").selecting("SW", "SD").validate(), isRefuted("phi input"));
}

TEST(Validator, ComparesWhereBranchesLead) {
  EXPECT_EQ(
      Loop.selecting("BNE %next, %end, %bb.1", "BEQ %next, %end, %bb.2; PseudoBR %bb.1").validate(),
      "validated");
  EXPECT_THAT(Loop.selecting("BNE", "BEQ").validate(), isRefuted("next block"));
  EXPECT_THAT(Loop.selecting("2000", "2004").validate(), isRefuted("next block"));
}

TEST(Validator, IgnoresTheSignAndPayloadOfANaN) {
  const std::string Tail = "; $f10_f = COPY %r; PseudoRET implicit $f10_f";
  const Forms Right = {"%a:fprb(s32) = COPY $f10_f; %b:fprb(s32) = COPY $f11_f;"
                       "%m:fprb(s32) = G_FMUL %a, %b; %r:fprb(s32) = G_FNEG %m" +
                           Tail,
                       "%a:fpr32 = COPY $f10_f; %b:fpr32 = COPY $f11_f;"
                       "%n:fpr32 = FSGNJN_S %a, %a; %r:fpr32 = FMUL_S %n, %b, 7" +
                           Tail};
  EXPECT_EQ(Right.validate({.Rounds = 500}), "validated");
  EXPECT_THAT(Right.selecting("%b, 7", "%b, 1").validate(), isRefuted());
}

TEST(Validator, SaysWhatItCannotModel) {
  const Forms Unknown = returning("%r:gprb(s64) = G_ADD %a, %b", "%r:gpr = XPERM8 %a, %b");
  EXPECT_THAT(Unknown.validate(), isUnmodelled("XPERM8 has no semantics"));
  const Forms OnBothSides = Unknown.from("%r:gprb(s64) = G_ADD", "%r:gpr(s64) = XPERM8");
  EXPECT_EQ(OnBothSides.validate(), "validated");
  EXPECT_THAT(OnBothSides.selecting("%a, %b", "%b, %a").validate(), isRefuted());
  EXPECT_THAT(returning("%r:gprb(s64) = G_SMULFIX %a, %b, 2", "%r:gpr = MUL %a, %b").validate(),
              isUnmodelled("G_SMULFIX has no semantics"));
}

TEST(Validator, TakesGenericCodeOnBothSides) {
  Forms Right = returning("%k:gprb(s64) = G_CONSTANT i64 2; %r:gprb(s64) = G_MUL %a, %k", "");
  Right.Selected = Forms::replace(Right.Generic, "G_MUL %a, %k", "G_ADD %a, %a");
  EXPECT_EQ(Right.validate(), "validated");
  EXPECT_THAT(Right.selecting("G_ADD", "nsw G_ADD").validate(), isRefuted("is poison"));
}
