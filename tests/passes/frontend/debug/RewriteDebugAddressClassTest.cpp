#include "tests/passes/frontend/debug/DebugModule.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace testing;

namespace nvptxopt::test {
namespace {

class RewriteDebugAddressClass : public PassFixture {
protected:
  RewriteDebugAddressClass() : PassFixture("rewrite-debug-address-class") {}
};

const std::string Unit = debugUnit("emissionKind: FullDebug");

std::string xderef(unsigned Class) {
  return "DW_OP_constu, " + std::to_string(Class) +
         ", DW_OP_swap, DW_OP_xderef";
}

std::string global(unsigned Space, const std::string &Expression) {
  return debugUnit("emissionKind: FullDebug, globals: !{!10}") +
         "@g = addrspace(" + std::to_string(Space) +
         R"() global i64 undef, !dbg !10
    !11 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !1, type: !4)
    !10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression()" +
         Expression + "))\n";
}

/// The module has one entry for its variable, with this expression.
Matcher<std::string> hasOnly(const std::string &Expression) {
  return AllOf(HasSubstr("expr: !DIExpression(" + Expression + "))"),
               Not(ContainsRegex("expr: .*expr: ")));
}

/// The class of each named entry in the assembled DWARF that has one.
std::map<std::string, unsigned> classesInCubin(const std::string &IR) {
  ToolResult Cubin = assemble(ptxFor(IR, {"-mattr=+ptx80"}), {"-c", "-g"});
  EXPECT_EQ(Cubin.Status, 0) << Cubin.Messages;
  std::string Dump = runProgram(llvmTool("llvm-dwarfdump"),
                                {"--debug-info", "-"}, Cubin.Output)
                         .Output;
  std::map<std::string, unsigned> Classes;
  for (llvm::StringRef Entry : llvm::split(Dump, "DW_TAG_")) {
    auto Field = [&](llvm::StringRef Name) {
      return Entry.split(Name).second.split('\n').first.trim("\t (\")");
    };
    unsigned Class = 0;
    if (!Field("DW_AT_address_class").getAsInteger(0, Class))
      Classes[Field("DW_AT_name").str()] = Class;
  }
  return Classes;
}

TEST_F(RewriteDebugAddressClass, GlobalsGetTheClassOfTheirSpace) {
  EXPECT_THAT(run(global(3, "")).After, hasOnly(xderef(8)));
  EXPECT_THAT(run(global(4, "")).After, hasOnly(xderef(4)));
  EXPECT_THAT(run(global(7, "")).After, hasOnly(xderef(8)));
  expectUntouched(global(0, ""));
  expectUntouched(global(1, ""));
  expectUntouched(global(3, xderef(8)));
}

TEST_F(RewriteDebugAddressClass, WrongClassesAreCorrected) {
  EXPECT_THAT(run(global(3, xderef(3))).After, hasOnly(xderef(8)));
  EXPECT_THAT(run(global(1, xderef(1))).After, hasOnly(xderef(5)));
  EXPECT_THAT(run(global(3, xderef(8) + ", " + xderef(8))).After,
              hasOnly(xderef(8)));
}

TEST_F(RewriteDebugAddressClass, NoClassBesideOtherOperations) {
  const std::string Fragment = "DW_OP_LLVM_fragment, 0, 16";
  expectUntouched(global(3, Fragment));
  expectUntouched(global(3, "DW_OP_plus_uconst, 4"));
  EXPECT_THAT(run(global(3, xderef(8) + ", " + Fragment)).After,
              hasOnly(Fragment));
}

TEST_F(RewriteDebugAddressClass, Handles) {
  for (auto [Key, Class] :
       {std::pair("surface", 9), {"texture", 10}, {"sampler", 11}})
    EXPECT_THAT(run(global(1, "") +
                    "!nvvm.annotations = !{!12}\n"
                    "!12 = !{ptr addrspace(1) @g, !\"" +
                    Key + "\", i32 1}")
                    .After,
                hasOnly(xderef(Class)));
}

std::string detached(const std::string &Global, const std::string &Fields) {
  return debugUnit("emissionKind: FullDebug, globals: !{!10}") + Global + R"(
    !10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
    !11 = distinct !DIGlobalVariable(name: "tile", file: !1, type: !4, )" +
         Fields + ")\n";
}

TEST_F(RewriteDebugAddressClass, DetachedVariablesAreReattached) {
  for (auto [Symbol, Fields] : {std::pair("@tile", "scope: !0"),
                                {"@t", "scope: !0, linkageName: \"t\""},
                                {"@k.tile", "scope: !2"},
                                {"@_ZZ1kE4tile", "scope: !2"}})
    EXPECT_THAT(
        run(detached(Symbol + std::string(" = addrspace(3) global i32 undef"),
                     Fields))
            .After,
        AllOf(HasSubstr("undef, !dbg"), hasOnly(xderef(8))));
  expectUntouched(
      detached("@tile = addrspace(3) global i32 undef", "scope: !2"));
  expectUntouched(
      detached("@tile = addrspace(3) global i1 undef", "scope: !0"));
}

const std::string DeclaredShared = Unit + R"(
  @smem = internal addrspace(3) global [4 x i32] undef
  @dynamic = external addrspace(3) global [0 x float]
  define ptx_kernel void @k(ptr addrspace(1) %out) !dbg !2 {
      #dbg_declare(ptr addrspacecast (ptr addrspace(3) @smem to ptr), !10, !DIExpression(), !3)
      #dbg_declare(ptr addrspace(3) @smem, !10, !DIExpression(), !3)
      #dbg_declare(ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @smem, i64 8), !11, !DIExpression(), !3)
    store volatile i32 1, ptr addrspace(3) @smem, !dbg !3
    store volatile i32 1, ptr addrspace(3) @dynamic, !dbg !3
    ret void
  }
  !10 = !DILocalVariable(name: "head", scope: !2, file: !1, type: !4)
  !11 = !DILocalVariable(name: "third", scope: !2, file: !1, type: !4)
)";

