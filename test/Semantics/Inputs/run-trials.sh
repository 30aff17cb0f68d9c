#!/usr/bin/env bash
# run-trials.sh FOLDER MACHINE COUNT
# Passes each record of FOLDER/trials to one of the COUNT functions of FOLDER/functions.mir, under
# QEMU, and writes the records to FOLDER/outcomes.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
cd "$1"
machine=$2
processor=max
if [[ $machine == aarch64 ]]; then
  compile=(-mattr=+v8.6a,+fullfp16,+fp16fml,+aes,+sha2,+sha3,+sm4,+cssc)
  assemble=("$here/trials-aarch64.S")
else
  bits=${machine#riscv}
  compile=(-mattr=+m,+a,+d,+b,+zbkb,+zfh,+zfa,+zicond,+zacas,+zabha
           "-target-abi=$([[ $bits == 32 ]] && echo ilp32 || echo lp64)")
  assemble=("-march=rv${bits}im" "$here/trials-riscv.S")
  [[ -n ${TESSEL_HAS_QEMU_10+set} ]] ||
    processor=rv$bits,zba=true,zbb=true,zbs=true,zbkb=true,Zfh=true
fi
llc-22 "-mtriple=$machine" "${compile[@]}" -O0 -global-isel=0 -start-before=finalize-isel \
  -verify-machineinstrs -filetype=obj functions.mir -o functions.o
clang-22 "--target=$machine" "-DCOUNT=$3" -c "${assemble[@]}" -o trials.o
ld.lld-22 trials.o functions.o -o program
"qemu-$machine" -cpu "$processor" program <trials >outcomes
