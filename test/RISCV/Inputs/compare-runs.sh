#!/usr/bin/env bash
# compare-runs.sh SCRATCH BITS
# Links SCRATCH.clang.o and SCRATCH.tessel.o each with SCRATCH.runtime.o and runs them, fails unless
# they print the same, and passes that text on.
set -euo pipefail
scratch=$1 bits=$2

for name in clang tessel; do
  ld.lld-22 "$scratch.$name.o" "$scratch.runtime.o" -o "$scratch.$name"
  "qemu-riscv$bits" -cpu "rv$bits,zba=true,zbb=true,zbs=true,Zfh=true" \
    "$scratch.$name" >"$scratch.$name.txt"
done
diff "$scratch.clang.txt" "$scratch.tessel.txt" >&2
cat "$scratch.tessel.txt"
