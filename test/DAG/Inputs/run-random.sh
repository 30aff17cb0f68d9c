#!/usr/bin/env bash
# run-random.sh SCRATCH BITS FEATURES SEED COUNT
# Fails unless random programs store under QEMU what their generator says that they must.
set -euo pipefail
scratch=$1 bits=$2 features=$3 here=$(dirname "$0")
clang=(clang "--target=riscv$bits-linux-gnu" "-march=rv${bits}im" -ffreestanding -fno-pic -c)

python3 "$here/random_programs.py" "$4" "$5" "$scratch"
expressions "riscv$bits" "" "$features" <"$scratch.expr" >"$scratch.mir"
llc -O0 -global-isel -start-after=instruction-select -verify-machineinstrs "-mattr=$features" \
  "-target-abi=$([[ $bits == 32 ]] && echo ilp32 || echo lp64)" -filetype=obj "$scratch.mir" -o "$scratch.o"
"${clang[@]}" "$here/../../RISCV/Inputs/runtime.c" -o "$scratch.runtime.o"
"${clang[@]}" "$scratch.c" -o "$scratch.main.o"
ld.lld-22 "$scratch.o" "$scratch.main.o" "$scratch.runtime.o" -o "$scratch"
"qemu-riscv$bits" -cpu "rv$bits,zba=true,zbb=true,zbs=true" "$scratch" | diff "$scratch.expected" -
