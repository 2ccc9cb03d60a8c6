; FLAGS: -O0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k() {
  call void @llvm.reloc.none(metadata !"symbol")
  ret void
}
