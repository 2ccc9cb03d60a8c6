; A swifterror slot may only be loaded, stored and passed on, so it stays as it is.
; FLAGS: -passes=read-params-in-place,propagate-address-spaces -S
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define internal void @fail(ptr swifterror %error, ptr %why) noinline {
  store ptr %why, ptr %error
  ret void
}

define ptx_kernel void @k(ptr addrspace(1) %out, ptr byval(ptr) align 8 %first) {
  %error = alloca swifterror ptr
  %initial = load ptr, ptr %first
  store ptr %initial, ptr %error
  call void @fail(ptr swifterror %error, ptr null)
  %why = load ptr, ptr %error
  store ptr %why, ptr addrspace(1) %out
  ret void
}
