; Both parts are needed later anyway, so an early sum would be one value more.
; FLAGS: -S -passes=function(join-address-sums)
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i64 %x, i64 %y) {
  %a = mul i64 %x, %y
  %b = mul i64 %x, %x
  %q = udiv i64 %x, %y
  store i64 %q, ptr %out
  %both = xor i64 %a, %b
  store i64 %both, ptr %out
  %first = getelementptr i8, ptr %in, i64 %a
  %second = getelementptr i8, ptr %first, i64 %b
  %v = load i8, ptr %second
  store i8 %v, ptr %out
  ret void
}
