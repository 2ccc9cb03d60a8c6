#include "tests/passes/link/reader/LoadFixture.h"
#include "tests/support/PassFixture.h"

using namespace llvm;
using namespace testing;

namespace nvptxopt::test {
namespace {

class Repair : public LoadFixture {
protected:
  void expectLoadsAsChecked(const std::string &IR) {
    EXPECT_TRUE(matchesChecks(load({IR}), IR));
  }
};

TEST_F(Repair, ValidInputIsWhatLlvmReads) {
  for (const char *Name :
       {"clang-cuda/basic.14.O0g.bc", "clang-cuda/texsurf.19.O0g.ll"}) {
    std::string Bytes = readFile(inputPath(Name));
    std::string Ours = load({Bytes});
    std::string Theirs = runProgram(llvmTool("opt"), {"-S"}, Bytes).Output;
    EXPECT_EQ(Ours.substr(Ours.find("target triple")),
              Theirs.substr(Theirs.find("target triple")));
  }
}

TEST_F(Repair, TextLoadsWhereNamesAreDiscarded) {
  DiscardNames = true;
  EXPECT_THAT(load({"define i32 @f(i32 %x) { ret i32 %x }"}),
              HasSubstr("ret i32 %x"));
}

TEST_F(Repair, ByvalAndSretGetThePointeeType) {
  expectLoadsAsChecked(R"(
    %S = type { i32, i8* }
    %"a, b*" = type { i8 }
    ; CHECK: @f(ptr noalias sret(%S) %r, ptr byval({ i8, ptr }) align 8 %a,
    ; CHECK-SAME: ptr addrspace(1) byval(%"a, b*") %b, ptr byval(ptr addrspace(3)) %c,
    ; CHECK-SAME: ptr byval([2 x i32]) %d, ptr byval(i64) %byval)
    define void @f(%S* noalias sret %r, { i8, i32* }* byval align 8 %a,
                   %"a, b*" addrspace(1)* byval %b, ; a comment
                   i8 addrspace(3)** byval %c, [2 x i32]* byval %d,
                   i32* byval(i64) %byval) {
      ; CHECK: call void @g(ptr byval(%S) %r)
      call void @g(%S* byval %r)
      ret void
    }
    declare void @g(%S* byval))");
}

TEST_F(Repair, WordsInStringsStay) {
  expectLoadsAsChecked(R"(
    ; CHECK: c"(i8* byval) inrange !nvvm.annotations zext (x)."
    @s = global [47 x i8] c"(i8* byval) inrange !nvvm.annotations zext (x).")");
}

TEST_F(Repair, OldVtableIndex) {
  expectLoadsAsChecked(R"(
    @table = external global { [3 x i8*] }
    ; CHECK: ptr @table, i32 0, i32 0, i32 2)
    @slot = global i8** getelementptr inbounds ({ [3 x i8*] }, { [3 x i8*] }* @table, i32 0, inrange i32 0, i32 2))");
}

TEST_F(Repair, OldOpenClCallingConventions) {
  expectLoadsAsChecked(R"(
    define spir_kernel void @inner() { ret void }
    define spir_kernel void @outer() {
      ; CHECK: call ptx_kernel void @inner()
      call spir_kernel void @inner()
      ret void
    }
    !types = !{!0}
    ; CHECK: cc: DW_CC_LLVM_DeviceKernel
    !0 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !{}))");
}

