#include "tests/passes/verify/Modules.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

struct CheckNvptx : PassFixture {
  CheckNvptx() : PassFixture("check-nvptx") {}

  void expectSilence(const std::string &IR) {
    EXPECT_EQ(expectUntouched(IR).Messages, "") << IR;
  }
};

/// A mistake, and the nearest thing to it that is none.
struct Pair {
  std::string Name, Wrong, Words, Right;
};

void PrintTo(const Pair &Case, std::ostream *Out) { *Out << Case.Name; }

struct Mistakes : CheckNvptx, testing::WithParamInterface<Pair> {};

TEST_P(Mistakes, AreReported) {
  expectError(GetParam().Wrong, GetParam().Words);
}

TEST_P(Mistakes, HaveNeighboursThatCompile) {
  expectSilence(GetParam().Right);
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(ptxFor(GetParam().Right, {"-mcpu=sm_90"})));
}

std::string touching(const std::string &Space, const std::string &Definition) {
  return kernelWith("load volatile i8, ptr addrspace(" + Space + ") @g",
                    "@g = " + Definition);
}

std::string withParameter(const std::string &Param, const std::string &Body) {
  return "define ptx_kernel void @k(" + Param + " %s) {\n" + Body +
         "\nret void }";
}

std::string assembly(const std::string &Text, const std::string &Constraint) {
  return kernelWith("call void asm sideeffect \"" + Text + "\", \"" +
                    Constraint + "\"(i32 %x)");
}

std::string maskedStore(const std::string &Lane, const std::string &Pointer) {
  return "call void @llvm.masked.store(<2 x " + Lane + "> zeroinitializer, " +
         Pointer + ", <2 x i1> <i1 0, i1 1>)";
}

std::string storeToEither(const std::string &Other) {
  return "%bit = trunc i32 %x to i1\n%to = select i1 %bit, ptr addrspacecast "
         "(ptr addrspace(4) @c to ptr), ptr " +
         Other + "\nstore i32 1, ptr %to";
}

std::string passingGridConstant(const std::string &CalleeBody) {
  return "define void @f(ptr %p) {\n" + CalleeBody + "\nret void }\n" +
         withParameter("ptr byval(i32) \"nvvm.grid_constant\"",
                       "call void @f(ptr %s)");
}

const char *const Table = "@c = addrspace(4) global [4 x i32] zeroinitializer";
const char *const Callee = "define void @f() { ret void }";

