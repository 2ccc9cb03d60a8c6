#include "tool/process/FileClashes.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

using namespace llvm;

namespace nvptxopt {

namespace fs = std::filesystem;

namespace {

struct NamedFile {
  /// The option, or what the file is to the run.
  StringRef Role;
  std::string Path;
};

} // namespace

/// Where writing to `Path` would make a file, be it through dangling links.
static fs::path destination(fs::path Path) {
  constexpr unsigned MostLinks = 40;
  std::error_code Ignored;
  for (unsigned Links = 0; Links < MostLinks && is_symlink(Path, Ignored);
       ++Links)
    Path = Path.parent_path() / read_symlink(Path, Ignored);
  fs::path Resolved = weakly_canonical(absolute(Path, Ignored), Ignored);
  return Resolved.empty() ? Path : Resolved;
}

/// Equal for two names of one file. A pipe or a device loses nothing when it is
/// reached under two names, so it is known by its name.
static std::string identity(const std::string &Path) {
  sys::fs::file_status State;
  if (sys::fs::status(Path, State))
    return destination(Path);
  if (!is_regular_file(State))
    return Path;
  sys::fs::UniqueID Id = State.getUniqueID();
  return std::to_string(Id.getDevice()) + ":" + std::to_string(Id.getFile());
}

static std::vector<NamedFile> named(std::vector<NamedFile> Files,
                                    StringRef Stream) {
  llvm::erase_if(Files, [](const NamedFile &File) {
    return File.Path.empty() || File.Path == "/dev/null";
  });
  for (NamedFile &File : Files)
    if (File.Path == "-")
      File.Path = Stream;
  return Files;
}

static std::vector<NamedFile> filesRead(const Request &Asked) {
  const LinkOptions &Link = Asked.Settings.Passes.Link;
  std::vector<NamedFile> Files = {{"--libdevice", Link.Libdevice},
                                  {"--libclc", Link.Libclc}};
  for (const std::string &Path : Link.Libraries)
    Files.push_back({"--link", Path});
  for (const std::string &Path : Asked.Settings.ResponseFiles)
    Files.push_back({"a response file", Path});
  for (const std::string &Path : Asked.Settings.Inputs)
    Files.push_back({"an input", Path});
  for (StringRef Word : Asked.Wrapped)
    if (Word.consume_front("-o") || Word.consume_front("-MF") ||
        Word.consume_front("@") || !Word.starts_with("-"))
      Files.push_back({"in clang's command", Word.str()});
  return named(Files, "/dev/stdin");
}

static std::vector<NamedFile> filesWritten(const Config &Settings) {
  std::vector<NamedFile> Files = {
      {"-o", Settings.Emit == OutputKind::None ? "" : Settings.Output},
      {"--report", Settings.Report.value_or("")},
      {"--depfile", Settings.Depfile},
      {"--diff-html", Settings.Diff.HtmlFile},
      {"--diff-dir", Settings.Diff.Directory},
      {"-pass-remarks-output", Settings.Remarks.File},
      {"-ftime-trace", Settings.timeTraceFile()}};
  return named(Files, "/dev/stdout");
}

/// As with opt, the IR of a single input may be rewritten in place.
static bool rewritesInPlace(const Config &Settings, const NamedFile &Read,
                            const NamedFile &Written) {
  return Written.Role == "-o" && Read.Role == "an input" &&
         Settings.Inputs.size() == 1 && Settings.Emit < OutputKind::Ptx;
}

static Error clash(const NamedFile &First, const NamedFile &Second) {
  return createStringError(Second.Role + " would overwrite '" + Second.Path +
                           "', which is also " +
                           (First.Role.starts_with("-") ? "named by " : "") +
                           First.Role + "; choose another name");
}

/// The steps' names are not known until the passes have run.
static Error checkDiffFolder(const std::string &Folder,
                             const StringMap<NamedFile> &Known) {
  Regex IsStep("^[0-9]{4,}-.*\\.ll$");
  std::error_code Ignored;
  for (const fs::path &Old : fs::directory_iterator(Folder, Ignored))
    if (auto Found = Known.find(identity(Old));
        Found != Known.end() && IsStep.match(Old.filename().string()))
      return clash(Found->second, {"--diff-dir", Old});
  for (const NamedFile &File : make_second_range(Known))
    if (fs::path Path = destination(File.Path);
        IsStep.match(Path.filename().string()) &&
        Path.parent_path() == destination(Folder + "/step").parent_path())
      return clash(File, {"--diff-dir", File.Path});
  return Error::success();
}

Error checkFileClashes(const Request &Asked) {
  const Config &Settings = Asked.Settings;
  StringMap<NamedFile> Known;
  for (const NamedFile &File : filesRead(Asked))
    Known.try_emplace(identity(File.Path), File);
  for (const NamedFile &File : filesWritten(Settings)) {
    auto [Other, IsNew] = Known.try_emplace(identity(File.Path), File);
    if (!IsNew && !rewritesInPlace(Settings, Other->second, File))
      return clash(Other->second, File);
  }
  return Settings.Diff.Directory.empty()
             ? Error::success()
             : checkDiffFolder(Settings.Diff.Directory, Known);
}

} // namespace nvptxopt
