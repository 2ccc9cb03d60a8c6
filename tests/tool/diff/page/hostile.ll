; Every name and text here would do harm if the page took it for markup.
target triple = "nvptx64-nvidia-cuda"

@text = addrspace(1) constant [30 x i8] c"<!--<script>{{data}}</script>\FF"

define ptx_kernel void @"</script><img src=x onerror=injected=1>\FF"(ptr %out) !dbg !3 {
  %slot = alloca [4 x i32]
  store i32 7, ptr %slot
  %"<b>" = load i32, ptr %slot
  store i32 %"<b>", ptr %out, !dbg !5
  ret void
}

define ptx_kernel void @_Z5plainPi(ptr %out, i32 %x) {
  %twice = mul i32 %x, 2
  store i32 %twice, ptr %out
  ret void
}

define void @jump(ptr %to) noinline optnone {
  %before = freeze ptr %to
  indirectbr ptr %before, [label %done]
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: DebugDirectivesOnly)
!1 = !DIFile(filename: "<img src=x>.cu", directory: "/built/elsewhere")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, scope: !3)
