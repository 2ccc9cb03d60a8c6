; A tail call may not touch its caller's stack, where the debugger's copy lies.
; FLAGS: -passes=copy-params-for-debugger -S
; CHECK: [[COPY:%.*]] = alloca i32
; CHECK: {{^}}  call void @bump(ptr [[COPY]])

target triple = "nvptx64-nvidia-cuda"

define internal void @bump(ptr %p) noinline {
  store i32 42, ptr %p
  ret void
}

define ptx_kernel void @k(ptr %out, ptr byval(i32) align 4 %p) noinline optnone !dbg !3 {
    #dbg_declare(ptr %p, !5, !DIExpression(), !7)
  tail call void @bump(ptr %p), !dbg !7
  %v = load i32, ptr %p, !dbg !7
  store i32 %v, ptr %out, !dbg !7
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cu", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "p", arg: 2, scope: !3, file: !1, line: 1, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 1, scope: !3)
