#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

/// A kernel with the images %a and %b, the writable image %w and the sampler
/// %s. `Body` computes %h and %g, the image and the sampler to fetch with.
std::string fetching(const std::string &Body, const std::string &Helpers = "") {
  return R"(target triple = "nvptx64-nvidia-nvcl"
declare ptr addrspace(4) @__translate_sampler_initializer(i32)
!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"rdoimage", i32 0, !"rdoimage", i32 1, !"wroimage", i32 2,
       !"sampler", i32 3}
)" + Helpers +
         R"(
define ptx_kernel void @k(i64 %a, ptr addrspace(1) %b, i64 %w, i64 %s, i64 %n,
                          i1 %c, ptr addrspace(1) %out) noinline optnone {
entry:
)" + Body +
         R"(
  %texel = call {i32, i32, i32, i32} @llvm.nvvm.tex.1d.v4s32.s32(i64 %h, i64 %g, i32 0)
  store {i32, i32, i32, i32} %texel, ptr addrspace(1) %out
  ret void
})";
}

/// The same, with these values as the image and the sampler.
std::string from(const std::string &Image, const std::string &Sampler,
                 const std::string &Body = "",
                 const std::string &Helpers = "") {
  return fetching(Body + "\n%h = bitcast i64 " + Image +
                      " to i64\n%g = bitcast i64 " + Sampler + " to i64",
                  Helpers);
}

std::string widthHelper(const std::string &Linkage) {
  return "define " + Linkage + R"( i32 @width(i64 %image) noinline optnone {
    %slot = alloca i64
    store i64 %image, ptr %slot
    %h = load i64, ptr %slot
    %width = call i32 @llvm.nvvm.txq.width(i64 %h)
    ret i32 %width })";
}

const std::string CallsWidth = R"(%width = call i32 @width(i64 %a)
                                  store volatile i32 %width, ptr addrspace(1) %out)";
const std::string CastsB = "%bi = ptrtoint ptr addrspace(1) %b to i64\n";

struct Route {
  std::string Name, IR;
};

void PrintTo(const Route &Case, std::ostream *Out) { *Out << Case.Name; }