TEST_F(Repair, DroppedConstantExpressionsBecomeInstructions) {
  expectLoadsAsChecked(R"(
    @g = external global i32
    define i64 @f(i1 %c, i32** %p) {
    entry:
      ; CHECK: entry:
      ; CHECK-NEXT: [[WIDE:%.*]] = sext i32 ptrtoint (ptr @g to i32) to i64
      br i1 %c, label %then, label %end
    then:
      ; CHECK: then:
      ; CHECK-NEXT: [[MASK:%.*]] = freeze i64 -16
      ; CHECK-NEXT: [[AND:%.*]] = and i64 ptrtoint (ptr @g to i64), [[MASK]]
      ; CHECK-NEXT: [[PTR:%.*]] = inttoptr i64 [[AND]] to ptr
      ; CHECK-NEXT: store ptr [[PTR]], ptr %p
      store i32* inttoptr (i64 and (i64 ptrtoint (i32* @g to i64), i64 -16) to i32*), i32** %p
      ; CHECK-NEXT: [[NULL:%.*]] = freeze ptr null
      ; CHECK-NEXT: [[SET:%.*]] = icmp ne ptr @g, [[NULL]]
      ; CHECK-NEXT: [[PICK:%.*]] = select i1 [[SET]], i64 3, i64 4
      ; CHECK-NEXT: %x = add i64 1, [[PICK]]
      %x = add i64 1, select (i1 icmp ne (i32* @g, i32* null), i64 3, i64 4)
      br label %end
    end:
      ; CHECK: phi i64 [ %x, %then ], [ [[WIDE]], %entry ]
      %r = phi i64 [ %x, %then ], [ sext (i32 ptrtoint (i32* @g to i32) to i64), %entry ]
      ret i64 %r
    })");
}

TEST_F(Repair, WideMatchResults) {
  expectLoadsAsChecked(R"(
    declare i64 @llvm.nvvm.match.any.sync.i64(i32, i64)
    declare { i64, i1 } @llvm.nvvm.match.all.sync.i64p(i32, i64)
    define { i64, i1 } @f(i64 %v) {
      ; CHECK: [[ANY:%.*]] = call i32 @llvm.nvvm.match.any.sync.i64(i32 -1, i64 %v)
      ; CHECK: %any = zext i32 [[ANY]] to i64
      %any = call i64 @llvm.nvvm.match.any.sync.i64(i32 -1, i64 %v)
      ; CHECK: call { i32, i1 } @llvm.nvvm.match.all.sync.i64p(i32 7, i64 %any)
      %all = call { i64, i1 } @llvm.nvvm.match.all.sync.i64p(i32 7, i64 %any)
      ret { i64, i1 } %all
    })");
}

TEST_F(Repair, AtomicIntrinsicsStayRelaxedBesideRealSeqCst) {
  const std::string IR = R"(
    declare float @llvm.nvvm.atomic.load.add.f32.p0(ptr, float)
    declare i32 @"llvm.nvvm.atomic.load.dec.32.p3"(ptr addrspace(3), i32)
    define void @f(ptr %p, ptr addrspace(3) %s) {
      ; CHECK: %a = atomicrmw fadd ptr %p, float 1.0{{.*}} syncscope("device") monotonic
      %a = call float @llvm.nvvm.atomic.load.add.f32.p0(ptr %p, float 1.0)
      ; CHECK: %b = atomicrmw udec_wrap {{.*}} i32 9 syncscope("device") monotonic
      %b = call i32 @"llvm.nvvm.atomic.load.dec.32.p3"(ptr addrspace(3) %s, i32 9)
      ; CHECK: %c = atomicrmw fadd ptr %p, float %a seq_cst
      %c = atomicrmw fadd ptr %p, float %a seq_cst
      ret void
    }
    ; CHECK-NOT: declare)";
  expectLoadsAsChecked(IR);

  // To get the calls into bitcode, keep them from the parser by another name.
  std::string Disguised = IR;
  for (size_t At; (At = Disguised.find("llvm.")) != std::string::npos;)
    Disguised[At] = 'L';
  std::string Bytes = bitcodeOf(Disguised, [](Module &M) {
    for (Function &F : M)
      if (F.isDeclaration())
        F.setName(F.getName().lower());
  });
  EXPECT_TRUE(matchesChecks(load({Bytes}), IR));
}

} // namespace
} // namespace nvptxopt::test
