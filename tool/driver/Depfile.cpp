#include "tool/driver/Depfile.h"
#include "passes/link/reader/Archives.h"

#include "llvm/ADT/SetVector.h"

#include <set>

using namespace llvm;

namespace nvptxopt {

/// Make has no escape for `;`, nor for an `=` in a rule's first words, which it
/// takes for an assignment. There the wildcard `?` stands in.
static std::string escapeForMake(StringRef Path, bool MayAssign) {
  std::string Escaped;
  for (auto [Index, Letter] : enumerate(Path)) {
    if (Letter == '$')
      Escaped += '$';
    if (StringRef(" \t#:|").contains(Letter)) {
      // Backslashes are plain text, except ahead of an escaped character.
      StringRef Before = Path.take_front(Index);
      Escaped.append(Before.size() - Before.rtrim('\\').size() + 1, '\\');
    }
    Escaped += Letter == ';' || (MayAssign && Letter == '=') ? '?' : Letter;
  }
  return Escaped;
}

std::string dependencyRule(const std::string &Output,
                           ArrayRef<std::string> FilesRead) {
  SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Listed;
  for (const std::string &Path : FilesRead)
    if (Path != "-" && Listed.insert(Path))
      Listed.insert_range(filesBehind(Path));
  std::vector<std::string> Files = Listed.takeVector();
  auto Plain =
      find_if(Files, [](StringRef Path) { return !Path.contains('='); });
  if (Plain != Files.end())
    std::rotate(Files.begin(), Plain, Plain + 1);

  std::string Rule = escapeForMake(Output, /*MayAssign=*/true) + ":";
  for (auto [Index, Path] : enumerate(Files))
    Rule += " \\\n  " + escapeForMake(Path, /*MayAssign=*/Index == 0);
  return Rule + "\n";
}

} // namespace nvptxopt
