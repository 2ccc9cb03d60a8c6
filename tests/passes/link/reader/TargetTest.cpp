#include "tests/passes/link/reader/LoadFixture.h"

using namespace testing;

namespace nvptxopt::test {
namespace {

using LoadTarget = LoadFixture;

std::string triple(const std::string &Name) {
  return "target triple = \"" + Name + "\"\n";
}

std::string layout(const std::string &Text) {
  return "target datalayout = \"" + Text + "\"\n";
}

const std::string Short = layout("e-p3:32:32-p4:32:32-p5:32:32-i64:64");
const std::string SharedPointerField =
    "@field = global { ptr addrspace(3), i32 } zeroinitializer\n";

TEST_F(LoadTarget, MissingTripleMeansCuda) {
  EXPECT_THAT(load({"@g = global i8 0"}),
              AllOf(HasSubstr(triple("nvptx64-nvidia-cuda")),
                    HasSubstr("e-p6:32:32-i64:64-i128:128")));
}

TEST_F(LoadTarget, OwnTripleStaysUnlessAFlagNamesOne) {
  std::string OpenCl = triple("nvptx64-nvidia-nvcl");
  EXPECT_THAT(load({"@g = global i8 0", OpenCl}), HasSubstr(OpenCl));
  Options.Triple = "nvptx64-nvidia-cuda";
  EXPECT_THAT(load({OpenCl}), HasSubstr(triple(Options.Triple)));
  EXPECT_EQ(Warnings, "");
}

TEST_F(LoadTarget, OtherTargetsAreNamed) {
  for (const char *Name :
       {"x86_64-unknown-linux-gnu", "spir64", "amdgcn-amd-amdhsa"}) {
    EXPECT_THAT(refusal({triple(Name)}), HasSubstr(Name));
    EXPECT_THAT(refusal({bitcodeOf(triple(Name))}), HasSubstr(Name));
  }
  EXPECT_THAT(refusal({triple("nvptx64"), triple("nvptx")}),
              AllOf(HasSubstr("'a.ll', for nvptx64"), HasSubstr("'b.ll'")));
}

TEST_F(LoadTarget, AFlagRetargetsAllButSpir) {
  Options.Triple = "nvptx64-nvidia-cuda";
  EXPECT_THAT(load({triple("wasm64")}), HasSubstr(triple(Options.Triple)));
  EXPECT_THAT(Warnings, HasSubstr("wasm64"));
  EXPECT_THAT(refusal({triple("spir64")}), HasSubstr("spir64"));
}

TEST_F(LoadTarget, ShortPointersAreKept) {
  EXPECT_THAT(load({Short + SharedPointerField}), HasSubstr("p3:32:32"));
  EXPECT_THAT(load({"@g = global i8 0", Short}), HasSubstr("p3:32:32"));
  EXPECT_THAT(ptxFor(Short + R"(
    define ptx_kernel void @k(ptr addrspace(3) %p) {
      store i32 1, ptr addrspace(3) %p
      ret void
    })"),
              ContainsRegex(R"(st\.shared\.b32\s+\[%r[0-9])"));
}

TEST_F(LoadTarget, LongPointersWinWhereAnInputDependsOnThem) {
  EXPECT_THAT(load({Short, SharedPointerField}), Not(HasSubstr("p3:32:32")));
  EXPECT_THAT(
      refusal({Short + "@table = external global [2 x ptr addrspace(3)]",
               SharedPointerField}),
      HasSubstr("field offsets of"));
}

TEST_F(LoadTarget, FieldsNeverMoveSilently) {
  std::string Old = layout("e-i64:64-v16:16-v32:32-n16:32:64");
  auto Indexing = [](const std::string &Fields) {
    return "%S = type {" + Fields + R"(}
      define ptr @f(ptr %p) {
        %q = getelementptr %S, ptr %p, i32 0, i32 1
        %v = load i128, ptr %q
        ret ptr %q
      })";
  };
  EXPECT_THAT(load({Old + Indexing("i8, i128")}),
              AllOf(HasSubstr("i8, ptr %p, i64 8"), HasSubstr("align 8")));
  EXPECT_THAT(load({Old + Indexing("i128, i128")}), HasSubstr("%S, ptr %p"));
  EXPECT_THAT(
      load({Old + "define void @f() {\n%s = alloca { i8, i128 }\nret void }"}),
      HasSubstr("alloca [24 x i8]"));
  for (const char *Whole :
       {"@g = global %S zeroinitializer", "declare void @f(ptr byval(%S))",
        "@g = global { ptr } { ptr getelementptr (%S, ptr null, i32 1) }",
        "define ptr @f() { ret ptr getelementptr (%S, ptr null, i32 1) }",
        "define void @f(ptr %p) {\ncall void %p(ptr byval(%S) %p)\nret void }",
        "define void @f(ptr %p) {\n%s = load %S, ptr %p\nret void }"})
    EXPECT_THAT(refusal({Old + "%S = type { i8, i128 }\n" + Whole}),
                HasSubstr("of %S under"));
}

TEST_F(LoadTarget, ATripleCannotHoldMoreLines) {
  EXPECT_THAT(refusal({triple("nvptx64-nvidia-cuda\\22\\0A@g = global i8 0")}),
              HasSubstr("the target triple holds"));
}

TEST_F(LoadTarget, MalformedLayout) {
  EXPECT_THAT(refusal({layout("e-p:nonsense")}), HasSubstr("a.ll:1:"));
}

} // namespace
} // namespace nvptxopt::test