const Route Routes[] = {
    {"ChoiceOfImages",
     from("%x", "%s", CastsB + "%x = select i1 %c, i64 %a, i64 %bi")},
    {"ChoiceOfBoth", from("%x", "%y", CastsB + R"(
       %constant = call ptr addrspace(4) @__translate_sampler_initializer(i32 18)
       %t = ptrtoint ptr addrspace(4) %constant to i64
       %x = select i1 %c, i64 %a, i64 %bi
       %d = icmp eq i64 %n, 0
       %y = select i1 %d, i64 %s, i64 %t)")},
    {"ChoiceOfConstants", from("%a", "%x", R"(
       %flags = select i1 %c, i32 18, i32 39
       %p = call ptr addrspace(4) @__translate_sampler_initializer(i32 %flags)
       %x = ptrtoint ptr addrspace(4) %p to i64)")},
    {"SwapInALoop", from("%x", "%s", CastsB + R"(
       br label %loop
     loop:
       %x = phi i64 [%a, %entry], [%y, %loop]
       %y = phi i64 [%bi, %entry], [%x, %loop]
       %again = load volatile i1, ptr addrspace(1) %out
       br i1 %again, label %loop, label %exit
     exit:)")},
    {"CastInAnotherBlock", from("%bi", "%s", CastsB + R"(
       br i1 %c, label %fetch, label %skip
     skip:
       ret void
     fetch:)")},
    {"FetchesBeforeAndAfterAJoin", from("%bi", "%y", CastsB + R"(
       br i1 %c, label %then, label %else
     then:
       %one = call ptr addrspace(4) @__translate_sampler_initializer(i32 18)
       %x = ptrtoint ptr addrspace(4) %one to i64
       %first = call {i32, i32, i32, i32} @llvm.nvvm.tex.1d.v4s32.s32(i64 %bi, i64 %x, i32 1)
       store volatile {i32, i32, i32, i32} %first, ptr addrspace(1) %out
       br label %join
     else:
       store volatile i8 0, ptr addrspace(1) %out
       br label %join
     join:
       %two = call ptr addrspace(4) @__translate_sampler_initializer(i32 18)
       %y = ptrtoint ptr addrspace(4) %two to i64)")},
    {"ConstantSamplerAlsoUsedAsAValue", from("%a", "%x", R"(
       %p = call ptr addrspace(4) @__translate_sampler_initializer(i32 18)
       br i1 %c, label %fetch, label %skip
     skip:
       store volatile ptr addrspace(4) %p, ptr addrspace(1) %out
       ret void
     fetch:
       %x = ptrtoint ptr addrspace(4) %p to i64)")},
    {"GenericAndFrozen", from("%y", "%s", R"(
       %p = addrspacecast ptr addrspace(1) %b to ptr
       %x = ptrtoint ptr %p to i64
       %y = freeze i64 %x)")},
    {"StackSlot", from("%x", "%s", R"(%slot = alloca i64
                                      store i64 %a, ptr %slot
                                      %x = load i64, ptr %slot)")},
    {"InternalHelper", from("%a", "%s", CallsWidth, widthHelper("internal"))},
    {"VisibleHelper", from("%a", "%s", CallsWidth, widthHelper(""))},
    {"UncalledHelper", from("%a", "%s", "", widthHelper(""))},
    {"Returned",
     from("%x", "%s", "%x = call i64 @same(i64 %a)",
          "define i64 @same(i64 %image) noinline { ret i64 %image }")},
    {"AlsoPassedToAFunctionThatIgnoresIt",
     from("%a", "%s", "call void @idle(i64 %a)",
          "define void @idle(i64) noinline optnone { ret void }")},
};

struct OpenClImages : PassFixture {
  OpenClImages() : PassFixture("substitute-texsurf-handles") {}
};

struct ImageRoute : OpenClImages, testing::WithParamInterface<Route> {};

TEST_P(ImageRoute, IsRewritten) {
  Options.Link.RequireDefinitions = true;
  PassResult Result = run(GetParam().IR);
  EXPECT_EQ(Result.Messages, "");
  EXPECT_THAT(Result.Remarks, HasSubstr("is named"));
}

TEST_P(ImageRoute, IsTheSameBesideALibrary) {
  std::string Alone = run(GetParam().IR).After;
  Options.Link.Libraries.emplace_back();
  EXPECT_EQ(run(GetParam().IR).After, Alone);
}

TEST_P(ImageRoute, Assembles) {
  REQUIRE_CUDA_TOOLKIT();
  std::string Optimisable = GetParam().IR;
  Optimisable.erase(Optimisable.rfind("noinline optnone"),
                    std::size("noinline optnone"));
  for (const std::string &IR : {GetParam().IR, Optimisable})
    for (const char *Level : {"-O0", "-O1", "-O3"})
      EXPECT_TRUE(assembles(ptxFor(IR, {Level}))) << Level;
}

INSTANTIATE_TEST_SUITE_P(, ImageRoute, testing::ValuesIn(Routes),
                         [](const auto &Info) { return Info.param.Name; });

TEST_F(OpenClImages, EachBranchNamesItsOwnParameter) {
  expectRewrite(from("%x", "%s", CastsB + R"(
    %x = select i1 %c, i64 %a, i64 %bi
; CHECK: [[POSITION:%.*]] = select i1 %c, i32 1, i32 0
; CHECK: [[IS_B:%.*]] = icmp eq i32 [[POSITION]], 0
; CHECK: br i1 [[IS_B]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK: {{^}}[[THEN]]:
; CHECK-NEXT: (i64 %b, i64 %s,
; CHECK: {{^}}[[ELSE]]:
; CHECK-NEXT: (i64 %a, i64 %s,)"));
}

TEST_F(OpenClImages, LeavesWhatTheBackEndCanName) {
  expectUntouched(fetching(R"(
    %h = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @i)
    %width = call i32 @llvm.nvvm.txq.width(i64 %a)
    %g = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @t)
    call void @idle(i64 %w))",
                           R"(
    @i = addrspace(1) global i64 0
    @t = addrspace(1) global i64 0
    !nvvm.annotations = !{!1, !2}
    !2 = !{ptr addrspace(1) @i, !"texture", i32 1}
    !1 = !{ptr addrspace(1) @t, !"sampler", i32 1}
    define void @idle(i64) { ret void })"));
  std::string Cuda = from("%a", "%s", CallsWidth, widthHelper("internal"));
  expectUntouched(Cuda.substr(Cuda.find('\n')));
}

TEST_F(OpenClImages, HelpersAreExportedOnlyAsIR) {
  std::string IR = from("%a", "%s", CallsWidth, widthHelper(""));
  PassResult Result = run(IR);
  EXPECT_THAT(Result.Messages, HasSubstr("warning: in 'width'"));
  EXPECT_THAT(Result.After, HasSubstr("available_externally i32 @width"));
  EXPECT_THAT(ptxFor(IR, {"--relocatable"}), Not(HasSubstr(".func")));
  EXPECT_THAT(compileIR(IR, {"-O2", "-S"}).Output,
              HasSubstr("define i32 @width("));
}

TEST_F(OpenClImages, WhatRemainsIsAnError) {
  for (const auto &[IR, Words] : {
           std::pair(from("%n", "%s"), "but gets"),
           {from("%a", "18"), "needs a sampler"},
           {from("%w", "%s"), "wroimage, but the instruction needs a texture"},
           {from("%a", "%a"), "rdoimage, but the instruction needs a sampler"},
           {fetching("%h = load i64, ptr addrspace(1) %out\n"
                     "%g = load i64, ptr addrspace(1) %out"),
            "cannot load a sampler from memory"},
           {from("%a", "%s", "store volatile i64 %a, ptr addrspace(1) %out"),
            "and as a value"},
           {from("%a", "%s",
                 "call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %n, i32 0, i32 "
                 "0)"),
            "nothing says that it is one"},
           {from("%a", "%s", R"(
              %u = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 %a, i32 0)
              store {i32, i32, i32, i32} %u, ptr addrspace(1) %out)"),
            "without .unified"},
           {from("%a", "%s", "call void @again(i64 %w)", R"(
              define void @again(i64 %image) {
                call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %image, i32 0, i32 0)
                call void @again(i64 %image)
                ret void })"),
            "only to a function that is inlined"},
       }) {
    ToolResult Result = compileIR(IR, {"-O0"});
    EXPECT_EQ(Result.Status, 1) << IR;
    EXPECT_THAT(Result.Messages, HasSubstr(Words));
  }
}

} // namespace
} // namespace nvptxopt::test
