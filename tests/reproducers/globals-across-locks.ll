; No callee names @message, but another thread writes it during the call.
; FLAGS: -mcpu=sm_90 -O3
; FLAGS: -mcpu=sm_90 -O1
; LAUNCH: threads=64 out0=i32:2
target triple = "nvptx64-nvidia-cuda"

@message = internal addrspace(1) global i32 0
@turn = addrspace(1) global i32 0

define void @await(ptr %turn, i32 %wanted) noinline {
entry:
  br label %spin
spin:
  %now = load atomic i32, ptr %turn acquire, align 4
  %ready = icmp eq i32 %now, %wanted
  br i1 %ready, label %end, label %spin
end:
  ret void
}

define void @hand_over(ptr %turn) noinline {
  store atomic i32 1, ptr %turn release, align 4
  ret void
}

define void @take_turns(ptr %turn) noinline {
  call void @hand_over(ptr %turn)
  call void @await(ptr %turn, i32 2)
  ret void
}

define ptx_kernel void @k(ptr %out) {
entry:
  %turn = addrspacecast ptr addrspace(1) @turn to ptr
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  switch i32 %thread, label %end [i32 0, label %ask
                                  i32 32, label %answer]
ask:
  store i32 1, ptr addrspace(1) @message
  call void @take_turns(ptr %turn)
  %reply = load i32, ptr addrspace(1) @message
  store i32 %reply, ptr %out
  br label %end
answer:
  call void @await(ptr %turn, i32 1)
  %question = load i32, ptr addrspace(1) @message
  %next = add i32 %question, 1
  store i32 %next, ptr addrspace(1) @message
  store atomic i32 2, ptr %turn release, align 4
  br label %end
end:
  ret void
}