TEST_F(RewriteDebugAddressClass, SharedMemoryWithoutAnEntryGetsOne) {
  expectRewrite(DeclaredShared + R"(
    ; CHECK: @smem = {{.*}} undef, !dbg [[HEAD:![0-9]+]], !dbg [[THIRD:![0-9]+]]{{$}}
    ; CHECK: @dynamic = {{.*}}, !dbg [[DYNAMIC:![0-9]+]]
    ; CHECK-NOT: #dbg_declare
    ; CHECK-DAG: [[HEAD]] = {{.*}}DW_OP_constu, 8, DW_OP_swap, DW_OP_xderef
    ; CHECK-DAG: [[THIRD]] = {{.*}}(DW_OP_plus_uconst, 8)
    ; CHECK-DAG: [[DYNAMIC]] = {{.*}}DW_OP_constu, 8, DW_OP_swap, DW_OP_xderef
    ; CHECK-DAG: !DIBasicType(name: "float")");
}

std::string byval(const std::string &ParamAttribute,
                  const std::string &FunctionAttributes,
                  const std::string &Extra = "") {
  return Unit + "define ptx_kernel void @k(ptr byval(i32) align 16 " +
         ParamAttribute + " %s) " + FunctionAttributes + R"( !dbg !2 {
      #dbg_declare(ptr %s, !10, !DIExpression(), !3)
    %v = load i32, ptr %s, !dbg !3
    )" + Extra +
         R"(
    ret void, !dbg !3
  }
  !10 = !DILocalVariable(name: "s", arg: 1, scope: !2, file: !1, type: !4))";
}

TEST_F(RewriteDebugAddressClass, UnoptimisedByvalGetsAStackSlot) {
  expectRewrite(byval("", "noinline optnone") + R"(
    ; CHECK: [[SLOT:%.*]] = alloca i32, align 16
    ; CHECK: @llvm.memcpy{{.*}}(ptr align 16 [[SLOT]], ptr align 16 %s, i64 4,
    ; CHECK: #dbg_declare(ptr [[SLOT]],
    ; CHECK: load i32, ptr [[SLOT]])");
  expectUntouched(byval("", ""));
  expectUntouched(byval("\"nvvm.grid_constant\"", "noinline optnone"));
  expectUntouched(byval("", "noinline optnone",
                        "%p = addrspacecast ptr %s to ptr addrspace(101)"));
}

TEST_F(RewriteDebugAddressClass, LocalsLoseAClassThatWouldMislead) {
  auto Local = [](const std::string &Address, unsigned Class) {
    return Unit + "define void @k(ptr %p) !dbg !2 {\n%slot = alloca i32\n" +
           "#dbg_declare(ptr " + Address + ", !10, !DIExpression(" +
           xderef(Class) + R"(), !3)
      ret void
    }
    !10 = !DILocalVariable(name: "v", scope: !2, file: !1, type: !4))";
  };
  EXPECT_THAT(run(Local("%slot", 5)).After, Not(HasSubstr("xderef")));
  EXPECT_THAT(run(Local("%p", 6)).After, Not(HasSubstr("xderef")));
  expectUntouched(Local("%slot", 6));
}

TEST_F(RewriteDebugAddressClass, PointerTypesWithoutAValidClass) {
  auto Pointer = [](const std::string &Field, const std::string &Kind) {
    return debugUnit("retainedTypes: !{!10}, emissionKind: " + Kind) +
           "!10 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4" +
           Field + ")";
  };
  for (auto [Field, Class] : {std::pair("", "12"),
                              {", dwarfAddressSpace: 0", "12"},
                              {", dwarfAddressSpace: 1", "5"},
                              {", dwarfAddressSpace: 3", "8"}})
    EXPECT_THAT(run(Pointer(Field, "FullDebug")).After,
                HasSubstr("dwarfAddressSpace: " + std::string(Class) + ")"));
  expectUntouched(Pointer(", dwarfAddressSpace: 8", "FullDebug"));
  expectUntouched(Pointer("", "DebugDirectivesOnly"));
}

