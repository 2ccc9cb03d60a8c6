#ifndef NVPTX_OPT_TESTS_PASSES_LINK_READER_LOADFIXTURE_H
#define NVPTX_OPT_TESTS_PASSES_LINK_READER_LOADFIXTURE_H

#include "passes/link/program/LoadProgram.h"
#include "tests/support/Tool.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

namespace nvptxopt::test {

/// Loads files from memory. They are named a.ll, b.ll and so on.
class LoadFixture : public testing::Test {
protected:
  using Files = std::vector<std::string>;

  /// The program, printed; the test fails unless it loads.
  std::string load(const Files &Contents) {
    auto M = attempt(Contents);
    if (!M) {
      ADD_FAILURE() << toString(M.takeError());
      return "";
    }
    EXPECT_FALSE(verifyModule(**M, &llvm::errs()));
    std::string Text;
    llvm::raw_string_ostream(Text) << **M;
    return Text;
  }

  /// The error, or empty if the files load.
  std::string refusal(const Files &Contents) {
    return toString(attempt(Contents).takeError());
  }

  static std::string bitcodeOf(const llvm::Module &M) {
    std::string Bytes;
    llvm::raw_string_ostream Out(Bytes);
    WriteBitcodeToFile(M, Out);
    return Bytes;
  }

  /// Bitcode for IR that `Edit` may first make into what no parser would give.
  static std::string
  bitcodeOf(const std::string &IR,
            llvm::function_ref<void(llvm::Module &)> Edit = {}) {
    llvm::LLVMContext Scratch;
    llvm::SMDiagnostic Problem;
    auto M = parseAssemblyString(IR, Problem, Scratch);
    if (!M) {
      ADD_FAILURE() << Problem.getMessage().str();
      return "";
    }
    if (Edit)
      Edit(*M);
    return bitcodeOf(*M);
  }

  LoadOptions Options;
  bool DiscardNames = false;
  std::string Warnings;

private:
  llvm::Expected<std::unique_ptr<llvm::Module>> attempt(const Files &Contents) {
    Context = std::make_unique<llvm::LLVMContext>();
    Context->setDiscardValueNames(DiscardNames);
    Context->setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo *Info, void *Text) {
          llvm::raw_string_ostream Out(*static_cast<std::string *>(Text));
          llvm::DiagnosticPrinterRawOStream Printer(Out);
          Info->print(Printer);
        },
        &Warnings);
    static constexpr llvm::StringLiteral Names[] = {"a.ll", "b.ll", "c.ll"};
    std::vector<llvm::MemoryBufferRef> Buffers;
    for (auto [Content, Name] : llvm::zip(Contents, Names))
      Buffers.emplace_back(Content, Name);
    return loadProgram(Buffers, *Context, Options);
  }

  std::unique_ptr<llvm::LLVMContext> Context;
};

} // namespace nvptxopt::test

#endif
