; Only a required size is a constant. A limit of 8,1,1 allows several rows.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-LABEL: .entry exact
; CHECK-NOT: {{div|%n?tid}}
; CHECK-LABEL: .entry limited
; CHECK-DAG: %tid.y
; CHECK-DAG: div.u32
; LAUNCH: kernel=exact threads=8 arg1=50 out0=i32:6
; LAUNCH: kernel=limited threads=5 arg1=50 out0=i32:10

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @exact(ptr %out, i32 %n) "nvvm.reqntid"="8" {
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %each = udiv i32 %n, %size
  %to = getelementptr i32, ptr %out, i32 %row
  store i32 %each, ptr %to
  ret void
}

define ptx_kernel void @limited(ptr %out, i32 %n) "nvvm.maxntid"="8,1,1" {
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %each = udiv i32 %n, %size
  %to = getelementptr i32, ptr %out, i32 %row
  store i32 %each, ptr %to
  ret void
}