TEST_F(RewriteDebugAddressClass, PointerTypesFollowTheAddressHeld) {
  expectRewrite(Unit + R"(
    define void @k(ptr %generic, ptr addrspace(3) %shared) !dbg !2 {
      %view = alloca { i64, ptr addrspace(1) }
        #dbg_value(ptr %generic, !10, !DIExpression(), !3)
        #dbg_value(ptr addrspace(3) %shared, !11, !DIExpression(), !3)
        #dbg_declare(ptr %view, !12, !DIExpression(), !3)
      ret void
    }
    !10 = !DILocalVariable(name: "generic", scope: !2, type: !13)
    !11 = !DILocalVariable(name: "shared", scope: !2, type: !14)
    !12 = !DILocalVariable(name: "view", scope: !2, type: !15)
    !13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
    !14 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !13)
    !15 = !DICompositeType(tag: DW_TAG_structure_type, size: 128, elements: !{!16})
    !16 = !DIDerivedType(tag: DW_TAG_member, name: "data", baseType: !13, size: 64, offset: 64)
    ; CHECK: name: "generic", {{.*}} type: [[GENERIC:![0-9]+]]
    ; CHECK: [[GENERIC]] = {{.*}} dwarfAddressSpace: 12)
    ; CHECK: name: "shared", {{.*}} type: [[CONST:![0-9]+]]
    ; CHECK: [[CONST]] = {{.*}}const_type, baseType: [[SHARED:![0-9]+]]
    ; CHECK: [[SHARED]] = {{.*}} dwarfAddressSpace: 8)
    ; CHECK: name: "data", baseType: [[GLOBAL:![0-9]+]]
    ; CHECK: [[GLOBAL]] = {{.*}} dwarfAddressSpace: 5))");
}

TEST_F(RewriteDebugAddressClass, FieldsOfAParameterPassedAsWords) {
  auto Holding = [](const std::string &Pointer) {
    return debugUnit("retainedTypes: !{!11}, emissionKind: FullDebug") +
           "%S = type { i8, " + Pointer + R"( }
      define void @k(ptr byval(%S) %s, ptr %out) noinline !dbg !2 {
          #dbg_declare(ptr %s, !10, !DIExpression(), !3)
        call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 16, i1 0)
        ret void
      }
      define ptx_kernel void @caller(ptr %in, ptr %out) {
        call void @k(ptr byval(%S) %in, ptr %out)
        ret void
      }
      !10 = !DILocalVariable(name: "s", arg: 1, scope: !2, type: !11)
      !11 = !DICompositeType(tag: DW_TAG_structure_type, size: 128, elements: !{!12})
      !12 = !DIDerivedType(tag: DW_TAG_member, name: "tile", baseType: !13, size: 64, offset: 64)
      !13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64))";
  };
  std::string Shared = Holding("ptr addrspace(3)");
  for (const char *Level : {"-O0", "-O2"}) {
    std::string Final = compileIR(Shared, {Level, "-g", "-S"}).Output;
    EXPECT_THAT(Final, HasSubstr("byval([2 x i64])"));
    EXPECT_THAT(Final, HasSubstr("dwarfAddressSpace: 8)"));
  }
  Pipeline = "normalize-debug-info";
  EXPECT_THAT(run(Shared).Remarks, HasSubstr("pointer fields"));
  expectUntouched(Holding("ptr"));
}

TEST_F(RewriteDebugAddressClass, ClassesReachTheCubin) {
  REQUIRE_CUDA_TOOLKIT();
  using Classes = std::map<std::string, unsigned>;
  auto Of = [](const std::string &Name) {
    return classesInCubin(readFile(inputPath(Name)));
  };
  EXPECT_THAT(classesInCubin(DeclaredShared),
              IsSupersetOf(Classes{{"head", 8}, {"third", 8}, {"dynamic", 8}}));
  EXPECT_THAT(classesInCubin(byval("", "noinline optnone")),
              Contains(Pair("s", 6)));
  EXPECT_THAT(
      Of("clang-cuda/basic.22.O0g.ll"),
      IsSupersetOf(Classes{{"taps", 4}, {"blocks_done", 5}, {"tile", 8}}));
  EXPECT_THAT(Of("clang-cuda/texsurf.22.O0g.ll"),
              IsSupersetOf(Classes{{"photo", 10}, {"canvas", 9}}));
  EXPECT_THAT(Of("zig/debug.ll"),
              IsSupersetOf(Classes{{"tile", 8}, {"weights", 4}, {"*f32", 12}}));
  EXPECT_THAT(Of("rust/kernels.g.ll"), Contains(Pair("*mut f32", 12)));
}

} // namespace
} // namespace nvptxopt::test
