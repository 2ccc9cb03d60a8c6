; A version that is fixed too low for the table of names is an error.
; FLAGS: -mcpu=sm_80 -g -mattr=+ptx70
; ERROR: name table of the debug information needs PTX 7.5
target triple = "nvptx64-nvidia-cuda"

@row = addrspace(1) global i32 0, !dbg !2

define ptx_kernel void @k() {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug, globals: !{!2})
!1 = !DIFile(filename: "row.cu", directory: "/")
!2 = !DIGlobalVariableExpression(var: !3, expr: !DIExpression())
!3 = distinct !DIGlobalVariable(name: "row", scope: !0, file: !1, type: !4, isDefinition: true)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !{i32 2, !"Debug Info Version", i32 3}
