#include "tests/support/Executor.h"
#include "tests/support/Oracle.h"
#include "tests/support/Tool.h"
#include "tool/parallel/SplitOptimizer.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace nvptxopt::test;
using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

/// Kernels that share each kind of symbol in pairs, and two that share nothing.
static const char *const Entangled = R"(
  $inline = comdat any
  $weak_kernel = comdat any
  @counter = internal addrspace(1) global i32 0
  @visible = addrspace(1) global i32 5
  @table = addrspace(4) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1]
  @0 = private unnamed_addr addrspace(1) constant [2 x i32] [i32 9, i32 2]
  @tile = internal addrspace(3) global [32 x i32] undef
  declare i32 @vprintf(ptr, ptr)

  define linkonce_odr i32 @inline(i32 %x) comdat {
    %i = and i32 %x, 1
    %p = getelementptr i32, ptr addrspace(1) @0, i32 %i
    %v = load i32, ptr addrspace(1) %p
    ret i32 %v
  }
  define i32 @exported(i32 %x) {
    %i = and i32 %x, 3
    %p = getelementptr i32, ptr addrspace(4) @table, i32 %i
    %v = load i32, ptr addrspace(4) %p
    ret i32 %v
  }
  define internal i32 @outlined(i32 %x) noinline {
    %v = mul i32 %x, %x
    ret i32 %v
  }
  define ptx_kernel void @writer(i32 %x) {
    store i32 %x, ptr addrspace(1) @counter
    %v = call i32 @inline(i32 %x)
    store i32 %v, ptr addrspace(1) @visible
    ret void
  }
  define ptx_kernel void @reader(ptr %out) {
    %v = load i32, ptr addrspace(1) @counter
    store i32 %v, ptr %out
    ret void
  }
  define ptx_kernel void @first(ptr %out, i32 %x) {
    %a = call i32 @outlined(i32 3)
    %b = call i32 @exported(i32 %x)
    %v = add i32 %a, %b
    store i32 %v, ptr %out
    ret void
  }
  define ptx_kernel void @second(ptr %out, i32 %x) {
    %a = call i32 @outlined(i32 %x)
    store volatile i32 %a, ptr addrspace(3) @tile
    store i32 %a, ptr %out
    ret void
  }
  define weak_odr ptx_kernel void @weak_kernel(ptr %out, i32 %x) comdat {
    %a = call i32 @inline(i32 %x)
    %b = call i32 @exported(i32 %a)
    %c = load i32, ptr addrspace(1) @visible
    %v = add i32 %b, %c
    store i32 %v, ptr %out
    ret void
  }
  define ptx_kernel void @print1(ptr %text) {
    call i32 @vprintf(ptr %text, ptr null)
    ret void
  }
  define ptx_kernel void @print2(ptr %text) {
    store volatile i32 1, ptr addrspace(3) @tile
    call i32 @vprintf(ptr %text, ptr %text)
    ret void
  })";

static std::string split(const std::string &IR, Arguments Flags) {
  Flags.insert(Flags.end(), {"-O3", "-split-cost=1"});
  ToolResult Result = compileIR(IR, Flags);
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  return Result.Output;
}

TEST(Split, SameBytesForAnyNumberOfThreads) {
  for (const std::string &IR :
       {std::string(Entangled),
        readFile(inputPath("clang-cuda/basic.22.raw.ll")),
        readFile(inputPath("clang-cuda/texsurf.19.O0g.ll"))})
    for (const char *Emit : {"--emit=ptx", "--emit=ll", "--emit=bc"}) {
      std::string Serial = split(IR, {Emit, "-j1"});
      EXPECT_TRUE(Serial == split(IR, {Emit, "-j2"})) << Emit;
      EXPECT_TRUE(Serial == split(IR, {Emit, "-j8"})) << Emit;
      EXPECT_TRUE(Serial == split(IR, {Emit, "-pass-remarks=.*"})) << Emit;
    }
}

TEST(Split, DefinesEachSymbolOnce) {
  std::string Ptx = split(Entangled, {"--emit=ptx"});
  // Each piece numbers its own calls, which shows that there were several.
  EXPECT_GT(StringRef(Ptx).count("{ // callseq 0"), 1U);
  for (const char *Once :
       {".version", ".u32 counter;", ".u32 visible = 5;", ".b8 table[16]",
        ".b8 tile[128];", ") vprintf\n", ") exported(", ") outlined(",
        ".entry writer(", ".entry reader(", ".entry first(", ".entry second(",
        ".weak .entry weak_kernel(", ".entry print1(", ".entry print2("})
    EXPECT_EQ(StringRef(Ptx).count(Once), 1U) << Once << Ptx;
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(Ptx));
}