std::vector<Pair> mistakes() {
  return {
      {"UnknownIntrinsic",
       kernelWith("call void @llvm.nvvm.no.such()",
                  "declare void @llvm.nvvm.no.such()"),
       "unknown intrinsic llvm.nvvm.no.such",
       kernelWith("", "declare void @llvm.nvvm.no.such()")},
      {"ForeignIntrinsic",
       computing("i32", "call i32 @llvm.amdgcn.workitem.id.x()"),
       "llvm.amdgcn.workitem.id.x belongs to another target",
       computing("i32", "call i32 @llvm.nvvm.read.ptx.sreg.tid.x()")},
      {"GenericIntrinsic", kernelWith("call void @llvm.set.rounding(i32 1)"),
       "no floating-point environment",
       computing("i32", "call i32 @llvm.get.rounding()")},
      {"MathsLibrary", computing("float", "call float @llvm.sin(float %a)"),
       "llvm.sin.f32 has no instruction",
       computing("float", "call afn float @llvm.sin(float %a)")},
      {"Overload",
       computing("double", "call double @llvm.nvvm.fabs.ftz(double %a)"),
       "llvm.nvvm.fabs.ftz.f64 has no instruction",
       computing("double", "call double @llvm.nvvm.fabs(double %a)")},
      {"Withdrawn", computing("i1", "call i1 @llvm.nvvm.vote.all(i1 %a)"),
       "no longer exists on sm_90; use the .sync form",
       computing("i1", "call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 %a)")},
      {"QuadArithmetic", computing("fp128", "fmul fp128 %a, %b"),
       "no arithmetic on fp128", computing("fp128", "fneg fp128 %b")},
      {"QuadIntrinsic", computing("fp128", "call fp128 @llvm.sqrt(fp128 %a)"),
       "no arithmetic on fp128",
       computing("fp128", "call fp128 @llvm.fabs(fp128 %a)")},
      {"DeadArithmetic", computing("fp128", "fcmp olt fp128 %a, %b", "i1"),
       "no arithmetic on fp128",
       kernelWith("%a = load fp128, ptr %p\n%b = fadd fp128 %a, %a\n"
                  "%c = fmul fp128 %b, %b")},
      {"X87Parameter", withParameter("x86_fp80", ""), "x86_fp80 cannot be",
       withParameter("ptr byval(x86_fp80)", "")},
      {"ScalableVector",
       computing("<vscale x 2 x i8>", "add <vscale x 2 x i8> %a, %b"),
       "belongs to another target",
       computing("<3 x i7>", "add <3 x i7> %a, %b")},
      {"LoneBit", computing("i129", "add i129 %a, %b"), "cannot store i129",
       computing("i130", "add i130 %a, %b")},
      {"SharedValue",
       touching("3", "addrspace(3) global [2 x i32] [i32 0, i32 1]"),
       "shared variable 'g' has an initial value",
       touching("3", "addrspace(3) global [2 x i32] undef")},
      {"ThreadLocal", touching("1", "thread_local addrspace(1) global i8 0"),
       "'g' is thread-local", kernelWith("", "@g = thread_local global i8 0")},
      {"VariableSpace", touching("42", "addrspace(42) global i8 0"),
       "'g' is in address space 42",
       computing("ptr addrspace(42)", "freeze ptr addrspace(42) %b")},
      {"CastSpace",
       computing("ptr addrspace(9)", "addrspacecast ptr addrspace(9) %a to ptr",
                 "ptr"),
       "no address space 9",
       computing("ptr addrspace(7)", "addrspacecast ptr addrspace(7) %a to ptr",
                 "ptr")},
      {"ConstantStore",
       kernelWith("%g = addrspacecast ptr addrspace(4) @c to ptr\n"
                  "%e = getelementptr i32, ptr %g, i32 %x\n"
                  "store i32 1, ptr %e",
                  Table),
       "write to 'c' in constant memory",
       kernelWith("store ptr addrspace(4) @c, ptr %p", Table)},
      {"ConstantCopy",
       kernelWith("call void @llvm.memcpy(ptr addrspace(4) @c, ptr %p, i64 8, "
                  "i1 0)",
                  Table),
       "write to 'c' in constant memory",
       kernelWith("call void @llvm.memcpy(ptr %p, ptr addrspace(4) @c, i64 8, "
                  "i1 0)",
                  Table)},
      {"ConstantMaskedStore",
       kernelWith(maskedStore("i32", "ptr addrspace(4) align 4 @c"), Table),
       "write to 'c' in constant memory",
       kernelWith(maskedStore("i32", "ptr align 4 %p"))},
      {"ConstantChoice",
       kernelWith(storeToEither("getelementptr (i32, ptr addrspacecast (ptr "
                                "addrspace(4) @c to ptr), i32 1)"),
                  Table),
       "write to 'c' in constant memory",
       kernelWith(storeToEither("%p"), Table)},
      {"PaddedMaskedLanes", kernelWith(maskedStore("i24", "ptr align 4 %p")),
       "lanes at the wrong addresses",
       kernelWith(maskedStore("i16", "ptr align 4 %p"))},
      {"PredicatedVector",
       computing("<2 x i32>",
                 "call <2 x i32> @llvm.experimental.vp.reverse(<2 x i32> %a, "
                 "<2 x i1> splat (i1 1), i32 %x)"),
       "have the frontend expand it",
       computing("<2 x i32>",
                 "call <2 x i32> @llvm.vector.reverse(<2 x i32> %a)")},
      {"GridConstantStoreInCallee", passingGridConstant("store i32 1, ptr %p"),
       "the call to 'f' makes a write to parameter 1",
       passingGridConstant("load volatile i32, ptr %p")},
      {"ConstantBank",
       touching("4", "addrspace(4) global [65537 x i8] zeroinitializer"),
       "constant variables take 65537 bytes",
       touching("4", "addrspace(4) global [65536 x i8] zeroinitializer")},
      {"GridConstantStore",
       withParameter("ptr byval(i32) \"nvvm.grid_constant\"",
                     "store i32 1, ptr %s"),
       "parameter 1, which is grid_constant",
       withParameter("ptr byval(i32)", "store i32 1, ptr %s")},
      {"ParameterBytes", withParameter("ptr byval([32765 x i8])", ""),
       "take 32765 bytes", withParameter("ptr byval([32764 x i8])", "")},
      {"WideAtomic", kernelWith("load atomic i256, ptr %p acquire, align 32"),
       "no atomic operation on 32 bytes",
       kernelWith("load atomic i128, ptr %p acquire, align 16")},
      {"UnalignedAtomic",
       kernelWith("load atomic i32, ptr %p acquire, align 2"),
       "must be aligned",
       kernelWith("load atomic i16, ptr %p acquire, align 2")},
      {"Scope", kernelWith("fence syncscope(\"agent\") acquire"),
       "unknown synchronisation scope 'agent'",
       kernelWith("fence syncscope(\"cluster\") acquire")},
      {"Constraint", assembly("// $0", "x"), "the constraint 'x'",
       assembly("// $0", "r,~{dirflag}")},
      {"AssemblyOperand", assembly("// ${1}", "r"), "refers to operand 1",
       assembly("// $$1 $0", "r")},
      {"Bundle", kernelWith("call void @f() [\"mine\"(i32 1)]", Callee),
       "operand bundle 'mine'", kernelWith("call void @f()", Callee)},
  };
}

