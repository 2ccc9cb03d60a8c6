; The exported name needs a copy of a function whose labels are in a table.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=1 out0=i32:20
target triple = "nvptx64-nvidia-cuda"

@labels = internal constant [2 x ptr] [ptr blockaddress(@pick, %first), ptr blockaddress(@pick, %second)]
@other_name = weak alias i32 (i32), ptr @pick

define i32 @pick(i32 %which) {
  %entry = getelementptr ptr, ptr @labels, i32 %which
  %label = load ptr, ptr %entry
  indirectbr ptr %label, [label %first, label %second]
first:
  ret i32 10
second:
  ret i32 20
}

define ptx_kernel void @k(ptr %out, i32 %which) {
  %v = call i32 @other_name(i32 %which)
  store i32 %v, ptr %out
  ret void
}
