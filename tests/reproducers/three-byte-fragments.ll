; FLAGS: -O0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out) noinline optnone !dbg !3 {
  %slot = alloca [3 x i8]
    #dbg_declare(ptr %slot, !5, !DIExpression(DW_OP_LLVM_fragment, 0, 24), !7)
  store volatile i8 1, ptr %slot, !dbg !7
  store ptr %slot, ptr %out, !dbg !7
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "k", file: !2, type: !4, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "word", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 1, scope: !3)