INSTANTIATE_TEST_SUITE_P(CheckNvptx, Mistakes, testing::ValuesIn(mistakes()),
                         testing::PrintToStringParamName());

const char *const Redux =
    "call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)\n";

TEST_F(CheckNvptx, ClusterMemoryNeedsWideAddresses) {
  expectError(
      "target triple = \"nvptx-nvidia-cuda\"\n" +
          withParameter("ptr addrspace(7)", "store i32 1, ptr addrspace(7) %s"),
      "needs 64-bit addresses");
}

TEST_F(CheckNvptx, NamesTheCpuThatAnIntrinsicNeeds) {
  Options.Target.Cpu = "sm_75";
  expectError(kernelWith(Redux), "llvm.nvvm.redux.sync.add needs sm_80 or "
                                 "newer, but the target is sm_75");
  Options.Target.Cpu = "sm_80";
  expectSilence(kernelWith(Redux));
}

TEST_F(CheckNvptx, KnowsArchitecturesAndFamilies) {
  std::string Wgmma =
      kernelWith("call void @llvm.nvvm.wgmma.fence.sync.aligned()");
  std::string Tcgen = kernelWith("call void @llvm.nvvm.tcgen05.wait.ld()");
  expectError(Wgmma, "needs sm_90a, but the target is sm_90");
  Options.Target.Cpu = "sm_90a";
  expectSilence(Wgmma);
  expectError(Tcgen, "needs sm_100a, sm_100f, sm_101a,");
  Options.Target.Cpu = "sm_103f";
  expectSilence(Tcgen);
  expectError(Wgmma, "needs sm_90a");
}

TEST_F(CheckNvptx, SaysWhatAFixedVersionLacks) {
  std::string Elect =
      kernelWith("call {i32, i1} @llvm.nvvm.elect.sync(i32 -1)");
  expectSilence(Elect);
  Options.Target = {"sm_90", 78, /*PtxIsFixed=*/true};
  expectError(Elect, "llvm.nvvm.elect.sync needs PTX 8.0, but -mattr fixes "
                     "version 7.8");
}

TEST_F(CheckNvptx, OnlyWarnsWhereAFixedVersionCostsACopy) {
  Options.Target = {"sm_80", 70, /*PtxIsFixed=*/true};
  EXPECT_THAT(
      expectUntouched(withParameter("ptr byval(i32) \"nvvm.grid_constant\"",
                                    "store ptr %s, ptr null"))
          .Messages,
      HasSubstr("warning: in 'k': using parameter 1 without a copy needs PTX "
                "7.7"));
}

TEST_F(CheckNvptx, FindsVersionsThatCannotAgree) {
  std::string Shuffle =
      "call i32 @llvm.nvvm.shfl.down.i32(i32 %x, i32 1, i32 31)\n";
  Options.Target.Cpu = "sm_75";
  expectSilence(kernelWith(Shuffle));
  expectError(kernelWith(Shuffle + "alloca i8, i32 %x"),
              "no longer exists after PTX 6.3, and the module needs 7.3");
}

