#include "tool/wrap/ClangJobs.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace nvptxopt {

/// Takes a line of quoted words off `Text`, or else leaves it as it is. A word
/// may hold line ends.
static Command takeJob(StringRef &Text) {
  StringRef Rest = Text;
  Command Job;
  while (Rest.consume_front(" \"")) {
    std::string &Word = Job.emplace_back();
    while (!Rest.consume_front("\"")) {
      Rest.consume_front("\\");
      if (Rest.empty())
        return {};
      Word += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  if (Job.empty() || !Rest.consume_front("\n"))
    return {};
  Text = Rest;
  return Job;
}

ClangPlan readClangPlan(StringRef Printed) {
  static const Regex IsBanner(
      "^([^:]*clang version [0-9]|Target: |Thread model: |InstalledDir: |"
      "Build config: |(System |User )?[Cc]onfiguration file( directory)?: )");
  ClangPlan Plan;
  while (!Printed.empty()) {
    if (Command Job = takeJob(Printed); !Job.empty()) {
      Plan.Jobs.push_back(std::move(Job));
      continue;
    }
    StringRef Line;
    std::tie(Line, Printed) = Printed.split('\n');
    if (Line == " (in-process)")
      continue;
    // The jobs come last, so these were part of a name that a message quotes.
    for (const Command &Quoted : std::exchange(Plan.Jobs, {}))
      Plan.Messages += spellJob(Quoted);
    (IsBanner.match(Line) ? Plan.Banner : Plan.Messages) += Line.str() + "\n";
  }
  return Plan;
}

std::string spellJob(const Command &Job) {
  std::string Line;
  raw_string_ostream Out(Line);
  for (const std::string &Word : Job)
    sys::printArg(Out << ' ', Word, /*Quote=*/true);
  return Line + "\n";
}

} // namespace nvptxopt
