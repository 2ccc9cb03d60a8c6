#include "tool/diff/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptxopt::diff {

constexpr uint64_t LargestFile = 8 << 20;

Expected<SourceFolders> SourceFolders::open(ArrayRef<std::string> Paths) {
  SourceFolders Opened;
  for (const std::string &Path : Paths) {
    SmallString<256> Real;
    if (sys::fs::real_path(Path, Real) || !sys::fs::is_directory(Real))
      return createStringError("--diff-sources: '" + Path +
                               "' is not a folder");
    Opened.Folders.push_back((Real.str().rtrim('/') + "/").str());
  }
  return Opened;
}

std::optional<std::string> SourceFolders::admit(const Twine &Path) const {
  SmallString<256> Real;
  if (sys::fs::real_path(Path, Real) || !sys::fs::is_regular_file(Real) ||
      none_of(Folders, [&](StringRef In) { return Real.starts_with(In); }))
    return std::nullopt;
  return std::string(Real);
}

std::optional<std::string> SourceFolders::find(const SourceFile &File) const {
  SmallString<256> Recorded(File.Name);
  if (sys::path::is_relative(Recorded) && !File.Directory.empty())
    Recorded = File.Directory + "/" + File.Name;
  if (sys::path::is_absolute(Recorded) && sys::fs::exists(Recorded))
    return admit(Recorded);
  if (std::optional<std::string> Found = admit(Recorded))
    return Found;
  // The IR was made elsewhere, so ever shorter ends of its path are tried.
  for (StringRef End = Recorded; !End.empty(); End = End.split('/').second)
    for (const std::string &Folder : Folders)
      if (std::optional<std::string> Found = admit(Folder + End))
        return Found;
  return std::nullopt;
}

Expected<std::string> SourceFolders::read(const SourceFile &File) const {
  std::optional<std::string> Path = find(File);
  if (!Path)
    return createStringError(
        "It is not in a folder that --diff-sources names.");
  if (uint64_t Size = 0; !sys::fs::file_size(*Path, Size) && Size > LargestFile)
    return createStringError("It is larger than " + Twine(LargestFile >> 20) +
                             " MiB.");
  auto Buffer = MemoryBuffer::getFile(*Path);
  if (!Buffer)
    return createStringError(
        "It cannot be read: " + Buffer.getError().message() + ".");
  StringRef Text = (*Buffer)->getBuffer();
  if (!File.Md5.empty() && !MD5::hash(arrayRefFromStringRef(Text))
                                .digest()
                                .equals_insensitive(File.Md5))
    return createStringError("It has changed since the IR was made from it.");
  return Text.str();
}

} // namespace nvptxopt::diff