TEST_F(CheckNvptx, PassesOverCodeThatIsNeverCompiled) {
  Options.Target.Cpu = "sm_75";
  expectSilence(kernelWith(std::string("br i1 false, label %a, label %b\na:") +
                           Redux + "br label %b\nb:"));
}

TEST_F(CheckNvptx, ReportsEverythingWithItsSource) {
  Options.Target.Cpu = "sm_75";
  std::string Messages = run(std::string(Table) + R"(
    define ptx_kernel void @_Z3sumi(i32 %x) !dbg !3 {
      call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1), !dbg !6
      store i32 %x, ptr addrspace(4) @c, !dbg !5
      ret void
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
    !1 = !DIFile(filename: "sum.cu", directory: ".")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "sum", file: !1, unit: !0, type: !7)
    !4 = distinct !DISubprogram(name: "total", file: !1, unit: !0, type: !7)
    !5 = !DILocation(line: 9, column: 3, scope: !3)
    !6 = !DILocation(line: 2, column: 5, scope: !4, inlinedAt: !5)
    !7 = !DISubroutineType(types: !{})
  )")
                             .Messages;
  EXPECT_THAT(Messages, HasSubstr("sum.cu:9:3: in 'sum(int)': write to 'c'"));
  EXPECT_THAT(Messages,
              HasSubstr("sum.cu:2:5: in 'sum(int)': llvm.nvvm.redux"));
  EXPECT_THAT(Messages, HasSubstr("sum.cu:9:3: note: 'total' was inlined"));
}

TEST_F(CheckNvptx, OnlyALibraryNeedsNoKernel) {
  std::string Library = "define void @f() { ret void }";
  expectSilence(Library);
  EXPECT_THAT(
      expectUntouched("define internal void @f() { ret void }").Messages,
      HasSubstr("--kernel"));
  Options.Link.RequireDefinitions = true;
  EXPECT_THAT(expectUntouched(Library).Messages, HasSubstr("--kernel"));
}

TEST_F(CheckNvptx, ConstantParametersRuleOutGenericConstants) {
  std::string Body = "%g = addrspacecast ptr addrspace(4) %c to ptr\nstore ptr "
                     "%g, ptr %p\nret void }";
  expectError("define ptx_kernel void @k(ptr addrspace(4) %c, ptr %p) {" + Body,
              "pointer to constant memory");
  expectSilence("define void @f(ptr addrspace(4) %c, ptr %p) {" + Body);
}

TEST_F(CheckNvptx, NothingButAPassClearsSharedMemory) {
  expectError(touching("3", "addrspace(3) global i32 0"),
              "'g' will not start as zero");
}

TEST_F(CheckNvptx, StaticSharedMemoryEndsWherePtxasSays) {
  auto Taking = [](unsigned Bytes) {
    return touching("3", "addrspace(3) global [" + std::to_string(Bytes) +
                             " x i8] undef");
  };
  REQUIRE_CUDA_TOOLKIT();
  for (auto [Cpu, Most] : {std::pair("sm_90", 49152U),
                           {"sm_90a", 232448U},
                           {"sm_120a", 101376U}}) {
    Options.Target.Cpu = Cpu;
    expectError(Taking(Most + 1), "ptxas allows " + std::to_string(Most));
    EXPECT_TRUE(assembles(ptxFor(Taking(Most), {std::string("-mcpu=") + Cpu})));
  }
}

TEST_F(CheckNvptx, AlignmentCountsAsSharedMemory) {
  expectError(kernelWith(R"(
    store i8 1, ptr addrspace(3) @large
    store i8 1, ptr addrspace(3) @small)",
                         R"(
    @small = addrspace(3) global i8 undef
    @large = addrspace(3) global [49000 x i8] undef, align 1024)"),
              "take 50024 bytes");
}

