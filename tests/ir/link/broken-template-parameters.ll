; LLVM's verifier lets this through, and its DWARF writer crashes.
; FLAGS: -mcpu=sm_90
; ERROR: template parameters are not a list
@g = addrspace(1) global i32 0, !dbg !3

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug, globals: !{!3})
!1 = !DIFile(filename: "a.cu", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "g", scope: !0, type: !5, templateParams: !"text")
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
