#!/usr/bin/env bash
# run-trials.sh FOLDER XLEN COUNT
# Passes each record of FOLDER/trials to one of the COUNT functions of FOLDER/functions.mir, under
# QEMU, and writes the records to FOLDER/outcomes.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
cd "$1"
bits=$2
features=+m,+a,+d,+b,+zbkb,+zfh,+zfa,+zicond,+zacas,+zabha
processor=rv$bits,zba=true,zbb=true,zbs=true,zbkb=true,Zfh=true
[[ -z ${TESSEL_HAS_QEMU_10+set} ]] || processor=max
llc-22 "-mtriple=riscv$bits" "-mattr=$features" \
  "-target-abi=$([[ $bits == 32 ]] && echo ilp32 || echo lp64)" -O0 \
  -start-before=finalize-isel -verify-machineinstrs -filetype=obj functions.mir -o functions.o
clang-22 "--target=riscv$bits" "-march=rv${bits}im" "-DCOUNT=$3" -c "$here/trials.S" -o trials.o
ld.lld-22 trials.o functions.o -o program
"qemu-riscv$bits" -cpu "$processor" program <trials >outcomes
