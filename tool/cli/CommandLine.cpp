#include "tool/cli/CommandLine.h"
#include "tool/cli/Options.h"
#include "tool/cli/Settle.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

using namespace llvm;
namespace po = boost::program_options;

namespace nvptxopt {

static const Option *findOption(StringRef Name) {
  for (const OptionGroup &Group : optionTable())
    for (const Option &Entry : Group.Options)
      if (Entry.Name == Name)
        return &Entry;
  return nullptr;
}

static std::string suggestionFor(StringRef Typo) {
  if (cl::getRegisteredOptions().contains(Typo))
    return "it is LLVM's own, so write '-mllvm -" + Typo.str() + "'";
  std::string Best;
  unsigned BestDistance = ~0U;
  for (const OptionGroup &Group : optionTable())
    for (const Option &Entry : Group.Options) {
      unsigned Distance = Typo.size() > 2 && Entry.Name.starts_with(Typo)
                              ? 1
                              : Typo.edit_distance(Entry.Name);
      if (Distance < BestDistance) {
        BestDistance = Distance;
        Best = spelling(Entry);
      }
    }
  return BestDistance <= 3 ? "did you mean '" + Best + "'?" : "see --help-all";
}

/// Reads one option in LLVM's style, which Boost's own styles cannot: one or
/// two dashes, a value that may be empty, and no value taken from the next
/// argument unless one is required.
static std::vector<po::option> readOption(std::vector<std::string> &Rest) {
  std::string Token = Rest.front();
  StringRef Body = Token;
  if (Token == "-" || Token == "--" || !Body.consume_front("-"))
    return {};
  Body.consume_front("-");
  Rest.erase(Rest.begin());

  auto [Name, Value] = Body.split('=');
  bool HasValue = Name.size() < Body.size();
  if (Name.size() > 1 && Name[0] == 'j' && all_of(Body.drop_front(), isDigit))
    return {{"j", {Body.drop_front().str()}}};

  po::option Read(Name.empty() ? Token : Name.str(), {});
  Read.original_tokens = {Token};
  const Option *Entry = findOption(Name);
  if (!Entry || HasValue || Entry->Rule == Option::Optional) {
    Read.value = {Value.str()};
  } else if (Entry->Rule == Option::Flag) {
    Read.value = {"true"};
  }
  return {Read};
}

static Expected<std::vector<po::option>>
tokenize(const std::vector<std::string> &Arguments) {
  po::options_description Known;
  for (const OptionGroup &Group : optionTable())
    for (const Option &Entry : Group.Options)
      Known.add_options()(Entry.Name.str().c_str(), po::value<std::string>());
  namespace style = po::command_line_style;
  try {
    return po::command_line_parser(Arguments)
        .options(Known)
        .style(style::allow_long | style::long_allow_adjacent |
               style::long_allow_next)
        .extra_style_parser(readOption)
        .allow_unregistered()
        .run()
        .options;
  } catch (const po::error &Problem) {
    return createStringError(Problem.what());
  }
}

static Error apply(const po::option &Read, PartialRequest &Result) {
  const Option *Entry = findOption(Read.string_key);
  if (!Entry && isBackEndOption(Read.string_key)) {
    Result.Settings.LlvmArguments.push_back(Read.original_tokens[0]);
    Result.Options.push_back(Read.original_tokens[0]);
    return Error::success();
  }
  if (!Entry)
    return createStringError("unknown option '" + Read.original_tokens[0] +
                             "'; " + suggestionFor(Read.string_key));
  if (Entry->Name == "wrap")
    return createStringError("--wrap takes no '=', and cannot stand in a "
                             "response file; the clang command follows it");
  StringRef Given = Read.value[0];
  bool IsFlag = Entry->Rule == Option::Flag;
  StringRef Value = !IsFlag ? Given
                            : StringSwitch<StringRef>(Given)
                                  .CasesLower({"true", "1"}, "true")
                                  .CasesLower({"false", "0"}, "false")
                                  .Default("");
  if ((IsFlag && Value.empty()) || !Entry->Apply(Result, Value))
    return createStringError("'" + Given + "' is not a value for " +
                             spelling(*Entry) + ", which takes " +
                             (IsFlag ? "true|false" : Entry->ValueName));
  Result.Options.push_back(("-" + Entry->Name + "=" + Value).str());
  return Error::success();
}

namespace {

/// Sees response files that others name, too.
struct RecordingFileSystem : vfs::ProxyFileSystem {
  explicit RecordingFileSystem(std::vector<std::string> &Opened)
      : ProxyFileSystem(vfs::getRealFileSystem()), Opened(Opened) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    Opened.push_back(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }

  std::vector<std::string> &Opened;
};

} // namespace

static Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<std::string> Arguments,
                    std::vector<std::string> &FilesRead) {
  SmallVector<const char *> Expanded;
  for (const std::string &Argument : Arguments)
    Expanded.push_back(Argument.c_str());
  BumpPtrAllocator Storage;
  RecordingFileSystem Files(FilesRead);
  if (Error Problem =
          cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine, &Files)
              .expandResponseFiles(Expanded))
    return Problem;
  return std::vector<std::string>(Expanded.begin(), Expanded.end());
}

Expected<Request> parseCommandLine(ArrayRef<std::string> Arguments) {
  PartialRequest Result;
  // What follows --wrap is clang's to read, response files included.
  const auto *Last = find_if(Arguments, [](StringRef Word) {
    return Word == "--wrap" || Word == "-wrap" || Word == "--";
  });
  if (Last != Arguments.end() && *Last != "--") {
    Result.What = Action::Wrap;
    Result.Wrapped.assign(Last + 1, Arguments.end());
    Arguments = {Arguments.begin(), Last};
  }
  auto Expanded = expandResponseFiles(Arguments, Result.Settings.ResponseFiles);
  if (!Expanded)
    return Expanded.takeError();
  auto Tokens = tokenize(*Expanded);
  if (!Tokens)
    return Tokens.takeError();

  std::vector<std::string> Inputs;
  for (const po::option &Read : *Tokens) {
    if (Read.position_key >= 0)
      Inputs.push_back(Read.value[0]);
    else if (Error Problem = apply(Read, Result))
      return Problem;
  }

  if (!Inputs.empty())
    Result.Settings.Inputs = std::move(Inputs);
  if (Error Problem = settle(Result))
    return Problem;
  return static_cast<Request &&>(Result);
}

} // namespace nvptxopt
