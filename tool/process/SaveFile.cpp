#include "tool/process/SaveFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

using namespace llvm;

namespace nvptxopt {

static std::error_code writeAll(raw_fd_ostream &Out, StringRef Content) {
  Out << Content;
  Out.flush();
  std::error_code Problem = Out.error();
  Out.clear_error();
  return Problem;
}

static std::error_code writeInPlace(StringRef Path, StringRef Content) {
  std::error_code Problem;
  raw_fd_ostream Out(Path, Problem);
  return Problem ? Problem : writeAll(Out, Content);
}

/// The descriptor of this process that a path such as /dev/fd/2 stands for.
static std::optional<int> descriptorNamed(const std::filesystem::path &Path) {
  int Descriptor = 0;
  std::error_code Missing;
  if (to_integer(Path.filename().string(), Descriptor, 10) &&
      equivalent(Path.parent_path(), "/proc/self/fd", Missing))
    return Descriptor;
  return std::nullopt;
}

/// Unlike realpath, also follows a link whose target does not exist yet, and
/// stops at a descriptor.
static std::filesystem::path followLinks(std::filesystem::path Path) {
  std::error_code NotALink;
  for (;;) {
    std::filesystem::path Target = read_symlink(Path, NotALink);
    if (NotALink || descriptorNamed(Path))
      return Path;
    Path = Path.parent_path() / Target;
  }
}

static std::error_code replaceFile(const std::filesystem::path &Path,
                                   const sys::fs::file_status &Old,
                                   StringRef Content) {
  // Not LLVM's TempFile, which rewrites each % in the folder's name too.
  SmallString<32> Name;
  sys::fs::createUniquePath(".nvptx-opt-%%%%%%%%%%%%", Name, false);
  std::string Temporary = Path.parent_path() / Name.c_str();
  sys::RemoveFileOnSignal(Temporary);
  FileRemover UnlessRenamed(Temporary);

  std::error_code Problem;
  raw_fd_ostream Out(Temporary, Problem, sys::fs::CD_CreateNew);
  if (!Problem && exists(Old))
    Problem = setPermissions(Temporary, Old.permissions());
  if (!Problem)
    Problem = writeAll(Out, Content);
  return Problem ? Problem : sys::fs::rename(Temporary, Path.string());
}

static std::error_code save(const std::string &Path, StringRef Content) {
  if (Path == "-" || Path == "/dev/stdout")
    return writeInPlace("-", Content);
  sys::fs::file_status Old;
  std::error_code Problem = status(Path, Old);
  if (!Problem)
    Problem = access(Path, sys::fs::AccessMode::Write);
  if (Problem && Problem != std::errc::no_such_file_or_directory)
    return Problem;
  std::filesystem::path Target = followLinks(Path);
  // Opening it anew would empty a log that the caller has redirected there.
  if (std::optional<int> Descriptor = descriptorNamed(Target)) {
    raw_fd_ostream Out(*Descriptor, /*shouldClose=*/false);
    return writeAll(Out, Content);
  }
  if (exists(Old) && !is_regular_file(Old))
    return writeInPlace(Path, Content);
  return replaceFile(Target, Old, Content);
}

Error saveFile(const std::string &Path, StringRef Content) {
  if (std::error_code Problem = save(Path, Content))
    return createStringError(
        "cannot write " + (Path == "-" ? "standard output" : "'" + Path + "'") +
        ": " + Problem.message());
  return Error::success();
}

} // namespace nvptxopt
