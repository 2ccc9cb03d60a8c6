#ifndef NVPTX_OPT_TESTS_PASSES_LINK_LINKFIXTURE_H
#define NVPTX_OPT_TESTS_PASSES_LINK_LINKFIXTURE_H

#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

namespace nvptxopt::test {

struct LinkLibraries : PassFixture {
  LinkLibraries() : PassFixture("link-libraries") {
    Options.Link.OnLibraryRead = [this](const std::string &Path) {
      Read.push_back(Path);
    };
  }

  std::string bitcode(const std::string &Name, const std::string &IR) {
    ToolResult Result = runProgram(
        llvmTool("llvm-as"), {"-disable-verify", "-o", Dir.path(Name)}, IR);
    EXPECT_EQ(Result.Status, 0) << Result.Messages;
    return Dir.path(Name);
  }

  TempDir Dir;
  std::vector<std::string> Read;
};

/// A kernel that stores what an external function returns.
inline std::string calling(const std::string &Name) {
  return "declare i32 @" + Name + R"(()
    define ptx_kernel void @k(ptr %out) {
      %r = call i32 @)" +
         Name + R"(()
      store i32 %r, ptr %out
      ret void
    }
    )";
}

inline std::string returning(const std::string &Name, int Value) {
  return "define i32 @" + Name + "() { ret i32 " + std::to_string(Value) +
         " }\n";
}

inline int resultOf(const PassResult &Linked) {
  return runKernel(Linked.After).buffer<int>(0, 1).at(0);
}

} // namespace nvptxopt::test

#endif
