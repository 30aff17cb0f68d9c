#!/usr/bin/env bash
# run-both.sh SOURCE SCRATCH MARCH LEVEL [RELOCATION [CODE-MODEL]]
# Runs a freestanding program that Tessel selected, fails unless it prints what Clang's
# unoptimized build prints, and passes that text on.
set -euo pipefail
source=$1 scratch=$2 march=$3 level=$4 relocation=${5:-static} model=${6:-small}
bits=${march:2:2}
base=${march%%_*}
features=$(sed 's/./+&,/g; s/,$//' <<<"${base:5}")$(sed 's/_/,+/g' <<<"${march#"$base"}")
clang=(clang "--target=riscv$bits-linux-gnu" "-march=$march" -ffreestanding -nostdlibinc
       -fno-math-errno "-mcmodel=$model"
       "$([[ $relocation == pic ]] && echo -fPIC || echo -fno-pic)")
flags=("-mattr=$features" "-O$level" "-relocation-model=$relocation" "-code-model=$model"
       -global-isel -global-isel-abort=1)

"${clang[@]}" -O2 -c "$(dirname "$0")/runtime.c" -march="$base" -o "$scratch.runtime.o"
"${clang[@]}" "-O$level" -S -emit-llvm "$source" -o "$scratch.ll"
"${clang[@]}" -O0 -c "$source" -o "$scratch.clang.o"
llc "${flags[@]}" -stop-before=instruction-select "$scratch.ll" -o "$scratch.mir"
tessel-llc "${flags[@]}" -validate "$scratch.mir" -o "$scratch.selected.mir"
llc "${flags[@]}" -start-after=instruction-select -verify-machineinstrs -no-stack-coloring \
  -filetype=obj "$scratch.selected.mir" -o "$scratch.tessel.o"
bash "$(dirname "$0")/compare-runs.sh" "$scratch" "$bits"
