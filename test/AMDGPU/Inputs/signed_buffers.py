"""Prints MIR that extends the sign of a small buffer load, in each way of addressing it."""

from itertools import product

for (name, bits), indexes, offsets in product((("BYTE", 8), ("SHORT", 16)), (0, 1), (0, 1)):
    mode = [["OFFSET", "OFFEN"], ["IDXEN", "BOTHEN"]][indexes][offsets]
    print(f"""---
# CHECK-LABEL: name: {name}_{mode}
# CHECK: [[SIGNED:%[0-9]+]]:vgpr_32 = BUFFER_LOAD_S{name}{{{{(_VBUFFER)?}}}}_{mode}
# CHECK: [[UNSIGNED:%[0-9]+]]:vgpr_32 = BUFFER_LOAD_U{name}
# CHECK-NEXT: [[FIELD:%[0-9]+]]:vgpr_32 = V_BFE_I32_e64 [[UNSIGNED]], 0, {bits - 1}
# CHECK-NEXT: S_ENDPGM 0, implicit [[SIGNED]], implicit [[FIELD]]
name: {name}_{mode}
legalized: true
regBankSelected: true
body: |
  bb.0:
    %0:sgpr(<4 x s32>) = COPY $sgpr0_sgpr1_sgpr2_sgpr3
    %1:sgpr(s32) = COPY $sgpr4
    %2:vgpr(s32) = COPY $vgpr0
    %3:vgpr(s32) = {"COPY $vgpr1" if offsets else "G_CONSTANT i32 0"}""")
    # The second extension is one bit short of the load's width.
    for number, width in ((4, bits), (6, bits - 1)):
        print(f"    %{number}:vgpr(s32) = G_AMDGPU_BUFFER_LOAD_U{name} %0, %2, %3, %1, {number}, 0,"
              f" {-indexes} :: (load (s{bits}), addrspace 8)\n"
              f"    %{number + 1}:vgpr(s32) = G_SEXT_INREG %{number}, {width}")
    print("    S_ENDPGM 0, implicit %5, implicit %7\n...")
