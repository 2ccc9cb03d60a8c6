; ptxas must accept the path.
; FLAGS: -O0
; CHECK: .file 1 "my {{.*}}new{{.*}} kernels/a.cu"

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out) !dbg !4 {
  store i32 1, ptr %out, !dbg !5
  ret void, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: DebugDirectivesOnly)
!1 = !DIFile(filename: "a.cu", directory: "my \22new\22 kernels")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "k", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 2, scope: !4)
