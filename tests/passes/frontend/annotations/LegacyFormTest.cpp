// The IR reader upgrades annotations, so these are added in memory.

#include "passes/frontend/annotations/LegacyForm.h"
#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/KernelBounds.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/SourceMgr.h"

#include "gmock/gmock.h"

using namespace llvm;
using testing::ElementsAre;

namespace nvptxopt::test {
namespace {

struct LegacyForm : testing::Test {
  void read(const std::string &Entries) {
    Errors = 0;
    Types.setDiagnosticHandlerCallBack(
        [](const DiagnosticInfo *, void *Count) {
          ++*static_cast<int *>(Count);
        },
        &Errors);
    SMDiagnostic Problem;
    M = parseAssemblyString(R"(
@g = addrspace(1) global i64 0
define void @k(ptr byval(i32)) { ret void }
define void @variadic(...) { ret void }
!late = !{!0}
!0 = )" + Entries,
                            Problem, Types);
    ASSERT_TRUE(M) << Problem.getMessage().str();
    List = M->getOrInsertNamedMetadata(AnnotationList);
    List->addOperand(M->getNamedMetadata("late")->getOperand(0));

    PassOptions Options;
    ModuleAnalysisManager Analyses;
    PassContext Context("test", {}, *M, Options, Analyses);
    readLegacyForm(*M, Context);
  }

  LLVMContext Types;
  std::unique_ptr<Module> M;
  NamedMDNode *List = nullptr;
  int Errors = 0;
};

TEST_F(LegacyForm, BecomesConventionsAndAttributes) {
  read(R"(!{ptr @k, !"kernel", i32 1, !"maxntidy", i32 4,
            !"grid_constant", !{i32 1}})");
  const Function &Kernel = *M->getFunction("k");
  EXPECT_TRUE(isKernel(Kernel));
  EXPECT_THAT(boundOf(Kernel, MaxThreads), ElementsAre(1, 4));
  EXPECT_TRUE(isGridConstant(*Kernel.getArg(0)));
  EXPECT_EQ(List->getNumOperands(), 0U);
  EXPECT_EQ(Errors, 0);
}

TEST_F(LegacyForm, NamesTheSymbolBehindACast) {
  read(
      R"(!{ptr addrspacecast (ptr addrspace(1) @g to ptr), !"texture", i32 1})");
  ASSERT_EQ(List->getNumOperands(), 1U);
  EXPECT_EQ(mdconst::extract<Constant>(List->getOperand(0)->getOperand(0)),
            M->getNamedGlobal("g"));
}

TEST_F(LegacyForm, EntriesOfDeletedSymbolsGoQuietly) {
  read(R"(!{null, !"texture", i32 1})");
  EXPECT_EQ(List->getNumOperands(), 0U);
  EXPECT_EQ(Errors, 0);
}

TEST_F(LegacyForm, MalformedEntriesAreReportedAndRemoved) {
  for (const char *Entry :
       {"!{}", R"(!{ptr @k, !"kernel"})", "!{ptr @k, i32 1, i32 1}",
        R"(!{ptr @k, !"maxntidx", !"many"})", R"(!{ptr @k, !"maxnreg", null})",
        R"(!{ptr @k, !"maxnreg", i128 -1})",
        R"(!{ptr @k, !"grid_constant", i32 1})",
        R"(!{ptr @k, !"grid_constant", !{i32 0}})",
        R"(!{ptr @k, !"grid_constant", !{i32 2}})",
        R"(!{ptr @k, !"align", i32 3})", R"(!{ptr @k, !"align", i32 131080})",
        R"(!{ptr @variadic, !"kernel", i32 1})",
        R"(!{ptr addrspace(1) @g, !"kernel", i32 1})"}) {
    read(Entry);
    EXPECT_EQ(Errors, 1) << Entry;
    EXPECT_EQ(List->getNumOperands(), 0U) << Entry;
  }
}

} // namespace
} // namespace nvptxopt::test
