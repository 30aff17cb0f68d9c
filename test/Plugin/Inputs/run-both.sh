#!/usr/bin/env bash
# run-both.sh PLUGIN SOURCE SCRATCH MARCH FLAG...
# Runs a freestanding program of which Tessel selected every function, fails unless it prints what
# Clang's own build prints, and passes that text on.
set -euo pipefail
plugin=$1 source=$2 scratch=$3 march=$4
bits=${march:2:2}
shared=$(dirname "$0")/../../RISCV/Inputs
clang=(clang "--target=riscv$bits-linux-gnu" "-march=$march" -ffreestanding -nostdlibinc
       -fno-math-errno -I "$shared" -c)

"${clang[@]}" -O2 "$shared/runtime.c" -o "$scratch.runtime.o"
"${clang[@]}" -O0 "$source" -o "$scratch.clang.o"
TESSEL_STRICT=1 "${clang[@]}" "${@:5}" "-fpass-plugin=$plugin" \
  -mllvm -verify-machineinstrs "$source" -o "$scratch.tessel.o"
bash "$shared/compare-runs.sh" "$scratch" "$bits"
