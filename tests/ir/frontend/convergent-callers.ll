; The mark spreads through direct and indirect calls, and to nothing else.
; FLAGS: -passes=infer-convergence -S
; CHECK: define internal void @meet() #[[MARK:[0-9]+]]
; CHECK: define internal void @through(ptr %f) #[[MARK]]
; CHECK-NEXT: call void %f() #[[MARK]]
; CHECK: define internal i32 @alone(i32 %x) {
; CHECK-NEXT: (i32 %x){{$}}
; CHECK: attributes #[[MARK]] = { convergent }
define internal void @meet() {
  call void asm sideeffect "bar.sync 0;", ""()
  ret void
}

define internal void @through(ptr %f) {
  call void %f()
  ret void
}

define internal i32 @alone(i32 %x) {
  %r = call i32 asm "brev.b32 $0, $1;", "=r,r"(i32 %x)
  ret i32 %r
}

define ptx_kernel void @k() {
  call void @through(ptr @meet)
  call i32 @alone(i32 1)
  ret void
}
