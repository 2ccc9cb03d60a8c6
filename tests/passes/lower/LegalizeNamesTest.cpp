#include "tests/support/Cubin.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using namespace nvptxopt::test;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

struct LegalizeNames : PassFixture {
  LegalizeNames() : PassFixture("legalize-names") {
    Options.Link.RequireDefinitions = true;
  }
};

TEST_F(LegalizeNames, RespellsVisibleNamesAndSaysSo) {
  PassResult Result = expectRewrite(R"(
    ; CHECK: @"cfg_$_scale" = addrspace(1) global
    ; CHECK: define ptx_kernel void @"gr$C3$B6$C3$9Fe"()
    ; CHECK: !nvptx.renamed = !{![[A:[0-9]]], ![[B:[0-9]]]}
    ; CHECK: ![[A]] = !{!"gr\C3\B6\C3\9Fe", !"gr$C3$B6$C3$9Fe"}
    ; CHECK: ![[B]] = !{!"cfg.scale", !"cfg_$_scale"}
    @cfg.scale = addrspace(1) global i32 3
    define ptx_kernel void @"gr\C3\B6\C3\9Fe"() { ret void })");
  EXPECT_THAT(Result.Messages, HasSubstr("warning: "));
  EXPECT_THAT(Result.Messages, HasSubstr("'cfg.scale'"));
  EXPECT_THAT(Result.Messages, HasSubstr("'cfg_$_scale'"));
}

TEST_F(LegalizeNames, DeclarationAgreesWithADefinitionElsewhere) {
  const std::string Checks = R"(; CHECK: @"util_$_apply"(
                                ; CHECK: @"_$param0"()";
  expectRewrite(Checks + R"(
    define void @util.apply() { ret void }
    define void @param0() { ret void })");
  expectRewrite(Checks + R"(
    @"util_$_apply" = internal global i32 0
    declare void @util.apply()
    declare void @param0())");
}

TEST_F(LegalizeNames, LocalNamesChangeQuietly) {
  PassResult Result = expectRewrite(R"(
    ; CHECK: @__unnamed = private
    ; CHECK: @"__unnamed$1" = private
    ; CHECK: @"_$_str" = private
    ; CHECK: @"a_$_b$2" = internal
    ; CHECK: @"a_$_b" = global
    ; CHECK: @plain = global
    ; CHECK-NOT: nvptx.renamed
    @0 = private constant i8 0
    @1 = private constant i8 1
    @.str = private constant i8 2
    @a.b = internal global i8 3
    @"a_$_b" = global i8 4
    @"\01plain" = global i8 5)");
  EXPECT_THAT(Result.Messages, IsEmpty());
}

TEST_F(LegalizeNames, VisibleNamesStayApart) {
  expectRewrite(R"(
    ; CHECK: @"a_$_b${{[0-9A-F]+}}" = global i8 1
    ; CHECK: @"a_$_b" = global i8 2
    @a.b = global i8 1
    @"a_$_b" = global i8 2)");
}

TEST_F(LegalizeNames, UncoversASymbolHiddenByAParameter) {
  expectRewrite(R"(
    ; CHECK: @"_$k_param_0" = addrspace(1)
    ; CHECK: @helper_param_0 = addrspace(1)
    ; CHECK: define ptx_kernel void @k(
    ; CHECK: define internal void @"_$helper"(
    @k_param_0 = addrspace(1) global i32 0
    @helper_param_0 = addrspace(1) global i32 0
    define ptx_kernel void @k(i32 %x) {
      store i32 %x, ptr addrspacecast (ptr addrspace(1) @k_param_0 to ptr)
      ret void
    }
    define internal void @helper(i32 %x) {
      store i32 %x, ptr addrspace(1) @helper_param_0
      ret void
    })");
}

TEST_F(LegalizeNames, RelocatableModulesMustAgree) {
  Options.Link.RequireDefinitions = false;
  expectError("@a.b = global i8 1\n@\"a_$_b\" = global i8 2", "--relocatable");
  expectError(R"(
    @k_param_0 = external addrspace(1) global i32
    define ptx_kernel void @k(i32 %x) {
      store i32 %x, ptr addrspace(1) @k_param_0
      ret void
    })",
              "a parameter of 'k'");
}

TEST_F(LegalizeNames, AssemblyCannotFollowARename) {
  auto Inline = [](const std::string &Text) {
    return "define void @f() { call void asm sideeffect \"" + Text +
           "\", \"\"()\n ret void }\n";
  };
  const std::string Variable = "@a.b = addrspace(1) global i32 0\n";
  expectError(Variable + Inline("st.global.u32 [a.b+0], 1;"), "'a.b'");
  expectError(Variable + "module asm \".global .u64 p = a.b;\"", "'a.b'");
  expectError(Variable + "@\"a_$_b\" = internal global i32 0\n" +
                  Inline("st.global.u32 [a_$$_b], 1;"),
              "'a_$_b'");
  expectRewrite(Variable + Inline("st.global.u32 [xa.b], 1; // not a.b") +
                "; CHECK: @\"a_$_b\" =");
}

TEST_F(LegalizeNames, LeavesNamesThatWork) {
  expectUntouched(R"(
    @filename = global i32 0
    @param = global i32 0
    @param0x = global i32 0
    @"$a" = global i32 0
    @set_param_0 = global i32 0
    @set_param_1 = global i32 0
    @llvm.used = appending global [1 x ptr] [ptr @param], section "llvm.metadata"
    declare void @llvm.trap()
    define ptx_kernel void @param0() { ret void }
    define void @set(i32 %x) {
      store i32 %x, ptr @set_param_1
      ret void
    })");
}

TEST_F(LegalizeNames, EveryAwkwardNameAssembles) {
  REQUIRE_CUDA_TOOLKIT();
  const std::vector<std::string> Names = {"a.b",
                                          "1st",
                                          "_",
                                          "$",
                                          "%r1",
                                          "a b",
                                          "a-b",
                                          "a\\0Ab",
                                          "\\CE\\BB",
                                          "WARP_SZ",
                                          "A7",
                                          "function_name",
                                          "inlined_at",
                                          "param0",
                                          "retval0",
                                          "func_retval0",
                                          "prototype_0",
                                          "__local_depot0",
                                          "$L__BB0_1",
                                          "f_param_0",
                                          "nvvm.table",
                                          "filename",
                                          "unrollpragma",
                                          "x.$forward"};
  for (const char *Linkage : {"", "private"}) {
    std::string IR, Body;
    for (const std::string &Name : Names) {
      IR += "@\"" + Name + "\" = " + Linkage + " addrspace(1) global i8 7\n";
      Body += "call i32 %p(ptr addrspace(1) @\"" + Name + "\")\n";
    }
    IR += "define i32 @f(ptr %p) {\n" + Body + "ret i32 0 }";
    EXPECT_EQ(variablesInCubin(ptxFor(IR)).size(), Names.size());
  }
}

} // namespace
