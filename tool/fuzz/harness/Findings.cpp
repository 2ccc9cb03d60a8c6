#include "tool/fuzz/harness/Findings.h"
#include "tool/fuzz/harness/Worker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace nvptxopt::fuzz {

Error saveFinding(const Case &Subject, const Checks &Which, const Report &Found,
                  const std::string &Path, const std::string &Program) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    std::string Finding = Found.finding();
    for (StringRef Line : split(Finding, '\n'))
      Out << "; " << Line << '\n';
    Out << "; REPLAY: ";
    sys::printArg(Out, Program, /*Quote=*/false);
    for (const std::string &Option : Which.inputOptions())
      Out << ' ' << Option;
    Out << (Found.Broken == Property::SameOnGpu ? " --gpu " : " ");
    sys::printArg(Out, Path, /*Quote=*/false);
    Out << '\n' << Subject.text();
    return Error::success();
  });
}

Report replay(const Case &Subject, const Checks &Which) {
  Worker Process(1, Which.Seconds,
                 [&](unsigned) { return check(Subject, Which); });
  return Process.collect(/*Wait=*/true)->front();
}

Error shrink(const Case &Subject, const Checks &Which, const std::string &Path,
             const std::string &Program) {
  Report Found = replay(Subject, Which);
  if (!Found.Broken)
    return createStringError("there is no finding to shrink");
  if (Error Failure = saveFinding(Subject, Which, Found, Path, Program))
    return Failure;

  // The slow checks would be wasted on a finding that shows without them.
  Checks Quick = Which;
  Quick.Thorough = Quick.OnGpu = Quick.NamesStep = false;
  bool IsQuick = replay(Subject, Quick).signature() == Found.signature();
  std::vector<std::string> Words = {
      LLVM_REDUCE, Path, "--in-place", "--test=" + Program,
      "--test-arg=--flags=" + Subject.Flags,
      "--test-arg=--expect=" + Found.signature(),
      std::string("--test-arg=--quick=") + (IsQuick ? "1" : "0"),
      std::string("--test-arg=--gpu=") + (Which.OnGpu && !IsQuick ? "1" : "0"),
      "--test-arg=--timeout=" + std::to_string(Which.Seconds),
      // The oracle cannot tell that a kernel uses poison. The others make
      // findings harder to read, not smaller.
      ("--skip-delta-passes=operands-poison,operands-to-args,"
       "instructions-to-return,arguments-to-return,opcodes,sink-defs-to-uses,"
       "module-data")};
  for (const std::string &Option : Which.inputOptions())
    Words.push_back("--test-arg=" + Option);
  std::string Problem;
  if (sys::ExecuteAndWait(LLVM_REDUCE, to_vector_of<StringRef>(Words),
                          std::nullopt, {std::nullopt, "", ""}, 0, 0, &Problem))
    return createStringError(LLVM_REDUCE " failed. " + Problem);

  auto Reduced = MemoryBuffer::getFile(Path);
  if (!Reduced)
    return createFileError(Path, Reduced.getError());
  Case Smaller{(*Reduced)->getBuffer().str(), Subject.Flags};
  return saveFinding(Smaller, Which, replay(Smaller, Which), Path, Program);
}

} // namespace nvptxopt::fuzz
