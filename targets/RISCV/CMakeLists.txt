tessel_add_target(RISCV DESCRIPTION RISCV.td
  SOURCES RISCVAddresses.cpp RISCVConstants.cpp RISCVKnownBits.cpp RISCVTarget.cpp
          RISCVUsedBits.cpp)
