; Calls, a switch, inline assembly, atomics, stack objects, odd names and debug information.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x float] poison, align 16
@"tab\C3\A9 le" = addrspace(4) constant [2 x i32] [i32 1, i32 2]

declare hidden float @helper(float)

define amdgpu_kernel void @scale(ptr addrspace(1) %out, float %by, i32 %mode) !dbg !4 {
entry:
  %slot = alloca [4 x i32], align 4, addrspace(5)
  %id = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
    #dbg_value(i32 7, !7, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !9)
  %"the place" = getelementptr inbounds float, ptr addrspace(1) %out, i32 %id, !dbg !9
  %old = load float, ptr addrspace(1) %"the place", align 4, !nontemporal !10, !dbg !9
  %local = getelementptr float, ptr addrspace(3) @shared, i32 %id
  store volatile float %old, ptr addrspace(3) %local
  %private = getelementptr i32, ptr addrspace(5) %slot, i32 %mode
  store volatile i32 %id, ptr addrspace(5) %private
  switch i32 %mode, label %done [ i32 0, label %multiply
                                  i32 7, label %call ], !prof !11

multiply:
  %product = fmul nnan float %old, 0x3FB99999A0000000, !dbg !9
  %scaled = call float asm sideeffect "v_mul_f32 $0, $1, $2 ; \22x\22", "=v,v,s,~{v7}"(float %product, float %by)
  br label %done

call:
  %called = call float @helper(float %old), !dbg !9
  br label %done

done:
  %result = phi float [ 1.0, %entry ], [ %scaled, %multiply ], [ %called, %call ]
  store float %result, ptr addrspace(1) %"the place", !dbg !9
  ret void
}

define i32 @"count: \C3\A9"(ptr addrspace(1) %counter, i32 %index) {
  %place = getelementptr i32, ptr addrspace(4) @"tab\C3\A9 le", i32 %index
  %step = load i32, ptr addrspace(4) %place, !range !12
  %old = atomicrmw xchg ptr addrspace(1) %counter, i32 %step syncscope("agent") acq_rel
  fence syncscope("workgroup") release
  ret i32 %old
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "scale.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "scale", file: !1, line: 1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{null})
!7 = !DILocalVariable(name: "id", scope: !4, file: !1, line: 2, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 2, column: 3, scope: !4)
!10 = !{i32 1}
!11 = !{!"branch_weights", i32 1, i32 5, i32 11}
!12 = !{i32 1, i32 3}
