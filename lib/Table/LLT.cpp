#include "tessel/Table/LLT.h"

namespace tessel {

std::string LLT::str() const {
  if (!isValid())
    return "no type";
  if (isVector())
    return (isScalable() ? "<vscale x " : "<") + std::to_string(getNumElements()) + " x " +
           getScalarType().str() + ">";
  const unsigned Number = isPointer() ? getAddressSpace() : getSizeInBits();
  return std::string(isPointer() ? "p" : "s").append(std::to_string(Number));
}

} // namespace tessel