TEST_F(CheckNvptx, RefusesWhatTheBackEndCannotFinish) {
  auto Passing = [](const std::string &Bytes) {
    return kernelWith("call void %q(ptr byval([" + Bytes + " x i8]) %p)");
  };
  expectError(Passing("65537"), "the limit is 65536");
  expectSilence(Passing("65536"));
  expectError(kernelWith("%r = call [16385 x <2 x i8>] %q()"), "32770 values");
  expectError("define void @f([32769 x i8] %x) { ret void }", "32769 values");
  expectSilence("define void @f([32768 x i8] %x) { ret void }");
  auto Product = [](const std::string &Type, const std::string &Factor) {
    return computing(Type, "mul " + Type + " %a, " + Factor);
  };
  expectError(Product("<32769 x i8>", "%b"), "32769 lanes");
  expectSilence(Product("<32768 x i8>", "%b"));
  expectError(Product("i32832", "%b"), "32832 bits are multiplied");
  expectSilence(Product("i32832", "10"));
  expectSilence(Product("i32768", "%b"));
}

TEST_F(CheckNvptx, ListsUnresolvedSymbolsInOneError) {
  std::string IR = kernelWith(R"(
    call void @_Z6helperi(i32 1)
    call void @__kmpc_barrier()
    call void @_Z11read_imagefi(i32 1)
    call void @free(ptr %p)
    store i32 1, ptr addrspace(3) @dynamic)",
                              R"(
    @dynamic = external addrspace(3) global [0 x i32]
    @elsewhere = external global i32
    @holder = global ptr @elsewhere
    declare void @_Z6helperi(i32)
    declare void @_Z11read_imagefi(i32)
    declare void @__kmpc_barrier()
    declare void @free(ptr)
    declare void @unused())");
  expectSilence(IR);
  Options.Link.RequireDefinitions = true;
  std::string Messages = expectError(IR, "4 unresolved symbols:").Messages;
  for (const char *Words :
       {"'helper(int)', used by 'k'", "'elsewhere', used by 'holder'",
        "OpenMP needs its device run time", "images need its driver",
        "--relocatable"})
    EXPECT_THAT(Messages, HasSubstr(Words));
  EXPECT_EQ(Messages.find("error: "), Messages.rfind("error: "));
}

TEST_F(CheckNvptx, LeavesLabelAddressesToTheLateCheck) {
  std::string IR =
      kernelWith("store ptr blockaddress(@k, %a), ptr %p\nbr label %a\na:");
  expectError(IR, "the address of a label");
  Pipeline = "check-nvptx<early>";
  expectSilence(IR);
}

TEST_F(CheckNvptx, EarlyReportsWhatTheOptimiserWouldHide) {
  std::string Store = kernelWith("store i32 1, ptr addrspace(4) @c", Table);
  std::string Shared = computing("i32", "load i32, ptr addrspace(3) @s") +
                       "@s = internal addrspace(3) global i32 7";
  EXPECT_THAT(compileIR(Store, {"-O3"}).Messages, HasSubstr("write to 'c'"));
  EXPECT_THAT(compileIR(Shared, {"-O3"}).Messages,
              HasSubstr("'s' has an initial value"));
}

TEST_F(CheckNvptx, EarlyLeavesWhatTheOptimiserMayRemove) {
  Pipeline = "check-nvptx<early>";
  Options.Target.Cpu = "sm_75";
  expectSilence(kernelWith(std::string(Redux) + R"(
    %arch = call i32 @__nvvm_reflect(ptr @name)
    %old = icmp ult i32 %arch, 300
    br i1 %old, label %write, label %done
  write:
    store i32 1, ptr addrspace(4) @c
    br label %done
  done:)",
                           std::string(Table) + R"(
    @name = private constant [12 x i8] c"__CUDA_ARCH\00"
    @s = internal addrspace(3) global i32 7
    declare i32 @__nvvm_reflect(ptr)
    define internal void @unused() {
      %v = load i32, ptr addrspace(3) @s
      store i32 %v, ptr addrspace(4) @c
      ret void
    })"));
}

TEST_F(CheckNvptx, MemoryConstraintsThatCrashTheBackEnd) {
  for (const char *Call :
       {R"(%r = call i32 asm sideeffect "// $0", "=rm"())",
        R"(call void asm sideeffect "// $0", "ro"(i32 1))",
        R"(call void asm sideeffect "// $0", "*i"(ptr elementtype(i32) %p))"})
    expectError(kernelWith(Call), "which PTX lacks");
  expectUntouched(kernelWith(
      R"(call void asm sideeffect "// $0", "=*m"(ptr elementtype(i32) %p))"));
}

} // namespace
} // namespace nvptxopt::test
