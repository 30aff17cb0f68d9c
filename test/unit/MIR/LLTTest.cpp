#include "tessel/Table/LLT.h"

#include <gtest/gtest.h>

namespace tessel {
namespace {

TEST(LLT, IsSpelledAsInMIR) {
  EXPECT_EQ(LLT::scalar(32).str(), "s32");
  EXPECT_EQ(LLT::pointer(3, 32).str(), "p3");
  EXPECT_EQ(LLT::vector(4, LLT::pointer(1, 64)).str(), "<4 x p1>");
  EXPECT_EQ(LLT::vector(2, LLT::scalar(8), /*Scalable=*/true).str(), "<vscale x 2 x s8>");
  EXPECT_EQ(LLT().str(), "no type");
}

TEST(LLT, IsOfOneKind) {
  const auto Kinds = [](LLT Type) {
    return std::tuple(Type.isScalar(), Type.isPointer(), Type.isVector());
  };
  EXPECT_EQ(Kinds(LLT()), std::tuple(false, false, false));
  EXPECT_EQ(Kinds(LLT::scalar(1)), std::tuple(true, false, false));
  EXPECT_EQ(Kinds(LLT::pointer(0, 64)), std::tuple(false, true, false));
  EXPECT_EQ(Kinds(LLT::vector(2, LLT::pointer(0, 64))), std::tuple(false, false, true));
}

TEST(LLT, KeepsItsFieldsApartAtTheirLimits) {
  const LLT Element = LLT::pointer(LLT::MaxAddressSpace, LLT::MaxScalarBits);
  const LLT Type = LLT::vector(LLT::MaxElements, Element, /*Scalable=*/true);
  EXPECT_EQ(Type.getScalarType(), Element);
  EXPECT_EQ(Type.getNumElements(), 65535U);
  EXPECT_EQ(Type.getAddressSpace(), 16777215U);
  EXPECT_EQ(Type.getSizeInBits(), 65535U * 65535U);
}

TEST(LLT, HasAShapeWithoutPointers) {
  EXPECT_NE(LLT::pointer(1, 64), LLT::pointer(4, 64));
  EXPECT_EQ(LLT::pointer(1, 64).getShape(), LLT::scalar(64));
  EXPECT_EQ(LLT::vector(2, LLT::pointer(3, 32)).getShape(), LLT::vector(2, LLT::scalar(32)));
}

} // namespace
} // namespace tessel