TEST(Split, PtxThatCannotBeMergedIsMadeInOnePiece) {
  std::string Ptx = split(Entangled + std::string(R"(
    define ptx_kernel void @located() {
      call void asm sideeffect ".loc 1 2 3", ""()
      ret void
    })"),
                          {"--emit=ptx"});
  for (const char *Once : {"{ // callseq 0", ".loc 1 2 3", ".entry writer(",
                           ".entry print2(", ".u32 visible = 5;"})
    EXPECT_EQ(StringRef(Ptx).count(Once), 1U) << Once << Ptx;
}

TEST(Split, NoPieceTakesSharedStateForItsOwn) {
  std::string IR = split(Entangled, {"-S"});
  // Alone, one kernel's store would be dead and the other's load would be 0.
  EXPECT_THAT(IR, HasSubstr("store i32 %x, ptr addrspace(1) @counter"));
  EXPECT_THAT(IR, HasSubstr("load i32, ptr addrspace(1) @counter"));
  EXPECT_THAT(IR, HasSubstr("load i32, ptr addrspace(1) @visible"));
  EXPECT_THAT(IR, HasSubstr("mul i32 %x, %x"));
  EXPECT_THAT(IR, Not(HasSubstr("available_externally")));
}

TEST(Split, NoPieceTakesTheProgramsMallocForTheDrivers) {
  std::string Ptx = split(R"(
    @used = addrspace(1) global i32 0
    define weak ptr @malloc(i64 %size) {
      store i32 32, ptr addrspace(1) @used
      ret ptr null
    }
    define ptx_kernel void @k(ptr %out) {
      store i32 0, ptr addrspace(1) @used
      %block = call ptr @malloc(i64 32)
      %after = load i32, ptr addrspace(1) @used
      store i32 %after, ptr %out
      ret void
    })",
                          {"--emit=ptx"});
  EXPECT_EQ(runPtxKernel(Ptx).buffer<int>(0, 1).at(0), 32);
}

TEST(Split, AnAddressMattersIfItDoesInAnyPiece) {
  // globalopt runs only in a piece that has a local symbol.
  EXPECT_THAT(
      split(R"(
    @launches = internal addrspace(1) global i32 0
    define linkonce_odr void @callee(ptr %p) noinline {
      store i32 1, ptr %p
      ret void
    }
    define ptx_kernel void @calls(ptr %p) {
      store volatile i32 1, ptr addrspace(1) @launches
      call void @callee(ptr %p)
      ret void
    }
    define ptx_kernel void @publishes(ptr %slot) {
      store ptr @callee, ptr %slot
      ret void
    })",
            {"-S"}),
      testing::ContainsRegex("define linkonce_odr void @callee[(][^)]*[)] #"));
}

TEST(Split, StillInlinesWhatAnotherPieceOwns) {
  std::string IR = split(Entangled, {"-S"});
  EXPECT_THAT(IR, Not(HasSubstr("call i32 @exported")));
  EXPECT_THAT(IR, Not(HasSubstr("@inline")));
}

TEST(Split, JoinsTheCopiesOfLocalTablesAndFunctions) {
  std::string IR = R"(
    @table = internal unnamed_addr addrspace(4) constant [4 x i32] [i32 7, i32 5, i32 9, i32 2]
    define internal i32 @pick(i32 %x) {
      %p = getelementptr i32, ptr addrspace(4) @table, i32 %x
      %v = load i32, ptr addrspace(4) %p
      ret i32 %v
    })";
  for (std::string Name : {"a", "b", "c", "d"})
    IR += "define ptx_kernel void @" + Name + R"((ptr %out, i32 %x) {
      %v = call i32 @pick(i32 %x) noinline
      store i32 %v, ptr %out
      ret void
    })";
  std::string Joined = split(IR, {"-S"});
  EXPECT_EQ(StringRef(Joined).count(" constant [4 x i32]"), 1U) << Joined;
  EXPECT_EQ(StringRef(Joined).count("define internal"), 1U) << Joined;
  EXPECT_TRUE(sameBehaviour(IR, Joined));
}

TEST(Split, KeepsAssemblyWithTheFunctionThatItNames) {
  std::string Ptx = split(R"(
    define void @helper() { ret void }
    define ptx_kernel void @k(ptr %out) {
      call void asm sideeffect "call.uni helper, ();", ""()
      store i8 0, ptr %out
      ret void
    }
    define ptx_kernel void @other() { ret void })",
                          {"--emit=ptx"});
  ASSERT_THAT(Ptx, HasSubstr("call.uni helper"));
  EXPECT_LT(Ptx.find(".func helper"), Ptx.find("call.uni helper"));
}

TEST(Split, KeepsTheAnnotationOfADeclaration) {
  EXPECT_THAT(split(R"(
    @shared_with_host = external addrspace(1) global i32
    define ptx_kernel void @large(ptr %out, i32 %a) {
      %b = mul i32 %a, %a
      %c = xor i32 %b, %a
      store i32 %c, ptr %out
      ret void
    }
    define ptx_kernel void @small() {
      store i32 1, ptr addrspace(1) @shared_with_host
      ret void
    }
    !nvvm.annotations = !{!0}
    !0 = !{ptr addrspace(1) @shared_with_host, !"managed", i32 1})",
                    {"--emit=ptx", "--relocatable"}),
              HasSubstr(".managed"));
}

TEST(Split, KeepsLinesWithTheirFiles) {
  std::string IR = R"(!llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!1}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "f1", directory: ""), emissionKind: FullDebug)
    !1 = !{i32 2, !"Debug Info Version", i32 3})";
  constexpr int Kernels = 4;
  for (int Line = 1; Line <= Kernels; ++Line)
    IR += llvm::formatv(R"(
      define ptx_kernel void @k{0}() !dbg !1{0} {{
        ret void, !dbg !DILocation(line: {0}, scope: !1{0})
      }
      !1{0} = distinct !DISubprogram(name: "k", line: {0}, unit: !0,
        file: !DIFile(filename: "f{0}", directory: ""),
        type: !DISubroutineType(types: null), spFlags: DISPFlagDefinition))",
                        Line);
  std::string Ptx = split(IR, {"--emit=ptx"});
  for (int Line = 1; Line <= Kernels; ++Line) {
    std::string N = std::to_string(Line);
    auto [File, Rest] = StringRef(Ptx)
                            .split(".entry k" + N)
                            .second.split(".loc\t")
                            .second.split(' ');
    EXPECT_TRUE(Rest.starts_with(N + " ")) << Ptx;
    EXPECT_EQ(StringRef(Ptx).count(".file\t" + File.str() + " \"f" + N + "\""),
              1U)
        << Ptx;
  }
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(Ptx));
}

TEST(Split, RemarksKeepTheirOrder) {
  auto Remarks = [](const char *Jobs) {
    return compileIR(Entangled,
                     {"-O3", "-split-cost=1", "-pass-remarks=.*", Jobs})
        .Messages;
  };
  EXPECT_THAT(Remarks("-j1"), HasSubstr("remark: in 'weak_kernel'"));
  EXPECT_EQ(Remarks("-j1"), Remarks("-j8"));
}

TEST(Split, LeavesFullDebugInfoInOnePiece) {
  std::string IR = readFile(inputPath("clang-cuda/basic.22.O0g.ll"));
  EXPECT_TRUE(split(IR, {"--emit=ptx", "-g"}) == ptxFor(IR, {"-O3", "-g"}));
}

/// Two kernels that call one helper, each of that many stores.
static std::string sharingAHelper(unsigned InKernel, unsigned InHelper) {
  auto Define = [](StringRef Head, unsigned Count, StringRef Last) {
    std::string Text = "define " + Head.str() + "(ptr %p) {\n";
    while (Count--)
      Text += "store volatile i32 1, ptr %p\n";
    return Text + Last.str() + "\nret void }\n";
  };
  StringRef Call = "call void @helper(ptr %p)";
  return Define("void @helper", InHelper, "") +
         Define("ptx_kernel void @a", InKernel, Call) +
         Define("ptx_kernel void @b", InKernel, Call);
}

static unsigned piecesOptimized(const std::string &IR) {
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Problem;
  auto M = llvm::parseAssemblyString(IR, Problem, Context);
  unsigned Count = 0;
  nvptxopt::optimizeInPieces({.Jobs = 1}, *M, [&](llvm::Module &) { ++Count; });
  return Count;
}

TEST(Split, IsNotWorthOptimizingALargeHelperTwice) {
  EXPECT_EQ(piecesOptimized(sharingAHelper(6000, 1000)), 2U);
  EXPECT_EQ(piecesOptimized(sharingAHelper(10, 12000)), 1U);
}

TEST(Split, IsNotWorthReadingALargeTableTwice) {
  auto WithTable = [](const std::string &Value) {
    return sharingAHelper(6000, 0) + "@t = constant [4000000 x i8] " + Value;
  };
  EXPECT_EQ(piecesOptimized(WithTable("zeroinitializer")), 2U);
  EXPECT_EQ(piecesOptimized(WithTable("c\"" + std::string(4000000, 'x') + '"')),
            1U);
}
